// What a user's IR says about its target: in its triple, its attributes and its RUN lines.
#pragma once

#include "oracle/case.h"
#include "oracle/ir_module.h"

namespace addrfuzz {

struct StatedTriple {
  Os os = Os::Unknown;
  bool isR600 = false;
  std::string cpu; ///< The triples of LLVM main name one, as in amdgpu9.00-amd-amdhsa.
};

/// Throws InputError for another target's triple.
StatedTriple parseTriple(std::string_view triple);

/// Fills in what the case's own lines left open. Throws InputError on a conflict.
void readStatedTarget(const IrModule &module, Case &into);

} // namespace addrfuzz
