#include "fuzz/generator/pointers.h"

#include "fuzz/generator/free_index.h"
#include "fuzz/generator/objects.h"
#include "fuzz/generator/pointer_uses.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace addrfuzz::generator {
namespace {

using enum AddressSpace;

std::string elementType(uint64_t stride) {
  if (std::has_single_bit(stride) && stride <= 8)
    return integerType(8 * stride);
  return stride == 16 ? "<4 x i32>" : fmt::format("[{} x i8]", stride);
}

/// One step of `pointerAt`. A step that does not suit the wanted offset gives null.
class Step {
public:
  Step(Draft &draft, Object &object, AddressSpace space, const Linear &want, Recipe &recipe)
      : draft_(draft), object_(object), space_(space), type_(pointerType(space)), want_(want),
        recipe_(recipe), choices_(recipe.choices) {}

  const Pointer &take() {
    if (const GivenIndex *index = std::exchange(recipe_.index, nullptr);
        index && index->steps.fits(index->width, index->isSigned, 64))
      return addGiven(*index);
    if (const Pointer *earlier = earlierPointer())
      return *earlier;
    if (recipe_.depth == 0)
      return last();
    if (const Pointer *same = passThrough())
      return *same;
    switch (choices_.weighted<policy::PointerStep>(policy::pointerStepWeights)) {
    case policy::PointerStep::Constant: return addConstant();
    case policy::PointerStep::Term: return want_.hasTerms() ? addTerm() : addIndex();
    case policy::PointerStep::Index: return addIndex();
    }
    std::unreachable();
  }

private:
  const Pointer &result(std::string text) {
    return adoptPointer(draft_, {std::move(text), space_, &object_, want_});
  }
  const Pointer &operand(const Linear &offset) {
    return pointerAt(draft_, object_, space_, offset, recipe_.deeper());
  }
  bool isInside(const Linear &offset) const { return offset.liesIn(0, object_.size); }
  bool tries(Feature feature) { return draft_.tries(feature, choices_); }

  const Pointer *earlierPointer() {
    const bool takesNearby = recipe_.depth == 0
                                 ? !want_.hasTerms() || recipe_.sharesPointers
                                 : recipe_.sharesPointers && recipe_.depth <= recipe_.sharedDepth;
    const Pointer *nearby = nullptr;
    for (const Pointer *pointer :
         draft_.scope.pointers | std::views::reverse | std::views::take(policy::maxCandidates)) {
      if (pointer->serial <= recipe_.sharesSince)
        break;
      if (pointer->object != &object_ || pointer->space != space_ ||
          pointer->offset.terms != want_.terms)
        continue;
      const std::optional<uint64_t> distance = (want_ - pointer->offset).asConstant();
      if (distance == 0)
        return pointer;
      if (distance && takesNearby)
        nearby = pointer;
    }
    return nearby ? &advance(*nearby, true) : nullptr;
  }

  // Offsets.

  /// Flags that hold wherever the object lies.
  std::string_view flagsFor(const Pointer &base, const Integer &index, uint64_t stride) {
    const uint64_t reach = std::min(object_.size, lowBits(indexWidth(space_) - 1));
    // A constant buffer starts at null, from which no offset is in bounds.
    if (space_ == ConstantBuffer || !draft_.may(Feature::PointerFlags) ||
        !draft_.choices.chance(draft_.flagChance) || !base.offset.liesIn(0, reach) ||
        !want_.liesIn(0, reach))
      return "";
    const Variable &range = asVariable(draft_, index, true);
    const int64_t limit = reach / stride;
    bool rises = true;
    for (unsigned launch = 0; launch < launchCount; ++launch) {
      const int64_t low = range.low[launch], high = range.high[launch];
      if (low < -limit || high > limit)
        return "";
      rises = rises && low >= 0;
    }
    draft_.note(Feature::PointerFlags);
    object_.cover(base.offset, 0);
    object_.cover(want_, 0);
    constexpr std::string_view flags[] = {" inbounds", " inbounds",     " inbounds",
                                          " nusw",     " inbounds nuw", " nuw"};
    return flags[draft_.choices.below(draft_.release() < 19 ? 1 : rises ? 6 : 4)];
  }

