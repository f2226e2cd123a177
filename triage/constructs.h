// What in a reduced case says most about its bug.
//
// Reduced cases of one bug differ in their leftovers, so each of these looks for few constructs.
// Those that give a string give ", with" and the first that the module has, or nothing.
#pragma once

#include "compiler/compiler.h"
#include "isa/family.h"

namespace llvm {
class Module;
} // namespace llvm

namespace addrfuzz {

/// Of all, the one that is least likely to outlast a reduction by chance.
std::string withTellingConstruct(llvm::Module &module);
/// Of those whose wrong value spoils an access of any family.
std::string withValueSpoiler(llvm::Module &module);
/// One rule may be broken by the lowering of each of these apart.
std::string withOwnLowering(llvm::Module &module);
std::string withKindOfPointer(llvm::Module &module);
/// Of the reasons for which an unaligned access may be left whole.
std::string withUnsplitAccess(llvm::Module &module);
/// Of the copies between memory and LDS.
std::string withKindOfCopy(llvm::Module &module);

/// A sentence on a construct that the selector takes for legal and makes nonsense of, so that any
/// later step may fail; or nothing.
std::string_view mishandledBy(Isel isel, llvm::Module &module);

/// For a crash, which names no access.
Family likeliestFamily(llvm::Module &module);

} // namespace addrfuzz
