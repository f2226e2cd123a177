// How far rounding can move a float from what the interpreter computed. The bounds hold for any
// contraction, for flushed denormals, and for the approximate instructions that llc uses.
// Concrete runs only.
#pragma once

#include "oracle/interpreter/cell.h"
#include "oracle/interpreter/program.h"

namespace addrfuzz::interpreter {

/// Gives the opaque `lanes` of `result` a value and a tolerance where the operands allow it. A
/// comparison or a rounding to an integer becomes definite if it is the same all over the range.
void approximate(const Float &operation, const std::array<const Cell *, 3> &operands,
                 const Value &lanes, Cell &result);

/// Nothing if the whole number does not fit the result.
std::optional<uint64_t> asInteger(const Float &conversion, double whole);

/// The range of a float in memory, if `tolerance` gives one.
std::optional<FloatRange> rangeOf(uint64_t bits, uint64_t tolerance);

} // namespace addrfuzz::interpreter
