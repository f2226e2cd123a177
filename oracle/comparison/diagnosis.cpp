#include "oracle/comparison/diagnosis.h"

#include "oracle/comparison/lane_history.h"
#include "value/lanes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace addrfuzz::comparison {
namespace {

/// More than the stores of any generated kernel; a user's kernel may have one for each iteration.
constexpr size_t maxStoresDiagnosed = 96;

/// An event and one of its lanes.
struct Writer {
  size_t event = SIZE_MAX;
  unsigned lane = 0;

  explicit operator bool() const { return event != SIZE_MAX; }
};

/// For each wrong byte, the last store to it in a trace.
template <typename Event>
std::vector<Writer> lastWriters(const std::vector<Event> &trace,
                                const std::vector<WrongByte> &bytes, uint64_t WrongByte::*address) {
  std::multimap<uint64_t, size_t> positions;
  for (size_t position = 0; position < bytes.size(); ++position)
    positions.emplace(bytes[position].*address, position);
  std::vector<Writer> writers(bytes.size());
  for (size_t position = 0; position < trace.size(); ++position) {
    const Event &event = trace[position];
    if (event.kind == AccessKind::Load || event.space != Space::Global)
      continue;
    for (const unsigned lane : lanesOf(event.active)) {
      const uint64_t first = event.address.lane(lane);
      for (auto next = positions.lower_bound(first);
           next != positions.end() && next->first - first < event.bytes; ++next)
        writers[next->second] = {position, lane};
    }
  }
  return writers;
}

std::string signedHex(uint64_t offset) {
  return static_cast<int64_t>(offset) < 0 ? fmt::format("-{:#x}", -offset)
                                          : fmt::format("+{:#x}", offset);
}

std::string_view nameOf(Space space) {
  constexpr std::array names = {"global", "LDS", "GDS", "scratch"};
  return names[static_cast<size_t>(space)];
}

class Diagnosis {
public:
  Diagnosis(const Kernel &kernel, const Trial &trial, const MachineCode &code,
            const Observation &observation)
      : kernel_(kernel), trial_(trial), expectation_(trial.expectation), code_(code),
        observation_(observation), addresses_(trial.expectation, code) {}

  Discrepancy ofIncident(const Incident &incident) {
    const WorkItem item{incident.group, incident.wave, *lanesOf(incident.lanes)};
    const LaneHistory &history = historyOf(item);
    const auto isAtPc = [&](const Touch &touch) {
      return observation_.trace[touch.event].pc == incident.pc;
    };
    const auto touches = history.machineTouches();
    auto touch = std::ranges::find_if(touches, [&](const Touch &candidate) {
      return isAtPc(candidate) && candidate.address == incident.address.lane(item.lane);
    });
    if (touch == touches.end())
      touch = std::ranges::find_if(touches, isAtPc);
    Discrepancy found =
        touch == touches.end() ? at(item, incident.pc, incident.family) : ofAddress(item, *touch);
    found.symptom = incident.what;
    if (incident.rule)
      found.rule = incident.rule;
    if (incident.kind == Incident::Kind::Hazard) {
      found.verdict = Verdict::Hazard;
      const bool isGlobal = touch != touches.end() && touch->space == Space::Global;
      const uint64_t address = incident.address.lane(item.lane);
      found.actual = isGlobal && address == touch->address
                         ? "undefined, by the rule"
                         : fmt::format("undefined, by the rule, from {:#x}", address);
    }
    return found;
  }

  Discrepancy ofByte(const WrongByte &byte, Writer interpreted, Writer machine) {
    if (!interpreted && !machine)
      return ofValue(at({0, 0, 0}, std::nullopt, Family::Global), byte);
    const WorkItem item =
        machine ? itemOf(observation_.trace, machine) : itemOf(expectation_.trace, interpreted);
    const LaneHistory &history = historyOf(item);
    const Touch *store = history.ofMachine(machine.event),
                *meant = history.ofInterpreter(interpreted.event);
    if (store && !history.isExplained(*store))
      return ofAddress(item, *store);
    if (const Touch *stray = !machine && meant ? history.strayFor(*meant) : nullptr)
      return ofAddress(item, *stray, std::array{expectation_.trace[meant->event].access});
    if (machine && interpreted)
      if (auto found = ofLoads(item, byte, expectation_.trace[interpreted.event].access))
        return *std::move(found);

    Discrepancy found = machine ? at(item, observation_.trace[machine.event].pc,
                                     observation_.trace[machine.event].family)
                                : at(item, std::nullopt, Family::Global);
    if (interpreted)
      blame(found, expectation_.trace[interpreted.event].access);
    found = ofValue(std::move(found), byte);
    if (!machine)
      found.symptom = "missing store";
    return found;
  }

