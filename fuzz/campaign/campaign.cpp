#include "fuzz/campaign/campaign.h"

#include "fuzz/campaign/batch_runner.h"
#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/libfuzzer.h"
#include "support/input_error.h"

#include <fmt/core.h>

#include <malloc.h>
#include <unistd.h>

namespace addrfuzz {
namespace {

constexpr double tickSeconds = 0.1, checkpointSeconds = 5;
/// A large campaign on a slow disk saves less often, so that saving takes 2% of the time at most.
constexpr double checkpointSpacing = 50;
constexpr unsigned longestLibFuzzerSeconds = 32;

RunRecord newRun(const FuzzOptions &options, const Summary &earlier) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  RunRecord run{.id = uniqueName(),
                .host = host.data(),
                .started = currentTime(),
                .jobs = options.jobs,
                .seed = options.seed};
  for (const RunRecord &other : earlier.runs)
    if (other.seed == options.seed)
      run.nextBatch = std::max(run.nextBatch, other.nextBatch);
  return run;
}

void refuseIfRebuilt(const Llc *llc) {
  if (llc && llc->wasRebuilt())
    throw InputError(fmt::format(
        "{} was rebuilt during the run; run the command again to resume with it", llc->name()));
}

} // namespace

Campaign::Campaign(const std::filesystem::path &folder, FuzzOptions options, Listener listener)
    : options_(std::move(options)), settings_(settingsFor(options_)),
      store_(CampaignStore::openOrCreate(folder)), summary_(summarise(store_)),
      progress_(newRun(options_, summary_), summary_.seconds, options_.count.has_value()),
      corpus_(store_, options_.corpusLimit), planner_(options_, settings_, corpus_),
      ledger_(store_, options_, progress_, stop_,
              [this, listener = std::move(listener)](News news, std::string_view id,
                                                     const StoredFinding &finding) {
                hasNews_ = true;
                listener(news, id, finding);
              }) {
  store_.removeLeftovers();
}

Campaign::~Campaign() {
  stop_ = true;
  changed_.notify_all();
}

void Campaign::start(void (Campaign::*job)()) {
  threads_.emplace_back([this, job] {
    std::exception_ptr error;
    try {
      (this->*job)();
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    if (error && !stop_.exchange(true))
      error_ = error;
    if (job == &Campaign::work)
      --workers_;
    changed_.notify_all();
  });
}

bool Campaign::doSideTask() {
  Stopwatch watch;
  bool worked = ledger_.retryNext();
  const auto attempt = [&](SideTask task, bool anyway, bool (Ledger::*step)()) {
    if (worked || !(anyway || progress_.affords(task)) || !(ledger_.*step)())
      return;
    worked = true;
    progress_.spend(task, watch.seconds());
  };
  attempt(SideTask::FirstTriage, options_.triageAll || options_.count, &Ledger::triageNext);
  if (!timeIsUp_) {
    attempt(SideTask::FirstTriage, options_.count.has_value(), &Ledger::triageStranger);
    attempt(SideTask::RepeatTriage, false, &Ledger::triageAgain);
  }
  Tally tally;
  watch.lap(tally, Activity::Triage);
  progress_.add(tally);
  return worked;
}

bool Campaign::doBatch() {
  const uint64_t claimed = kernelsClaimed_.fetch_add(Planner::batchSize);
  const uint64_t limit = options_.count.value_or(UINT64_MAX);
  if (timeIsUp_ || claimed >= limit)
    return false;
  Tally tally;
  Stopwatch watch;
  const Batch batch = planner_.generate(progress_.claimBatch(),
                                        std::min<uint64_t>(Planner::batchSize, limit - claimed));
  watch.lap(tally, Activity::Generator);
  const std::vector<Outcome> outcomes = runBatch(batch, options_, ledger_, progress_, tally);
  refuseIfRebuilt(batch.llc.get());
  refuseIfRebuilt(options_.base.get());
  if (stop_)
    return false;
  planner_.learn(batch, outcomes);
  progress_.add(tally);
  return true;
}

void Campaign::work() {
  while (!stop_ && (doSideTask() || doBatch())) {
  }
}

std::filesystem::path Campaign::libFuzzerScratch() const {
  return store_.folder() /
         fmt::format("libfuzzer-{}-{}{}", options_.seed, getpid(), unfinishedExtension);
}

void Campaign::growCorpus() {
  // The first run is paid for in advance, so that it takes nothing from a short campaign.
  progress_.spend(SideTask::LibFuzzer, 1);
  for (unsigned seconds = 2; !waitUntil(1, [&] { return stop_ || timeIsUp_; });) {
    if (!progress_.affords(SideTask::LibFuzzer))
      continue;
    Stopwatch watch;
    Tally tally;
    tally.events[event::referenceFailures] =
        runLibFuzzer(store_, corpus_, libFuzzerScratch(), seconds, options_.seed + currentTime());
    corpus_.refresh();
    progress_.spend(SideTask::LibFuzzer, watch.seconds());
    watch.lap(tally, Activity::LibFuzzer);
    progress_.add(tally);
    seconds = std::min(2 * seconds, longestLibFuzzerSeconds);
  }
}

bool Campaign::waitUntil(double seconds, const std::function<bool()> &condition) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::duration<double>(seconds), condition);
}

void Campaign::checkpoint() {
  store_.saveRun(progress_.snapshot());
  summary_ = refreshSummary(store_);
  // Otherwise one large proof or reduction would keep its memory for the rest of the run.
  malloc_trim(0);
}

void Campaign::supervise(const Watcher &watch) {
  double earliest = 0, latest = checkpointSeconds;
  while (!waitUntil(tickSeconds, [&] { return stop_ || workers_ == 0; })) {
    const double now = progress_.seconds();
    if (now >= earliest && (hasNews_.exchange(false) || now >= latest)) {
      checkpoint();
      earliest = now + checkpointSpacing * (progress_.seconds() - now);
      latest = now + checkpointSeconds;
    }
    timeIsUp_ = options_.seconds && now >= *options_.seconds;
    if (!watch(progress_.snapshot(), summary_) || (timeIsUp_ && !options_.triageAll))
      return;
  }
}

RunRecord Campaign::run(const Watcher &watch) {
  checkpoint();
  timeIsUp_ = options_.seconds == 0;
  workers_ = options_.jobs;
  for (unsigned job = 0; job < options_.jobs; ++job)
    start(&Campaign::work);
  if (!options_.count && !libFuzzerProgram().empty())
    start(&Campaign::growCorpus);

  std::exception_ptr error;
  try {
    supervise(watch);
  } catch (const InputError &) {
    error = std::current_exception();
  }
  stop_ = true;
  ledger_.close();
  std::error_code ignored;
  std::filesystem::remove_all(libFuzzerScratch(), ignored);
  const RunRecord run = progress_.snapshot();
  store_.saveRun(run);
  refreshSummary(store_);
  const std::scoped_lock lock(mutex_);
  if (error_ || error)
    std::rethrow_exception(error_ ? error_ : error);
  return run;
}

} // namespace addrfuzz
