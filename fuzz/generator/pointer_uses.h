// What else is done with pointers, beside accessing memory through them.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

/// Brings a pointer that has just been written into scope, at times with a debug record.
const Pointer &adoptPointer(Draft &draft, Pointer pointer);

/// At times, sends a pointer that is in scope to the output: as it is, as a number, or compared.
void exposePointer(Draft &draft);

} // namespace addrfuzz::generator
