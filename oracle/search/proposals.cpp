#include "oracle/search/proposals.h"

#include "support/hash.h"

#include <algorithm>

namespace addrfuzz::search {
namespace {

uint64_t volume(const Dim3 &extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

std::vector<Dim3> commonShapes(unsigned dimensions) {
  std::vector<Dim3> shapes;
  if (dimensions == 3)
    shapes = {{4, 4, 4}, {8, 8, 4}};
  if (dimensions >= 2)
    shapes.insert(
        shapes.end(),
        {{8, 8, 1}, {16, 16, 1}, {32, 8, 1}, {4, 4, 1}, {32, 32, 1}, {16, 4, 1}, {64, 4, 1}});
  for (const uint32_t size : {64, 256, 128, 32, 16, 512, 1024, 4, 2, 1})
    shapes.push_back({size, 1, 1});
  return shapes;
}

/// Bytes between the pointers that neighbouring lanes of a function get.
constexpr uint64_t pointerLaneStep = 256, ldsLaneStep = 16;

} // namespace

Proposer::Proposer(const Plan &plan, const Uses &uses, uint64_t seed)
    : plan_(plan), uses_(uses), state_(mixBits(seed)) {
  for (size_t index = 0; index < plan.knobs.size(); ++index)
    if (const Knob &knob = plan.knobs[index];
        !knob.pinned && knob.steers && (knob.kind != Knob::Kind::Pointer || knob.perLane))
      freeKnobs_.push_back(index);
  const Signature &signature = plan.kernel.signature();
  if (const auto fixed = plan.pins.groupSize ? plan.pins.groupSize : signature.requiredGroupSize) {
    // The interpreter says what is wrong with a required size that no launch can have.
    const bool possible = plan.pins.groupSize || (volume(*fixed) >= 1 && volume(*fixed) <= 1024);
    shapes_ = {possible ? *fixed : Dim3{1, 1, 1}};
    return;
  }
  // A function is run for one wave.
  const unsigned most = signature.kind == EntryKind::Kernel
                            ? signature.maxGroupSize
                            : std::min(signature.maxGroupSize, plan.kernel.target().waveSize);
  for (const Dim3 &shape : commonShapes(uses.dimensions()))
    if (volume(shape) >= signature.minGroupSize && volume(shape) <= most)
      shapes_.push_back(shape);
  if (std::ranges::count(shapes_, Dim3{most, 1, 1}) == 0)
    shapes_.push_back({std::max(most, signature.minGroupSize), 1, 1});
}

uint64_t Proposer::below(uint64_t limit) { return mixBits(state_++) % limit; }

void Proposer::setGrid(Draft &draft, const Dim3 &count) const {
  constexpr uint64_t mostGroupsRun = 4;
  draft.groupCount = count;
  for (unsigned axis = 0; axis < 3; ++axis)
    draft.groupCount[axis] =
        std::max(1U, std::min({count[axis], plan_.kernel.program().maxGroupCount[axis],
                               UINT32_MAX / std::max(1U, draft.groupSize[axis])}));
  if (plan_.kernel.signature().kind != EntryKind::Kernel)
    draft.groupCount = {1, 1, 1};
  draft.groupCount = plan_.pins.groupCount.value_or(draft.groupCount);
  draft.groups.clear();
  const Dim3 &all = draft.groupCount;
  if (std::ranges::max(all) <= mostGroupsRun && volume(all) <= mostGroupsRun)
    return;
  // The last, the first, and the highest at which a 32-bit index or byte offset overflows.
  draft.groups = {{all[0] - 1, all[1] - 1, all[2] - 1}, {0, 0, 0}};
  for (const unsigned bit : {31, 30, 29, 24, 16})
    if (const uint32_t group = (1U << bit) / std::max(1U, draft.groupSize[0]);
        group + 1 < all[0] && draft.groups.size() < mostGroupsRun)
      draft.groups.push_back({group, 0, 0});
}

std::optional<Draft> Proposer::ordinary(unsigned number) {
  constexpr std::array<uint64_t, 8> sizes = {64, 16, 256, 4, 1, 0, 1024, 32};
  // Sizes and shapes are tried along diagonals, since either may be what the kernel needs.
  std::vector<std::pair<size_t, size_t>> order;
  for (size_t sum = 0; sum < sizes.size() + shapes_.size(); ++sum)
    for (size_t shape = 0; shape <= sum && shape < shapes_.size(); ++shape)
      if (sum - shape < (freeKnobs_.empty() ? 1 : sizes.size()))
        order.emplace_back(sum - shape, shape);
  if (number >= order.size())
    return std::nullopt;
  Draft draft{.groupSize = shapes_[order[number].second], .seed = number};
  setGrid(draft, {number % 2 == 0 ? 2U : 1U, 1, 1});
  uint32_t window = plan_.firstLdsWindow;
  for (const Knob &knob : plan_.knobs) {
    uint64_t value = 0, step = 0;
    if (knob.kind == Knob::Kind::Integer) {
      value = knob.steers && knob.bits > 1 ? sizes[order[number].first] : mixBits(state_++);
      step = knob.steers ? 0 : mixBits(state_++) & lowBits(knob.bits);
    } else if (knob.kind == Knob::Kind::LdsPointer) {
      value = std::exchange(window, window + plan_.ldsWindowBytes);
      step = ldsLaneStep;
    } else if (knob.kind == Knob::Kind::Pointer) {
      step = pointerLaneStep;
    } else {
      value = floatBits(knob, static_cast<double>(1 + below(4)));
    }
    draft.values.push_back(value);
    draft.laneSteps.push_back(knob.perLane ? step : 0);
  }
  return draft;
}

uint64_t Proposer::edgeValue(const Draft &draft, const Knob &knob) {
  const std::vector<int64_t> &constants = uses_.constants();
  const auto constant = [&]() -> uint64_t {
    return constants.empty() ? 4 : constants[below(constants.size())];
  };
  const auto eitherSign = [&](uint64_t value) { return below(2) == 0 ? value : -value; };
  const auto nudge = [&] {
    return eitherSign(oneOf<uint64_t>({0, 0, 0, 1, 1, 2, 4, 4, 8, 16, 64}));
  };
  const auto power = [&] {
    const unsigned bit =
        oneOf<unsigned>({7, 8, 12, 15, 16, 20, 23, 24, 28, 29, 30, 30, 31, 31, 31, 32, 32, 33});
    return uint64_t{1} << std::min(bit, knob.bits - 1);
  };
  switch (below(12)) {
  case 0: return below(9);
  case 1: return -(1 + below(8)) * oneOf<uint64_t>({1, 4});
  case 2: return oneOf<uint64_t>({8, 16, 24, 32, 48, 64, 100, 128, 256, 512, 1000, 4096});
  case 3: return eitherSign(constant());
  case 4: return -constant() + nudge();
  case 5: return constant() + nudge();
  case 6: {
    const uint64_t first = constant();
    return eitherSign(first - constant()) / oneOf<uint64_t>({1, 1, 4});
  }
  case 7: return eitherSign(power()) + nudge();
  case 8: return power() - constant() + nudge();
  case 9: return eitherSign(draft.values[freeKnobs_[below(freeKnobs_.size())]]);
  case 10:
    return uint64_t{draft.groupSize[below(uses_.dimensions())]} *
               oneOf<uint64_t>({1, 2, draft.groupCount[0]}) -
           below(2) * below(4);
  default:
    return draft.values[&knob - plan_.knobs.data()] + eitherSign(oneOf<uint64_t>({1, 4, 16}));
  }
}

void Proposer::varyKnob(Draft &draft, size_t index) {
  const Knob &knob = plan_.knobs[index];
  if (knob.perLane && (knob.kind == Knob::Kind::Pointer || below(4) == 0)) {
    draft.laneSteps[index] =
        oneOf<uint64_t>({0, 1, 4, 16, 64, 4096, -uint64_t{4}, -uint64_t{1}}) & lowBits(knob.bits);
  } else if (knob.kind == Knob::Kind::Integer) {
    draft.values[index] = edgeValue(draft, knob);
    // Two inputs that cancel keep an address valid while its parts go far out.
    if (const size_t other = freeKnobs_[below(freeKnobs_.size())];
        other != index && plan_.knobs[other].kind == Knob::Kind::Integer && below(4) == 0)
      draft.values[other] = below(2) == 0 ? draft.values[index] : -draft.values[index];
  } else if (knob.kind == Knob::Kind::LdsPointer) {
    draft.values[index] += oneOf<uint64_t>({4, 16, 256, plan_.ldsWindowBytes / 2 & ~15U});
  } else {
    draft.values[index] = floatBits(knob, oneOf({0.0, 1.0, -1.0, 0.5, 2.0, 16.0, 1024.0}));
  }
}

void Proposer::varyObject(Draft &draft) {
  draft.objects.resize(plan_.objects.size());
  const size_t index = below(draft.objects.size());
  ObjectChoice &choice = draft.objects[index];
  const ObjectPlan &plan = plan_.objects[index];
  if (plan.isDescribed && below(2) == 0) {
    choice.records =
        oneOf<uint64_t>({0, 64, 256, 4096, 1 << 20, INT32_MAX - 3, UINT32_MAX - 3, UINT32_MAX});
    if (plan.structured)
      choice.stride = oneOf<uint64_t>({0, 4, 16, 64, 4096, 16380});
  } else if (below(plan.holdsIndices ? 2 : 6) == 0) {
    choice.fill = oneOf({Fill::Random, Fill::Zero, plan.fill, plan.smallFill});
  } else {
    choice.shift =
        oneOf<int64_t>({-16, -16, -64, -256, -4096, -4, 1, 2, 4, 8, INT32_MIN, INT32_MAX - 63});
  }
}

void Proposer::varyGrid(Draft &draft) {
  if (below(2) == 0)
    draft.groupSize = shapes_[below(shapes_.size())];
  Dim3 count{1, 1, 1};
  const unsigned axis = below(uses_.dimensions());
  const bool huge = below(2) == 0;
  count[axis] = !huge ? 1 + below(4)
                : axis != 0
                    ? UINT16_MAX
                    : (oneOf<uint32_t>({1 << 24, 1 << 29, 1 << 30, INT32_MAX - 4096, 3U << 30}) /
                       draft.groupSize[0]) +
                          2;
  setGrid(draft, count);
  // Most kernels compare their index with a size.
  if (huge && !freeKnobs_.empty())
    if (const size_t index = freeKnobs_[below(freeKnobs_.size())];
        plan_.knobs[index].kind == Knob::Kind::Integer)
      draft.values[index] = uint64_t{draft.groupCount[axis]} * draft.groupSize[axis] - below(2);
}

Draft Proposer::vary(Draft draft) {
  draft.seed = below(1 << 16);
  // Many kernels do their work only if several sizes fit together.
  if (freeKnobs_.size() > 1 && below(5) == 0) {
    for (const size_t index : freeKnobs_)
      if (plan_.knobs[index].kind == Knob::Kind::Integer && below(3) != 0)
        draft.values[index] = oneOf<uint64_t>({0, 1, 1, 2, 3, 4, 8, 16, 32, 64, 256});
    return draft;
  }
  for (uint64_t changes = 1 + below(3) / 2 + below(4) / 3; changes != 0; --changes) {
    const uint64_t choice = below(8);
    if (choice >= 3 && !freeKnobs_.empty())
      varyKnob(draft, freeKnobs_[below(freeKnobs_.size())]);
    else if (choice % 3 != 0 && !plan_.objects.empty())
      varyObject(draft);
    else
      varyGrid(draft);
  }
  return draft;
}

std::optional<Draft> Proposer::repair(Draft draft, const Rejection &rejection, bool isOrdinary) {
  if (const auto &miss = rejection.miss; miss && miss->object && miss->misalignment != 0) {
    draft.objects.resize(plan_.objects.size());
    draft.objects[*miss->object].shift -= static_cast<int64_t>(miss->misalignment);
    return draft;
  }
  const auto shrink = [&](bool steering, uint64_t most) {
    bool changed = false;
    for (size_t index = 0; index < plan_.knobs.size(); ++index) {
      const Knob &knob = plan_.knobs[index];
      if (knob.kind == Knob::Kind::Integer && knob.steers == steering && !knob.pinned &&
          draft.values[index] > most) {
        draft.values[index] = steering ? draft.values[index] / 4 : 1 + below(most);
        draft.laneSteps[index] = 0;
        changed = true;
      }
    }
    return changed;
  };
  if (rejection.kind == Rejection::Kind::TooLong && isOrdinary)
    return shrink(true, 3) ? std::optional(draft) : std::nullopt;
  if (rejection.kind == Rejection::Kind::Undefined && !rejection.miss && !rejection.isRace &&
      isOrdinary && !draft.smallData) {
    draft.smallData = true;
    shrink(false, 15);
    return draft;
  }
  // Fewer work-items race less, and keep closer to the start of a small object.
  if (rejection.kind != Rejection::Kind::Undefined || !(rejection.miss || rejection.isRace))
    return std::nullopt;
  if (volume(draft.groupCount) > 1 && !plan_.pins.groupCount) {
    setGrid(draft, {1, 1, 1});
    return draft;
  }
  const Dim3 smaller{rejection.isRace || volume(draft.groupSize) <= 4 ? 1U : 4U, 1, 1};
  if ((uses_.hasBarriers() && !rejection.isRace) || draft.groupSize == smaller ||
      std::ranges::count(shapes_, smaller) == 0)
    return std::nullopt;
  draft.groupSize = smaller;
  return draft;
}

} // namespace addrfuzz::search
