#include "oracle/comparison/symptoms.h"
#include "oracle/proof.h"
#include "oracle/proof/path_explorer.h"
#include "oracle/proof/scope.h"
#include "oracle/proof/symbolic_launch.h"

#include <algorithm>
#include <functional>

namespace addrfuzz {
namespace {

using namespace proof;
using enum ProofResult::Outcome;

constexpr unsigned maxPaths = 64;
constexpr size_t refutationShare = 10, accessesPerShare = 9, maxShares = 4;
constexpr uint64_t maxMachineSteps = 20'000;
/// Each load's term has a case for each earlier store, so terms grow with the square of this.
constexpr size_t maxAccesses = 256;

Value overlap(const Value &first, unsigned firstBytes, const Value &second, unsigned secondBytes) {
  return ult(first - second + (firstBytes - 1), firstBytes + secondBytes - 1);
}

class Prover {
public:
  Prover(const Kernel &kernel, const MachineCode &code, const ProofOptions &options,
         const SymbolicLaunch &launch, const Expectation &expectation)
      : kernel_(kernel), code_(code), options_(options), launch_(launch), expectation_(expectation),
        solver_(options.steps), assumption_(launch.isWellFormed() & expectation.valid) {
    // Validity implies this, but the solver would derive it again for each question.
    for (const AccessEvent &event : expectation.trace)
      if (event.space == Space::Global)
        assumption_ = assumption_ & (~event.active | ult(event.address, mappedAddressLimit));
  }

  /// Nothing if the code is right under these readings. Adds the rules without a default that
  /// mattered.
  std::optional<ProofResult> explore(const Readings &readings,
                                     std::vector<const HardwareRule *> &openRules) {
    std::vector<std::unique_ptr<Model>> samples;
    for (const bool lastWorkItem : {false, true})
      samples.push_back(launch_.exampleModel(lastWorkItem));
    PathExplorer explorer(solver_, assumption_, expectation_.trace, std::move(samples));
    std::optional<ProofResult> doubt;
    for (unsigned path = 0; path == 0 || explorer.nextPath(); ++path) {
      if (doubt && solver_.stepsLeft() == 0)
        break;
      if (path == maxPaths)
        return undecided("the code has too many paths");
      Observation observation;
      try {
        observation = code_.run(kernel_.signature(), launch_.dispatch(),
                                {.readings = &readings,
                                 .maxSteps = maxMachineSteps,
                                 .dynamicStackBytes = stackGrantFor(expectation_.dynamicStackBytes),
                                 .explorer = &explorer});
      } catch (const Loop &) {
        return refuteBySuspicion(explorer).value_or(undecided("the code has a loop"));
      }
      if (observation.unmodelled)
        return refuteBySuspicion(explorer).value_or(
            undecided("not modelled: " + *observation.unmodelled));
      for (const RuleUse &use : observation.ruleUses)
        if (!use.rule->hasDefault && !options_.profile.contains(use.rule->name) &&
            std::ranges::count(openRules, use.rule) == 0)
          openRules.push_back(use.rule);
      if (std::optional<ProofResult> result = checkPath(explorer, observation)) {
        if (result->outcome == Refuted)
          return result;
        doubt = std::move(result);
      }
    }
    return doubt;
  }

  /// Whether the interpreter accepts some launch.
  bool hasValidLaunch() {
    if (options_.example && prepareTrial(kernel_, *options_.example))
      return true;
    bool found = false;
    search(assumption_, nullptr, [&](const Trial &) { return found = true; });
    return found;
  }

  /// Whether some launch meets what the interpreter can call neither valid nor undefined.
  bool hasOpaqueLaunch() {
    return solver_.solve(launch_.isWellFormed() & expectation_.undecided).answer !=
           Answer::Unsatisfiable;
  }

