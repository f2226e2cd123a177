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
  const std::string &firstFinding() const { return first_; }
  /// Gives the finding that it counts for. If `isAlone`, no known bug shows in its kernel.
  std::string count(Hit hit, bool isAlone);
  /// Forgets a finding, and says whether that was the first, without which nothing is known.
  bool forget(std::string_view finding);

  /// Whether no finding explains the kept hit.
  bool keepsStranger() const { return kept_ && keptIsAlone_ && !explains(kept_->traits); }
  /// Whether the kept hit is the 2nd, 4th, 8th... or a later one.
  bool isDue() const;
  /// The signature that was triaged least often goes first; of those, the rarest.
  std::pair<unsigned, uint64_t> rank() const { return {triaged_, hits_}; }
  Hit takeKept();

private:
  struct Form {
    Traits needed;
    std::string finding;
  };

  const Form *bestForm(const Traits &traits) const;

  std::string first_;
  std::vector<Form> forms_;
  uint64_t hits_ = 0;
  unsigned triaged_ = 1;
  std::optional<Hit> kept_;
  bool keptIsAlone_ = false;
};

} // namespace addrfuzz