  uint64_t strideFor(const Linear &distance) {
    const uint64_t own = distance.terms[0].steepness(), power = distance.alignment(16);
    const bool takesOwn = choices_.coin();
    if (!choices_.chance(policy::typedStride))
      return 1;
    return takesOwn && own != 0 && own <= INT32_MAX && distance.dividesBy(own) ? own : power;
  }

  /// One getelementptr from `base` to the wanted offset.
  const Pointer &advance(const Pointer &base, bool showsConstant = false) {
    const Linear distance = want_ - base.offset;
    const uint64_t stride = strideFor(distance);
    Recipe recipe = recipe_.forIndex(stride);
    if (showsConstant)
      recipe = {.choices = recipe.choices};
    const Linear steps = distance / stride;
    if (steps.asConstant() == 0 && !recipe.hidesConstants)
      return base; // NOLINT(bugprone-return-const-ref-from-parameter): the draft owns it.
    unsigned width = indexWidth(space_);
    if (const unsigned other = choices_.pick(policy::narrowWidths);
        choices_.chance(policy::implicitExtension) && !showsConstant) {
      if (other == width)
        width = 64;
      else if (steps.fits(other, true, width) && (other == 32 || tries(Feature::NarrowIntegers)))
        width = other;
    }
    return indexed(base, solve(draft_, width, steps, recipe), stride);
  }

  const Pointer &indexed(const Pointer &base, const Integer &index, uint64_t stride) {
    const std::string_view flags = flagsFor(base, index, stride);
    if (choices_.chance(policy::leadingZeroIndex))
      return result(draft_.emit(type_, "getelementptr{} [0 x {}], {}, i32 0, i{} {}", flags,
                                elementType(stride), base.operand(), index.width, index.text));
    return result(draft_.emit(type_, "getelementptr{} {}, {}, i{} {}", flags, elementType(stride),
                              base.operand(), index.width, index.text));
  }

  /// Takes on the distance from the first related access, so that the base is shared.
  uint64_t takeDistance(bool takes) { return takes ? std::exchange(recipe_.distance, 0) : 0; }

  uint64_t constantToAdd() {
    uint64_t limit = lowBits(indexWidth(space_) - 1);
    for (unsigned launch = 0; recipe_.tame && launch < launchCount; ++launch)
      limit = std::min(limit, want_.least(launch) - recipe_.distance);
    return splitConstant(draft_, recipe_, limit);
  }

  const Pointer &addConstant() {
    const uint64_t own = constantToAdd();
    const bool takes = choices_.chance(policy::constantTakesDistance) && recipe_.sharesPointers;
    return advance(operand(want_ - (own + takeDistance(takes))), true);
  }

  const Pointer &addTerm() {
    const unsigned term = want_.terms[1].variable ? 1 : 0;
    const Linear rest = want_ - want_.only(term) - takeDistance(!recipe_.sharesPointers);
    const Pointer &base = operand(rest);
    recipe_.hidesConstants = false;
    return advance(base);
  }

  /// An index with a value of its own, often narrow. The base makes up for it.
  const Pointer &addIndex() {
    unsigned width = choices_.pick(policy::narrowWidths);
    if (width < 32 && !tries(Feature::NarrowIntegers))
      width = 32;
    const bool isSigned = choices_.coin(), takesTerms = choices_.coin();
    uint64_t stride = choices_.coin() ? recipe_.unit : uint64_t{1} << choices_.below(5);
    if (const uint64_t own = want_.terms[0].steepness();
        takesTerms && choices_.coin() && own != 0 && own <= 64)
      stride = own;
    const uint64_t unit = recipe_.forIndex(stride).unit;
    const PerLaunch own = perLaunch([&](unsigned) {
      return (recipe_.tame ? choices_.magnitude(lowBits(width - 2)) : choices_.hostile(width)) &
             -unit;
    });
    Linear steps = Linear{own}.extended(width, isSigned);
    if (const Linear terms{.terms = want_.terms}; takesTerms && terms.slopesDivideBy(stride))
      if (const Linear all = (terms / stride).startingAt(steps.base); all.fits(width, isSigned, 64))
        steps = all;
    if (const int64_t distance = recipe_.distance, size = stride;
        !recipe_.sharesPointers && distance % size == 0 &&
        (steps + distance / size).fits(width, isSigned, 64))
      steps = steps + static_cast<int64_t>(takeDistance(true)) / size;
    const Pointer &base = operand(want_ - steps * stride);
    return addNarrow(base, solve(draft_, width, steps, recipe_.forIndex(stride)), isSigned, stride);
  }

