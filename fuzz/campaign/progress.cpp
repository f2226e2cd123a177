#include "fuzz/campaign/progress.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

struct Allowance {
  double share;    ///< Of all jobs' time.
  double perBatch; ///< How often, in a run that must repeat. Such a run triages all that is new.
};

/// By SideTask. New findings soon dry up, so only the last three are paid for good.
constexpr Allowance allowances[] = {{0.50, 0}, {0.03, 0.01}, {0.02, 0.1}, {0.01, 0}};

/// These bound a run's record, however long it runs.
constexpr size_t maxSamples = 128, maxReasons = 200;

} // namespace

void Stopwatch::lap(Tally &tally, Activity activity) {
  const Clock::time_point now = Clock::now();
  tally.microseconds[std::string(nameOf(activity))] +=
      (now - start_) / std::chrono::microseconds(1);
  start_ = now;
}

Progress::Progress(RunRecord run, double earlierSeconds, bool repeatable)
    : earlierSeconds_(earlierSeconds), repeatable_(repeatable), run_(std::move(run)) {}

uint64_t Progress::claimBatch() {
  const std::scoped_lock lock(mutex_);
  ++batches_;
  return run_.nextBatch++;
}

void Progress::add(const Tally &tally) {
  const std::scoped_lock lock(mutex_);
  run_.tally += tally;
  Counts &reasons = run_.tally.inconclusiveReasons;
  if (reasons.size() > maxReasons) {
    const auto rows = ranked(reasons);
    for (size_t rank = maxReasons / 2; rank < rows.size(); ++rank) {
      const uint64_t count = reasons.extract(rows[rank].first).mapped();
      reasons["other reasons"] += count;
    }
  }
  for (const auto &[generation, modes] : tally.modes)
    for (const auto &[mode, count] : modes)
      run_.modeFirstMilliseconds.try_emplace(fmt::format("{} {}", generation, mode),
                                             static_cast<uint64_t>(seconds() * 1000));
}

bool Progress::affords(SideTask task) const {
  const std::scoped_lock lock(mutex_);
  const Allowance &allowance = allowances[static_cast<size_t>(task)];
  const Spent &spent = spent_[static_cast<size_t>(task)];
  if (repeatable_)
    return static_cast<double>(spent.times + 1) <=
           allowance.perBatch * static_cast<double>(batches_);
  return spent.seconds <= allowance.share * seconds() * static_cast<double>(run_.jobs);
}

void Progress::spend(SideTask task, double seconds) {
  const std::scoped_lock lock(mutex_);
  Spent &spent = spent_[static_cast<size_t>(task)];
  spent.seconds += seconds;
  ++spent.times;
}

RunRecord Progress::snapshot() {
  const std::scoped_lock lock(mutex_);
  run_.seconds = seconds();
  std::vector<Sample> &samples = run_.samples;
  if (run_.seconds >= (samples.empty() ? 0 : samples.back().seconds) + sampleInterval_)
    samples.push_back({run_.seconds, run_.tally.accesses});
  if (samples.size() == maxSamples) {
    for (size_t index = 0; index < maxSamples / 2; ++index)
      samples[index] = samples[2 * index + 1];
    samples.resize(maxSamples / 2);
    sampleInterval_ = run_.seconds / static_cast<double>(samples.size());
  }
  return run_;
}

} // namespace addrfuzz
