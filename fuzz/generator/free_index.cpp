#include "fuzz/generator/free_index.h"

#include <bit>

namespace addrfuzz::generator {
namespace {

using enum Binary;

class FreeBuilder {
public:
  FreeBuilder(Draft &draft, const Choices &choices)
      : draft_(draft), choices_(choices), tame_(choices_.chance(policy::tame)) {}

  const Integer &build(unsigned width, bool perLane, unsigned depth) {
    if (depth == 0)
      return leaf(width, perLane);
    const Integer &value = step(width, perLane, depth - 1);
    if (perLane)
      draft_.scope.free.push_back(&value);
    return value;
  }

  const Integer &condition(bool perLane) {
    const Integer &left = leaf(32, perLane);
    return compare(draft_, static_cast<Predicate>(choices_.below(6)), left, operand(32, 0));
  }

  unsigned anyWidth() {
    const unsigned narrow = choices_.pick(policy::narrowWidths);
    if (choices_.below(4) == 0)
      return 64;
    return narrow < 32 && draft_.tries(Feature::NarrowIntegers, choices_) ? narrow : 32;
  }

private:
  uint64_t number(unsigned width) {
    return tame_ ? choices_.magnitude(lowBits(std::min(width - 1, choices_.coin() ? 8U : 16U)))
                 : choices_.hostile(width);
  }

  const Integer &leaf(unsigned width, bool perLane) {
    const bool isSigned = choices_.coin(), reuses = choices_.chance(policy::reusesValue);
    if (perLane) {
      const auto &earlier = draft_.scope.free;
      return resize(draft_,
                    reuses && !earlier.empty() ? *choices_.pick(earlier) : *draft_.lane->value,
                    width, isSigned);
    }
    if (reuses && !draft_.scope.known.empty())
      if (const KnownInteger known = choices_.pick(draft_.scope.known); !known.meaning.hasTerms())
        return resize(draft_, *known.value, width, isSigned);
    const PerLaunch numbers = perLaunch([&](unsigned) { return number(width); });
    const Integer &value = input(draft_, width, numbers);
    draft_.scope.known.push_back({&value, {numbers}, draft_.serial()});
    return value;
  }

  const Integer &operand(unsigned width, unsigned depth) {
    if (choices_.chance(policy::constantOperand))
      return constant(draft_, width, number(width));
    return build(width, false, depth / 2);
  }

  const Integer &step(unsigned width, bool perLane, unsigned depth) {
    using enum policy::FreeStep;
    const auto kind = choices_.weighted<policy::FreeStep>(policy::freeStepWeights);
    if (kind == Resize) {
      const Integer &other = build(anyWidth(), perLane, depth);
      return resize(draft_, other, width, choices_.coin());
    }
    const Integer &inner = build(width, perLane, depth);
    const auto oneOf = [&](std::initializer_list<Binary> all) { return choices_.pick(all); };
    if (kind == Scale || (kind == Shift && draft_.tries(Feature::BitOperations, choices_))) {
      const Binary operation = kind == Scale ? oneOf({Mul, Shl}) : oneOf({LShr, AShr});
      const uint64_t amount = choices_.between(1, choices_.coin() ? 4 : width - 1);
      return binary(draft_, operation, inner,
                    operation == Mul ? choices_.magnitude(lowBits(amount + 1)) | 1 : amount);
    }
    if (kind == Other && draft_.tries(Feature::Arithmetic, choices_)) {
      const Binary operation = oneOf({UDiv, URem, UMin, SMax});
      if (operation == UDiv || operation == URem)
        return binary(draft_, operation, inner, 1 + choices_.magnitude(lowBits(width / 2)));
      return binary(draft_, operation, inner, operand(width, depth));
    }
    const Integer &other = operand(width, depth);
    if (kind == Bits && draft_.tries(Feature::BitOperations, choices_))
      return binary(draft_, oneOf({And, Or, Xor}), inner, other);
    if (kind == Select && draft_.tries(Feature::Selects, choices_))
      return choose(draft_, condition(perLane && choices_.coin()), inner, other);
    if (kind == SubFrom)
      return binary(draft_, Binary::Sub, other, inner);
    return binary(draft_, kind == Sub ? Binary::Sub : Binary::Add, inner, other);
  }

  Draft &draft_;
  Choices choices_;
  bool tame_;
};

} // namespace

const Variable &makeLaneVariable(Draft &draft) {
  const bool counts = draft.choices.chance(draft.groupSize == 1 ? 50 : policy::laneFromMbcnt) &&
                      draft.groupSize <= draft.options.target.waveSize && draft.isOn(allAmdgcn);
  std::string text;
  draft.atKernelEntry([&] {
    text = counts
               ? draft.call("i32", "amdgcn.mbcnt.lo", {{"i32", "-1"}, {"i32", "0"}})
               : draft.call("i32",
                            draft.isOn(allR600) ? "r600.read.tidig.x" : "amdgcn.workitem.id.x", {});
    if (counts && draft.groupSize > 32)
      text = draft.call("i32", "amdgcn.mbcnt.hi", {{"i32", "-1"}, {"i32", text}});
  });
  // Lanes beyond the workgroup repeat those in it, so that they spoil no flag.
  LaneArray lanes;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    lanes[lane] = lane % draft.groupSize;
  return asVariable(draft, adopt(draft, text, 32, {Value::ofLanes(32, lanes)}), false);
}

const Variable &lanePermutation(Draft &draft) {
  Choices &choices = draft.choices;
  if (!choices.chance(policy::permutedLanes) || !draft.tries(Feature::BitOperations))
    return *draft.lane;
  const Integer &lane = *draft.lane->value;
  const uint64_t last = draft.groupSize - 1;
  const Integer &permuted =
      choices.coin() ? binary(draft, Xor, lane, choices.between(0, last))
                     : binary(draft, And, binary(draft, Add, lane, choices.hostile(32)), last);
  return asVariable(draft, permuted, choices.coin());
}

const Variable &freeIndex(Draft &draft, bool perLane, uint64_t maxSpan) {
  FreeBuilder builder(draft, draft.choices.fork());
  const unsigned width = builder.anyWidth();
  const Integer &value = builder.build(width, perLane, draft.choices.pick(policy::freeDepths));
  const bool isSigned = draft.choices.coin();
  for (const bool reading : {isSigned, !isSigned})
    if (const Variable &variable = asVariable(draft, value, reading);
        variable.widestSpan() <= maxSpan)
      return variable;
  const uint64_t mask = lowBits(std::bit_width(maxSpan + 1) - 1);
  return asVariable(draft, binary(draft, And, value, mask), false);
}

const Integer &anyCondition(Draft &draft, Choices choices) {
  const bool perLane = choices.coin();
  return FreeBuilder(draft, choices).condition(perLane);
}

const Integer &conditionThatIs(Draft &draft, bool holds, Choices choices) {
  if (draft.tries(Feature::LiteralConditions, choices))
    return constant(draft, 1, holds);
  const uint64_t bound = choices.coin() ? 0 : choices.magnitude(INT32_MAX);
  if (choices.below(4) == 0) {
    const Integer &limit = input(draft, 32, Linear::constant(bound + draft.groupSize).base);
    return compare(draft, holds ? Predicate::Ult : Predicate::Uge, *draft.lane->value, limit);
  }
  const bool equal = choices.coin();
  const Integer &value = input(draft, 32, Linear::constant(equal ? bound : ~bound).base);
  return compare(draft, equal == holds ? Predicate::Eq : Predicate::Ne, value,
                 constant(draft, 32, bound));
}

} // namespace addrfuzz::generator
