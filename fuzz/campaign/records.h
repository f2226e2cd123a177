// What a campaign folder stores, as plain data.
#pragma once

#include "isa/family.h"
#include "oracle/verdict.h"

#include <map>
#include <string>
#include <vector>

namespace addrfuzz {

/// Milliseconds since 1970.
using Timestamp = int64_t;
Timestamp currentTime();

/// In rising rank: of the results from several GPUs, the greatest stands for all.
enum class GpuVerdict : uint8_t { Skipped, Flaky, Refuted, Faulted, Confirmed };

inline constexpr std::array<std::string_view, 5> gpuVerdictNames = {"skipped", "flaky", "refuted",
                                                                    "faulted", "confirmed"};

constexpr std::string_view nameOf(GpuVerdict verdict) {
  return gpuVerdictNames[static_cast<size_t>(verdict)];
}

/// What `replay` saw on one device.
struct GpuResult {
  GpuVerdict verdict = GpuVerdict::Skipped;
  std::string detail; ///< One line: why it was skipped, or the rule that was refuted.
  std::string host, device, targetId, driverVersion, runtimeVersion;
  Timestamp time = 0;
};

enum class FindingState : uint8_t { Open, StillThere, Fixed, BackAgain };

inline constexpr std::array<std::string_view, 4> findingStateNames = {"open", "still there",
                                                                      "fixed", "back again"};

constexpr std::string_view nameOf(FindingState state) {
  return findingStateNames[static_cast<size_t>(state)];
}

/// The last time that a finding's case was tried with another build of llc.
struct Retry {
  FindingState state = FindingState::Open;
  std::string llc, version;
  Timestamp time = 0;
};

struct ReleaseResult {
  std::string llc, version, verdict;
};

struct FindingRecord {
  std::string id;        ///< Follows from the signature, so that all processes agree on it.
  std::string signature; ///< What hits are grouped by.
  std::string cause;     ///< What findings are grouped by. Empty until it is triaged.
  std::string title;
  std::string description; ///< As `check` prints it.
  Verdict verdict = Verdict::Miscompile;
  Family family = Family::Global;
  std::string llc, mcpu, isel;
  std::string access, instruction, rule, pass;
  std::vector<ReleaseResult> releases;
  std::string knownAs, upstream; ///< The known bug that it matches, and that bug's link.
  Timestamp time = 0;
  double firstSeenSeconds = 0; ///< On the campaign's clock, which adds up all runs.
};

struct StoredFinding : FindingRecord {
  Retry retry;
  std::vector<GpuResult> gpuResults;

  std::optional<GpuVerdict> gpuVerdict() const;
};

using Counts = std::map<std::string, uint64_t, std::less<>>;

/// Everything that a run counts. Those of several runs add up.
struct Tally {
  uint64_t kernels = 0, accesses = 0, launches = 0;
  Counts verdicts;
  Counts inconclusiveReasons;
  Counts events; ///< Wasted inputs, the solver's answers, the outcomes of --base.
  std::map<std::string, Counts, std::less<>> modes; ///< By generation, then by addressing mode.
  std::map<std::string, Counts, std::less<>> hits;  ///< By finding, then by "mcpu isel llc".
  Counts microseconds;                              ///< By activity.

  Tally &operator+=(const Tally &other);
};

/// How far a run had come at one moment.
struct Sample {
  double seconds = 0;
  uint64_t accesses = 0;
};

/// One `fuzz` process. Only that process writes it.
struct RunRecord {
  std::string id, host;
  Timestamp started = 0;
  double seconds = 0;
  uint64_t jobs = 1;
  uint64_t seed = 0, nextBatch = 0; ///< A later run with the same seed goes on from here.
  /// The builds of llc with which all stored findings have been tried.
  std::vector<std::string> builds;
  Tally tally;
  std::vector<Sample> samples;
  Counts modeFirstSeconds; ///< When each "generation mode" was first seen.
};

} // namespace addrfuzz
