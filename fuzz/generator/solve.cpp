#include "fuzz/generator/solve.h"

#include "fuzz/generator/free_index.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <ranges>

namespace addrfuzz::generator {
namespace {

using enum Binary;

/// One step of `solve`. A step that does not suit the wanted value gives null.
class Step {
public:
  Step(Draft &draft, unsigned width, const Linear &want, Recipe &recipe)
      : draft_(draft), width_(width), want_(want), recipe_(recipe), choices_(recipe.choices) {}

  const Integer &take() {
    using Kind = policy::IntegerStep;
    const bool extends = choices_.chance(policy::extendsFirst) && width_ == 64;
    if (const Integer *extended = extends ? extend(32) : nullptr)
      return *extended;
    if (recipe_.depth == 0)
      return want_.hasTerms() ? *splitTerm() : input(draft_, width_, want_.base);
    const Integer *result = nullptr;
    switch (choices_.weighted<Kind>(policy::integerStepWeights)) {
    case Kind::Add: break;
    case Kind::Sub: result = &subtract(); break;
    case Kind::SubFrom: result = &subtractFrom(); break;
    case Kind::Term: result = splitTerm(); break;
    case Kind::Scale: result = scale(); break;
    case Kind::Resize: result = changeWidth(); break;
    case Kind::Bits: result = flipBits(); break;
    case Kind::Shift: result = shiftRight(); break;
    case Kind::Select: result = selectIt(); break;
    }
    return result ? *result : add();
  }

private:
  const Integer &operand(const Linear &value) { return operand(value, width_); }
  const Integer &operand(const Linear &value, unsigned width) {
    return solve(draft_, width, value, recipe_.deeper());
  }
  /// The lesser operand, which is often a constant.
  const Integer &side(const Linear &value) {
    Recipe recipe = recipe_.deeper();
    recipe.depth /= 2;
    recipe.hidesConstants = false;
    return solve(draft_, width_, value, recipe);
  }

  /// Something uniform to add or subtract. If tame, it is at most `room` in each launch.
  Linear addend(const PerLaunch &room) {
    const uint64_t largest = lowBits(width_ - 1);
    if (choices_.chance(policy::constantOperand))
      return Linear::constant(splitConstant(
          draft_, recipe_, recipe_.tame ? std::min(std::ranges::min(room), largest) : largest));
    return {perLaunch([&](unsigned launch) {
      return recipe_.tame ? choices_.magnitude(room[launch], recipe_.unit)
                          : choices_.hostile(width_) & -recipe_.unit;
    })};
  }
  PerLaunch lowest() const {
    return perLaunch([&](unsigned launch) { return want_.least(launch) & lowBits(width_); });
  }
  PerLaunch highest() const {
    return (Linear{lowest()} + Linear{perLaunch([&](unsigned at) { return want_.span(at); })}).base;
  }
  PerLaunch headroom() const {
    const PerLaunch top = highest();
    return perLaunch([&](unsigned at) { return ~top[at] & lowBits(width_ - 1); });
  }
  /// Junk for bits that will be dropped.
  Linear junk(uint64_t mask) {
    if (recipe_.tame)
      return {};
    if (choices_.coin())
      return Linear::constant(mixBits(choices_.bits()) & mask);
    return {perLaunch([&](unsigned) { return mixBits(choices_.bits()) & mask; })};
  }

  const Integer &add() {
    const Linear other = addend(lowest());
    const Integer &inner = operand(want_ - other);
    return binary(draft_, Add, inner, side(other));
  }

  const Integer &subtract() {
    const Linear other = addend(headroom());
    const Integer &inner = operand(want_ + other);
    return binary(draft_, Sub, inner, side(other));
  }

  const Integer &subtractFrom() {
    Linear other = addend(headroom());
    if (recipe_.tame)
      other = other + (other.asConstant() ? Linear::constant(std::ranges::max(highest()))
                                          : Linear{highest()});
    const Integer &inner = operand(other - want_);
    return binary(draft_, Sub, side(other), inner);
  }