  Discrepancy ofResult(const WrongResult &result) {
    const auto waves = static_cast<unsigned>(trial_.dispatch.waves.size());
    const WorkItem item{result.wave / waves, result.wave % waves, result.lane};
    const LaneHistory &history = historyOf(item);
    for (const Touch &touch : history.machineTouches())
      if (touch.kind == AccessKind::Load && !history.isExplained(touch) &&
          touch.space != Space::Private)
        return ofAddress(item, touch);
    Discrepancy found = at(item, std::nullopt, Family::Global);
    found.symptom = "wrong returned value";
    found.expected = fmt::format("{:#x}", result.expected);
    found.actual = fmt::format("{:#x}", result.actual);
    return found;
  }

  std::optional<Discrepancy> ofLdsStoreAt(uint64_t pc) {
    const std::vector<MachineEvent> &trace = observation_.trace;
    for (size_t position = 0; position < trace.size(); ++position) {
      const MachineEvent &event = trace[position];
      if (event.pc != pc || event.space != Space::Lds || event.kind == AccessKind::Load ||
          !mayHold(event.active))
        continue;
      const WorkItem item = itemOf(trace, {position, *lanesOf(event.active)});
      if (const Touch *store = historyOf(item).ofMachine(position))
        return ofAddress(item, *store);
    }
    return std::nullopt;
  }

private:
  template <typename Event>
  static WorkItem itemOf(const std::vector<Event> &trace, Writer writer) {
    return {trace[writer.event].group, trace[writer.event].wave, writer.lane};
  }

  const LaneHistory &historyOf(WorkItem item) {
    return histories_.try_emplace(item, item, expectation_, observation_, addresses_).first->second;
  }

  /// A rule that made this instruction depart from plain arithmetic, with no other reading to try.
  const HardwareRule *ruleAt(uint64_t pc, unsigned lane) const {
    for (const RuleUse &use : observation_.ruleUses)
      if (use.pc == pc && use.lanes.lane(lane) != 0 && use.otherReading.empty() &&
          use.rule->readings.size() == 1)
        return use.rule;
    return nullptr;
  }

  Discrepancy at(WorkItem item, std::optional<uint64_t> pc, Family family) const {
    Discrepancy found{
        .family = family, .lane = item.wave * kernel_.target().waveSize + item.lane, .pc = pc};
    for (unsigned axis = 0; axis < 3; ++axis)
      found.group[axis] = trial_.dispatch.groups[item.group][axis].lane(0);
    if (pc) {
      found.instruction = code_.instructionText(*pc);
      found.rule = ruleAt(*pc, item.lane);
    }
    return found;
  }

  void blame(Discrepancy &found, unsigned access) const {
    found.access = access;
    found.accessText = kernel_.describeAccess(access);
    // Whether a load is scalar is the compiler's choice, which the instruction shows.
    const Family family = kernel_.accesses()[access].family;
    if (found.family != Family::Smem || family == Family::FatPtr)
      found.family = family;
  }

  const PlacedObject *placedAt(Space space, uint64_t address) const {
    const auto found = std::ranges::find_if(expectation_.placed, [&](const PlacedObject &object) {
      return object.space == space && address - object.address < object.size;
    });
    return found == expectation_.placed.end() ? nullptr : &*found;
  }

  /// Relative to the object that `meant` lies in.
  std::string describe(uint64_t address, uint64_t meant) const {
    if (const PlacedObject *variable = placedAt(Space::Global, meant))
      return variable->name + signedHex(address - variable->address);
    for (const MemoryObject &object : trial_.launch.objects)
      if (meant - object.address < object.size)
        return fmt::format("{}{} ({:#x})", object.name, signedHex(address - object.address),
                           address);
    return fmt::format("{:#x}", address);
  }

