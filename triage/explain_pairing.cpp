#include "triage/explain_pairing.h"

#include "oracle/comparison/symptoms.h"
#include "value/lanes.h"

#include <algorithm>
#include <set>

namespace addrfuzz {
namespace {

/// In global memory the addresses decide. Elsewhere the compiler chooses the layout, so the two
/// sides must move the same data, at one distance in all lanes.
bool serves(const MachineEvent &machine, const AccessEvent &access,
            const comparison::AddressMap &addresses) {
  // An atomic may become a load and a store.
  const bool alike = machine.kind == access.kind || access.kind == AccessKind::Atomic;
  if (!alike || machine.space != access.space || machine.group != access.group ||
      machine.wave != access.wave)
    return false;
  const uint64_t compared = lowBits(8 * std::min({machine.bytes, access.bytes, 4U}));
  std::optional<uint64_t> distance;
  for (const unsigned lane : lanesOf(machine.active & access.active)) {
    const uint64_t address = machine.address.lane(lane);
    const uint64_t apart =
        access.address.lane(lane) - addresses.toInterpreter(address).value_or(address);
    const bool matches = access.space == Space::Global
                             ? apart < machine.bytes
                             : ((machine.data.lane(lane) ^ access.data.lane(lane)) & compared) == 0;
    if (!matches || apart != distance.value_or(apart))
      return false;
    distance = apart;
  }
  return distance.has_value();
}

} // namespace

std::vector<std::optional<MachineEvent>>
pairAccesses(const Kernel &kernel, std::span<const Trial> trials, const MachineCode &code) {
  std::vector<std::optional<MachineEvent>> paired(kernel.accesses().size());
  std::set<uint64_t> taken;
  for (const Trial &trial : trials) {
    const Observation observation =
        code.run(kernel.signature(), trial.dispatch,
                 {.dynamicStackBytes = u32(trial.launch.dynamicStackBytes)});
    const comparison::AddressMap addresses(trial.expectation, code);
    std::vector<bool> tried(paired.size());
    for (const AccessEvent &access : trial.expectation.trace) {
      std::optional<MachineEvent> &best = paired[access.access];
      if (best || tried[access.access])
        continue;
      tried[access.access] = true;
      // One instruction may serve several accesses, but one that serves no other is likelier.
      const auto merit = [&](const MachineEvent &machine) {
        return std::tuple(machine.kind == access.kind, !taken.contains(machine.pc),
                          machine.bytes == access.bytes);
      };
      for (const MachineEvent &machine : observation.trace)
        if ((!best || merit(machine) > merit(*best)) && serves(machine, access, addresses))
          best = machine;
      if (best)
        taken.insert(best->pc);
    }
    if (std::ranges::count(paired, true, &std::optional<MachineEvent>::has_value) ==
        std::ssize(paired))
      break;
  }
  return paired;
}

} // namespace addrfuzz
