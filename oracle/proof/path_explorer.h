// Steers symbolic runs of the machine code down each of its paths in turn, and rewrites their
// addresses to the IR's wherever they are provably equal, so that most of a proof is by identity.
#pragma once

#include "oracle/machine.h"
#include "value/polynomial.h"
#include "value/solver.h"
#include "value/term.h"

namespace addrfuzz::proof {

/// Thrown when a path keeps coming back to a branch that it cannot decide.
struct Loop {};

class PathExplorer final : public Explorer {
public:
  /// `samples` are models to guess by; those that are no valid launch are dropped.
  PathExplorer(Solver &solver, Value assumption, const std::vector<AccessEvent> &irEvents,
               std::vector<std::unique_ptr<Model>> samples);

  bool decide(const Value &condition, uint64_t pc) override;
  Value simplify(const Value &condition) override;
  Value canonicalAddress(Space space, const Value &address, const Value &active) override;

  /// Holds on valid launches that take the branches decided so far.
  const Value &reached() const { return reached_; }
  /// Whether `condition` can hold on this path.
  Answer canHold(const Value &condition, uint64_t steps = UINT64_MAX);
  /// A sample on this path in which `condition` holds, or null.
  Model *sampleWith(const Value &condition) const;
  /// Conditions under which an address on this path differs from the IR's that it resembles.
  const std::vector<Value> &suspicions() const { return suspicions_; }
  /// Whether two LDS addresses are a constant apart, or one of several as the object is chosen.
  bool differsOnlyByLayout(const Value &address, const Value &meant, const Value &active);
  /// Prepares the next run. False if every path has had one.
  bool nextPath();

private:
  struct Branch {
    uint64_t pc;
    bool taken, isLastSide;
  };

  Value globalAddress(const Value &address, const Value &active);
  Value placedAddress(Space space, const Value &address, const Value &active);

  Solver &solver_;
  const Value assumption_;
  const std::vector<AccessEvent> &irEvents_;
  std::vector<std::unique_ptr<Model>> samples_;
  Algebra algebra_;
  terms::Substitution withoutProducts_;
  std::map<std::pair<const Term *, const Term *>, Answer> answers_;

  std::vector<Branch> branches_;
  size_t depth_ = 0;
  Value reached_;
  std::vector<Value> suspicions_;
};

} // namespace addrfuzz::proof