  const Integer &product(const Term &term) {
    const Integer &value = resize(draft_, *term.variable->value, width_, term.variable->isSigned);
    const uint64_t slope = term.slope & lowBits(width_);
    if (choices_.chance(policy::scalesByArgument))
      return binary(draft_, Mul, value, input(draft_, width_, Linear::constant(slope).base));
    if (slope == 1)
      return value;
    if (choices_.chance(policy::scalesByShift) && std::has_single_bit(slope))
      return binary(draft_, Shl, value, std::countr_zero(slope));
    return binary(draft_, Mul, value, slope);
  }

  const Integer *splitTerm() {
    if (!want_.hasTerms())
      return nullptr;
    const unsigned index =
        want_.terms[0].variable && (choices_.coin() || !want_.terms[1].variable) ? 0 : 1;
    const Term term = want_.terms[index];
    const Linear rest = want_ - want_.only(index);
    if (term.slope < 0 && choices_.coin()) {
      const Integer &taken = product({term.variable, -term.slope});
      return &binary(draft_, Sub, operand(rest), taken);
    }
    const Integer &scaled = product(term);
    if (rest.asConstant(width_) == 0)
      return &scaled;
    const Integer &other = operand(rest);
    return choices_.coin() || rest.asConstant(width_) ? &binary(draft_, Add, scaled, other)
                                                      : &binary(draft_, Add, other, scaled);
  }

  const Integer *scale() {
    const Linear value = want_.extended(width_, true);
    const int64_t factor = choices_.coin() ? int64_t{2} << choices_.below(4)
                                           : static_cast<int64_t>(want_.terms[0].steepness());
    if (factor < 2 || (factor & lowBits(width_ - 1)) != static_cast<uint64_t>(factor) ||
        !value.dividesBy(factor))
      return nullptr;
    const unsigned shift = std::countr_zero(static_cast<uint64_t>(factor));
    recipe_.unit = std::max<uint64_t>(recipe_.unit >> shift, 1);
    const Integer &inner = operand(value / factor + junk(~lowBits(width_ - shift)));
    if (factor == int64_t{1} << shift && choices_.chance(policy::scalesByShift))
      return &binary(draft_, Shl, inner, shift);
    return &binary(draft_, Mul, inner, factor);
  }

  const Integer *extend(unsigned narrow) {
    const bool prefersSigned = choices_.coin();
    for (const bool isSigned : {prefersSigned, !prefersSigned})
      if (want_.fits(narrow, isSigned, width_)) {
        Recipe recipe = recipe_.deeper();
        recipe.depth = recipe_.depth;
        return &resize(draft_, solve(draft_, narrow, want_, recipe), width_, isSigned);
      }
    return nullptr;
  }

  const Integer *changeWidth() {
    const unsigned other = choices_.coin() ? choices_.pick(policy::narrowWidths) : 2 * width_;
    if (other > 64 || other == width_ ||
        (other < 32 && !draft_.tries(Feature::NarrowIntegers, choices_)))
      return nullptr;
    if (other < width_)
      return extend(other);
    const Linear wide = want_.extended(width_, choices_.coin()) + junk(~lowBits(width_));
    return &resize(draft_, operand(wide, other), width_, false);
  }

  /// And, or and xor can only touch bits that all lanes agree on.
  const Integer *flipBits() {
    if (!draft_.tries(Feature::BitOperations, choices_))
      return nullptr;
    const Binary operation = choices_.pick(std::array{Or, Or, And, Xor});
    const PerLaunch low = lowest();
    const uint64_t pattern =
        choices_.coin() ? lowBits(choices_.between(2, 16)) : choices_.hostile(width_);
    PerLaunch bits = perLaunch([&](unsigned at) {
      const uint64_t usable = operation == Or ? low[at] : operation == And ? ~low[at] : UINT64_MAX;
      return usable & pattern & want_.steadyBits(at, width_);
    });
    uint64_t common = UINT64_MAX;
    for (const uint64_t own : bits)
      common &= own;
    if (choices_.chance(policy::constantOperand) && common != 0)
      bits.fill(common);
    // An `or` whose bits overlap, or an `and` that clears nothing, is no sum.
    const Linear kept = operation != Xor && choices_.coin() ? junk(UINT64_MAX) : Linear{};
    const Linear change{
        perLaunch([&](unsigned at) { return (low[at] ^ (bits[at] & ~kept.base[at])) - low[at]; })};
    const Integer &inner = operand(want_ + change);
    return &binary(draft_, operation, inner,
                   side(operation == And ? Linear{bits} * -1 - 1 : Linear{bits}));
  }

