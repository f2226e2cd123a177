#include "oracle/proof/path_explorer.h"

#include <algorithm>

namespace addrfuzz::proof {
namespace {

constexpr size_t maxBranches = 24;
/// How far into a merged or widened access an IR address may lie.
constexpr uint64_t maxDistance = 64;

/// Questions that only simplify terms may each take this share of the budget.
uint64_t shareOf(const Solver &solver) { return solver.stepsLeft() / 3; }

} // namespace

PathExplorer::PathExplorer(Solver &solver, Value assumption,
                           const std::vector<AccessEvent> &irEvents,
                           std::vector<std::unique_ptr<Model>> samples)
    : solver_(solver), assumption_(std::move(assumption)), irEvents_(irEvents),
      samples_(std::move(samples)), reached_(assumption_) {}

Model *PathExplorer::sampleWith(const Value &condition) const {
  for (const std::unique_ptr<Model> &sample : samples_)
    if (sample->evaluate(reached_) != 0 && sample->evaluate(condition) != 0)
      return sample.get();
  return nullptr;
}

Answer PathExplorer::canHold(const Value &condition, uint64_t steps) {
  if (condition.is(0))
    return Answer::Unsatisfiable;
  if (sampleWith(condition))
    return Answer::Satisfiable;
  const std::pair key(reached_.term(), condition.term());
  if (const auto known = answers_.find(key);
      known != answers_.end() && (known->second != Answer::Unknown || steps != UINT64_MAX))
    return known->second;
  Solution solution = solver_.solve(reached_ & condition, steps);
  if (solution.model)
    samples_.push_back(std::move(solution.model));
  return answers_[key] = solution.answer;
}

Value PathExplorer::simplify(const Value &condition) {
  if (canHold(condition, shareOf(solver_)) == Answer::Unsatisfiable)
    return bit(false);
  return canHold(~condition, shareOf(solver_)) == Answer::Unsatisfiable ? bit(true) : condition;
}

bool PathExplorer::decide(const Value &condition) {
  if (depth_ == maxBranches)
    throw TooManyBranches{};
  if (depth_ == branches_.size()) {
    const Value known = simplify(condition);
    branches_.push_back({.taken = known.is(1), .isLastSide = known.isConcrete()});
  }
  const bool taken = branches_[depth_++].taken;
  reached_ = reached_ & (taken ? condition : ~condition);
  return taken;
}

bool PathExplorer::nextPath() {
  while (!branches_.empty() && branches_.back().isLastSide)
    branches_.pop_back();
  if (!branches_.empty())
    branches_.back() = {.taken = !branches_.back().taken, .isLastSide = true};
  depth_ = 0;
  reached_ = assumption_;
  suspicions_.clear();
  return !branches_.empty();
}

std::optional<Value> PathExplorer::matchAddress(Space space, const Value &address,
                                                const Value &active) {
  // Outside global memory the layouts differ, so any constant distance will do.
  const auto isNear = [&](uint64_t distance) {
    return space != Space::Global || distance + maxDistance <= 2 * maxDistance;
  };
  struct Candidate {
    const AccessEvent *event;
    Value difference;
    uint64_t distance;
  };
  std::vector<Candidate> candidates;
  for (const AccessEvent &event : irEvents_) {
    if (event.space != space)
      continue;
    const Value difference = algebra_.difference(address, event.address);
    if (const auto distance = difference.asConstant(); distance && isNear(*distance))
      return event.address + *distance;
    if (!difference.asConstant())
      candidates.push_back({&event, difference, 0});
  }
  if (candidates.empty() || canHold(active, shareOf(solver_)) != Answer::Satisfiable)
    return std::nullopt;
  Model &sample = *sampleWith(active);
  for (Candidate &candidate : candidates)
    candidate.distance = sample.evaluate(candidate.difference);
  std::ranges::sort(candidates, {}, [](const Candidate &candidate) {
    return std::pair(std::min(candidate.distance, -candidate.distance), candidate.event);
  });
  for (const auto &[event, difference, distance] : candidates) {
    if (!isNear(distance))
      break;
    const Value differs = active & ne(difference, distance);
    const Answer answer = canHold(differs, shareOf(solver_));
    if (answer == Answer::Unsatisfiable)
      return event->address + distance;
    if (answer == Answer::Satisfiable && space == Space::Global)
      suspicions_.push_back(differs & event->active);
  }
  return std::nullopt;
}

Value PathExplorer::canonicalAddress(Space space, const Value &address, const Value &active) {
  return matchAddress(space, address, active).value_or(address);
}

} // namespace addrfuzz::proof