  static ProofResult undecided(std::string reason) {
    return {.outcome = Undecided, .reason = std::move(reason)};
  }

private:
  /// An access within one of the IR's is inside its object wherever the IR's runs, and a load in
  /// the same page is mapped.
  Value strayLanes(const Incident &stray, const Observation &observation) const {
    const auto access = std::ranges::find_if(observation.trace, [&](const MachineEvent &event) {
      return event.pc == stray.pc && event.space == Space::Global &&
             event.address.isIdenticalTo(stray.address);
    });
    Value lanes = stray.lanes;
    if (stray.kind != Incident::Kind::Stray || access == observation.trace.end())
      return lanes;
    for (const AccessEvent &meant : expectation_.trace) {
      const std::optional<uint64_t> distance = (access->address - meant.address).asConstant();
      if (meant.space != Space::Global || !distance ||
          (access->kind == AccessKind::Store && meant.kind == AccessKind::Load))
        continue;
      if (meant.bytes >= access->bytes && *distance <= meant.bytes - access->bytes)
        lanes = lanes & ~meant.active;
      else if (access->kind != AccessKind::Store && *distance + pageBytes < 2 * pageBytes)
        lanes = lanes & ~(meant.active & ule(zext(trunc(meant.address, 12), 16) + *distance,
                                             pageBytes - access->bytes));
    }
    return lanes;
  }

  /// One lane's view misses a store that harms only other lanes. A store where the IR has one is
  /// free of races; any other must stay clear of what another lane loads.
  Value disturbsAnotherLane(PathExplorer &explorer, const Observation &observation) const {
    const Value other = zext(variable("other lane", 6), 32) & (kernel_.target().waveSize - 1);
    Value disturbs = bit(false);
    for (const MachineEvent &store : observation.trace) {
      const auto isMeant = [&](const AccessEvent &meant) {
        return meant.space == store.space && meant.kind != AccessKind::Load &&
               explorer.differsOnlyByLayout(store.address, meant.address, store.active);
      };
      if (store.space != Space::Lds || store.kind == AccessKind::Load ||
          std::ranges::any_of(expectation_.trace, isMeant))
        continue;
      for (const MachineEvent &load : observation.trace)
        if (load.space == Space::Lds && load.kind != AccessKind::Store)
          disturbs = disturbs | (load.active & readLane(store.active, other) &
                                 overlap(readLane(store.address, other), store.bytes, load.address,
                                         load.bytes));
    }
    return mayHold(disturbs) ? disturbs & ne(other, symbolicLane()) & readLane(assumption_, other)
                             : disturbs;
  }

  std::vector<Value> waysToFail(PathExplorer &explorer, const Observation &observation) const {
    std::vector<Value> ways;
    ways.reserve(observation.incidents.size());
    for (const Incident &incident : observation.incidents)
      ways.push_back(strayLanes(incident, observation));
    const Value probe = variable("probe", 64);
    const auto finalByte = [&](const Memory &memory) { return memory.load(probe, 1, bit(true)); };
    ways.push_back(ne((finalByte(*expectation_.memory) ^ finalByte(*observation.memory)) &
                          ~finalByte(*expectation_.unspecified),
                      0));
    if (!observation.returned.empty())
      for (size_t part = 0; part < expectation_.returned[0].size(); ++part)
        ways.push_back(comparison::returnDiffers(expectation_.returned[0][part],
                                                 observation.returned[0][part]));
    ways.push_back(disturbsAnotherLane(explorer, observation));
    return ways;
  }

  std::optional<ProofResult> refuteBySuspicion(const PathExplorer &explorer) {
    for (const Value &suspicion : explorer.suspicions())
      if (auto refuted = refute(explorer, suspicion))
        return refuted;
    return std::nullopt;
  }

  std::optional<ProofResult> checkPath(PathExplorer &explorer, const Observation &observation) {
    if (auto refuted = refuteBySuspicion(explorer))
      return refuted;
    std::optional<ProofResult> doubt;
    for (const Value &failure : waysToFail(explorer, observation)) {
      const Answer answer = explorer.canHold(failure);
      if (answer == Answer::Unsatisfiable)
        continue;
      if (auto refuted = answer == Answer::Satisfiable ? refute(explorer, failure) : std::nullopt)
        return refuted;
      doubt = undecided(answer == Answer::Unknown ? "the solver ran out of steps"
                                                  : "the solver's candidate did not reproduce");
    }
    return doubt;
  }

