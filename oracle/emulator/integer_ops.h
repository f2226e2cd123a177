// Integer operations that the scalar and the vector unit both have.
#pragma once

#include "value/value.h"

#include <string_view>

namespace addrfuzz::emulator {

struct WithCarry {
  Value result, carry;
};

// Of dwords.
WithCarry addWithCarry(const Value &left, const Value &right, const Value &carry);
WithCarry subtractWithBorrow(const Value &left, const Value &right, const Value &borrow);

/// Shifts use only as many bits of the amount as the width needs.
Value shiftAmount(const Value &amount, unsigned width);
Value bitField(const Value &value, const Value &offset, const Value &bits, bool isSigned);
Value bitFieldMask(const Value &bits, const Value &offset, unsigned width);

// These give 32 bits, and -1 if there is no such bit.
Value firstOneFromTop(const Value &value);
Value firstOneFromBottom(const Value &value);
Value firstUnlikeSign(const Value &value);

using Comparison = Value (*)(const Value &, RightSide);
/// By the name in a mnemonic, such as "lt" or "lg"; null if there is none.
Comparison comparisonNamed(std::string_view name, bool isSigned);

} // namespace addrfuzz::emulator
