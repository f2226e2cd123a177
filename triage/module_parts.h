// Which functions of a module are judged, and modules that hold only some of them.
#pragma once

#include "oracle/ir_module.h"

#include <span>
#include <vector>

namespace addrfuzz {

/// Kernels, shaders, and the functions that nothing in the module calls. The rest are judged
/// through their callers.
std::vector<std::string> entryPoints(const llvm::Module &module);

/// Removes all functions and variables that `kept` do not need.
void keepOnly(llvm::Module &module, std::span<const std::string> kept);

/// The function's "target-features" attribute.
std::string featuresOf(const llvm::Function &function);

} // namespace addrfuzz
