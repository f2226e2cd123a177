#include "oracle/emulator/integer_ops.h"

namespace addrfuzz::emulator {

WithCarry addWithCarry(const Value &left, const Value &right, const Value &carry) {
  const Value sum = zext(left, 64) + zext(right, 64) + zext(carry, 64);
  return {trunc(sum, 32), extract(sum, 32, 1)};
}

WithCarry subtractWithBorrow(const Value &left, const Value &right, const Value &borrow) {
  const auto [difference, carry] = addWithCarry(left, ~right, ~borrow);
  return {difference, ~carry};
}

Value shiftAmount(const Value &amount, unsigned width) { return zext(amount & (width - 1), width); }

Value bitFieldMask(const Value &bits, const Value &offset, unsigned width) {
  return shl(shl(Value::constant(width, 1), shiftAmount(bits, width)) - 1,
             shiftAmount(offset, width));
}

Value bitField(const Value &value, const Value &offset, const Value &bits, bool isSigned) {
  const unsigned width = value.width();
  const auto shiftDown = isSigned ? ashr : lshr;
  const Value spare = Value::constant(width, width) - umin(zext(bits, width), width);
  return shiftDown(shl(shiftDown(value, shiftAmount(offset, width)), spare), spare);
}

Value firstOneFromTop(const Value &value) {
  return select(ne(value, 0), zext(countLeadingZeros(value), 32), UINT32_MAX);
}

Value firstOneFromBottom(const Value &value) {
  return select(ne(value, 0), zext(countTrailingZeros(value), 32), UINT32_MAX);
}

Value firstUnlikeSign(const Value &value) {
  return firstOneFromTop(value ^ ashr(value, value.width() - 1));
}

Comparison comparisonNamed(std::string_view name, bool isSigned) {
  struct Row {
    std::string_view name;
    Comparison ofUnsigned, ofSigned;
  };
  constexpr Comparison never = [](const Value &, RightSide) { return bit(false); };
  constexpr Comparison always = [](const Value &, RightSide) { return bit(true); };
  constexpr Row rows[] = {{"eq", eq, eq},   {"lg", ne, ne},      {"ne", ne, ne},
                          {"lt", ult, slt}, {"le", ule, sle},    {"gt", ugt, sgt},
                          {"ge", uge, sge}, {"f", never, never}, {"t", always, always}};
  for (const Row &row : rows)
    if (row.name == name)
      return isSigned ? row.ofSigned : row.ofUnsigned;
  return nullptr;
}

} // namespace addrfuzz::emulator
