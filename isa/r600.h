// The GPUs of LLVM's other AMD back end.
#pragma once

#include "isa/target.h"

namespace addrfuzz {

inline constexpr GenerationSet allR600 = {Generation::Evergreen, Generation::Cayman};
inline constexpr GenerationSet allGenerations = allR600 | allAmdgcn;

} // namespace addrfuzz
