// The libFuzzer inputs that a campaign has kept. Each is a file named by a hash of its contents.
#pragma once

#include "fuzz/campaign/store.h"

#include <cmath>
#include <mutex>

namespace addrfuzz {

inline constexpr uint64_t defaultCorpusLimit = 20'000;

/// The entries that a corpus of at most `limit` keeps of these, sorted. Since names are hashes, it
/// is an even sample, and the same however several corpora were joined.
std::vector<std::string> survivorsOf(std::vector<std::string> names, uint64_t limit);
/// Gives the survivors. Some disks take milliseconds to remove a file, so it gives up after
/// `seconds`, and leaves the rest to the next call.
std::vector<std::string> pruneCorpus(const CampaignStore &store, uint64_t limit,
                                     double seconds = INFINITY);

/// The campaign's entries and the seeds that come with addrfuzz. May be used from several threads.
class Corpus {
public:
  Corpus(CampaignStore store, uint64_t limit);

  /// Prunes the folder, and takes in what other processes have added.
  void refresh();
  void add(const std::string &name, std::string_view contents);
  size_t size() const;
  /// The entry at `position` modulo the size; empty if there is none, or it was just pruned.
  std::string entry(uint64_t position) const;

private:
  CampaignStore store_;
  uint64_t limit_;
  std::filesystem::path seedFolder_;
  std::vector<std::string> seeds_;
  mutable std::mutex mutex_;
  std::vector<std::string> names_;
};

} // namespace addrfuzz
