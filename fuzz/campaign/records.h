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
  std::string llc, build;
  Timestamp time = 0;
};

/// What one release of LLVM makes of a finding's case, in triage's words.
struct ReleaseOutcome {
  std::string version, outcome, note;
};

struct FindingRecord {
  std::string id;        ///< Follows from the first hit's case, and never changes.
  std::string signature; ///< What hits are grouped by.
  std::string cause;     ///< What findings are grouped by. Empty until it is triaged.
  std::string title;
  std::string description; ///< As `check` prints it.
  Verdict verdict = Verdict::Miscompile;
  Family family = Family::Global;
  std::string llc, version, build, mcpu, isel;
  bool regression = false; ///< Found with --base, which gets the case right.
  std::string access, instruction, rule, pass;
  std::vector<std::string> traits; ///< See traits.h.
  uint64_t listingLine = 0; ///< Where the wrong instruction stands, from 1; 0 if none is known.
  std::vector<ReleaseOutcome> releases; ///< The oldest first.
  Timestamp time = 0;
  double firstSeenSeconds = 0; ///< On the campaign's clock, which adds up all runs.
};

struct StoredFinding : FindingRecord {
  Retry retry;
  std::vector<GpuResult> gpuResults;

  std::optional<GpuVerdict> gpuVerdict() const;
};

using Counts = std::map<std::string, uint64_t, std::less<>>;

uint64_t countOf(const Counts &counts, std::string_view name);
uint64_t totalOf(const Counts &counts);
/// The greatest first.
std::vector<std::pair<std::string, uint64_t>> ranked(const Counts &counts);

enum class Activity : uint8_t { Llvm, Oracle, Generator, Solver, Triage, LibFuzzer };

inline constexpr std::array<std::string_view, 6> activityNames = {"llvm",   "oracle", "generator",
                                                                  "solver", "triage", "libfuzzer"};

constexpr std::string_view nameOf(Activity activity) {
  return activityNames[static_cast<size_t>(activity)];
}

/// The names in Tally::events that more than one file needs.
namespace event {
inline constexpr const char *wastedLaunches = "wasted launches";
inline constexpr const char *changed = "base: changed", *compared = "base: compared";
inline constexpr const char *referenceFailures = "reference failures";
} // namespace event

/// Where a finding was hit, as one key. The llc goes last, since its path may hold spaces.
std::string sightingOf(std::string_view mcpu, std::string_view isel, std::string_view llc);
/// The GPU, the selector and the llc again.
std::array<std::string_view, 3> partsOfSighting(std::string_view sighting);

/// Everything that a run counts. Those of several runs add up.
struct Tally {
  uint64_t kernels = 0, accesses = 0, launches = 0;
  Counts verdicts;
  Counts inconclusiveReasons;
  Counts events; ///< Wasted inputs, the solver's answers, the outcomes of --base.
  std::map<std::string, Counts, std::less<>> modes; ///< By generation, then by addressing mode.
  std::map<std::string, Counts, std::less<>> hits;  ///< By finding, then by sighting.
  Counts microseconds;                              ///< By activity.

  Tally &operator+=(const Tally &other);
  /// From 0 to 1: of all verdicts, of all generated launches, and of all time.
  double inconclusiveRate() const;
  double wastedRate() const;
  double shareOf(Activity activity) const;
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
  Tally tally;
  std::vector<Sample> samples;
  Counts modeFirstMilliseconds; ///< When each "generation mode" was first seen.
};

} // namespace addrfuzz