  Discrepancy ofAddress(WorkItem item, const Touch &touch,
                        std::span<const unsigned> suspects = {}) {
    const MachineEvent &event = observation_.trace[touch.event];
    const LaneHistory &history = historyOf(item);
    Discrepancy found = at(item, event.pc, event.family);
    found.symptom = touch.kind == AccessKind::Load ? "wrong load address" : "wrong store address";
    const Touch *meant = history.originOf(touch, suspects);
    // A scalar load that stands for no global access is one of the compiler's own.
    if (meant && event.family == Family::Smem &&
        (meant->space != Space::Global || history.isCarriedOut(*meant)) &&
        !history.isExplained(touch))
      meant = nullptr;
    found.actual = touch.space == Space::Global
                       ? describe(touch.address, meant ? meant->address : touch.address)
                       : fmt::format("{} offset {:#x}", nameOf(touch.space), touch.address);
    if (!meant) {
      found.expected = "no such access";
      return found;
    }
    blame(found, expectation_.trace[meant->event].access);
    const PlacedObject *object =
        meant->space == Space::Global ? nullptr : placedAt(meant->space, meant->address);
    found.expected = meant->space == Space::Global ? describe(meant->address, meant->address)
                     : object
                         ? object->name + signedHex(meant->address - object->address)
                         : fmt::format("{} offset {:#x}", nameOf(meant->space), meant->address);
    // Where this access alone says where the object lies, it says nothing.
    if (const auto displacement = object ? history.displacementOf(*object) : std::nullopt;
        displacement && meant->address + *displacement != touch.address)
      found.expected +=
          fmt::format(" ({} offset {:#x})", nameOf(meant->space), meant->address + *displacement);
    return found;
  }

  Discrepancy ofValue(Discrepancy found, const WrongByte &byte) const {
    const std::string place = describe(byte.address, byte.address);
    found.symptom = "wrong value";
    if (const std::optional<Source> &source = byte.missingSource) {
      found.expected = fmt::format("a value at {} that depends on {}", place,
                                   describe(source->address, source->address));
      found.actual = "one that does not";
    } else {
      found.expected = fmt::format("byte {:#04x} at {}", byte.expected, place);
      found.actual = fmt::format("byte {:#04x}", byte.actual);
    }
    return found;
  }

  /// A load from LDS or scratch that got the wrong data: its own address is wrong, or the store's.
  Discrepancy ofPlacedLoad(WorkItem item, const Touch &load, std::span<const unsigned> suspects) {
    const LaneHistory &history = historyOf(item);
    const Touch *meant = history.originOf(load, suspects);
    const Touch *meantStore = meant ? history.storeSeenBy(*meant) : nullptr;
    const Touch *store = meantStore ? history.machineStoreOf(*meantStore) : nullptr;
    const PlacedObject *object = store ? placedAt(meant->space, meant->address) : nullptr;
    if (object && history.displacementOf(*object) != store->address - meantStore->address)
      return ofAddress(item, *store);
    if (store && store->address - meantStore->address == load.address - meant->address) {
      // Both are right, so a later store came between them.
      const auto touches = history.machineTouches();
      for (auto later = touches.rbegin(); later != touches.rend() && later->event > store->event;
           ++later)
        if (later->event < load.event && later->kind == AccessKind::Store &&
            later->space == load.space && later->nests(load))
          return ofAddress(item, *later);
    }
    return ofAddress(item, load, suspects);
  }

  Discrepancy ofEarlyLoad(WorkItem item, const Touch &load, std::span<const unsigned> suspects) {
    Discrepancy found = ofAddress(item, load, suspects);
    found.symptom = "a load runs before the store that it must see";
    found.expected += ", after the store";
    found.actual += ", before it";
    return found;
  }

