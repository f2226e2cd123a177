#include "oracle/judge.h"

#include "oracle/comparison/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using namespace comparison;

/// Machine code gets this many steps for each of the IR's, and a floor for loops such as memcpy's.
constexpr uint64_t stepsPerIrStep = 400, minimumSteps = 1 << 21;

struct Attempt {
  Observation observation;
  Symptoms symptoms;
};

/// A rule and a reading of it other than the one in force.
struct Alternative {
  const HardwareRule *rule;
  std::string_view reading;

  bool isPossible() const { return std::ranges::count(rule->readings, reading) != 0; }
  bool operator==(const Alternative &) const = default;
};

bool persists(const Symptoms &evidence, const Symptoms &other) {
  const auto hasIncident = [&](const Incident &incident) {
    return std::ranges::any_of(other.incidents, [&](const Incident &again) {
      return again.kind == Incident::Kind::Runaway ||
             (again.pc == incident.pc && again.kind == incident.kind);
    });
  };
  const auto hasByte = [&](const WrongByte &byte) {
    return std::ranges::binary_search(other.bytes, byte.address, {}, &WrongByte::address);
  };
  return std::ranges::any_of(evidence.incidents, hasIncident) ||
         std::ranges::any_of(evidence.bytes, hasByte) ||
         (!evidence.results.empty() && !other.results.empty());
}

/// Hazards do. But the IR's atomics are all aligned, so a misaligned one is just a wrong address.
bool restsOnOwnRule(const Diagnosed &diagnosed) {
  const Discrepancy &found = diagnosed.discrepancy;
  return found.verdict == Verdict::Hazard &&
         (!found.rule || found.rule->name != "atomic-alignment");
}

class Judge {
public:
  Judge(const Kernel &kernel, const Trial &trial, const MachineCode &code, const Readings &profile)
      : kernel_(kernel), trial_(trial), code_(code), profile_(profile),
        addresses_(trial.expectation, code) {}

  Judgement decide() const {
    const Attempt first = attempt(profile_, false);
    if (first.observation.unmodelled)
      return {Verdict::Inconclusive, "not modelled: " + *first.observation.unmodelled};
    if (first.observation.guessed && !isBeyondGuesses(first.symptoms))
      return {Verdict::Inconclusive, "not modelled: " + *first.observation.guessed};

    Judgement judgement;
    for (const RuleUse &use : first.observation.ruleUses)
      if (isOpen(*use.rule) && std::ranges::count(judgement.assumedRules, use.rule) == 0)
        judgement.assumedRules.push_back(use.rule);
    const std::vector<Alternative> alternatives = alternativesOf(first.observation);
    if (!first.symptoms.empty())
      judgement.discrepancies = weigh(alternatives);
    for (const Alternative &alternative : alternatives)
      if (!alternative.rule->hasDefault && alternative.isPossible())
        addDisputes(alternative, first.symptoms, judgement.discrepancies);

    std::ranges::sort(judgement.discrepancies,
                      [](const Discrepancy &left, const Discrepancy &right) {
                        return std::tie(right.verdict, left.pc, left.access) <
                               std::tie(left.verdict, right.pc, right.access);
                      });
    keepGravestOfEachInstruction(judgement.discrepancies);
    if (!judgement.discrepancies.empty())
      judgement.verdict = judgement.discrepancies.front().verdict;
    return judgement;
  }

private:
  bool isOpen(const HardwareRule &rule) const {
    return rule.readings.size() > 1 && !profile_.contains(rule.name);
  }

  /// Whether no symptom could come from an arbitrary value.
  static bool isBeyondGuesses(const Symptoms &symptoms) {
    return symptoms.incidents.empty() && symptoms.results.empty() &&
           std::ranges::all_of(symptoms.bytes, [](const WrongByte &byte) {
             return byte.missingSource.has_value();
           });
  }

  static void keepGravestOfEachInstruction(std::vector<Discrepancy> &sorted) {
    std::vector<Discrepancy> kept;
    for (Discrepancy &next : sorted)
      if (!next.pc || std::ranges::count(kept, next.pc, &Discrepancy::pc) == 0)
        kept.push_back(std::move(next));
    sorted = std::move(kept);
  }

  Attempt attempt(const Readings &readings, bool toDiagnose) const {
    const Expectation &expectation = trial_.expectation;
    Attempt made{code_.run(kernel_.signature(), trial_.dispatch,
                           {.readings = &readings,
                            .maxSteps = minimumSteps + stepsPerIrStep * expectation.steps,
                            .dynamicStackBytes = u32(trial_.launch.dynamicStackBytes),
                            .followSources = toDiagnose || !expectation.opaqueResults.empty()})};
    if (!made.observation.unmodelled)
      made.symptoms =
          compare(kernel_.signature(), trial_.dispatch, expectation, made.observation, addresses_);
    return made;
  }

  Readings with(std::span<const Alternative> alternatives) const {
    Readings readings = profile_;
    for (const Alternative &alternative : alternatives)
      readings[std::string(alternative.rule->name)] = alternative.reading;
    return readings;
  }

  /// Those that the hardware may follow come first.
  std::vector<Alternative> alternativesOf(const Observation &observation) const {
    std::vector<Alternative> alternatives;
    for (const RuleUse &use : observation.ruleUses)
      if (const Alternative next{use.rule, use.otherReading};
          !next.reading.empty() && std::ranges::count(alternatives, next) == 0)
        alternatives.push_back(next);
    std::ranges::partition(alternatives,
                           [&](const Alternative &next) { return isDisputable(next); });
    return alternatives;
  }

