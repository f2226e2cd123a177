// A small coverage-guided search: a launch is kept if some step does something new in it.
#include "oracle/search/launch_search.h"

#include "oracle/search/probe.h"
#include "oracle/search/proposals.h"

#include <algorithm>

namespace addrfuzz {
namespace search {
namespace {

/// Setting a launch up costs about as much as this many steps.
constexpr uint64_t stepsPerAttempt = 100;
constexpr unsigned maxRepairs = 6;
/// This many launches are kept for each feature, as one may hide a wrong address by chance.
constexpr uint8_t launchesPerFeature = 2;
constexpr uint64_t pageBytes = 4096;

struct Kept {
  Draft draft;
  std::vector<Extent> touched;
  bool isFirst; ///< To show one of its features.
};

class Search {
public:
  Search(const Kernel &kernel, const SearchOptions &options)
      : kernel_(kernel), options_(options), uses_(kernel.program()),
        plan_(kernel, uses_, options.pins), probe_(plan_, uses_),
        proposer_(plan_, uses_, options.seed), stepsLeft_(options.maxSteps),
        validCounts_(probe_.features.size()), seenInvalid_(probe_.features.size()) {}

  SearchResult run() {
    tryOrdinary();
    const size_t patience =
        64 + 96 * std::min<size_t>(std::ranges::count(plan_.knobs, true, &Knob::steers), 6);
    for (size_t idle = 0; stepsLeft_ != 0 && idle < patience * (allReached() ? 1 : 4) &&
                          firsts_ < options_.maxLaunches;
         ++idle) {
      // Launches that are rejected further on than any before may lead to valid ones.
      const bool fromValid = !kept_.empty() && (leads_.empty() || proposer_.below(4) != 0);
      const Draft &parent = fromValid ? kept_[proposer_.below(kept_.size())].draft
                                      : leads_[proposer_.below(leads_.size())];
      if (attempt(proposer_.vary(parent), false))
        idle = 0;
    }
    finish();
    return std::move(result_);
  }

private:
  bool allReached() const { return !kept_.empty() && std::ranges::count(reached_, false) == 0; }

  /// Until a few are valid and every access is reached, or half the steps are gone.
  void tryOrdinary() {
    for (unsigned number = 0; const auto draft = proposer_.ordinary(number); ++number) {
      attempt(*draft, true);
      if (stepsLeft_ < options_.maxSteps / 2 || (number >= 2 && allReached()))
        break;
    }
  }

  /// Says whether it showed anything new.
  bool attempt(Draft draft, bool isOrdinary) {
    bool progress = false;
    for (unsigned repairs = 0; repairs <= maxRepairs; ++repairs) {
      // Long launches get their chance only while some access has not been reached.
      const uint64_t limit = !allReached() ? options_.maxSteps / (tooLong_ % 4 == 3 ? 5 : 20)
                                           : std::max(options_.maxSteps / 64, 2 * longestValid_);
      probe_.start(draft);
      const auto outcome = kernel_.interpret(makeDispatch(plan_.launch(draft, plan_.roomyExtents()),
                                                          kernel_.signature(), kernel_.target()),
                                             limit, &probe_);
      ++result_.attempts;
      stepsLeft_ -=
          std::min(stepsLeft_, stepsPerAttempt + std::min(limit, outcome ? outcome->steps
                                                                         : outcome.error().steps));
      if (probe_.learnt && repairs < maxRepairs)
        continue;
      if (outcome)
        return keep(draft, *outcome) || progress;
      progress |= note(draft, outcome.error());
      auto repaired =
          stepsLeft_ == 0 ? std::nullopt : proposer_.repair(draft, outcome.error(), isOrdinary);
      if (!repaired)
        break;
      draft = std::move(*repaired);
    }
    return progress;
  }

  bool keep(const Draft &draft, const Expectation &expectation) {
    bool first = kept_.empty(), wanted = false;
    for (size_t step = 0; step < probe_.features.size(); ++step) {
      for (uint32_t rest = probe_.features[step]; rest != 0; rest &= rest - 1) {
        uint8_t &count = validCounts_[step][std::countr_zero(rest)];
        first |= count == 0;
        if (count < launchesPerFeature) {
          wanted = true;
          ++count;
        }
      }
    }
    for (size_t access = 0; access < reached_.size(); ++access) {
      if (expectation.reached[access] && !reached_[access]) {
        reached_[access] = true;
        longestValid_ = std::max(longestValid_, expectation.steps);
      }
    }
    if (first || wanted)
      kept_.push_back({draft, probe_.touched, first});
    firsts_ += first ? 1 : 0;
    return first;
  }

