#include "oracle/interpreter/wide.h"

#include <algorithm>
#include <functional>

namespace addrfuzz::interpreter {
namespace {

/// `limbAt` gives 64 bits for each limb.
template <typename LimbAt>
Wide build(unsigned width, const LimbAt &limbAt) {
  std::vector<Value> limbs;
  for (unsigned low = 0; low < width; low += 64)
    limbs.push_back(zext(limbAt(low / 64), std::min(64U, width - low)));
  return Wide(std::move(limbs));
}

Value limb(const Wide &value, size_t index) {
  return index < value.limbs().size() ? zext(value.limbs()[index], 64) : u64(0);
}

template <typename Combine>
Wide limbwise(const Wide &left, const Wide &right, const Combine &combine) {
  return build(left.width(),
               [&](size_t index) { return combine(limb(left, index), limb(right, index)); });
}

Wide choose(const Value &condition, const Wide &ifTrue, const Wide &ifFalse) {
  return limbwise(ifTrue, ifFalse,
                  [&](const Value &a, const Value &b) { return select(condition, a, b); });
}

Wide negatedIf(const Value &condition, const Wide &value) {
  return choose(condition, numberLike(value, 0) - value, value);
}

Wide magnitude(const Wide &value) { return negatedIf(isNegative(value), value); }

Wide widened(const Value &value, unsigned width) { return zext(Wide({value}), width); }

/// Moves whole limbs by `amount / 64` and then bits by the rest.
Wide shift(const Wide &value, const Wide &amount, bool left) {
  const Value limbs = lshr(limb(amount, 0), 6), bits = limb(amount, 0) & 63;
  const auto moved = [&](size_t index) {
    Value found = u64(0);
    for (size_t by = 0; by <= value.limbs().size(); ++by)
      found = select(eq(limbs, by), limb(value, left ? index - by : index + by), found);
    return found;
  };
  return build(value.width(), [&](size_t index) {
    return left ? shl(moved(index), bits) | lshr(moved(index - 1), u64(64) - bits)
                : lshr(moved(index), bits) | shl(moved(index + 1), u64(64) - bits);
  });
}

} // namespace

Wide numberLike(const Wide &model, int64_t number) {
  return sext(Wide({u64(number)}), model.width());
}

Wide operator+(const Wide &left, const Wide &right) {
  Value carry = bit(false);
  return limbwise(left, right, [&](const Value &a, const Value &b) {
    const Value partial = a + b;
    Value sum = partial + zext(carry, 64);
    carry = ult(partial, a) | ult(sum, partial);
    return sum;
  });
}

Wide operator-(const Wide &left, const Wide &right) {
  return left + (right ^ numberLike(right, -1)) + numberLike(right, 1);
}

Wide operator*(const Wide &left, const Wide &right) {
  Wide product = numberLike(left, 0);
  for (size_t row = 0; row < right.limbs().size(); ++row) {
    const Value factor = limb(right, row);
    product = product +
              build(left.width(), [&](size_t at) { return limb(left, at - row) * factor; }) +
              build(left.width(),
                    [&](size_t at) { return mulHighUnsigned(limb(left, at - row - 1), factor); });
  }
  return product;
}

Wide operator&(const Wide &left, const Wide &right) {
  return limbwise(left, right, std::bit_and());
}
Wide operator|(const Wide &left, const Wide &right) { return limbwise(left, right, std::bit_or()); }
Wide operator^(const Wide &left, const Wide &right) {
  return limbwise(left, right, std::bit_xor());
}

Wide udiv(const Wide &left, const Wide &right) {
  const Wide divisor = zext(right, right.width() + 1);
  Wide rest = numberLike(divisor, 0), quotient = numberLike(left, 0);
  for (unsigned at = left.width(); at-- > 0;) {
    rest = (rest + rest) | widened(extract(limb(left, at / 64), at % 64, 1), rest.width());
    const Value fits = ~ult(rest, divisor);
    rest = choose(fits, rest - divisor, rest);
    quotient = (quotient + quotient) | widened(fits, left.width());
  }
  return quotient;
}

Wide urem(const Wide &left, const Wide &right) { return left - udiv(left, right) * right; }
Wide srem(const Wide &left, const Wide &right) { return left - sdiv(left, right) * right; }

Wide sdiv(const Wide &left, const Wide &right) {
  return negatedIf(isNegative(left) ^ isNegative(right), udiv(magnitude(left), magnitude(right)));
}

Wide shl(const Wide &value, const Wide &amount) { return shift(value, amount, true); }
Wide lshr(const Wide &value, const Wide &amount) { return shift(value, amount, false); }

Wide ashr(const Wide &value, const Wide &amount) {
  const Wide sign = sext(Wide({isNegative(value)}), value.width());
  return lshr(value ^ sign, amount) ^ sign;
}

Wide zext(const Wide &value, unsigned width) {
  return build(width, [&](size_t index) { return limb(value, index); });
}

Wide sext(const Wide &value, unsigned width) {
  return build(width, [&](size_t index) {
    return sext(index < value.limbs().size() ? value.limbs()[index] : isNegative(value), 64);
  });
}

Wide countOnes(const Wide &value) {
  Value count = u64(0);
  for (const Value &part : value.limbs())
    count = count + zext(countOnes(part), 64);
  return widened(count, value.width());
}

Wide countLeadingZeros(const Wide &value) {
  Value count = u64(0);
  for (const Value &part : value.limbs())
    count = zext(countLeadingZeros(part), 64) + select(eq(part, 0), count, 0);
  return widened(count, value.width());
}

Wide countTrailingZeros(const Wide &value) {
  return countOnes((value - numberLike(value, 1)) & (value ^ numberLike(value, -1)));
}

Value eq(const Wide &left, const Wide &right) {
  Value same = bit(true);
  for (size_t index = 0; index < left.limbs().size(); ++index)
    same = same & eq(left.limbs()[index], right.limbs()[index]);
  return same;
}

Value ult(const Wide &left, const Wide &right) {
  Value less = bit(false);
  for (size_t index = 0; index < left.limbs().size(); ++index) {
    const Value &a = left.limbs()[index], &b = right.limbs()[index];
    less = select(eq(a, b), less, ult(a, b));
  }
  return less;
}

Value slt(const Wide &left, const Wide &right) {
  return ult(left, right) ^ isNegative(left) ^ isNegative(right);
}

Value isNegative(const Wide &value) { return isNegative(value.limbs().back()); }

Value addOverflowsUnsigned(const Wide &left, const Wide &right) { return ult(left + right, left); }

Value addOverflowsSigned(const Wide &left, const Wide &right) {
  return slt(left + right, left) ^ isNegative(right);
}

Value subOverflowsSigned(const Wide &left, const Wide &right) {
  return slt(left, left - right) ^ isNegative(right);
}

Value mulOverflowsUnsigned(const Wide &left, const Wide &right) {
  const unsigned twice = 2 * left.width();
  return ~eq(zext(left, twice) * zext(right, twice), zext(left * right, twice));
}

Value mulOverflowsSigned(const Wide &left, const Wide &right) {
  const unsigned twice = 2 * left.width();
  return ~eq(sext(left, twice) * sext(right, twice), sext(left * right, twice));
}

} // namespace addrfuzz::interpreter