  const Pointer &addGiven(const GivenIndex &given) {
    const Pointer &base = operand(want_ - given.steps * given.stride);
    Recipe recipe = recipe_.forIndex(given.stride);
    recipe.hidesConstants = true;
    recipe.sharedDepth = recipe.depth;
    return addNarrow(base, solve(draft_, given.width, given.steps, recipe), given.isSigned,
                     given.stride);
  }

  const Pointer &addNarrow(const Pointer &base, const Integer &index, bool isSigned,
                           uint64_t stride) {
    const bool implicit = choices_.chance(policy::implicitExtension) && isSigned;
    return indexed(base, implicit ? index : resize(draft_, index, indexWidth(space_), isSigned),
                   stride);
  }

  // Where a pointer comes from.

  const Pointer &argument(AddressSpace space, const Linear &offset) {
    const InputWord word{indexWidth(space) / 8, offset.base, &object_};
    const uint64_t alignment = offset.alignment(object_.alignment);
    const bool states = choices_.chance(policy::statesArgumentAlignment) && alignment > 1;
    const std::string type = pointerType(space);
    std::string text =
        tries(Feature::LoadedValues)
            ? loadFromTable(draft_, type, word)
            : draft_.addArgument(type, {word}, states ? fmt::format(" align {}", alignment) : "");
    return adoptPointer(draft_, {std::move(text), space, &object_, offset});
  }

  const Pointer &cast(const Pointer &from, AddressSpace to) {
    const std::string type = pointerType(to);
    Pointer pointer{draft_.emit(type, "addrspacecast {} to {}", from.operand(), type), to, &object_,
                    from.offset};
    // Otherwise llc sees where a flat pointer comes from, and undoes the cast.
    if (to == Flat && choices_.chance(policy::hidesFlatOrigin))
      pointer.text = amongDecoys(pointer);
    return adoptPointer(draft_, std::move(pointer));
  }

  /// The object's first byte, or for an object that has no name, an argument.
  const Pointer &origin() {
    const AddressSpace home = object_.kind == Object::Kind::Global ? space_ : object_.homeSpace();
    const Pointer *start = nullptr;
    if (object_.takesArguments()) {
      const Linear back = Linear::constant(constantToAdd());
      const Linear near =
          Linear{}.startingAt(perLaunch([&](unsigned at) { return want_.least(at); })) - back;
      start = &argument(home, isInside(near) ? near : Linear::constant(object_.size / 2));
    } else if (home == Fat) {
      start = &cast({object_.root, Resource}, Fat);
    } else {
      start = &draft_.pointers.emplace_back(object_.root, home, &object_);
    }
    if (tries(Feature::PointerSelects))
      start = &adoptPointer(draft_, {amongDecoys(*start), home, &object_, start->offset});
    return home == space_ ? *start : cast(*start, space_);
  }

  const Pointer &last() {
    const bool direct = object_.kind == Object::Kind::Global || space_ == Constant32 ||
                        object_.kind == Object::Kind::Global32;
    if (choices_.chance(policy::freshPointerArgument) && direct) {
      if (want_.hasTerms())
        return addTerm();
      if (isInside(want_))
        return argument(space_, want_);
    }
    return advance(origin());
  }

  // Steps that leave the address as it is.

  /// Another pointer, which is never used.
  std::string decoy(AddressSpace space) {
    const std::string type = pointerType(space);
    if (choices_.chance(policy::earlierDecoy) && !draft_.scope.pointers.empty())
      if (const Pointer *earlier = choices_.pick(draft_.scope.pointers); earlier->space == space)
        return earlier->text;
    if (space == Flat || space == Global)
      return space == Global
                 ? draft_.output->text
                 : draft_.emit(type, "addrspacecast {} to ptr", draft_.output->operand());
    const InnerScope forgetsIt(draft_);
    if (object_.takesArguments())
      return "null";
    const ObjectRequest request{.kind = object_.kind, .needsPointer = true};
    const Object *other = findObject(draft_, request);
    if (other == &object_)
      other = newObject(draft_, request);
    if (!other)
      return "null";
    return space == Fat
               ? draft_.emit(type, "addrspacecast ptr addrspace(8) {} to {}", other->root, type)
               : other->root;
  }

