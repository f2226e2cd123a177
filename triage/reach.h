// How far a bug reaches: which releases, selectors, optimisation levels and generations have it.
#pragma once

#include "triage/finding.h"
#include "triage/retry.h"

namespace addrfuzz {

struct Sighting {
  std::string where; ///< A version, a selector, a level or a GPU.
  std::shared_ptr<const Llc> llc;
  Attempt attempt;

  /// "fails", "right", "fails in another way" or "cannot tell".
  std::string_view outcome() const;
};

struct Reach {
  std::vector<Sighting> releases; ///< The oldest first.
  std::vector<Sighting> selectors, levels, generations;

  /// Null if there is none. Only the same failure is bad, and only `agree` after it is fixed.
  const Sighting *firstBad() const;
  const Sighting *firstFixed() const;
};

/// One compile each. The IR is rewritten for each release.
std::vector<Sighting> tryReleases(const Finding &finding,
                                  const std::vector<std::shared_ptr<const Llc>> &llcs,
                                  const Profiles &profiles = {}, unsigned jobs = 1);

/// The releases, and about twenty compiles with the llc that the finding came from.
Reach surveyReach(const Finding &finding, const std::shared_ptr<const Llc> &llc,
                  const std::vector<std::shared_ptr<const Llc>> &releases,
                  const Profiles &profiles = {}, unsigned jobs = 1);

} // namespace addrfuzz
