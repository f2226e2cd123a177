// How long a campaign that is told only the release and the GPU takes to find each known bug.
#include "fuzz/benchmarks/measurements.h"
#include "triage/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace addrfuzz {
namespace {

constexpr double never = INFINITY;

/// Bugs of one release and GPU share a campaign, which knows nothing of them.
class Hunt {
public:
  Hunt(const Bench &bench, std::vector<const SoughtBug *> bugs)
      : bench_(bench), bugs_(std::move(bugs)), llc_(*bugs_.front()->llc) {}

  /// Gives the seconds to each bug.
  std::vector<double> run() {
    const double cpu = runCampaign(
        bench_, folder(), llc_, bench_.limitSeconds,
        {"--mcpu", bugs_.front()->sample.target->id(), "--jobs", std::to_string(bench_.jobs)},
        [&] { return std::ranges::count(secondsToEach(false), never) == 0; });
    const double spent = CampaignStore::open(folder()).runs().back().seconds;
    std::vector<double> seconds = secondsToEach(true);
    for (size_t index = 0; index < bugs_.size(); ++index)
      fmt::print("| {} | {} | {} | {} |\n", bugs_[index]->name, llc_.majorVersion(),
                 bugs_[index]->sample.target->id(),
                 seconds[index] == never ? fmt::format("not in {:.0f} | not in {:.0f}", spent, cpu)
                                         : fmt::format("{:.1f} | {:.1f}", seconds[index],
                                                       seconds[index] * cpu / spent));
    return seconds;
  }

private:
  std::filesystem::path folder() const {
    return bench_.folder /
           fmt::format("{}-{}", llc_.majorVersion(), bugs_.front()->sample.target->id());
  }

  std::vector<double> secondsToEach(bool hasEnded) {
    std::vector<double> seconds(bugs_.size(), never);
    std::vector<StoredFinding> findings = CampaignStore::open(folder()).findings();
    std::ranges::sort(findings, {}, &StoredFinding::firstSeenSeconds);
    for (const StoredFinding &finding : findings)
      for (size_t index = 0; index < bugs_.size(); ++index)
        if (seconds[index] == never && matches(finding, *bugs_[index], hasEnded))
          seconds[index] = finding.firstSeenSeconds;
    return seconds;
  }

  /// What the campaign has not triaged is triaged here. While it runs and needs the cores, that is
  /// only a finding with the signature of the bug's own file.
  bool matches(const StoredFinding &finding, const SoughtBug &bug, bool hasEnded) {
    if ((finding.verdict == Verdict::Crash) != bug.isCrash)
      return false;
    if (!finding.cause.empty())
      return finding.cause == bug.cause;
    if (finding.signature != bug.signature && (!hasEnded || bug.isCrash))
      return false;
    const auto [entry, isNew] = causes_.try_emplace(finding.id);
    if (isNew)
      if (const auto found = diagnose(readCase(CampaignStore::open(folder()).caseOf(finding.id)),
                                      llc_, {.signature = finding.signature}))
        entry->second = found->cause;
    return entry->second == bug.cause;
  }

  const Bench &bench_;
  std::vector<const SoughtBug *> bugs_;
  const Llc &llc_;
  std::map<std::string, std::string> causes_;
};

} // namespace

void measureRediscovery(const Bench &bench) {
  fmt::print("\n| Known bug | llc | GPU | Seconds | CPU seconds |\n|---|---|---|---|---|\n");
  std::map<std::pair<unsigned, std::string>, std::vector<const SoughtBug *>> hunts;
  for (const SoughtBug &bug : bench.bugs) {
    if (bug.llc)
      hunts[{bug.llc->majorVersion(), bug.sample.target->id()}].push_back(&bug);
    else
      fmt::print("| {} | no bad release was given | | | |\n", bug.name);
  }
  std::vector<double> seconds;
  for (const auto &[settings, bugs] : hunts)
    std::ranges::copy(Hunt(bench, bugs).run(), std::back_inserter(seconds));
  if (seconds.empty())
    return;
  std::ranges::sort(seconds);
  fmt::print("\nFound {} of {} with {} jobs and seed {}; the median is {:.1f} s.\n",
             seconds.size() - std::ranges::count(seconds, never), seconds.size(), bench.jobs,
             bench.seed, seconds[seconds.size() / 2]);
}

} // namespace addrfuzz
