// Builds a pointer from the top down, so that it lands at an offset chosen beforehand while the
// pointers on the way there go anywhere.
#pragma once

#include "fuzz/generator/solve.h"

namespace addrfuzz::generator {

const Pointer &pointerAt(Draft &draft, Object &object, AddressSpace space, const Linear &offset,
                         Recipe recipe);

} // namespace addrfuzz::generator
