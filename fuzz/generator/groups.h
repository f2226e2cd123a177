// A group of related accesses: one object, one way for lanes to spread out in it, and places a
// constant apart. A single access is a group of one.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

/// Writes nothing if the family's memory has no room left.
void writeGroup(Draft &draft, Family family);

} // namespace addrfuzz::generator