  std::string select(const Integer &condition, bool holds, const Pointer &pointer,
                     const std::string &other) {
    const std::string type = pointerType(pointer.space);
    return draft_.emit(type, "select i1 {0}, {1} {2}, {1} {3}", condition.text, type,
                       holds ? pointer.text : other, holds ? other : pointer.text);
  }

  std::string amongDecoys(const Pointer &pointer) {
    const bool holds = choices_.coin();
    const std::string other = decoy(pointer.space);
    return select(conditionThatIs(draft_, holds, choices_.fork()), holds, pointer, other);
  }

  /// The same address, built afresh.
  const Pointer &twin() {
    Recipe recipe = recipe_.deeper();
    recipe.sharesSince = draft_.serial();
    return pointerAt(draft_, object_, space_, want_, recipe);
  }

  std::string throughSelect() {
    const Pointer &inner = operand(want_);
    if (!choices_.chance(policy::twinArms))
      return amongDecoys(inner);
    const Pointer &other = twin();
    return select(anyCondition(draft_, choices_.fork()), true, inner, other.text);
  }

  std::string throughPhi() {
    const bool twins = choices_.coin();
    const std::string other = twins ? twin().text : decoy(space_);
    const Integer &condition = twins ? anyCondition(draft_, choices_.fork())
                                     : conditionThatIs(draft_, true, choices_.fork());
    const std::string before = draft_.function.block, arm = draft_.newBlock(),
                      join = draft_.newBlock();
    draft_.line("br i1 {}, label {}, label {}", condition.text, arm, join);
    draft_.startBlock(arm);
    const InnerScope inArm(draft_);
    const std::string inner = operand(want_).text, armEnd = draft_.function.block;
    draft_.line("br label {}", join);
    draft_.startBlock(join);
    return draft_.emit(type_, "phi {} [ {}, {} ], [ {}, {} ]", type_, inner, armEnd, other, before);
  }

  std::string throughInteger() {
    // An `or` may only set bits that the object's placement leaves alone.
    const uint64_t steady = Linear{.terms = want_.terms}.alignment(object_.alignment) - 1;
    uint64_t ones = steady;
    for (const uint64_t number : want_.base)
      ones &= number;
    const bool ors = choices_.coin() && ones != 0;
    const uint64_t added = ors ? ones : space_ == Fat ? 0 : constantToAdd();
    const std::string number = integerType(pointerBits(space_));
    std::string bits =
        draft_.emit(number, "ptrtoint {} to {}", operand(want_ - added).operand(), number);
    if (added != 0)
      bits = draft_.emit(number, "{} {} {}, {}",
                         !ors                                        ? "add"
                         : draft_.release() >= 18 && choices_.coin() ? "or disjoint"
                                                                     : "or",
                         number, bits, signExtend(added, indexWidth(space_)));
    return draft_.emit(type_, "inttoptr {} {} to {}", number, bits, type_);
  }

  std::string throughMask() {
    const uint64_t alignment = want_.alignment(object_.alignment);
    const Pointer &inner = operand(want_ + choices_.below(alignment));
    const unsigned width = indexWidth(space_);
    // No object lies as high as the bits above 48, so clearing those changes nothing.
    const bool clearsTop = choices_.coin() && width == 64 && !object_.isPlaced() && isInside(want_);
    Recipe recipe{.choices = choices_.fork(), .hidesConstants = choices_.coin()};
    const Integer &mask =
        solve(draft_, width, Linear::constant(-alignment & lowBits(clearsTop ? 48 : 64)), recipe);
    return draft_.call(type_, fmt::format("ptrmask.p{}.i{}", static_cast<int>(space_), width),
                       {{type_, inner.text}, {integerType(width), mask.text}});
  }