  /// The first load that feeds the byte and is wrong.
  std::optional<Discrepancy> ofLoads(WorkItem item, const WrongByte &byte, unsigned store) {
    const auto stored = observation_.storedSources.find(byte.machineAddress);
    if (stored == observation_.storedSources.end())
      return std::nullopt;
    std::vector<Source> sources = observation_.sources.members(stored->second);
    std::ranges::sort(sources, {}, &Source::event);
    std::vector<unsigned> suspects = kernel_.accesses()[store].fedBy;
    if (byte.missingSource && byte.missingSource->event < expectation_.trace.size())
      suspects = {expectation_.trace[byte.missingSource->event].access};

    const LaneHistory &history = historyOf(item);
    std::optional<Discrepancy> suspected;
    for (const Source &source : sources) {
      const Touch *load = history.ofMachine(source.event);
      const Touch *meant = load ? history.originOf(*load, suspects) : nullptr;
      if (!meant)
        continue;
      if (!load->hasDataOf(*meant) && history.runsAheadOfItsStore(*load, *meant))
        return ofEarlyLoad(item, *load, suspects);
      if (!history.isExplained(*load) && load->space == Space::Global)
        return ofAddress(item, *load, suspects);
      // A reload of a spilled register has no access in the IR to explain it.
      if (!history.isExplained(*load) && meant->space == load->space && !suspected)
        suspected = ofPlacedLoad(item, *load, suspects);
      if (!suspected && load->kind == AccessKind::Load && load->space == Space::Global &&
          load->address == meant->address && !load->hasDataOf(*meant)) {
        suspected = ofAddress(item, *load, suspects);
        suspected->symptom = "wrong loaded value";
        suspected->expected += fmt::format(", which holds {:#x}", meant->data);
        suspected->actual += fmt::format(", read as {:#x}", load->data);
      }
    }
    return suspected;
  }

  const Kernel &kernel_;
  const Trial &trial_;
  const Expectation &expectation_;
  const MachineCode &code_;
  const Observation &observation_;
  AddressMap addresses_;
  std::map<WorkItem, LaneHistory> histories_;
};

/// The entry for this discrepancy's instruction. A hazard stays apart from a wrong result there.
Symptoms &evidenceFor(std::vector<Diagnosed> &diagnosed, Discrepancy discrepancy) {
  const auto same = std::ranges::find_if(diagnosed, [&](const Diagnosed &earlier) {
    const Discrepancy &other = earlier.discrepancy;
    return other.pc == discrepancy.pc && other.verdict == discrepancy.verdict &&
           (other.pc || other.access == discrepancy.access);
  });
  return (same == diagnosed.end() ? diagnosed.emplace_back(std::move(discrepancy)) : *same)
      .evidence;
}

} // namespace

std::vector<Diagnosed> diagnose(const Kernel &kernel, const Trial &trial, const MachineCode &code,
                                const Observation &observation, const Symptoms &symptoms) {
  Diagnosis diagnosis(kernel, trial, code, observation);
  std::vector<Diagnosed> diagnosed;
  for (const Incident &incident : symptoms.incidents)
    evidenceFor(diagnosed, diagnosis.ofIncident(incident)).incidents.push_back(incident);

  const std::vector<Writer> interpreted =
      lastWriters(trial.expectation.trace, symptoms.bytes, &WrongByte::address);
  const std::vector<Writer> machine =
      lastWriters(observation.trace, symptoms.bytes, &WrongByte::machineAddress);
  std::map<std::pair<size_t, size_t>, std::vector<size_t>> byStores;
  for (size_t position = 0; position < symptoms.bytes.size(); ++position)
    if (const std::pair stores(interpreted[position].event, machine[position].event);
        byStores.size() < maxStoresDiagnosed || byStores.contains(stores))
      byStores[stores].push_back(position);
  for (const auto &[stores, positions] : byStores) {
    const size_t first = positions.front();
    Symptoms &evidence = evidenceFor(
        diagnosed, diagnosis.ofByte(symptoms.bytes[first], interpreted[first], machine[first]));
    for (const size_t position : positions)
      evidence.bytes.push_back(symptoms.bytes[position]);
  }

  for (const WrongResult &result : symptoms.results)
    evidenceFor(diagnosed, diagnosis.ofResult(result)).results.push_back(result);
  return diagnosed;
}

std::optional<Discrepancy> ldsStoreMovedBy(const HardwareRule &rule, const Kernel &kernel,
                                           const Trial &trial, const MachineCode &code,
                                           const Observation &observation) {
  std::set<uint64_t> moved;
  for (const RuleUse &use : observation.ruleUses)
    if (use.rule == &rule)
      moved.insert(use.pc);
  return moved.size() == 1
             ? Diagnosis(kernel, trial, code, observation).ofLdsStoreAt(*moved.begin())
             : std::nullopt;
}

} // namespace addrfuzz::comparison
