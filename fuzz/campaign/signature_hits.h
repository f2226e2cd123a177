// The hits of one signature. It may hide several causes, so a hit is kept for another triage.
#pragma once

#include "compiler/llc.h"
#include "fuzz/campaign/traits.h"
#include "oracle/case.h"

#include <functional>

namespace addrfuzz {

struct Hit {
  std::string signature;
  std::shared_ptr<const Llc> llc;
  Family family = Family::Global;
  Traits traits; ///< None for a crash.
  /// Only a few hits are ever looked at, and making the case may take a run of opt.
  std::function<Case()> makeCase;
};

class SignatureHits {
public:
  explicit SignatureHits(std::string firstFinding) : first_(std::move(firstFinding)) {}

  /// A hit with all these traits is taken to be this finding.
  void learn(Traits needed, std::string finding);
  bool explains(const Traits &traits) const { return bestForm(traits) != nullptr; }
  /// Gives the finding that it counts for. If `isAlone`, no known bug shows in its kernel.
  std::string count(Hit hit, bool isAlone);
  /// Forgets a finding, and says whether that was the first, without which nothing is known.
  bool forget(std::string_view finding);

  /// The lower, the sooner the kept hit should be triaged; nothing if it is not due. Due are a hit
  /// that no finding explains, and else the 2nd, 4th, 8th...
  std::optional<std::tuple<bool, unsigned, uint64_t>> urgency() const;
  Hit takeKept();

private:
  struct Form {
    Traits needed;
    std::string finding;
  };

  const Form *bestForm(const Traits &traits) const;
  bool keepsStranger() const { return kept_ && keptIsAlone_ && !explains(kept_->traits); }

  std::string first_;
  std::vector<Form> forms_;
  uint64_t hits_ = 0;
  unsigned triaged_ = 1;
  std::optional<Hit> kept_;
  bool keptIsAlone_ = false;
};

} // namespace addrfuzz
