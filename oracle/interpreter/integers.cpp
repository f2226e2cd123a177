// Integer arithmetic, with the poison that its flags give.
#include "oracle/interpreter/run.h"
#include "oracle/interpreter/wide.h"

namespace addrfuzz::interpreter {
namespace {

/// Collects the conditions of the flags that are set, without computing the others.
class Poison {
public:
  template <typename Condition>
  void addIf(bool flag, const Condition &broken) {
    if (flag)
      lanes = either(lanes, broken());
  }
  Value lanes = bit(false);
};

template <typename Number>
Number divide(Run &run, const Integer &integer, const Number &a, const Number &b, Poison &poison) {
  const bool isSigned = integer.op == IntegerOp::SDiv || integer.op == IntegerOp::SRem;
  const Number zero = numberLike(a, 0);
  for (const Slot slot : integer.right)
    run.definite(run[slot], "divisor");
  run.forbid(run.active() & eq(b, zero), "it divides by zero");
  if (isSigned) {
    Value mayBeLowest = eq(a, zero - a) & isNegative(a);
    for (const Slot slot : integer.left)
      mayBeLowest = either(mayBeLowest, run[slot].vague());
    run.forbid(run.active() & eq(b, numberLike(b, -1)) & mayBeLowest, "the division overflows");
  }
  const auto remainder = [&] { return isSigned ? srem(a, b) : urem(a, b); };
  if (integer.op == IntegerOp::URem || integer.op == IntegerOp::SRem)
    return remainder();
  poison.addIf(integer.flags.exact, [&] { return ~eq(remainder(), zero); });
  return isSigned ? sdiv(a, b) : udiv(a, b);
}

template <typename Number>
Number shift(const Integer &integer, const Number &a, const Number &amount, Poison &poison) {
  const Flags &flags = integer.flags;
  Number result = integer.op == IntegerOp::Shl    ? shl(a, amount)
                  : integer.op == IntegerOp::LShr ? lshr(a, amount)
                                                  : ashr(a, amount);
  poison.lanes = ult(numberLike(a, a.width() - 1), amount);
  poison.addIf(flags.noUnsignedWrap, [&] { return ~eq(lshr(result, amount), a); });
  poison.addIf(flags.noSignedWrap, [&] { return ~eq(ashr(result, amount), a); });
  poison.addIf(flags.exact, [&] { return ~eq(shl(result, amount), a); });
  return result;
}

template <typename Number>
Number compute(Run &run, const Integer &integer, const Number &a, const Number &b, unsigned width,
               Poison &poison) {
  const Flags &flags = integer.flags;
  switch (integer.op) {
  case IntegerOp::Add:
    poison.addIf(flags.noUnsignedWrap, [&] { return addOverflowsUnsigned(a, b); });
    poison.addIf(flags.noSignedWrap, [&] { return addOverflowsSigned(a, b); });
    return a + b;
  case IntegerOp::Sub:
    poison.addIf(flags.noUnsignedWrap, [&] { return ult(a, b); });
    poison.addIf(flags.noSignedWrap, [&] { return subOverflowsSigned(a, b); });
    return a - b;
  case IntegerOp::Mul:
    poison.addIf(flags.noUnsignedWrap, [&] { return mulOverflowsUnsigned(a, b); });
    poison.addIf(flags.noSignedWrap, [&] { return mulOverflowsSigned(a, b); });
    return a * b;
  case IntegerOp::UDiv:
  case IntegerOp::SDiv:
  case IntegerOp::URem:
  case IntegerOp::SRem: return divide(run, integer, a, b, poison);
  case IntegerOp::Shl:
  case IntegerOp::LShr:
  case IntegerOp::AShr: return shift(integer, a, b, poison);
  case IntegerOp::And: return a & b;
  case IntegerOp::Or:
    poison.addIf(flags.disjoint, [&] { return ~eq(a & b, numberLike(a, 0)); });
    return a | b;
  case IntegerOp::Xor: return a ^ b;
  case IntegerOp::Trunc:
    poison.addIf(flags.noUnsignedWrap, [&] { return ~eq(zext(zext(a, width), a.width()), a); });
    poison.addIf(flags.noSignedWrap, [&] { return ~eq(sext(zext(a, width), a.width()), a); });
    return zext(a, width);
  case IntegerOp::ZExt:
    poison.addIf(flags.nonNegative, [&] { return isNegative(a); });
    return zext(a, width);
  case IntegerOp::SExt: return sext(a, width);
  case IntegerOp::CountOnes: return countOnes(a);
  case IntegerOp::LeadingZeros: return countLeadingZeros(a);
  case IntegerOp::TrailingZeros: return countTrailingZeros(a);
  }
  std::unreachable();
}

template <typename Number>
Cell compare(const Compare &step, const Number &a, const Number &b) {
  const auto holds = [&] {
    switch (step.predicate) {
    case Predicate::Eq: return eq(a, b);
    case Predicate::Ne: return ~eq(a, b);
    case Predicate::Ult: return ult(a, b);
    case Predicate::Ule: return ~ult(b, a);
    case Predicate::Slt: return slt(a, b);
    case Predicate::Sle: return ~slt(b, a);
    case Predicate::UAddOverflows: return addOverflowsUnsigned(a, b);
    case Predicate::SAddOverflows: return addOverflowsSigned(a, b);
    case Predicate::SSubOverflows: return subOverflowsSigned(a, b);
    case Predicate::UMulOverflows: return mulOverflowsUnsigned(a, b);
    case Predicate::SMulOverflows: return mulOverflowsSigned(a, b);
    }
    std::unreachable();
  };
  return {holds(), step.sameSign ? isNegative(a) ^ isNegative(b) : bit(false)};
}

/// Also makes `result` as vague as any limb.
Wide gather(Run &run, const Slots &slots, Cell &result) {
  std::vector<Value> limbs;
  for (const Slot slot : slots) {
    limbs.push_back(run[slot].bits);
    result.inheritVagueness(run[slot]);
  }
  return Wide(std::move(limbs));
}

void executeWide(Run &run, const Integer &integer, const Slots &right) {
  Cell state;
  Poison poison;
  const Wide a = gather(run, integer.left, state), b = gather(run, right, state);
  const unsigned width = 64 * (integer.result.size() - 1) + integer.result.back().width;
  const Wide result = compute(run, integer, a, b, width, poison);
  state.poison = either(state.poison, run.inActive(poison.lanes & ~state.opaque));
  for (size_t index = 0; index < integer.result.size(); ++index)
    run[integer.result[index]] = {result.limbs()[index], state.poison, state.opaque};
  // Descriptors are built from a pointer in this way.
  if (integer.op == IntegerOp::Or || integer.op == IntegerOp::ZExt) {
    const Value &left = run[integer.left[0]].origin;
    run[integer.result[0]].origin = select(eq(left, NoObject), run[right[0]].origin, left);
  }
}

} // namespace

void execute(Run &run, const Integer &integer) {
  const Slots &right = integer.right.empty() ? integer.left : integer.right;
  if (integer.result.size() > 1 || integer.left.size() > 1) {
    executeWide(run, integer, right);
    return;
  }
  const Cell &a = run[integer.left[0]], &b = run[right[0]];
  Poison poison;
  Cell result{compute(run, integer, a.bits, b.bits, integer.result[0].width, poison)};
  result.inheritTaint(a);
  result.inheritTaint(b);
  // These lose nothing of an operand.
  if (run.followsSources && a.bits.width() > 1 &&
      (integer.op == IntegerOp::Add || integer.op == IntegerOp::Sub ||
       integer.op == IntegerOp::Xor))
    result.sources = select(a.opaque ^ b.opaque, select(a.opaque, a.sources, b.sources), 0);
  if (!a.origin.is(0) || !b.origin.is(0))
    followOrigin(run, integer, a, b, result);
  if (mayHold(poison.lanes))
    result.poison = either(result.poison, run.inActive(poison.lanes & ~result.opaque));
  run[integer.result[0]] = std::move(result);
}

void execute(Run &run, const Compare &step) {
  Cell state, result;
  if (step.left.size() > 1) {
    const Wide a = gather(run, step.left, state), b = gather(run, step.right, state);
    result = compare(step, a, b);
  } else {
    const Cell &a = run[step.left[0]], &b = run[step.right[0]];
    result = compare(step, a.bits, b.bits);
    result.opaque = dependsOnPlacement(run, step.predicate, a, b);
    state.inheritTaint(a);
    state.inheritTaint(b);
  }
  result.poison = run.inActive(result.poison & ~state.opaque);
  result.inheritTaint(state);
  run[step.result] = std::move(result);
}

void execute(Run &run, const Select &choice) {
  const Cell &condition = run[choice.condition];
  const Cell &ifTrue = run[choice.ifTrue], &ifFalse = run[choice.ifFalse];
  Cell result = select(condition.bits, ifTrue, ifFalse);
  result.inheritTaint(condition);
  // Whichever side is chosen, what two of the three operands depend on has to be read.
  if (run.followsSources && mayHold(condition.tainted())) {
    const Value shared =
        eq(condition.sources, ifTrue.sources) | eq(condition.sources, ifFalse.sources);
    result.sources = select(condition.tainted(),
                            select(shared & ne(condition.sources, 0), condition.sources,
                                   oneOf(ifTrue, ifFalse).sources),
                            result.sources);
  }
  run[choice.result] = std::move(result);
}

void execute(Run &run, const Splice &splice) {
  Cell result;
  for (const Splice::Piece &piece : splice.pieces) {
    const Cell &from = run[piece.from];
    const Value bits = extract(from.bits, piece.lowBit, piece.width);
    result.bits = result.bits.width() == 0 ? bits : concat(bits, result.bits);
    result.inheritVagueness(from);
  }
  const Splice::Piece &first = splice.pieces[0];
  if (first.lowBit == 0 && first.width >= 32)
    result.origin = run[first.from].origin;
  // A part of the whole would not depend on the sources of every piece.
  if (splice.pieces.size() == 1)
    result.sources = run[first.from].sources;
  run[splice.result] = std::move(result);
}

void execute(Run &run, const Freeze &freeze) {
  Cell result = run[freeze.value];
  result.opaque = result.tainted();
  result.sources = select(result.poison, u32(0), result.sources);
  result.poison = bit(false);
  run[freeze.result] = std::move(result);
}

void execute(Run &run, const PoisonIf &poisonIf) {
  const Cell &condition = run[poisonIf.condition];
  Cell result = run[poisonIf.value];
  result.poison = either(result.poison, run.inActive(condition.bits & ~condition.opaque));
  result.tolerance = u32(0);
  result.inheritTaint(condition);
  run[poisonIf.result] = std::move(result);
}

} // namespace addrfuzz::interpreter
