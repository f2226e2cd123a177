// What a wrong access is made of. A reduced case keeps only what its bug needs, so a hit that lacks
// one of that case's traits is likely another bug, and worth the cost of triage.
#pragma once

#include "compiler/compiler.h"
#include "oracle/judge.h"

namespace addrfuzz {

/// Sorted words: the operations that feed the access, and what else in its kernel shapes its code.
using Traits = std::vector<std::string>;

Traits traitsOf(const Kernel &kernel, const Discrepancy &wrong, const CompileOptions &options);
Traits sharedTraits(const Traits &first, const Traits &second);

} // namespace addrfuzz
