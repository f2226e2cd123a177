// From hits to stored findings: confirms and saves a new signature at once, triages it when time
// allows, and tries old findings again when the llc has changed.
#pragma once

#include "fuzz/campaign/evidence.h"
#include "fuzz/campaign/options.h"
#include "fuzz/campaign/progress.h"
#include "fuzz/campaign/signature_hits.h"

#include <functional>

namespace addrfuzz {

enum class News : uint8_t { Found, Triaged, Duplicate, Retried };

/// Hears of a change once it is on disk. For a duplicate, the finding is the one that remains.
using Listener = std::function<void(News news, std::string_view id, const StoredFinding &finding)>;

/// May be used from several threads. Methods throw InputError if the store cannot be written.
class Ledger {
public:
  /// Bounds the folder, should a broken llc fail in ever new ways.
  static constexpr size_t maxFindings = 5000;

  Ledger(CampaignStore store, const FuzzOptions &options, Progress &progress,
         const std::atomic<bool> &stop, Listener listener);

  /// The findings that one kernel's hits count for; the error says why there is none. One wrong
  /// address has many later symptoms, so only the first new signature becomes a finding.
  std::expected<std::vector<std::string>, std::string> record(std::vector<Hit> hits);
  /// These do one piece of work, and return false if there was none.
  bool retryNext();
  bool triageNext();
  /// One signature may hide several causes, so some of its later hits are triaged as well: those
  /// that no finding explains, and a sample of the others.
  bool triageStranger() { return triageKept(&SignatureHits::keepsStranger); }
  bool triageAgain() { return triageKept(&SignatureHits::isDue); }

  /// From now on nothing is written or announced.
  void close();

private:
  void index(const StoredFinding &finding);
  void takeInOthers();
  bool triageKept(bool (SignatureHits::*isWanted)() const);
  void add(Evidence &evidence);
  std::optional<std::string> countKnown(Hit &hit, bool isAlone);
  std::expected<std::string, std::string> confirmAndAdd(Hit hit);
  /// The llc of the finding's name, or else all of this run's.
  std::vector<std::shared_ptr<const Llc>> llcsFor(const FindingRecord &finding) const;
  KernelResult gravest(const Case &testCase, std::span<const std::shared_ptr<const Llc>> llcs,
                       bool regression) const;
  std::optional<Evidence> triage(const Case &hit, const std::string &signature,
                                 const std::shared_ptr<const Llc> &llc, bool mustFinish);
  /// The installed releases, of which the run's own llcs replace those of their version.
  const std::vector<std::shared_ptr<const Llc>> &releases();

  const CampaignStore store_;
  const FuzzOptions &options_;
  const bool regressions_;
  Progress &progress_;
  const std::atomic<bool> &stop_;
  const Listener listener_;

  std::once_flag releasesFound_;
  std::vector<std::shared_ptr<const Llc>> releases_;

  std::mutex mutex_;
  bool closed_ = false;
  std::map<std::string, StoredFinding> findings_;
  std::map<std::string, SignatureHits> signatures_;
  std::map<std::string, std::string> byCause_;
  std::vector<std::string> toRetry_, toTriage_;
};

} // namespace addrfuzz
