// The reference for Evergreen and Cayman. It shares the lowering of IR and the splitting of
// addresses with amdgcn, and has its own modes and its own emitter.
#pragma once

#include "selector/lowering/lowering.h"

#include <memory>

namespace addrfuzz::r600 {

/// Private memory is the X channel of these registers, one dword in each.
inline constexpr unsigned firstPrivateRegister = 2, privateRegisters = 120;

std::unique_ptr<Lowering> makeLowering(const llvm::Function &function, const Target &target,
                                       const SelectorOptions &options);

/// One kernel, in the syntax that llc prints. Throws NotSupported.
std::string emitKernel(const Program &program, const Target &target);

/// Nothing unless the line is a fetch, the one instruction that has an offset in bytes.
std::optional<Folds> foldsOfFetch(std::string_view line);

// Each sets the operation's addressing, or returns false if no instruction can make the access.
bool selectGlobalAccess(Chooser &chooser, Operation &operation);
/// The operation's index is the number of the buffer.
bool selectConstantRead(Chooser &chooser, Operation &operation);
bool selectRegister(Chooser &chooser, Operation &operation);

} // namespace addrfuzz::r600
