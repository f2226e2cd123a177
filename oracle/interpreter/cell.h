// What the interpreter holds for one scalar: its bits, and how far they can be trusted.
#pragma once

#include "value/value.h"

namespace addrfuzz::interpreter {

/// An origin is an object's number, with this bit set if the compiler or the loader places it.
inline constexpr unsigned originWidth = 16;
inline constexpr uint64_t placedBit = 1 << 15;

inline Value originNumber(uint64_t number) { return Value::constant(originWidth, number); }
inline Value isPlaced(const Value &origin) {
  return origin.is(0) ? bit(false) : isNegative(origin);
}
inline Value either(const Value &left, const Value &right) {
  if (left.is(0))
    return right;
  return right.is(0) ? left : left | right;
}

struct Cell {
  Value bits;
  Value poison = bit(false);
  /// Rounding, placement or a choice decides it. It may even be poison, so only a select on a
  /// definite condition gets rid of it.
  Value opaque = bit(false);
  /// The object that it is derived from, or 0. If that is placed, the real bits differ from `bits`
  /// by an unknown multiple of the object's alignment.
  Value origin = originNumber(0);
  Value sources = u32(0);
  /// If not 0, it is a float that only rounding makes opaque, and this says by how much.
  Value tolerance = u32(0);

  Value tainted() const { return either(poison, opaque); }
  /// Where the real bits may differ from `bits`.
  Value vague() const { return either(tainted(), isPlaced(origin)); }

  void inheritTaint(const Cell &operand) {
    poison = either(poison, operand.poison);
    opaque = either(opaque, operand.opaque);
    if (!tolerance.is(0))
      tolerance = addrfuzz::select(operand.tainted(), u32(0), tolerance);
  }
  /// For an operation that makes nothing of a placed operand.
  void inheritVagueness(const Cell &operand) {
    inheritTaint(operand);
    opaque = either(opaque, isPlaced(operand.origin));
  }
};

inline Cell select(const Value &condition, const Cell &ifTrue, const Cell &ifFalse) {
  const auto choose = [&](const Value Cell::*field) {
    return (ifTrue.*field).isIdenticalTo(ifFalse.*field)
               ? ifTrue.*field
               : addrfuzz::select(condition, ifTrue.*field, ifFalse.*field);
  };
  return {choose(&Cell::bits),   choose(&Cell::poison),  choose(&Cell::opaque),
          choose(&Cell::origin), choose(&Cell::sources), choose(&Cell::tolerance)};
}
using addrfuzz::select;

/// What is known of a value that is one of the two.
inline Cell oneOf(const Cell &first, const Cell &second) {
  Cell cell = first;
  cell.tolerance = u32(0);
  cell.inheritTaint(second);
  cell.opaque = cell.opaque | ne(first.bits, second.bits) | ne(first.origin, second.origin);
  cell.sources = select(eq(first.sources, second.sources), first.sources, 0);
  return cell;
}

/// Changes `cell`, which may be unset, in `lanes` only.
inline void assign(Cell &cell, const Cell &value, const Value &lanes) {
  cell = cell.bits.width() == 0 ? value : select(lanes, value, cell);
}

} // namespace addrfuzz::interpreter
