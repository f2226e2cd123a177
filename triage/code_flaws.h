// Flaws that can be read off machine code. They spoil whatever happens to be near them, so the IR
// around them does not tell them apart.
#pragma once

#include "oracle/machine.h"

#include <span>

namespace addrfuzz {

/// A few fixed words for the first flaw in one function, or nothing. It only names a failure that
/// a run has shown, and never makes one.
std::string_view flawIn(std::span<const ListingLine> listing, unsigned wrongLane);

} // namespace addrfuzz
