// What a run has counted so far, and which side tasks it can afford.
#pragma once

#include "fuzz/campaign/records.h"

#include <chrono>
#include <mutex>

namespace addrfuzz {

/// Work that takes time away from llc.
enum class SideTask : uint8_t { FirstTriage, RepeatTriage, Solver, LibFuzzer };

class Stopwatch {
public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  /// Charges the time since the last lap to an activity, and starts again.
  void lap(Tally &tally, Activity activity);

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// May be used from several threads.
class Progress {
public:
  /// If `repeatable`, budgets go by batches and not by the clock.
  Progress(RunRecord run, double earlierSeconds, bool repeatable);

  double seconds() const { return clock_.seconds(); }
  /// With the time of the campaign's earlier runs.
  double campaignSeconds() const { return earlierSeconds_ + seconds(); }

  uint64_t claimBatch();
  void add(const Tally &tally);
  /// Whether the task is within its share of the time.
  bool affords(SideTask task) const;
  void spend(SideTask task, double seconds);

  /// The record as of now. Each call also adds a sample, if one is due.
  RunRecord snapshot();

private:
  struct Spent {
    double seconds = 0;
    uint64_t times = 0;
  };

  const Stopwatch clock_;
  const double earlierSeconds_;
  const bool repeatable_;
  mutable std::mutex mutex_;
  RunRecord run_;
  uint64_t batches_ = 0;
  double sampleInterval_ = 1;
  std::array<Spent, 4> spent_{};
};

} // namespace addrfuzz
