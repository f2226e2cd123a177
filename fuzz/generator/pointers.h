// Builds a pointer from the top down, so that it lands at an offset chosen beforehand while the
// pointers on the way there go anywhere.
#pragma once

#include "fuzz/generator/solve.h"

namespace addrfuzz::generator {

const Pointer &pointerAt(Draft &draft, Object &object, AddressSpace space, const Linear &offset,
                         Recipe recipe);

/// For a pointer that is written by other means. Later pointers may build on it.
const Pointer &adoptPointer(Draft &draft, Pointer pointer);

/// At times, sends a pointer that is in scope to the output: as it is, as a number, or compared.
void exposePointer(Draft &draft);

} // namespace addrfuzz::generator
