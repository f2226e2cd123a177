#include "oracle/search/probe.h"

#include <algorithm>

namespace addrfuzz::search {

using namespace interpreter;

namespace {

/// Later iterations seldom show anything new, and looking costs more than the step itself.
constexpr uint8_t maxVisits = 6;

class Features {
public:
  explicit Features(const Run &run) : run_(run) {}
  void addIf(Feature feature, const Value &condition) {
    if (mayHold(condition & run_.active()))
      bits |= 1U << feature;
  }
  /// Of a 64-bit number.
  void addMagnitude(const Value &number) {
    addIf(Bit31, eq(lshr(number, 31), 1));
    addIf(Beyond32Bits, sgt(number, UINT32_MAX));
  }
  uint32_t bits = 0;

private:
  const Run &run_;
};

} // namespace

Probe::Probe(Plan &plan, const Uses &uses) : plan_(plan), uses_(uses) {
  size_t steps = 0;
  for (const Function &function : plan.kernel.program().functions)
    firstStep_.push_back(std::exchange(steps, steps + function.steps.size()));
  features.resize(steps);
  visits_.resize(steps);
}

void Probe::start(const Draft &draft) {
  std::ranges::fill(features, 0);
  std::ranges::fill(visits_, 0);
  touched.assign(plan_.objects.size(), {});
  pointers_.clear();
  for (unsigned object = 0; object < plan_.objects.size(); ++object)
    pointers_.push_back(plan_.pointerTo(object, draft));
  learnt = false;
  eventsSeen_ = 0;
}

void Probe::afterStep(Run &run) {
  function_ = run.frame->function - run.program.functions.data();
  const size_t index = firstStep_[function_] + (run.step - run.frame->function->steps.data());
  const Operation &operation = run.step->operation;
  uint32_t &seen = features[index];
  if (run.expectation.trace.size() != eventsSeen_)
    seen |= followAccesses(run);
  if (const auto *repeat = std::get_if<Repeat>(&operation);
      repeat && run.frame->next == repeat->start)
    seen |= 1U << Repeated;
  // The last workgroup of a grid is looked at afresh.
  if (run.step == run.program.functions[0].steps.data() && run.wave->moment.wave == 0)
    std::ranges::fill(visits_, 0);
  if (visits_[index] == maxVisits || !mayHold(run.active()))
    return;
  ++visits_[index];
  if (std::holds_alternative<EnterBlock>(operation))
    seen |= 1U << (run.active().isIdenticalTo(run.frame->entered) ? Ran : SomeLanesOnly);
  else if (const auto *integer = std::get_if<Integer>(&operation))
    seen |= featuresOf(run, *integer);
  else if (const auto *choice = std::get_if<Select>(&operation))
    seen |= featuresOf(run, *choice);
  else if (const auto *store = std::get_if<Store>(&operation))
    seen |= mayHold(run.active() & ~run[store->parts[0].slot].vague()) ? 1U << DefiniteData : 0;
  else if (const auto *offset = std::get_if<Offset>(&operation))
    seen |= featuresOf(run, *offset);
  else if (const auto *load = std::get_if<Load>(&operation);
           load && load->place.buffer != Place::Buffer::None &&
           (run.expectation.trace.empty() ||
            run.expectation.trace.back().access != load->place.access))
    seen |= 1U << OutOfRange;
}

uint32_t Probe::featuresOf(Run &run, const Integer &integer) const {
  if ((uses_.of(function_, integer.result[0]) & Steers) == 0 || integer.left.size() != 1)
    return 0;
  Features found(run);
  const Value &a = run[integer.left[0]].bits, &result = run[integer.result[0]].bits;
  found.addIf(Negative, isNegative(result));
  if (integer.right.empty()) {
    found.addIf(LeftNegative, isNegative(a));
    found.addIf(UnsignedWrap, ne(zext(result, a.width()), a));
    return found.bits;
  }
  const Value &b = run[integer.right[0]].bits;
  if (integer.op == IntegerOp::Add || integer.op == IntegerOp::Sub) {
    const bool adds = integer.op == IntegerOp::Add;
    found.addIf(LeftNegative, isNegative(a));
    found.addIf(RightNegative, isNegative(b));
    found.addIf(UnsignedWrap, adds ? ult(result, a) : ult(a, b));
    found.addIf(SignedWrap, adds ? addOverflowsSigned(a, b) : subOverflowsSigned(a, b));
  } else if (integer.op == IntegerOp::Mul) {
    found.addIf(UnsignedWrap, mulOverflowsUnsigned(a, b));
  } else if (integer.op == IntegerOp::Shl) {
    found.addIf(UnsignedWrap, ne(lshr(result, b), a));
  }
  return found.bits;
}

uint32_t Probe::featuresOf(Run &run, const Select &choice) {
  Features found(run);
  const Cell &condition = run[choice.condition];
  found.addIf(Holds, condition.bits & ~condition.tainted());
  found.addIf(Fails, ~condition.bits & ~condition.tainted());
  return found.bits;
}

uint32_t Probe::featuresOf(Run &run, const Offset &offset) const {
  Features found(run);
  const Cell &result = run[offset.result];
  const Value &base = run[offset.base[0]].bits;
  const Value step = result.bits - base;
  found.addIf(Negative, isNegative(step));
  if (base.width() == 64) {
    found.addMagnitude(step);
    found.addIf(CarryIntoHighHalf, ne(lshr(base, 32), lshr(result.bits, 32)));
  } else {
    found.addIf(UnsignedWrap, ult(result.bits, base));
  }
  found.addIf(Unaligned, ne(base & 3, 0));
  run.forEachObject(result.origin, run.active(), [&](const Object &object, const Value &lanes) {
    if (!object.inLaunch)
      found.addIf(OutsideObject, lanes & ugt(run.offsetIn(object, result.bits), object.size));
  });
  return found.bits;
}

uint32_t Probe::followAccesses(Run &run) {
  const auto &trace = run.expectation.trace;
  uint32_t found = 0;
  // A second run of the same launch starts a new trace.
  for (size_t index = eventsSeen_ < trace.size() ? eventsSeen_ : 0; index < trace.size(); ++index) {
    const AccessEvent &event = trace[index];
    found |= 1U << (event.space == Space::Global    ? InGlobal
                    : event.space == Space::Private ? InPrivate
                                                    : InLds);
    if (!std::has_single_bit(event.active.mask()))
      found |= 1U << SeveralLanes;
    if (event.space != Space::Global)
      continue;
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (const unsigned lane : lanesOf(event.active)) {
      lowest = std::min(lowest, event.address.lane(lane));
      highest = std::max(highest, event.address.lane(lane) + event.bytes);
    }
    if (const auto holder = holderAt(run, lowest); holder && !holder->inArgument) {
      Extent &extent = touched[holder->owner];
      const uint64_t pointer = pointers_[holder->owner];
      extent = {std::max(extent.below, pointer - std::min(pointer, lowest)),
                std::max(extent.above, std::max(pointer, highest) - pointer)};
    }
    if (const auto *load = std::get_if<Load>(&run.step->operation))
      learnFrom(run, event, load->parts);
    else if (const auto *atomic = std::get_if<Atomic>(&run.step->operation))
      learnFrom(run, event, {{0, atomic->old}});
  }
  eventsSeen_ = trace.size();
  return found;
}

std::optional<Holder> Probe::holderAt(const Run &run, uint64_t address) const {
  for (unsigned object = 0; object < pointers_.size(); ++object)
    if (const Region &region = run.dispatch.objects[object];
        address - region.base.lane(0) < region.size.lane(0))
      return Holder{false, object, static_cast<int64_t>(address - pointers_[object])};
  const auto &parameters = run.program.signature.parameters;
  for (unsigned argument = 0; argument < parameters.size(); ++argument)
    if (const uint64_t offset = address - platform::kernarg - parameters[argument].kernargOffset;
        offset < parameters[argument].bytes)
      return Holder{true, argument, static_cast<int64_t>(offset)};
  return std::nullopt;
}

void Probe::learnFrom(const Run &run, const AccessEvent &event, const std::vector<Part> &parts) {
  const auto usesAt = [&](uint32_t byteOffset) -> uint16_t {
    const auto part = std::ranges::find(parts, byteOffset, &Part::byteOffset);
    return part == parts.end() ? 0 : uses_.of(function_, part->slot);
  };
  for (const Part &part : parts) {
    const uint16_t used = uses_.of(function_, part.slot);
    const bool isAddress = (used & AsAddress) != 0 && part.byteOffset + 8 <= event.bytes;
    for (const unsigned lane : lanesOf(event.active)) {
      const auto holder = holderAt(run, event.address.lane(lane) + part.byteOffset);
      if (holder && isAddress) {
        const unsigned bytes = (usesAt(part.byteOffset + 8) & AsDescriptorHigh) != 0 ? 16 : 8;
        if (!holder->inArgument ||
            holder->offset + bytes <= run.program.signature.parameters[holder->owner].bytes)
          learnt |= plan_.link(*holder, bytes,
                               "loaded" + std::to_string(event.access) + "." +
                                   std::to_string(part.byteOffset),
                               used);
      } else if (holder && !holder->inArgument && (usesAt(0) & AsAddress) == 0) {
        learnt |= plan_.noteContents(holder->owner, part.slot.width, used);
      }
      if (!isAddress || event.address.asConstant())
        break;
    }
  }
}

} // namespace addrfuzz::search
