#include "oracle/comparison/lane_history.h"

#include <algorithm>

namespace addrfuzz::comparison {
namespace {

/// Pairing compares each access with each other, so a long run is judged by its beginning.
constexpr size_t maxTouches = 2048;

template <typename Event>
std::vector<Touch> touchesOf(WorkItem item, const std::vector<Event> &trace) {
  std::vector<Touch> touches;
  for (size_t position = 0; position < trace.size() && touches.size() < maxTouches; ++position) {
    const Event &event = trace[position];
    if (event.group == item.group && event.wave == item.wave && event.active.lane(item.lane) != 0)
      touches.push_back({position, event.kind, event.space, event.address.lane(item.lane),
                         event.bytes, static_cast<uint32_t>(event.data.lane(item.lane))});
  }
  return touches;
}

const Touch *withEvent(const std::vector<Touch> &touches, size_t event) {
  const auto found = std::ranges::lower_bound(touches, event, {}, &Touch::event);
  return found != touches.end() && found->event == event ? &*found : nullptr;
}

bool areAlike(const Touch &left, const Touch &right) {
  // An atomic may become a loop of a load and an exchange.
  return left.kind == right.kind || left.kind == AccessKind::Atomic ||
         right.kind == AccessKind::Atomic;
}

bool corresponds(const Touch &left, const Touch &right) {
  return areAlike(left, right) && left.space == right.space &&
         (left.space == Space::Global ? left.nests(right) : left.hasDataOf(right));
}

bool hasPartner(const Touch &touch, const std::vector<Touch> &others) {
  return std::ranges::any_of(others, [&](const Touch &other) { return corresponds(touch, other); });
}

uint64_t closeness(const Touch &left, const Touch &right) {
  return ~std::min(left.address - right.address, right.address - left.address);
}

/// The candidate with the greatest score, of those that are alike to `touch`.
template <typename Score>
const Touch *best(const Touch &touch, const std::vector<Touch> &candidates, Score score) {
  const Touch *chosen = nullptr;
  decltype(score(touch)) greatest{};
  for (const Touch &candidate : candidates) {
    if (!areAlike(touch, candidate))
      continue;
    if (auto scored = score(candidate); !chosen || scored > greatest) {
      chosen = &candidate;
      greatest = scored;
    }
  }
  return chosen;
}

} // namespace

bool Touch::nests(const Touch &other) const {
  const auto holds = [](const Touch &outer, const Touch &inner) {
    return inner.bytes <= outer.bytes && inner.address - outer.address <= outer.bytes - inner.bytes;
  };
  return holds(*this, other) || holds(other, *this);
}

bool Touch::hasDataOf(const Touch &other) const {
  return ((data ^ other.data) & lowBits(8 * std::min({bytes, other.bytes, 4U}))) == 0;
}

LaneHistory::LaneHistory(WorkItem item, const Expectation &expectation,
                         const Observation &observation, const AddressMap &addresses)
    : expectation_(expectation), interpreted_(touchesOf(item, expectation.trace)),
      machine_(touchesOf(item, observation.trace)) {
  for (Touch &touch : machine_)
    if (touch.space == Space::Global)
      touch.address = addresses.toInterpreter(touch.address).value_or(touch.address);
}

const Touch *LaneHistory::ofMachine(size_t event) const { return withEvent(machine_, event); }
const Touch *LaneHistory::ofInterpreter(size_t event) const {
  return withEvent(interpreted_, event);
}

bool LaneHistory::isExplained(const Touch &machine) const {
  // The IR takes its arguments and the addresses of its variables without loading them.
  const bool readsRuntime = machine.space == Space::Global && machine.kind == AccessKind::Load &&
                            machine.address >= platform::dispatchPacket &&
                            machine.address < platform::scratch;
  return readsRuntime || hasPartner(machine, interpreted_);
}

bool LaneHistory::isCarriedOut(const Touch &interpreted) const {
  return hasPartner(interpreted, machine_);
}

const Touch *LaneHistory::originOf(const Touch &machine, std::span<const unsigned> suspects) const {
  return best(machine, interpreted_, [&](const Touch &candidate) {
    return std::tuple(machine.kind == AccessKind::Atomic && candidate.kind == AccessKind::Atomic,
                      corresponds(machine, candidate),
                      machine.kind == AccessKind::Store && machine.hasDataOf(candidate),
                      std::ranges::count(suspects, expectation_.trace[candidate.event].access) != 0,
                      !isCarriedOut(candidate), candidate.space == machine.space,
                      closeness(machine, candidate));
  });
}

const Touch *LaneHistory::strayFor(const Touch &interpreted) const {
  const Touch *found = best(interpreted, machine_, [&](const Touch &candidate) {
    return std::tuple(!isExplained(candidate),
                      interpreted.kind == AccessKind::Store && interpreted.hasDataOf(candidate),
                      candidate.space == interpreted.space, closeness(interpreted, candidate));
  });
  return found && !isExplained(*found) ? found : nullptr;
}

const Touch *LaneHistory::storeSeenBy(const Touch &interpretedLoad) const {
  const auto found =
      std::find_if(interpreted_.rbegin(), interpreted_.rend(), [&](const Touch &store) {
        return store.event < interpretedLoad.event && store.kind == AccessKind::Store &&
               store.space == interpretedLoad.space &&
               interpretedLoad.address - store.address < store.bytes;
      });
  return found == interpreted_.rend() ? nullptr : &*found;
}

const Touch *LaneHistory::machineStoreOf(const Touch &interpretedStore) const {
  const auto found = std::ranges::find_if(
      machine_, [&](const Touch &store) { return corresponds(interpretedStore, store); });
  return found == machine_.end() ? nullptr : &*found;
}

bool LaneHistory::runsAheadOfItsStore(const Touch &machineLoad,
                                      const Touch &interpretedLoad) const {
  const Touch *meant = storeSeenBy(interpretedLoad);
  // A store whose first bytes are poison cannot be paired by its data.
  const Touch *paired = meant ? machineStoreOf(*meant) : nullptr;
  const auto first = std::ranges::find_if(machine_, [&](const Touch &store) {
    return meant && store.kind == AccessKind::Store && store.space == machineLoad.space &&
           machineLoad.address - store.address == interpretedLoad.address - meant->address &&
           (!paired || store.hasDataOf(*meant));
  });
  return first != machine_.end() && first->event > machineLoad.event;
}

std::optional<uint64_t> LaneHistory::displacementOf(const PlacedObject &object) const {
  std::map<uint64_t, unsigned> votes;
  std::optional<uint64_t> winner;
  for (const Touch &touch : interpreted_) {
    if (touch.kind != AccessKind::Store || touch.space != object.space ||
        touch.address - object.address >= object.size)
      continue;
    if (const Touch *store = machineStoreOf(touch)) {
      const uint64_t displacement = store->address - touch.address;
      if (++votes[displacement]; !winner || votes[displacement] > votes[*winner])
        winner = displacement;
    }
  }
  return winner;
}

} // namespace addrfuzz::comparison