  const Integer *shiftRight() {
    const unsigned amount = choices_.between(1, 4);
    const bool isSigned = choices_.coin();
    if (!want_.fits(width_ - amount, isSigned, width_) ||
        want_.terms[0].steepness() + want_.terms[1].steepness() > UINT32_MAX ||
        !draft_.tries(Feature::BitOperations, choices_))
      return nullptr;
    const Integer &inner = operand(want_ * (int64_t{1} << amount) + junk(lowBits(amount)));
    return &binary(draft_, isSigned ? AShr : LShr, inner, amount);
  }

  const Integer *selectIt() {
    if (!draft_.tries(Feature::Selects, choices_))
      return nullptr;
    const bool holds = choices_.coin();
    const Integer &condition = conditionThatIs(draft_, holds, choices_.fork());
    const Integer &inner = operand(want_);
    const Integer &other = constant(draft_, width_, choices_.hostile(width_));
    return holds ? &choose(draft_, condition, inner, other)
                 : &choose(draft_, condition, other, inner);
  }

  Draft &draft_;
  unsigned width_;
  const Linear &want_;
  Recipe &recipe_;
  Choices &choices_;
};

const Integer *earlierValue(Draft &draft, unsigned width, const Linear &want,
                            const Recipe &recipe) {
  for (const KnownInteger &known :
       draft.scope.known | std::views::reverse | std::views::take(policy::maxCandidates)) {
    if (known.serial <= recipe.sharesSince)
      break;
    if (known.value->width != width || known.meaning.terms != want.terms)
      continue;
    const std::optional<uint64_t> distance = (want - known.meaning).asConstant(width);
    if (distance == 0)
      return known.value;
    if (distance && recipe.depth <= recipe.sharedDepth)
      return &binary(draft, Add, *known.value, *distance);
  }
  return nullptr;
}

/// Checks one lane of one launch: a wrong step is rarely right there.
[[maybe_unused]] bool holds(const Integer &value, const Linear &want) {
  uint64_t sum = want.base[0];
  for (const auto &[variable, slope] : want.terms)
    if (variable) {
      const uint64_t bits = variable->value->sample(0).lane(maxLanes - 1);
      sum += slope * (variable->isSigned ? signExtend(bits, variable->value->width) : bits);
    }
  return value.sample(0).lane(maxLanes - 1) == (sum & lowBits(value.width));
}

} // namespace

Recipe Recipe::deeper() {
  Recipe next = *this;
  next.choices = choices.fork();
  next.depth -= depth > 0;
  return next;
}

Recipe Recipe::forIndex(uint64_t stride) {
  Recipe next = deeper();
  next.depth = next.choices.pick(policy::integerDepths);
  next.unit = std::max<uint64_t>(unit / (stride & -stride), 1);
  return next;
}

Recipe newRecipe(Draft &draft, uint64_t unit) {
  Recipe recipe{.choices = draft.choices.fork(), .unit = unit};
  recipe.depth = draft.choices.pick(policy::pointerDepths);
  recipe.tame = draft.choices.chance(policy::tame);
  if (unit > 1 && draft.tries(Feature::MisalignedTerms))
    recipe.unit = 1;
  return recipe;
}

uint64_t splitConstant(Draft &draft, Recipe &recipe, uint64_t limit) {
  const uint64_t size = recipe.choices.magnitude(limit, recipe.unit);
  const bool negates = recipe.choices.chance(policy::negative) && !recipe.tame &&
                       draft.tries(Feature::NegativeTerms, recipe.choices);
  return negates ? -size : size;
}

const Integer &solve(Draft &draft, unsigned width, const Linear &want, Recipe recipe) {
  const bool keeps = recipe.choices.chance(policy::keepsConstant) || recipe.depth == 0;
  if (const auto number = want.asConstant(width); number && keeps && !recipe.hidesConstants)
    return constant(draft, width, *number);
  const Integer *value = earlierValue(draft, width, want, recipe);
  if (!value) {
    value = &Step(draft, width, want, recipe).take();
    draft.scope.known.push_back({value, want, draft.serial()});
  }
  assert(holds(*value, want));
  return *value;
}

} // namespace addrfuzz::generator
