// Finds the accesses of a concrete run whose order no barrier fixes.
#pragma once

#include "oracle/interpreter/program.h"

#include <unordered_map>

namespace addrfuzz::interpreter {

/// When, and by which wave, something was done. Epochs count barriers.
struct Moment {
  uint32_t group = 0, wave = 0, groupEpoch = 0, waveEpoch = 0;
};

struct LoggedAccess {
  Moment moment;
  AccessKind kind;
  AtomicOp atomicOp;
  uint32_t bytes;
  Value address, lanes;
  Value data, vague; ///< Of a store.
  const Step *step;
  unsigned access;
};

struct Race {
  const LoggedAccess *access;
  unsigned lane;
};

/// For each byte that atomics of several work-items reach in any order: whether every order leaves
/// the same value there.
using Contention = std::unordered_map<uint64_t, bool>;

/// Takes the accesses to one object, in the order of the run.
std::optional<Race> findRace(const std::vector<LoggedAccess> &log, Contention &contention);

} // namespace addrfuzz::interpreter
