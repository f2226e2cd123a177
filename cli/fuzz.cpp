// `addrfuzz fuzz`: runs or resumes a campaign.
#include "cli/campaign_output.h"
#include "cli/shared_flags.h"
#include "cli/status_line.h"
#include "fuzz/campaign/batch_runner.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/wording.h"
#include "support/input_error.h"
#include "support/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <random>
#include <set>

namespace addrfuzz {
namespace {

constexpr size_t shownReasons = 5;

std::atomic<bool> interrupted = false;

void stopOnSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A limit on file size then shows as an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

std::string wordingOf(News news, std::string_view id, const StoredFinding &finding) {
  switch (news) {
  case News::Found:
    return fmt::format("{} found    {} on {} {}: {}", id,
                       finding.regression ? "regression" : nameOf(finding.verdict), finding.mcpu,
                       finding.isel, finding.title);
  case News::Triaged: return fmt::format("{} triaged  {}", id, finding.title);
  case News::Duplicate: return fmt::format("{} triaged  the same cause as {}", id, finding.id);
  case News::Retried:
    return fmt::format("{} retried  {}: {}", id,
                       finding.retry.state == FindingState::Open ? "cannot tell"
                                                                 : nameOf(finding.retry.state),
                       finding.title);
  }
  std::unreachable();
}

std::string speedOf(const RunRecord &run) {
  return grouped(
      std::llround(static_cast<double>(run.tally.accesses) / std::max(run.seconds, 0.1)));
}

std::string statusOf(const RunRecord &run, const Summary &campaign) {
  return fmt::format(
      "{} | {} | {} accesses/s | {} | {} inconclusive | {} wasted", duration(run.seconds),
      counted(run.tally.kernels, "kernel"), speedOf(run),
      counted(std::ranges::count_if(campaign.findings, &SummaryFinding::counts), "finding"),
      percent(run.tally.inconclusiveRate()), percent(run.tally.wastedRate()));
}

std::string openingOf(const Campaign &campaign, const FuzzOptions &options) {
  std::vector<std::string> llcs;
  llcs.reserve(options.llcs.size());
  for (const auto &llc : options.llcs)
    llcs.push_back(fmt::format("{} ({})", llc->name(), llc->version()));
  std::set<std::string> targets;
  for (const Setting &setting : campaign.settings())
    targets.insert(setting.generator.target.id());
  return fmt::format("Fuzzing {}{} for {} with {} and seed {}, into {}.{}", fmt::join(llcs, ", "),
                     options.base ? " against " + options.base->name() : "",
                     targets.size() == 1 ? *targets.begin() : counted(targets.size(), "target"),
                     counted(options.jobs, "job"), options.seed, campaign.store().folder().string(),
                     options.seconds || options.count ? "" : " Ctrl-C stops it.");
}

void printTotals(const RunRecord &run) {
  const Tally &tally = run.tally;
  const auto events = [&](std::string_view name) { return grouped(countOf(tally.events, name)); };
  if (!tally.inconclusiveReasons.empty()) {
    fmt::print("\n{} of the kernels were inconclusive, most often because:\n",
               percent(tally.inconclusiveRate()));
    const auto reasons = ranked(tally.inconclusiveReasons);
    for (const auto &[reason, count] :
         std::span(reasons).first(std::min(reasons.size(), shownReasons)))
      fmt::print("  {:>7}  {}\n", grouped(count), reason);
  }
  if (countOf(tally.events, event::referenceFailures) > 0)
    fmt::print("\naddrfuzz's own reference selector failed; reference-failures/ has the inputs.\n");
  fmt::print("\nThis run judged {} with {} in {}: {} accesses/s, {} of the time in LLVM.\n",
             counted(tally.kernels, "kernel"), counted(tally.accesses, "access", "accesses"),
             duration(run.seconds), speedOf(run), percent(tally.shareOf(Activity::Llvm)));
  if (tally.events.contains(event::compared))
    fmt::print("The code of {} of {} kernels changed: {} regressed, {} fixed, {} already there, {} "
               "that only one compiler could judge.\n",
               events(event::changed), events(event::compared), events(eventOf(Change::Regressed)),
               events(eventOf(Change::Fixed)), events(eventOf(Change::AlreadyThere)),
               events(eventOf(Change::Unknown)));
}

class Fuzz final : public Command {
public:
  std::vector<Flag> flags() override {
    using enum SharedFlags::Name;
    return shared_.add(
        gateFlags_.add(
            {{"--out", &out_, "DIR", "The campaign to start or resume (default: addrfuzz-out)"},
             {"--time", &options_.seconds, "SECONDS", "Stop after this long (default: at Ctrl-C)"},
             {"--count", &options_.count, "N",
              "Stop after this many kernels; repeatable with one job"},
             {"--seed", &seed_, "N", "Where the random choices start (default: random)"},
             {"--no-steering", &options_.noSteering, "",
              "Do not steer away from bugs that are already found"},
             corpusLimitFlag(options_.corpusLimit)}),
        {Jobs, Families, LlcPath, Mcpu, Selector, LlcFlag, Base, Profile, Json});
  }

  int run() override {
    Gate gate = gateFlags_.gate();
    completeOptions();
    gate.regressionsOnly = options_.base != nullptr;
    stopOnSignals();

    StatusLine status;
    Campaign campaign(out_, options_,
                      [&](News news, std::string_view id, const StoredFinding &finding) {
                        status.say(wordingOf(news, id, finding));
                      });
    status.say(openingOf(campaign, options_));
    const RunRecord run = campaign.run([&](const RunRecord &soFar, const Summary &summary) {
      status.update(soFar.seconds, statusOf(soFar, summary));
      return !interrupted;
    });
    status.clear();

    const Summary summary = publish(campaign.store(), gate);
    if (shared_.json()) {
      fmt::print("{}", printSummaryJson(summary));
    } else {
      printFindings(campaign.store(), summary, gate);
      printTotals(run);
      fmt::print("{} holds {}. To browse: {} report {}\n", out_, describeFindings(summary, gate),
                 shellWord(program_invocation_name), shellWord(out_));
    }
    std::fflush(nullptr);
    const bool judgedNothing = run.tally.inconclusiveRate() == 1;
    // A worker may be deep in llc or the solver. All is saved, and llc dies with this process.
    std::_Exit(anyFails(summary, gate) ? exitFinding : (judgedNothing ? exitInconclusive : exitOk));
  }

private:
  void completeOptions() {
    if (options_.seconds && !std::isfinite(*options_.seconds))
      throw InputError("--time must be a number of seconds");
    options_.targets = shared_.targets();
    options_.isels = shared_.isels();
    options_.families = shared_.families();
    options_.flags = shared_.llcFlags();
    options_.profiles = shared_.profiles();
    options_.jobs = shared_.jobs();
    std::vector<std::shared_ptr<const Llc>> all = shared_.llcs();
    all.push_back(shared_.base());
    const ProcessLimits limits = limitsForFuzzing(all);
    options_.llcs = shared_.llcs(limits);
    options_.base = shared_.base(limits);
    options_.seed = seed_ ? *seed_ : std::random_device()();
    // A baseline lists causes, so the exit status waits for every finding's cause.
    options_.triageAll = gateFlags_.hasBaseline();
  }

  SharedFlags shared_;
  GateFlags gateFlags_;
  FuzzOptions options_;
  std::string out_{defaultCampaignFolder};
  std::optional<uint64_t> seed_;
};

const Registration<Fuzz> registration("fuzz", "Run or resume a campaign");

} // namespace
} // namespace addrfuzz