  /// A model is about one lane, and only a candidate until a whole launch shows it.
  std::optional<ProofResult> refute(const PathExplorer &explorer, const Value &failure) {
    std::optional<ProofResult> refuted;
    search(explorer.reached() & failure, explorer.sampleWith(failure), [&](const Trial &trial) {
      Judgement judgement = judge(kernel_, trial, code_, options_.profile);
      if (isFinding(judgement.verdict))
        refuted = {.outcome = Refuted, .launch = trial.launch, .judgement = std::move(judgement)};
      return refuted.has_value();
    });
    return refuted;
  }

  /// Offers valid launches that meet `condition` to `accept` until it takes one: that of the model
  /// in hand, then ones in which more and more lanes are known to be valid.
  void search(const Value &condition, Model *inHand,
              const std::function<bool(const Trial &)> &accept) {
    const auto offer = [&](Model &model, const Value &question) {
      // Loads that only feed the results read the objects' own fill, which differs everywhere.
      for (const Value &fixing : {assumption_, question}) {
        const auto trial = prepareTrial(kernel_, launch_.launchOf(model, {&fixing, 1}));
        if (trial && accept(*trial))
          return true;
      }
      return false;
    };
    if (inHand && offer(*inHand, condition))
      return;
    for (const unsigned lanes : {1U, 2U, maxLanes}) {
      const unsigned known = std::max(lanes, kernel_.signature().minGroupSize);
      const Value question = condition & launch_.hasAtMost(lanes) &
                             launch_.inFirstLanes(expectation_.valid, known == 1 ? 0 : known);
      const Solution solution = solver_.solve(question, solver_.stepsLeft() / 2);
      if (solution.answer == Answer::Unknown ||
          (solution.model && offer(*solution.model, question)))
        return;
      if (known >= maxLanes / 2)
        return;
    }
  }

  const Kernel &kernel_;
  const MachineCode &code_;
  const ProofOptions &options_;
  const SymbolicLaunch &launch_;
  const Expectation &expectation_;
  Solver solver_;
  Value assumption_;
};

ProofResult proveUnderEachReading(Prover &prover, const Readings &profile) {
  std::vector<const HardwareRule *> openRules;
  if (std::optional<ProofResult> result = prover.explore(profile, openRules))
    return *std::move(result);
  for (const HardwareRule *rule : std::vector(openRules)) {
    for (const std::string_view reading : std::span(rule->readings).subspan(1)) {
      Readings readings = profile;
      readings[std::string(rule->name)] = reading;
      if (std::optional<ProofResult> result = prover.explore(readings, openRules))
        return *std::move(result);
    }
  }
  if (prover.hasOpaqueLaunch())
    return Prover::undecided(
        "on some launches the IR's meaning depends on a choice or on placement");
  return prover.hasValidLaunch() ? ProofResult{.outcome = Proved}
                                 : Prover::undecided("no valid launch was found");
}

} // namespace

ProofResult prove(const Kernel &kernel, const MachineCode &code, const ProofOptions &options) {
  if (kernel.accesses().size() > maxAccesses)
    return Prover::undecided("the kernel has too many accesses");
  const Scope scope = scopeOf(kernel);
  const TermScope terms(kernel.target().waveSize);
  const SymbolicLaunch launch(kernel,
                              options.example ? *options.example : shapeOf(kernel.signature()),
                              scope.usesThreeAxes);
  const auto expectation = kernel.interpret(launch.dispatch());
  if (!expectation)
    return Prover::undecided(expectation.error().reason);
  if (std::ranges::count(expectation->placed, Space::Global, &PlacedObject::space) != 0)
    return Prover::undecided("the kernel uses a variable in global memory");

  // Where a proof is impossible or unlikely, only an easy refutation is worth the time.
  ProofOptions bounded = options;
  bounded.steps /=
      scope.obstacle ? refutationShare
                     : std::min<size_t>(1 + kernel.accesses().size() / accessesPerShare, maxShares);
  Prover prover(kernel, code, bounded, launch, *expectation);
  ProofResult result = proveUnderEachReading(prover, options.profile);
  return result.outcome != Refuted && scope.obstacle ? Prover::undecided(*scope.obstacle) : result;
}

} // namespace addrfuzz
