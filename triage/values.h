// What the instructions of a module compute in one lane of a launch.
#pragma once

#include "isa/target.h"
#include "oracle/launch.h"

namespace llvm {
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace addrfuzz {

/// Those of all functions, in order.
std::vector<llvm::Instruction *> instructionsOf(llvm::Module &module);

/// For a GEP of 32-bit offsets, the pointer that its chain of GEPs starts from; otherwise null.
llvm::Value *baseOfOffsets(llvm::Instruction &instruction);

/// For each of `instructionsOf`, its last value, or its offset from `baseOfOffsets`. Nothing for
/// one that the lane does not run, that is no integer or global pointer, or that is poison or
/// depends on placement.
std::vector<std::optional<Word>> valuesInLane(const llvm::Module &module, const Target &target,
                                              Launch launch, Dim3 group, unsigned lane);

/// The indices that a getelementptr sign-extends; none for any other instruction.
std::vector<const llvm::Value *> narrowIndicesOf(const llvm::Instruction &instruction);

} // namespace addrfuzz
