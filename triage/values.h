// What the instructions of a module compute in one lane of a launch.
#pragma once

#include "isa/target.h"
#include "oracle/launch.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace addrfuzz {

/// Those of all functions, in order.
std::vector<llvm::Instruction *> instructionsOf(llvm::Module &module);

/// For each of `instructionsOf`, its last value. Nothing for one that the lane does not run, that
/// is no integer or global pointer, or that is poison or depends on placement.
std::vector<std::optional<Word>> valuesInLane(const llvm::Module &module, const Target &target,
                                              Launch launch, Dim3 group, unsigned lane);

} // namespace addrfuzz
