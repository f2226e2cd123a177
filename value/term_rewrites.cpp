// Builds terms in a normal form, so that the IR's and the machine's often are the same node.
#include "value/term.h"

#include <bit>

namespace addrfuzz::terms {
namespace {

Value zeros(unsigned width) { return Value::constant(width, 0); }

bool areComplements(const Value &left, const Value &right) {
  const Term *inverted = match(right, Op::Xor);
  return inverted && inverted->operands[0].isIdenticalTo(left) &&
         inverted->operands[1].is(lowBits(left.width()));
}

std::optional<Value> shiftByConstant(Op op, const Value &value, uint64_t amount) {
  const unsigned width = value.width();
  if (op == Op::AShr) {
    const auto dropped = static_cast<unsigned>(std::min<uint64_t>(amount, width - 1));
    return sext(addrfuzz::extract(value, dropped, width - dropped), width);
  }
  if (amount >= width)
    return zeros(width);
  if (op == Op::Shl)
    return addrfuzz::concat(trunc(value, width - amount), zeros(amount));
  return zext(addrfuzz::extract(value, amount, width - amount), width);
}

bool choosesConstants(const Value &value, unsigned depth = 8) {
  const Term *choice = match(value, Op::Select);
  return choice ? depth > 0 && choosesConstants(choice->operands[1], depth - 1) &&
                      choosesConstants(choice->operands[2], depth - 1)
                : value.isConcrete();
}

std::optional<Value> withConstant(Op op, const Value &left, uint64_t bits) {
  const unsigned width = left.width();
  const uint64_t possible = ~knownZero(left) & lowBits(width);
  if (isComparison(op) && choosesConstants(left)) {
    const auto &[condition, ifTrue, ifFalse] = left.term()->operands;
    const Value right = Value::constant(width, bits);
    return addrfuzz::select(condition, addrfuzz::binary(op, ifTrue, right),
                            addrfuzz::binary(op, ifFalse, right));
  }
  const Term *inner = match(left, op);
  if (inner && inner->operands[1].asConstant() &&
      (op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor))
    return addrfuzz::binary(op, inner->operands[0],
                            addrfuzz::binary(op, inner->operands[1], Value::constant(width, bits)));
  switch (op) {
  case Op::Sub: return left + -bits;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return shiftByConstant(op, left, bits);
  case Op::Mul:
    return std::has_single_bit(bits) ? std::optional(shl(left, std::countr_zero(bits)))
                                     : std::nullopt;
  case Op::And:
    if ((possible & ~bits) == 0)
      return left;
    if (std::has_single_bit(bits + 1))
      return zext(trunc(left, std::countr_one(bits)), width);
    break;
  case Op::Eq:
    if ((bits & ~possible) != 0 || bits > greatest(left))
      return bit(false);
    if (width == 1)
      return left ^ ~bits;
    if (const Term *sum = match(left, Op::Add); sum && sum->operands[1].asConstant())
      return eq(sum->operands[0], bits - sum->operands[1].lane(0));
    break;
  case Op::Ult:
    if (greatest(left) < bits)
      return bit(true);
    break;
  default: break;
  }
  return std::nullopt;
}

std::optional<Value> withItself(Op op, const Value &value) {
  switch (op) {
  case Op::And:
  case Op::Or: return value;
  case Op::Sub:
  case Op::Xor: return zeros(value.width());
  case Op::Eq: return bit(true);
  case Op::Ult:
  case Op::Slt: return bit(false);
  default: return std::nullopt;
  }
}

/// Splits `value` into a term and a constant added to it.
std::pair<Value, uint64_t> withoutConstant(const Value &value) {
  if (const Term *sum = match(value, Op::Add); sum && sum->operands[1].asConstant())
    return {sum->operands[0], sum->operands[1].lane(0)};
  return {value, 0};
}

/// Moves constants outwards, so that addresses a fixed distance apart share a node.
std::optional<Value> hoistConstants(Op op, const Value &left, const Value &right) {
  if (!left.term() || !right.term())
    return std::nullopt;
  const auto [leftTerm, leftBits] = withoutConstant(left);
  const auto [rightTerm, rightBits] = withoutConstant(right);
  if (leftBits == 0 && rightBits == 0)
    return std::nullopt;
  if (op == Op::Add || op == Op::Sub)
    return addrfuzz::binary(op, leftTerm, rightTerm) + compute(op, 64, leftBits, rightBits);
  if (op == Op::Eq)
    return leftTerm.term()->id < rightTerm.term()->id
               ? eq(leftTerm - rightTerm, rightBits - leftBits)
               : eq(rightTerm - leftTerm, leftBits - rightBits);
  return std::nullopt;
}

} // namespace

Value binary(Op op, const Value &anyLeft, const Value &anyRight) {
  Value left = inSymbolicLane(anyLeft), right = inSymbolicLane(anyRight);
  if (!left.isIdenticalTo(anyLeft) || !right.isIdenticalTo(anyRight))
    return addrfuzz::binary(op, left, right);

  std::optional<Value> rewritten;
  if (const auto bits = right.asConstant())
    rewritten = withConstant(op, left, *bits);
  else if (left.isIdenticalTo(right))
    rewritten = withItself(op, left);
  else
    rewritten = hoistConstants(op, left, right);
  if (rewritten)
    return *rewritten;
  if ((op == Op::And || op == Op::Or) &&
      (areComplements(left, right) || areComplements(right, left)))
    return Value::constant(left.width(), op == Op::And ? 0 : ~uint64_t{0});
  if (op == Op::Ult && left.asConstant() && greatest(right) <= left.lane(0))
    return bit(false);
  if (isCommutative(op) && left.term() && right.term() && left.term()->id > right.term()->id)
    std::swap(left, right);
  return intern(op, isComparison(op) ? 1 : left.width(), {left, right});
}

Value select(const Value &anyCondition, const Value &anyTrue, const Value &anyFalse) {
  const Value condition = inSymbolicLane(anyCondition);
  Value ifTrue = inSymbolicLane(anyTrue), ifFalse = inSymbolicLane(anyFalse);
  if (const auto known = condition.asConstant())
    return *known != 0 ? ifTrue : ifFalse;
  if (const Term *inverted = match(condition, Op::Xor); inverted && inverted->operands[1].is(1))
    return addrfuzz::select(inverted->operands[0], anyFalse, anyTrue);
  if (const Term *inner = match(ifTrue, Op::Select);
      inner && inner->operands[0].isIdenticalTo(condition))
    ifTrue = inner->operands[1];
  if (const Term *inner = match(ifFalse, Op::Select);
      inner && inner->operands[0].isIdenticalTo(condition))
    ifFalse = inner->operands[2];
  if (ifTrue.isIdenticalTo(ifFalse))
    return ifTrue;
  if (ifTrue.width() == 1 && (ifTrue.asConstant() || ifFalse.asConstant()))
    return (condition & ifTrue) | (~condition & ifFalse);
  return intern(Op::Select, ifTrue.width(), {condition, ifTrue, ifFalse});
}

Value extract(const Value &value, unsigned lowBit, unsigned width) {
  const Term &term = *value.term();
  const auto &[first, second, third] = term.operands;
  if (term.op == Op::Extract)
    return addrfuzz::extract(first, term.parameter + lowBit, width);
  if (term.op == Op::Concat) {
    const unsigned seam = second.width();
    if (lowBit >= seam)
      return addrfuzz::extract(first, lowBit - seam, width);
    if (lowBit + width <= seam)
      return addrfuzz::extract(second, lowBit, width);
    return addrfuzz::concat(trunc(first, lowBit + width - seam),
                            addrfuzz::extract(second, lowBit, seam - lowBit));
  }
  if (term.op == Op::SignExtend) {
    const unsigned from = std::min(lowBit, first.width() - 1);
    return sext(addrfuzz::extract(first, from, first.width() - from), width);
  }
  return intern(Op::Extract, width, {value}, lowBit);
}

Value concat(const Value &anyHigh, const Value &anyLow) {
  const Value high = inSymbolicLane(anyHigh), low = inSymbolicLane(anyLow);
  const unsigned width = high.width() + low.width();
  if (high.asConstant() && low.asConstant())
    return addrfuzz::concat(high, low);
  const Term *highPart = match(high, Op::Extract), *lowPart = match(low, Op::Extract);
  if (highPart && lowPart && highPart->operands[0].isIdenticalTo(lowPart->operands[0]) &&
      highPart->parameter == lowPart->parameter + low.width())
    return addrfuzz::extract(lowPart->operands[0], lowPart->parameter, width);
  if (const Term *copies = match(high, Op::SignExtend);
      copies && copies->operands[0].isIdenticalTo(isNegative(low)))
    return sext(low, width);
  if (const Term *inner = match(low, Op::Concat);
      inner && high.asConstant() && inner->operands[0].asConstant())
    return addrfuzz::concat(addrfuzz::concat(high, inner->operands[0]), inner->operands[1]);
  return intern(Op::Concat, width, {high, low});
}

Value signExtended(const Value &value, unsigned width) {
  if (const Term *inner = match(value, Op::SignExtend))
    return sext(inner->operands[0], width);
  if ((knownZero(value) >> (value.width() - 1)) != 0)
    return zext(value, width);
  return intern(Op::SignExtend, width, {value});
}

} // namespace addrfuzz::terms
