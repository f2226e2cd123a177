// The memory accesses of one lane on both sides, and which of them correspond.
#pragma once

#include "oracle/comparison/symptoms.h"

#include <span>

namespace addrfuzz::comparison {

struct WorkItem {
  unsigned group, wave, lane;

  auto operator<=>(const WorkItem &) const = default;
};

/// One lane's part of an event of either side.
struct Touch {
  size_t event; ///< Its position in its trace.
  AccessKind kind;
  Space space;
  uint64_t address; ///< In global memory, by the interpreter's layout on both sides.
  unsigned bytes;
  uint32_t data;

  /// Whether one holds the other, as after merging, widening, narrowing or splitting.
  bool nests(const Touch &other) const;
  bool hasDataOf(const Touch &other) const;
};

class LaneHistory {
public:
  LaneHistory(WorkItem item, const Expectation &expectation, const Observation &observation,
              const AddressMap &addresses);

  /// Null if the lane took no part in that event.
  const Touch *ofMachine(size_t event) const;
  const Touch *ofInterpreter(size_t event) const;
  std::span<const Touch> machineTouches() const { return machine_; }

  /// Whether the IR accounts for this access: by address in global memory, and elsewhere, where the
  /// compiler chooses the layout, by data.
  bool isExplained(const Touch &machine) const;
  bool isCarriedOut(const Touch &interpreted) const;
  /// The IR access that this instruction most likely stands for. `suspects` are preferred.
  const Touch *originOf(const Touch &machine, std::span<const unsigned> suspects = {}) const;
  /// The instruction that most likely stands for this IR access, among those that are not
  /// explained.
  const Touch *strayFor(const Touch &interpreted) const;
  /// The last store before an IR load that gave it its first byte.
  const Touch *storeSeenBy(const Touch &interpretedLoad) const;
  /// The machine's store of the same data.
  const Touch *machineStoreOf(const Touch &interpretedStore) const;
  /// Whether the store that the IR's load sees is made only after the machine's load.
  bool runsAheadOfItsStore(const Touch &machineLoad, const Touch &interpretedLoad) const;
  /// By how much the machine's layout of an object most often differs from the interpreter's.
  std::optional<uint64_t> displacementOf(const PlacedObject &object) const;

private:
  const Expectation &expectation_;
  std::vector<Touch> interpreted_, machine_;
};

} // namespace addrfuzz::comparison
