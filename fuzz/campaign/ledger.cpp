#include "fuzz/campaign/ledger.h"

#include <algorithm>

namespace addrfuzz {
namespace {

bool isFixed(const StoredFinding &finding) { return finding.retry.state == FindingState::Fixed; }

std::string buildOf(std::span<const std::shared_ptr<const Llc>> llcs) {
  std::string build;
  for (const auto &llc : llcs)
    build += (build.empty() ? "" : "; ") + llc->identity();
  return build;
}

FindingState stateAfterRetry(const StoredFinding &finding, const KernelResult &result) {
  using enum FindingState;
  const bool wasCrash = finding.verdict == Verdict::Crash;
  // A reduced crash may have no valid launch, so it is enough that it compiles.
  if (wasCrash ? !result.failure : result.verdict() == Verdict::Agree)
    return Fixed;
  // A case that cannot be judged, or that now crashes, says nothing of its bug.
  if (!isFinding(result.verdict()) || (result.verdict() == Verdict::Crash) != wasCrash)
    return finding.retry.state;
  return isFixed(finding) || finding.retry.state == BackAgain ? BackAgain : StillThere;
}

} // namespace

Ledger::Ledger(CampaignStore store, const FuzzOptions &options, Progress &progress,
               const std::atomic<bool> &stop, Listener listener)
    : store_(std::move(store)), options_(options), regressions_(options.base != nullptr),
      progress_(progress), stop_(stop), listener_(std::move(listener)) {
  takeInOthers();
  for (const auto &[id, finding] : findings_) {
    if ((finding.retry.build.empty() ? finding.build : finding.retry.build) !=
        buildOf(llcsFor(finding)))
      toRetry_.push_back(id);
    if (finding.cause.empty() && finding.regression == regressions_)
      toTriage_.push_back(id);
  }
}

void Ledger::index(const StoredFinding &finding) {
  findings_.insert_or_assign(finding.id, finding);
  if (finding.regression != regressions_)
    return;
  if (isFixed(finding)) {
    // What still looks like it must be another bug, or the same one in a form that was missed.
    for (auto entry = signatures_.begin(); entry != signatures_.end();)
      entry = entry->second.forget(finding.id) ? signatures_.erase(entry) : std::next(entry);
    std::erase_if(byCause_, [&](auto &entry) { return entry.second == finding.id; });
    return;
  }
  SignatureHits &hits = signatures_.try_emplace(finding.signature, finding.id).first->second;
  if (!finding.cause.empty())
    hits.learn(finding.traits, byCause_.try_emplace(finding.cause, finding.id).first->second);
}

void Ledger::takeInOthers() {
  for (const std::string &id : store_.findingIds())
    if (!findings_.contains(id))
      if (const std::optional<StoredFinding> finding = store_.finding(id))
        index(*finding);
}

void Ledger::add(Evidence &evidence) {
  FindingRecord &record = evidence.record;
  record.time = currentTime();
  record.firstSeenSeconds = progress_.campaignSeconds();
  const bool isNew = store_.addFinding(record, evidence.files) && !byCause_.contains(record.cause);
  index({record});
  if (isNew)
    listener_(News::Found, record.id, {record});
}

std::vector<std::shared_ptr<const Llc>> Ledger::llcsFor(const FindingRecord &finding) const {
  const auto same = std::ranges::find(options_.llcs, finding.llc, &Llc::name);
  return same == options_.llcs.end() ? options_.llcs : std::vector{*same};
}

KernelResult Ledger::gravest(const Case &testCase, std::span<const std::shared_ptr<const Llc>> llcs,
                             bool regression) const {
  std::vector<KernelResult> results = check(testCase, {.compilers = {llcs.begin(), llcs.end()},
                                                       .base = regression ? options_.base : nullptr,
                                                       .profiles = options_.profiles,
                                                       .solverSteps = 0});
  if (regression)
    std::erase_if(results, [](auto &result) { return result.change != Change::Regressed; });
  return results.empty() ? KernelResult{} : std::ranges::max(results, {}, &KernelResult::verdict);
}

std::optional<std::string> Ledger::countKnown(Hit &hit, bool isAlone) {
  const auto known = signatures_.find(hit.signature);
  if (known == signatures_.end())
    return std::nullopt;
  return known->second.count(std::move(hit), isAlone);
}

std::expected<std::vector<std::string>, std::string> Ledger::record(std::vector<Hit> hits) {
  std::vector<std::string> ids;
  std::string whyNone;
  bool mayAdd = true;
  std::unique_lock lock(mutex_);
  const bool isAlone = std::ranges::none_of(hits, [&](const Hit &hit) {
    const auto known = signatures_.find(hit.signature);
    return known != signatures_.end() && known->second.explains(hit.traits);
  });
  for (Hit &hit : hits) {
    if (!signatures_.contains(hit.signature))
      takeInOthers();
    if (const std::optional<std::string> known = countKnown(hit, isAlone)) {
      ids.push_back(*known);
    } else if (findings_.size() >= maxFindings) {
      whyNone = "the campaign holds as many findings as it may";
    } else if (mayAdd) {
      lock.unlock();
      std::expected<std::string, std::string> added = confirmAndAdd(std::move(hit));
      lock.lock();
      mayAdd = !added;
      if (added)
        ids.push_back(std::move(*added));
      else
        whyNone = std::move(added.error());
    }
  }
  if (ids.empty() && !hits.empty())
    return std::unexpected(std::move(whyNone));
  return ids;
}

std::expected<std::string, std::string> Ledger::confirmAndAdd(Hit hit) {
  const Stopwatch watch;
  const Case testCase = hit.makeCase();
  const KernelResult alone = gravest(testCase, {&hit.llc, 1}, regressions_);
  const std::vector<std::string> signatures = signaturesOf(alone);
  if (signatures.empty())
    return std::unexpected("a hit did not fail again outside its batch");
  if (std::ranges::count(signatures, hit.signature) == 0)
    hit.signature = signatures.front();
  Evidence evidence = gatherEvidence(testCase, alone, hit.signature, *hit.llc);
  evidence.record.regression = regressions_;
  if (alone.failure)
    evidence.record.family = hit.family;

  const std::scoped_lock lock(mutex_);
  if (const std::optional<std::string> id = countKnown(hit, false))
    return *id;
  // Whatever stops the run may have killed llc too.
  if (closed_ || stop_ || hit.llc->wasRebuilt())
    return std::unexpected("the run ended");
  add(evidence);
  progress_.spend(SideTask::FirstTriage, watch.seconds());
  toTriage_.push_back(evidence.record.id);
  return evidence.record.id;
}

bool Ledger::retryNext() {
  std::unique_lock lock(mutex_);
  if (toRetry_.empty())
    return false;
  StoredFinding finding = findings_.at(toRetry_.back());
  toRetry_.pop_back();
  lock.unlock();

  const auto llcs = llcsFor(finding);
  const KernelResult result = gravest(readCase(store_.caseOf(finding.id)), llcs, false);

  lock.lock();
  if (closed_ || stop_)
    return true;
  finding = findings_.at(finding.id);
  finding.retry = {stateAfterRetry(finding, result), result.compiler, buildOf(llcs), currentTime()};
  store_.recordRetry(finding.id, finding.retry);
  index(finding);
  listener_(News::Retried, finding.id, finding);
  return true;
}

const std::vector<std::shared_ptr<const Llc>> &Ledger::releases() {
  std::call_once(releasesFound_, [&] {
    releases_ = options_.llcs;
    for (std::shared_ptr<const Llc> &installed : installedLlcs())
      if (std::ranges::count(releases_, installed->version(), &Llc::version) == 0)
        releases_.push_back(std::move(installed));
  });
  return releases_;
}

std::optional<Evidence> Ledger::triage(const Case &hit, const std::string &signature,
                                       const std::shared_ptr<const Llc> &llc, bool mustFinish) {
  auto finding =
      diagnose(hit, *llc, {.signature = signature, .profiles = options_.profiles, .stop = &stop_});
  if (!finding || stop_ || (mustFinish && !finding->fullyReduced))
    return std::nullopt;
  // Reduction may slip from a regression to a bug that the base has too.
  if (regressions_ && !isFinding(gravest(finding->reduced, {&llc, 1}, true).verdict()))
    return std::nullopt;
  std::unique_lock lock(mutex_);
  const bool isNew = !byCause_.contains(finding->cause);
  lock.unlock();
  const Reach reach{isNew ? tryReleases(*finding, releases(), options_.profiles)
                          : std::vector<Sighting>{}};
  Evidence evidence = gatherEvidence(*finding, reach, signature, *llc);
  evidence.record.regression = regressions_;
  return llc->wasRebuilt() ? std::nullopt : std::optional(std::move(evidence));
}

bool Ledger::triageNext() {
  std::unique_lock lock(mutex_);
  if (toTriage_.empty())
    return false;
  const auto next = std::ranges::max_element(
      toTriage_, {}, [&](const std::string &id) { return findings_.at(id).verdict; });
  // From the disk, since another process may have been here first.
  std::optional<StoredFinding> finding = store_.finding(*next);
  toTriage_.erase(next);
  if (finding)
    index(*finding);
  if (!finding || !finding->cause.empty() || isFixed(*finding))
    return true;
  lock.unlock();

  std::optional<Evidence> evidence = triage(readCase(store_.caseOf(finding->id)),
                                            finding->signature, llcsFor(*finding).front(), false);

  lock.lock();
  if (!evidence || closed_ || stop_)
    return true;
  FindingRecord &record = evidence->record;
  record.id = finding->id;
  record.traits = sharedTraits(record.traits, finding->traits);
  record.time = finding->time;
  record.firstSeenSeconds = finding->firstSeenSeconds;
  store_.replaceFinding(record, evidence->files);
  static_cast<FindingRecord &>(*finding) = record;
  index(*finding);
  const StoredFinding &first = findings_.at(byCause_.at(record.cause));
  listener_(first.id == record.id ? News::Triaged : News::Duplicate, record.id, first);
  return true;
}

bool Ledger::triageKept(bool (SignatureHits::*isWanted)() const) {
  std::unique_lock lock(mutex_);
  SignatureHits *due = nullptr;
  for (auto &[signature, hits] : signatures_)
    if ((hits.*isWanted)() && (!due || hits.rank() < due->rank()))
      due = &hits;
  if (!due || !toTriage_.empty() || findings_.size() >= maxFindings)
    return false;
  const Hit hit = due->takeKept();
  lock.unlock();

  std::optional<Evidence> evidence = triage(hit.makeCase(), hit.signature, hit.llc, true);

  lock.lock();
  if (closed_ || stop_)
    return true;
  takeInOthers();
  const auto hits = signatures_.find(hit.signature);
  if (hits == signatures_.end())
    return true;
  if (!evidence) {
    // Its like would fail again and again.
    hits->second.learn(hit.traits, hits->second.firstFinding());
    return true;
  }
  // Reduction also brings in operations of its own, which the bug cannot need.
  FindingRecord &record = evidence->record;
  record.traits = sharedTraits(record.traits, hit.traits);
  // A known cause in a new form is kept as a duplicate, or each run would triage that form again.
  if (byCause_.contains(record.cause) && hits->second.explains(hit.traits))
    hits->second.learn(record.traits, byCause_.at(record.cause));
  else
    add(*evidence);
  return true;
}

void Ledger::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

} // namespace addrfuzz