  std::string throughVector() {
    const unsigned width = indexWidth(space_), element = choices_.below(2);
    const int64_t added = signExtend(constantToAdd(), width);
    const Pointer &inner = operand(want_ - added);
    const std::string vector = fmt::format("<2 x {}>", type_);
    std::string both = draft_.emit(vector, "insertelement {} zeroinitializer, {}, i32 {}", vector,
                                   inner.operand(), element);
    both = draft_.emit(vector, "getelementptr i8, {0} {1}, <2 x i{2}> <i{2} {3}, i{2} {4}>", vector,
                       both, width, element == 0 ? added : 0, element == 0 ? 0 : added);
    return draft_.emit(type_, "extractelement {} {}, i32 {}", vector, both, element);
  }

  std::string throughAggregate() {
    const std::string pair = fmt::format("{{ i32, {} }}", type_);
    const std::string both =
        draft_.emit(pair, "insertvalue {} zeroinitializer, {}, 1", pair, operand(want_).operand());
    return draft_.emit(type_, "extractvalue {} {}, 1", pair, both);
  }

  std::string throughMemory() {
    const Pointer &inner = operand(want_);
    const unsigned alignment = std::bit_ceil(pointerBits(space_) / 8);
    const std::string slot = newAlloca(draft_, type_, alignment);
    draft_.frameBytes += 2 * alignment;
    draft_.line("store volatile {}, ptr addrspace(5) {}, align {}", inner.operand(), slot,
                alignment);
    return draft_.emit(type_, "load volatile {}, ptr addrspace(5) {}, align {}", type_, slot,
                       alignment);
  }

  /// Another address space that can hold the same pointer.
  std::optional<AddressSpace> otherSpace() {
    const bool hasFlat = draft_.isOn(GenerationSet::from(Generation::Gfx7));
    const bool first = choices_.coin();
    if (object_.kind == Object::Kind::Global)
      return space_ != Global             ? Global
             : !object_.writable && first ? Constant
             : hasFlat                    ? std::optional(Flat)
                                          : std::nullopt;
    // Outside its object, a 32-bit pointer may have wrapped where a 64-bit one has not.
    if (!want_.liesIn(0, object_.size, 1))
      return std::nullopt;
    if (space_ != object_.homeSpace())
      return object_.homeSpace();
    return object_.isPlaced() && space_ != Gds && hasFlat ? std::optional(Flat) : std::nullopt;
  }

  const Pointer *passThrough() {
    const bool isAway = object_.kind != Object::Kind::Global && space_ != object_.homeSpace();
    if (const auto other = otherSpace();
        other && ((choices_.below(4) == 0 && isAway) || tries(Feature::Casts)))
      return &cast(pointerAt(draft_, object_, *other, want_, recipe_.deeper()), space_);
    constexpr std::pair<Feature, std::string (Step::*)()> ways[] = {
        {Feature::PointerSelects, &Step::throughSelect},
        {Feature::Phis, &Step::throughPhi},
        {Feature::IntegerPointers, &Step::throughInteger},
        {Feature::PointerMasks, &Step::throughMask},
        {Feature::PointerVectors, &Step::throughVector},
        {Feature::PointerAggregates, &Step::throughAggregate},
        {Feature::StoredPointers, &Step::throughMemory}};
    for (const auto &[feature, way] : ways)
      if (tries(feature))
        return &result((this->*way)());
    if (tries(Feature::Freezes))
      return &result(draft_.emit(type_, "freeze {}", operand(want_).operand()));
    if (space_ != Fat && tries(Feature::OpaqueCopies))
      return &result(
          draft_.emit(type_, R"(call {} asm "", "=v,0"({}))", type_, operand(want_).operand()));
    return nullptr;
  }

  Draft &draft_;
  Object &object_;
  AddressSpace space_;
  std::string type_;
  const Linear &want_;
  Recipe &recipe_;
  Choices &choices_;
};

} // namespace

const Pointer &pointerAt(Draft &draft, Object &object, AddressSpace space, const Linear &offset,
                         Recipe recipe) {
  return Step(draft, object, space, offset, recipe).take();
}

} // namespace addrfuzz::generator
