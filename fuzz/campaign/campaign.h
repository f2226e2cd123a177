// One run of a campaign: the workers, the libFuzzer process, the clock and the checkpoints.
#pragma once

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/planner.h"
#include "fuzz/campaign/summary.h"

#include <condition_variable>
#include <thread>

namespace addrfuzz {

class Campaign {
public:
  /// Throws InputError, before it touches the folder if the options are at fault.
  Campaign(const std::filesystem::path &folder, FuzzOptions options, Listener listener);
  /// Waits for any worker that `run` left in llc or in the solver.
  ~Campaign();

  const CampaignStore &store() const { return store_; }
  const std::vector<Setting> &settings() const { return settings_; }

  /// Gets this run so far, and the campaign as of the last checkpoint. Returns false to stop.
  using Watcher = std::function<bool(const RunRecord &run, const Summary &campaign)>;

  /// Returns promptly once the time is up or `watch`, which it calls ten times a second, says so.
  /// By then all is saved, and nothing more will be. Throws InputError if the folder cannot be
  /// written or an llc was rebuilt.
  RunRecord run(const Watcher &watch);

private:
  void start(void (Campaign::*job)());
  void work();
  bool doSideTask();
  bool doBatch();
  void growCorpus();
  std::filesystem::path libFuzzerScratch() const;
  /// True if it came to pass.
  bool waitUntil(double seconds, const std::function<bool()> &condition);
  void supervise(const Watcher &watch);
  void checkpoint();

  const FuzzOptions options_;
  const std::vector<Setting> settings_;
  const CampaignStore store_;
  Summary summary_;
  Progress progress_;
  Corpus corpus_;
  Planner planner_;
  std::atomic<bool> timeIsUp_ = false, stop_ = false, hasNews_ = false;
  Ledger ledger_;
  std::atomic<uint64_t> kernelsClaimed_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned workers_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;
};

} // namespace addrfuzz
