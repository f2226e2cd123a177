// Prints a module so that an older release of LLVM can read it.
#pragma once

#include "oracle/ir_module.h"

namespace addrfuzz {

/// Drops the flags and attributes that the release lacks, which only makes more launches valid.
/// What has no older form is left as it is. Changes the module.
std::string printForRelease(llvm::Module &module, unsigned majorVersion);

} // namespace addrfuzz