  bool note(const Draft &draft, const Rejection &rejection) {
    tooLong_ += rejection.kind == Rejection::Kind::TooLong ? 1 : 0;
    if (rejection.kind == Rejection::Kind::Unmodelled && !result_.unmodelled)
      result_.unmodelled = rejection.reason;
    // The first launch is the most ordinary, and is the pinned one if there are pins.
    if (!result_.rejection || (rejection.kind == Rejection::Kind::Unmodelled &&
                               result_.rejection->kind != rejection.kind))
      result_.rejection = rejection;
    constexpr uint32_t progressFeatures = 1 << Ran | 1 << InGlobal | 1 << InLds | 1 << InPrivate;
    bool further = kept_.empty() && leads_.empty();
    for (size_t step = 0; step < probe_.features.size(); ++step) {
      const uint32_t features = probe_.features[step] & progressFeatures;
      further |= (features & ~seenInvalid_[step]) != 0;
      seenInvalid_[step] |= features;
    }
    if (further)
      leads_.push_back(draft);
    return further;
  }

  /// Cuts the objects down to what the launch needs, so that a GPU can run it and a stray access
  /// shows.
  std::optional<Trial> tighten(Kept kept) const {
    const std::vector<Extent> roomy = plan_.roomyExtents();
    kept.touched.resize(roomy.size());
    for (const uint64_t margin : {uint64_t{0}, uint64_t{1} << 20, UINT64_MAX / 2}) {
      std::vector<Extent> extents = roomy;
      for (size_t object = 0; object < roomy.size(); ++object) {
        const auto cut = [](uint64_t most, uint64_t needed) {
          return std::min(most, (needed + pageBytes - 1) & -pageBytes);
        };
        extents[object].below = cut(roomy[object].below, kept.touched[object].below + margin);
        if (!plan_.objects[object].pinnedSize)
          extents[object].above =
              cut(roomy[object].above, std::max<uint64_t>(kept.touched[object].above, 1) + margin);
      }
      if (auto trial = prepareTrial(kernel_, plan_.launch(kept.draft, extents)))
        return std::move(*trial);
    }
    return std::nullopt;
  }

  /// Where lanes contend for an atomic its results are not compared. One lane's are.
  void addLoneLane() {
    if (result_.trials.empty() || options_.pins.groupSize || options_.pins.groupCount ||
        std::ranges::count(kernel_.accesses(), AccessKind::Atomic, &Access::kind) == 0)
      return;
    Launch lone = result_.trials.front().launch;
    if (const Signature &signature = kernel_.signature();
        signature.minGroupSize == 1 && !signature.requiredGroupSize)
      lone.groupSize = {1, 1, 1};
    lone.groups = {{0, 0, 0}};
    if (auto trial = prepareTrial(kernel_, std::move(lone)))
      result_.trials.push_back(std::move(*trial));
  }

  void finish() {
    std::vector<bool> reached(kernel_.accesses().size());
    size_t seconds = options_.maxLaunches - std::min<size_t>(options_.maxLaunches, firsts_);
    for (Kept &kept : kept_) {
      if (result_.trials.size() == options_.maxLaunches || (!kept.isFirst && seconds == 0))
        continue;
      seconds -= kept.isFirst ? 0 : 1;
      if (auto trial = tighten(std::move(kept))) {
        for (size_t access = 0; access < reached.size(); ++access)
          reached[access] = reached[access] || trial->expectation.reached[access];
        result_.trials.push_back(std::move(*trial));
      }
    }
    for (unsigned access = 0; access < reached.size(); ++access)
      if (!reached[access])
        result_.unreached.push_back(access);
    // Launches that leave before anything is stored or returned check nothing.
    const auto shows = [&](unsigned access) {
      return reached[access] && kernel_.accesses()[access].kind != AccessKind::Load;
    };
    bool anyShows = kernel_.signature().result.bytes != 0 || result_.unreached.empty();
    for (unsigned access = 0; access < reached.size(); ++access)
      anyShows |= shows(access);
    if (!anyShows && result_.rejection)
      result_.trials.clear();
    addLoneLane();
    if (!result_.trials.empty())
      result_.rejection.reset();
    else if (!result_.rejection)
      result_.rejection = {Rejection::Kind::Undefined, "no launch that was tried is valid"};
  }

  const Kernel &kernel_;
  const SearchOptions &options_;
  Uses uses_;
  Plan plan_;
  Probe probe_;
  Proposer proposer_;
  uint64_t stepsLeft_, longestValid_ = 0;
  std::vector<bool> reached_ = std::vector<bool>(kernel_.accesses().size());
  size_t firsts_ = 0, tooLong_ = 0;
  std::vector<std::array<uint8_t, FeatureCount>> validCounts_;
  std::vector<uint32_t> seenInvalid_;
  std::vector<Kept> kept_;
  std::vector<Draft> leads_;
  SearchResult result_;
};

} // namespace
} // namespace search

SearchResult searchLaunches(const Kernel &kernel, const SearchOptions &options) {
  return search::Search(kernel, options).run();
}

} // namespace addrfuzz
