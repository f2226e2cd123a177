// Compiles a case so that a kernel which fails does not cost the others their code.
#pragma once

#include "compiler/batch.h"
#include "oracle/case.h"

namespace addrfuzz {

/// The compiler first gets the case's own text. Parts give positions in `names`.
std::vector<BatchPart> compileKernels(const Case &testCase, std::span<const std::string> names,
                                      const Compiler &compiler, const CompileOptions &options);

} // namespace addrfuzz
