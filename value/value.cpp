#include "value/value.h"

#include "value/lane_kernels.h"
#include "value/term.h"

#include <bit>
#include <cassert>

namespace addrfuzz {
namespace {

/// Identities with a constant right side, which spare a pass over the lanes or a term.
[[gnu::always_inline]] inline std::optional<Value> shortcut(Op op, const Value &left,
                                                            const Value &right) {
  if (right.is(0)) {
    switch (op) {
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return left;
    case Op::Mul:
    case Op::MulHigh:
    case Op::And: return right;
    case Op::Ult: return bit(false);
    default: break;
    }
  }
  if (right.is(lowBits(right.width())) && (op == Op::And || op == Op::Or))
    return op == Op::And ? left : right;
  if (right.is(1) && op == Op::Mul)
    return left;
  return std::nullopt;
}

/// Compiled once for each operation, so that constants cost a few instructions.
template <Op op>
Value combine(const Value &left, const Value &right) {
  assert(left.width() == right.width() && left.width() > 0);
  const auto leftBits = left.asConstant(), rightBits = right.asConstant();
  if (leftBits && rightBits)
    return Value::constant(isComparison(op) ? 1 : left.width(),
                           compute<op>(left.width(), *leftBits, *rightBits));
  const bool swaps = leftBits && isCommutative(op);
  const Value &first = swaps ? right : left, &second = swaps ? left : right;
  if (auto result = shortcut(op, first, second))
    return *std::move(result);
  if (first.isConcrete() && second.isConcrete())
    return LaneKernels::binary(op, first, second);
  return terms::binary(op, first, second);
}

template <Op op>
Value apply(const Value &left, RightSide right) {
  return combine<op>(left, right.at(left.width()));
}

/// Counts the zeros at one end by halving, which suits both lanes and terms.
Value countZeros(const Value &value, bool leading) {
  const unsigned width = value.width();
  Value rest = value;
  Value count = Value::constant(width, 0);
  for (unsigned step = std::bit_floor(width); step > 0; step /= 2) {
    const Value empty = eq(extract(rest, leading ? width - step : 0, step), 0);
    count = select(empty, count + step, count);
    rest = select(empty, leading ? shl(rest, step) : lshr(rest, step), rest);
  }
  return select(eq(value, 0), Value::constant(width, width), count);
}

} // namespace

Value Value::ofLanes(unsigned width, const LaneArray &lanes) {
  return LaneKernels::fromArray(width, lanes);
}

Value Value::ofTerm(const Term *term) { return {Kind::Symbolic, term->width, {.term = term}}; }

Value binary(Op op, const Value &left, const Value &right) {
  return withOp(op, [&]<Op known>() { return combine<known>(left, right); });
}

Value operator+(const Value &left, RightSide right) { return apply<Op::Add>(left, right); }
Value operator-(const Value &left, RightSide right) { return apply<Op::Sub>(left, right); }
Value operator*(const Value &left, RightSide right) { return apply<Op::Mul>(left, right); }
Value operator&(const Value &left, RightSide right) { return apply<Op::And>(left, right); }
Value operator|(const Value &left, RightSide right) { return apply<Op::Or>(left, right); }
Value operator^(const Value &left, RightSide right) { return apply<Op::Xor>(left, right); }
Value operator~(const Value &value) { return value ^ ~uint64_t{0}; }
Value operator-(const Value &value) { return Value::constant(value.width(), 0) - value; }

Value mulHighUnsigned(const Value &left, RightSide right) {
  const unsigned width = left.width();
  if (width > 32)
    return apply<Op::MulHigh>(left, right);
  return extract(zext(left, 2 * width) * zext(right.at(width), 2 * width), width, width);
}

Value mulHighSigned(const Value &left, RightSide right) {
  const unsigned width = left.width();
  const Value other = right.at(width);
  if (width <= 32)
    return extract(sext(left, 2 * width) * sext(other, 2 * width), width, width);
  return mulHighUnsigned(left, other) - select(isNegative(left), other, 0) -
         select(isNegative(other), left, 0);
}

Value udiv(const Value &left, RightSide right) { return apply<Op::UDiv>(left, right); }
Value urem(const Value &left, RightSide right) { return apply<Op::URem>(left, right); }
Value sdiv(const Value &left, RightSide right) { return apply<Op::SDiv>(left, right); }
Value srem(const Value &left, RightSide right) { return apply<Op::SRem>(left, right); }
Value shl(const Value &value, RightSide amount) { return apply<Op::Shl>(value, amount); }
Value lshr(const Value &value, RightSide amount) { return apply<Op::LShr>(value, amount); }
Value ashr(const Value &value, RightSide amount) { return apply<Op::AShr>(value, amount); }

Value eq(const Value &left, RightSide right) { return apply<Op::Eq>(left, right); }
Value ne(const Value &left, RightSide right) { return ~eq(left, right); }
Value ult(const Value &left, RightSide right) { return apply<Op::Ult>(left, right); }
Value ule(const Value &left, RightSide right) { return ~ugt(left, right); }
Value ugt(const Value &left, RightSide right) { return ult(right.at(left.width()), left); }
Value uge(const Value &left, RightSide right) { return ~ult(left, right); }
Value slt(const Value &left, RightSide right) { return apply<Op::Slt>(left, right); }
Value sle(const Value &left, RightSide right) { return ~sgt(left, right); }
Value sgt(const Value &left, RightSide right) { return slt(right.at(left.width()), left); }
Value sge(const Value &left, RightSide right) { return ~slt(left, right); }
Value isNegative(const Value &value) { return extract(value, value.width() - 1, 1); }

Value select(const Value &condition, const Value &ifTrue, RightSide ifFalse) {
  Value other = ifFalse.at(ifTrue.width());
  assert(condition.width() == 1 && other.width() == ifTrue.width());
  if (condition.is(1) || ifTrue.isIdenticalTo(other))
    return ifTrue;
  if (condition.is(0))
    return other;
  if (condition.isConcrete() && ifTrue.isConcrete() && other.isConcrete())
    return LaneKernels::select(condition.mask(), ifTrue, other);
  return terms::select(condition, ifTrue, other);
}

Value umin(const Value &left, RightSide right) { return select(ult(left, right), left, right); }
Value umax(const Value &left, RightSide right) { return select(ugt(left, right), left, right); }
Value smin(const Value &left, RightSide right) { return select(slt(left, right), left, right); }
Value smax(const Value &left, RightSide right) { return select(sgt(left, right), left, right); }

Value extract(const Value &value, unsigned lowBit, unsigned width) {
  assert(width > 0 && lowBit + width <= value.width());
  if (width == value.width())
    return value;
  if (const auto bits = value.asConstant())
    return Value::constant(width, *bits >> lowBit);
  return value.isConcrete() ? LaneKernels::extract(value, lowBit, width)
                            : terms::extract(value, lowBit, width);
}

Value concat(const Value &high, const Value &low) {
  assert(high.width() > 0 && low.width() > 0 && high.width() + low.width() <= 64);
  const auto highBits = high.asConstant(), lowHalf = low.asConstant();
  if (highBits && lowHalf)
    return Value::constant(high.width() + low.width(), *highBits << low.width() | *lowHalf);
  return high.isConcrete() && low.isConcrete() ? LaneKernels::concat(high, low)
                                               : terms::concat(high, low);
}

Value trunc(const Value &value, unsigned width) { return extract(value, 0, width); }

Value zext(const Value &value, unsigned width) {
  if (width <= value.width())
    return trunc(value, width);
  return concat(Value::constant(width - value.width(), 0), value);
}

Value sext(const Value &value, unsigned width) {
  if (width <= value.width())
    return trunc(value, width);
  if (const auto bits = value.asConstant())
    return Value::constant(width, signExtend(*bits, value.width()));
  return value.isConcrete() ? LaneKernels::signExtended(value, width)
                            : terms::signExtended(value, width);
}

Value countOnes(const Value &value) {
  constexpr uint64_t ones = ~uint64_t{0};
  Value sums = value;
  for (unsigned step = 1; step < value.width(); step *= 2) {
    const uint64_t lowHalves = ones / ((uint64_t{1} << step) + 1);
    sums = (sums & lowHalves) + (lshr(sums, step) & lowHalves);
  }
  return sums;
}

Value countLeadingZeros(const Value &value) { return countZeros(value, true); }
Value countTrailingZeros(const Value &value) { return countZeros(value, false); }

Value reverseBits(const Value &value) {
  const unsigned width = value.width(), half = width / 2;
  if (width == 1)
    return value;
  return concat(reverseBits(trunc(value, half)), reverseBits(extract(value, half, width - half)));
}

Value addOverflowsUnsigned(const Value &left, RightSide right) { return ult(left + right, left); }

Value addOverflowsSigned(const Value &left, RightSide right) {
  const Value sum = left + right;
  return isNegative((sum ^ left) & (sum ^ right));
}

Value subOverflowsSigned(const Value &left, RightSide right) {
  return isNegative((left ^ right) & (left ^ (left - right)));
}

Value mulOverflowsUnsigned(const Value &left, RightSide right) {
  // With a constant factor this is a range test, which spares the solver a multiplier.
  if (const auto factor = right.at(left.width()).asConstant())
    return *factor == 0 ? bit(false) : ugt(left, lowBits(left.width()) / *factor);
  return ne(mulHighUnsigned(left, right), 0);
}

Value mulOverflowsSigned(const Value &left, RightSide right) {
  const unsigned width = left.width();
  const auto factor = right.at(width).asConstant();
  if (factor && signExtend(*factor, width) > 0) {
    const auto greatest = static_cast<int64_t>(lowBits(width - 1));
    const auto divisor = static_cast<int64_t>(*factor);
    return sgt(left, greatest / divisor) | slt(left, (-greatest - 1) / divisor);
  }
  return ne(mulHighSigned(left, right), ashr(left * right, width - 1));
}

Value ballot(const Value &condition) {
  return condition.isConcrete() ? u64(condition.mask()) : terms::ballot(condition);
}

Value laneBit(const Value &mask) {
  return mask.isConcrete() ? Value::ofMask(mask.lane(0)) : terms::laneBit(mask);
}

Value readLane(const Value &value, const Value &sourceLane) {
  if (value.asConstant())
    return value;
  if (!value.isConcrete() || !sourceLane.isConcrete())
    return terms::readLane(value, sourceLane);
  if (const auto source = sourceLane.asConstant())
    return Value::constant(value.width(), value.lane(*source % maxLanes));
  LaneArray lanes;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    lanes[lane] = value.lane(sourceLane.lane(lane) % maxLanes);
  return Value::ofLanes(value.width(), lanes);
}

} // namespace addrfuzz
