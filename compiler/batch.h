// Compiles many kernels at once, and pins a failure on its kernel so that the rest still get code.
#pragma once

#include "compiler/compiler.h"

#include <functional>

namespace addrfuzz {

/// Makes a module of these kernels, given as positions in the batch, preferably in this order.
using ModuleMaker = std::function<std::string(std::span<const size_t> kernels)>;

struct BatchPart {
  std::vector<size_t> kernels;
  /// A failure has one kernel, unless it only shows when these kernels share a module, or the
  /// compiler lacks the GPU.
  CompileResult result;
};

/// Each kernel is in exactly one part. `names` are the kernels' function names, without the @.
/// A failure that the compiler's log pins on a kernel is not compiled again alone.
std::vector<BatchPart> compileBatch(const Compiler &compiler, const CompileOptions &options,
                                    std::span<const std::string> names,
                                    const ModuleMaker &makeModule);

} // namespace addrfuzz