  bool isDisputable(const Alternative &alternative) const {
    return alternative.isPossible() && isOpen(*alternative.rule);
  }

  std::vector<Diagnosed> diagnosisOf(const Attempt &followed) const {
    return diagnose(kernel_, trial_, code_, followed.observation, followed.symptoms);
  }

  /// `found` goes away under this reading, or comes with it.
  Discrepancy restingOn(const Alternative &alternative, Discrepancy found,
                        const Observation &observation) const {
    const Verdict verdict = isDisputable(alternative) ? Verdict::Disputed : found.verdict;
    if (auto store = ldsStoreMovedBy(*alternative.rule, kernel_, trial_, code_, observation);
        store && store->pc != found.pc)
      found = *std::move(store);
    found.verdict = verdict;
    found.rule = alternative.rule;
    return found;
  }

  /// What goes away under another reading rests on that rule, and is only disputed if the hardware
  /// may follow that reading.
  std::vector<Discrepancy> weigh(std::span<const Alternative> alternatives) const {
    const Attempt followed = attempt(profile_, true);
    std::vector<Diagnosed> pending = diagnosisOf(followed);
    std::vector<Discrepancy> weighed;
    const auto settle = [&](const Alternative &named, std::span<const Alternative> others = {}) {
      if (std::ranges::all_of(pending, restsOnOwnRule))
        return;
      Readings readings = with(others);
      readings[std::string(named.rule->name)] = named.reading;
      const Attempt other = attempt(readings, false);
      std::erase_if(pending, [&](Diagnosed &next) {
        if (restsOnOwnRule(next) || other.observation.unmodelled ||
            persists(next.evidence, other.symptoms))
          return false;
        weighed.push_back(restingOn(named, std::move(next.discrepancy), followed.observation));
        return true;
      });
    };
    const auto disputable = alternatives.first(std::ranges::count_if(
        alternatives, [&](const Alternative &next) { return isDisputable(next); }));
    const auto impossible = alternatives.subspan(disputable.size());
    for (const Alternative &alternative : disputable)
      settle(alternative);
    if (disputable.size() > 1)
      settle(disputable.front(), disputable.subspan(1));
    for (const Alternative &alternative : impossible)
      settle(alternative);
    // An instruction may be both disputed and wrong for another reason.
    if (!disputable.empty()) {
      for (const Alternative &alternative : impossible)
        settle(alternative, disputable);
      adoptRules(with(disputable), pending);
    }
    for (Diagnosed &next : pending)
      weighed.push_back(std::move(next.discrepancy));
    return weighed;
  }

  /// Gives stray accesses that have no rule the one that they still break under these readings.
  void adoptRules(const Readings &readings, std::vector<Diagnosed> &diagnosed) const {
    const auto lacksRule = [](const Diagnosed &next) {
      return !next.discrepancy.rule && !next.evidence.incidents.empty();
    };
    if (std::ranges::none_of(diagnosed, lacksRule))
      return;
    for (const Diagnosed &other : diagnosisOf(attempt(readings, true)))
      for (Diagnosed &next : diagnosed)
        if (lacksRule(next) && !other.evidence.incidents.empty() &&
            next.discrepancy.pc == other.discrepancy.pc &&
            next.discrepancy.verdict == other.discrepancy.verdict)
          next.discrepancy.rule = other.discrepancy.rule;
  }

  /// A rule with no default disputes what is wrong under any of its readings.
  void addDisputes(const Alternative &alternative, const Symptoms &known,
                   std::vector<Discrepancy> &discrepancies) const {
    const Readings readings = with({&alternative, 1});
    if (!isOpen(*alternative.rule) || attempt(readings, false).symptoms.empty())
      return;
    const Attempt followed = attempt(readings, true);
    for (Diagnosed &next : diagnosisOf(followed))
      if (!persists(next.evidence, known))
        discrepancies.push_back(
            restingOn(alternative, std::move(next.discrepancy), followed.observation));
  }

  const Kernel &kernel_;
  const Trial &trial_;
  const MachineCode &code_;
  const Readings &profile_;
  AddressMap addresses_;
};

} // namespace

std::expected<Trial, Rejection> prepareTrial(const Kernel &kernel, Launch launch) {
  Dispatch dispatch = makeDispatch(launch, kernel.signature(), kernel.target());
  auto expectation = kernel.interpret(dispatch);
  if (!expectation)
    return std::unexpected(std::move(expectation.error()));
  const uint64_t needed = expectation->dynamicStackBytes.lane(0);
  if (launch.dynamicStackBytes == 0)
    launch.dynamicStackBytes = stackGrantFor(u32(needed)).lane(0);
  if (launch.dynamicStackBytes < needed)
    return std::unexpected(Rejection{
        .reason =
            fmt::format("the launch grants {} bytes of dynamic stack, and the kernel needs {}",
                        launch.dynamicStackBytes, needed)});
  return Trial{std::move(launch), std::move(dispatch), *std::move(expectation)};
}

Value stackGrantFor(const Value &needed) {
  constexpr uint64_t slack = 128;
  return select(ne(needed, 0), needed + slack, 0);
}

Judgement judge(const Kernel &kernel, const Trial &trial, const MachineCode &code,
                const Readings &profile) {
  return Judge(kernel, trial, code, profile).decide();
}

} // namespace addrfuzz
