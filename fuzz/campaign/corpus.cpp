#include "fuzz/campaign/corpus.h"

#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/progress.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/installation.h"

#include <algorithm>

namespace addrfuzz {

std::vector<std::string> survivorsOf(std::vector<std::string> names, uint64_t limit) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min<uint64_t>(names.size(), limit));
  return names;
}

std::vector<std::string> pruneCorpus(const CampaignStore &store, uint64_t limit, double seconds) {
  const std::filesystem::path folder = store.corpusFolder();
  std::vector<std::string> names = namesIn(folder);
  const Stopwatch watch;
  for (size_t count = names.size(); count > limit; --count) {
    std::error_code ignored; // Another process may be pruning too.
    std::filesystem::remove(folder / names[count - 1], ignored);
    if (watch.seconds() >= seconds)
      break;
  }
  return survivorsOf(std::move(names), limit);
}

Corpus::Corpus(CampaignStore store, uint64_t limit)
    : store_(std::move(store)), limit_(limit), seedFolder_(dataFolder() / "corpus" / "seeds"),
      seeds_(namesIn(seedFolder_)) {
  refresh();
}

void Corpus::refresh() {
  std::vector<std::string> names = pruneCorpus(store_, limit_, /*seconds=*/1);
  const std::scoped_lock lock(mutex_);
  names_ = std::move(names);
}

void Corpus::add(const std::string &name, std::string_view contents) {
  createFolder(store_.corpusFolder());
  writeFileAtomically(store_.corpusFolder() / name, contents);
}

size_t Corpus::size() const {
  const std::scoped_lock lock(mutex_);
  return seeds_.size() + names_.size();
}

std::string Corpus::entry(uint64_t position) const {
  std::filesystem::path path;
  {
    const std::scoped_lock lock(mutex_);
    if (seeds_.empty() && names_.empty())
      return {};
    position %= seeds_.size() + names_.size();
    path = position < seeds_.size() ? seedFolder_ / seeds_[position]
                                    : store_.corpusFolder() / names_[position - seeds_.size()];
  }
  try {
    return readFile(path);
  } catch (const InputError &) {
    return {};
  }
}

} // namespace addrfuzz
