#include "oracle/proof/path_explorer.h"

#include <algorithm>

namespace addrfuzz::proof {
namespace {

/// A function that is called a few times is no loop.
constexpr long maxVisits = 3;
/// How far into a merged or widened access an IR address may lie.
constexpr uint64_t maxDistance = 64;

/// Questions that only simplify terms may each take this share of the budget.
uint64_t shareOf(const Solver &solver) { return solver.stepsLeft() / 3; }

std::optional<Value> forgetProduct(const Term &term) {
  const bool isProduct = term.op >= Op::Mul && term.op <= Op::SRem && term.operands[1].term();
  if (!isProduct)
    return std::nullopt;
  return applyUnknown("product", term.width, u32(term.id)) & ~term.knownZero;
}

} // namespace

PathExplorer::PathExplorer(Solver &solver, Value assumption,
                           const std::vector<AccessEvent> &irEvents,
                           std::vector<std::unique_ptr<Model>> samples)
    : solver_(solver), assumption_(std::move(assumption)), irEvents_(irEvents),
      samples_(std::move(samples)), withoutProducts_(forgetProduct), reached_(assumption_) {}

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
  const Value path = algebra_.merged(reached_), question = path & algebra_.merged(condition);
  // Most answers do not depend on what products of unknowns are, which is the solver's hardest
  // part.
  const Value linear = withoutProducts_(question);
  Solution solution = solver_.solve(
      linear, linear.isIdenticalTo(question) ? steps : std::min(steps, shareOf(solver_)));
  if (!linear.isIdenticalTo(question) && solution.model && solution.model->evaluate(question) == 0)
    solution = solver_.solve(question, steps);
  if (solution.model)
    samples_.push_back(std::move(solution.model));
  return answers_[key] = solution.answer;
}

Value PathExplorer::simplify(const Value &condition) {
  if (canHold(condition, shareOf(solver_)) == Answer::Unsatisfiable)
    return bit(false);
  return canHold(~condition, shareOf(solver_)) == Answer::Unsatisfiable ? bit(true) : condition;
}

bool PathExplorer::decide(const Value &condition, uint64_t pc) {
  if (depth_ == branches_.size()) {
    if (std::ranges::count(branches_, pc, &Branch::pc) == maxVisits)
      throw Loop{};
    const Value known = simplify(condition);
    branches_.push_back({.pc = pc, .taken = known.is(1), .isLastSide = known.isConcrete()});
  }
  const bool taken = branches_[depth_++].taken;
  reached_ = reached_ & (taken ? condition : ~condition);
  return taken;
}

bool PathExplorer::nextPath() {
  while (!branches_.empty() && branches_.back().isLastSide)
    branches_.pop_back();
  if (!branches_.empty())
    branches_.back() = {
        .pc = branches_.back().pc, .taken = !branches_.back().taken, .isLastSide = true};
  depth_ = 0;
  reached_ = assumption_;
  suspicions_.clear();
  return !branches_.empty();
}

Value PathExplorer::globalAddress(const Value &address, const Value &active) {
  const auto magnitude = [](uint64_t distance) { return std::min(distance, -distance); };
  struct Candidate {
    const AccessEvent *event;
    uint64_t distance;
  };
  std::vector<Candidate> candidates;
  for (const AccessEvent &event : irEvents_) {
    if (event.space != Space::Global)
      continue;
    const std::optional<uint64_t> distance = algebra_.constantDifference(address, event.address);
    if (distance && magnitude(*distance) <= maxDistance)
      return event.address + *distance;
    if (!distance)
      candidates.push_back({&event, 0});
  }
  if (candidates.empty() || canHold(active, shareOf(solver_)) != Answer::Satisfiable)
    return address;
  Model &sample = *sampleWith(active);
  for (Candidate &candidate : candidates)
    candidate.distance = sample.evaluate(address - candidate.event->address);
  std::ranges::sort(candidates, {}, [&](const Candidate &next) {
    return std::pair(magnitude(next.distance), next.event);
  });
  for (const auto &[event, distance] : candidates) {
    if (magnitude(distance) > maxDistance)
      break;
    const Value differs = active & ne(algebra_.difference(address, event->address), distance);
    const Answer answer = canHold(differs, shareOf(solver_));
    if (answer == Answer::Unsatisfiable)
      return event->address + distance;
    if (answer == Answer::Satisfiable)
      suspicions_.push_back(differs & event->active);
  }
  return address;
}

/// The compiler lays these spaces out, so the address is the nearest of the IR's plus what differs.
Value PathExplorer::placedAddress(Space space, const Value &address, const Value &active) {
  const Value offset = trunc(address, 32);
  Value nearest = u32(0), rest = offset;

  for (const AccessEvent &event : irEvents_) {
    if (event.space != space)
      continue;
    const Value meant = trunc(event.address, 32);
    if (const Value difference = algebra_.difference(offset, meant);
        algebra_.complexity(difference) <= algebra_.complexity(rest)) {
      nearest = meant;
      rest = difference;
    }
  }
  // The IR's flags may make a constant of it.
  if (Model *sample = rest.term() && !nearest.is(0) ? sampleWith(active) : nullptr)
    if (const uint64_t guess = sample->evaluate(rest);
        canHold(active & ne(rest, guess), shareOf(solver_)) == Answer::Unsatisfiable)
      rest = u32(guess);
  return concat(extract(address, 32, 32), nearest + rest);
}

bool PathExplorer::differsOnlyByLayout(const Value &address, const Value &meant,
                                       const Value &active) {
  constexpr unsigned maxObjects = 4;
  const Value difference = algebra_.difference(trunc(address, 32), trunc(meant, 32));
  Value isNew = active;
  for (unsigned objects = 0; objects <= maxObjects; ++objects) {
    const Answer answer = canHold(isNew, shareOf(solver_));
    if (answer != Answer::Satisfiable)
      return answer == Answer::Unsatisfiable;
    isNew = isNew & ne(difference, sampleWith(isNew)->evaluate(difference));
  }
  return false;
}

Value PathExplorer::canonicalAddress(Space space, const Value &address, const Value &active) {
  return space == Space::Global ? globalAddress(address, active)
                                : placedAddress(space, address, active);
}

} // namespace addrfuzz::proof
