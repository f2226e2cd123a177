// IEEE 754 arithmetic on values, rounding to nearest even. The width gives the format: 16, 32
// or 64. On solver terms the result is an unknown function of the operands.
#pragma once

#include "value/value.h"

#include <functional>
#include <span>

namespace addrfuzz {

double decodeFloat(unsigned width, uint64_t bits);
uint64_t encodeFloat(unsigned width, double number);

/// What a float operation does in one lane: the operands' bits in, the result's bits out.
using LaneFunction = std::function<uint64_t(std::span<const uint64_t> operands)>;

/// Applies `function` lane by lane, to at most 4 operands. If one is a term, the result is an
/// arbitrary value, and a proof that depends on it fails.
Value mapLanes(unsigned resultWidth, std::initializer_list<Value> operands,
               const LaneFunction &function);

} // namespace addrfuzz
