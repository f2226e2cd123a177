#include "fuzz/campaign/batch_runner.h"

#include "compiler/batch.h"
#include "fuzz/campaign/modes.h"
#include "oracle/ir_module.h"
#include "support/markup.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace addrfuzz {
namespace {

/// Small kernels and a small budget: many quick answers find more than a few slow ones.
constexpr unsigned maxAccessesForSolver = 3;
constexpr uint64_t solverSteps = defaultSolverSteps / 6;
constexpr size_t maxReasonLength = 160;

/// Without the quoted IR, the lane and other numbers, so that reasons can be counted.
std::string generalised(std::string reason) {
  static const llvm::Regex particular("`[^`]*%[^`]*`: |, in lane .*"),
      number("(^|[^A-Za-z0-9_])[0-9][0-9a-fx]*");
  while (particular.match(reason))
    reason = particular.sub("", reason);
  while (number.match(reason))
    reason = number.sub("\\1N", reason);
  return validUtf8(reason.substr(0, maxReasonLength));
}

/// What one compiler made of one kernel.
struct Judged {
  Verdict verdict = Verdict::Inconclusive;
  std::string reason;
  struct Symptom {
    std::string signature;
    Family family;
    std::vector<Launch> launches;
    Traits traits;
  };
  std::vector<Symptom> symptoms; ///< The first of each signature, in the order that they showed.
};

/// One compiler's code for a whole batch.
struct Compiled {
  struct Part {
    std::vector<size_t> kernels;
    std::optional<CompileFailure> failure;
    std::expected<std::unique_ptr<MachineCode>, std::string> code = nullptr;
  };
  std::vector<Part> parts;

  const Part &partOf(size_t kernel) const {
    return *std::ranges::find_if(
        parts, [&](const Part &part) { return std::ranges::count(part.kernels, kernel) > 0; });
  }
};

class BatchRunner {
public:
  BatchRunner(const Batch &batch, const FuzzOptions &options, Ledger &ledger, Progress &progress,
              Tally &tally)
      : batch_(batch), options_(options), ledger_(ledger), progress_(progress), tally_(tally),
        readings_(options.profiles.readingsFor(batch.compile.target)) {}

  std::vector<Outcome> run();

private:
  const std::string &module(std::span<const size_t> kernels);
  Compiled compile(const Llc &llc);
  std::vector<Trial> trialsOf(const Kernel &kernel, size_t position, std::string &whyNone);
  Judged judgeAll(const Compiled::Part &part, const Kernel &kernel, std::span<const Trial> trials,
                  size_t position);
  void note(Judged &judged, const Kernel &kernel, const Judgement &judgement,
            const Launch &launch) const;
  void askSolver(Judged &judged, const Kernel &kernel, const MachineCode &code, const Trial &trial);
  void compareWithBase(Judged &judged, const Kernel &kernel, std::vector<Trial> trials,
                       size_t position, bool changed);
  Judged judgeKernel(const IrModule &ir, size_t position, Outcome &outcome);
  void countModes(std::span<const ListingLine> listing);
  void submit(Judged &judged, size_t position, Outcome &outcome);

  const Batch &batch_;
  const FuzzOptions &options_;
  Ledger &ledger_;
  Progress &progress_;
  Tally &tally_;
  const Readings &readings_;
  Stopwatch watch_;
  std::map<std::vector<size_t>, std::string> modules_;
  Compiled compiled_, base_;
};

const std::string &BatchRunner::module(std::span<const size_t> kernels) {
  std::string &text = modules_[{kernels.begin(), kernels.end()}];
  if (text.empty())
    text = batch_.recipe.moduleOf(batch_.textsOf(kernels));
  return text;
}

Compiled BatchRunner::compile(const Llc &llc) {
  std::vector<std::string> names;
  names.reserve(batch_.kernels.size());
  for (const GeneratedKernel &kernel : batch_.kernels)
    names.push_back(kernel.name);
  std::vector<BatchPart> parts = compileBatch(
      llc, batch_.compile, names, [&](std::span<const size_t> kernels) { return module(kernels); });
  watch_.lap(tally_, Activity::Llvm);

  Compiled compiled;
  for (BatchPart &part : parts) {
    Compiled::Part &loaded = compiled.parts.emplace_back(std::move(part.kernels));
    if (part.result)
      loaded.code = loadMachineCode(*part.result, batch_.compile.target);
    else
      loaded.failure = std::move(part.result.error());
  }
  watch_.lap(tally_, Activity::Oracle);
  return compiled;
}

std::vector<Trial> BatchRunner::trialsOf(const Kernel &kernel, size_t position,
                                         std::string &whyNone) {
  std::vector<Trial> trials;
  whyNone = "no launch was generated";
  for (const Launch &launch : batch_.kernels[position].launches) {
    if (auto trial = prepareTrial(kernel, launch)) {
      trials.push_back(std::move(*trial));
    } else {
      whyNone = "no valid launch: " + trial.error().reason;
      ++tally_.events[event::wastedLaunches];
    }
  }
  tally_.launches += trials.size();
  return trials;
}

void BatchRunner::note(Judged &judged, const Kernel &kernel, const Judgement &judgement,
                       const Launch &launch) const {
  judged.verdict = std::max(judged.verdict, judgement.verdict);
  if (judgement.verdict == Verdict::Inconclusive)
    judged.reason = judgement.reason;
  for (const Discrepancy &discrepancy : judgement.discrepancies)
    if (std::string signature = signatureOf(discrepancy, batch_.compile.isel);
        std::ranges::count(judged.symptoms, signature, &Judged::Symptom::signature) == 0)
      judged.symptoms.emplace_back(std::move(signature), discrepancy.family, std::vector{launch},
                                   traitsOf(kernel, discrepancy, batch_.compile));
}

Judged BatchRunner::judgeAll(const Compiled::Part &part, const Kernel &kernel,
                             std::span<const Trial> trials, size_t position) {
  if (part.failure && part.failure->kind != CompileFailure::Kind::Crash)
    return {.reason = "llc: " + part.failure->message};
  if (part.failure) {
    const std::vector<Access> &accesses = kernel.accesses();
    Judged crashed{Verdict::Crash};
    // With its launches, a fixed llc's code can be judged too.
    crashed.symptoms.emplace_back(signatureOf(*part.failure),
                                  accesses.empty() ? Family::Global : accesses.front().family,
                                  batch_.kernels[position].launches);
    return crashed;
  }
  if (!part.code)
    return {.reason = part.code.error()};
  Judged judged{trials.empty() ? Verdict::Inconclusive : Verdict::Agree};
  for (const Trial &trial : trials)
    note(judged, kernel, judge(kernel, trial, **part.code, readings_), trial.launch);
  return judged;
}

void BatchRunner::askSolver(Judged &judged, const Kernel &kernel, const MachineCode &code,
                            const Trial &trial) {
  watch_.lap(tally_, Activity::Oracle);
  const ProofResult proof = prove(kernel, code, {solverSteps, readings_, &trial.launch});
  constexpr const char *events[] = {"solver: proved", "solver: refuted", "solver: undecided"};
  ++tally_.events[events[static_cast<size_t>(proof.outcome)]];
  if (proof.outcome == ProofResult::Outcome::Refuted)
    note(judged, kernel, proof.judgement, proof.launch);
  progress_.spend(SideTask::Solver, watch_.seconds());
  watch_.lap(tally_, Activity::Solver);
}

void BatchRunner::countModes(std::span<const ListingLine> listing) {
  const Target &target = batch_.compile.target;
  Counts &modes = tally_.modes[std::string(nameOf(target.generation))];
  for (const ListingLine &line : listing)
    if (const std::optional<std::string> mode = addressingModeOf(line.text, target))
      ++modes[*mode];
}

/// Leaves in `judged` only the symptoms of a regression.
void BatchRunner::compareWithBase(Judged &judged, const Kernel &kernel, std::vector<Trial> trials,
                                  size_t position, bool changed) {
  ++tally_.events[event::compared];
  tally_.events[event::changed] += changed ? 1 : 0;
  if (!changed && !isFinding(judged.verdict))
    return;
  // The base must also face a launch that the solver found.
  for (const Judged::Symptom &symptom : judged.symptoms)
    for (const Launch &launch : symptom.launches)
      if (std::ranges::count(batch_.kernels[position].launches, launch) == 0)
        if (auto trial = prepareTrial(kernel, launch))
          trials.push_back(std::move(*trial));
  const Verdict before = judgeAll(base_.partOf(position), kernel, trials, position).verdict;
  const Change change = changeBetween(before, judged.verdict);
  ++tally_.events[eventOf(change)];
  if (change != Change::Regressed)
    judged.symptoms.clear();
}

std::vector<ListingLine> listingOf(const Compiled::Part &part, std::string_view kernel) {
  return part.code && *part.code ? (*part.code)->listing(kernel) : std::vector<ListingLine>{};
}

Judged BatchRunner::judgeKernel(const IrModule &ir, size_t position, Outcome &outcome) {
  const GeneratedKernel &generated = batch_.kernels[position];
  const Compiled::Part &part = compiled_.partOf(position);
  const Kernel kernel(*ir.function(generated.name), batch_.compile.target);
  std::string whyNoTrials;
  std::vector<Trial> trials = trialsOf(kernel, position, whyNoTrials);
  Judged judged = judgeAll(part, kernel, trials, position);
  if (judged.reason.empty())
    judged.reason = whyNoTrials;
  const std::vector<ListingLine> listing = listingOf(part, generated.name);
  if (options_.base)
    outcome.changed =
        !std::ranges::equal(listing, listingOf(base_.partOf(position), generated.name), {},
                            &ListingLine::text, &ListingLine::text);

  if (judged.verdict == Verdict::Agree && generated.accesses <= maxAccessesForSolver &&
      progress_.affords(SideTask::Solver) &&
      (options_.base ? outcome.changed : hasRefusedFold(kernel, listing)))
    askSolver(judged, kernel, **part.code, trials.front());

  if (!part.failure && judged.verdict != Verdict::Inconclusive) {
    ++tally_.kernels;
    tally_.accesses += generated.accesses;
    countModes(listing);
  }
  if (options_.base)
    compareWithBase(judged, kernel, std::move(trials), position, outcome.changed);
  return judged;
}

void BatchRunner::submit(Judged &judged, size_t position, Outcome &outcome) {
  const Compiled::Part &part = compiled_.partOf(position);
  std::vector<Hit> hits;
  for (Judged::Symptom &symptom : judged.symptoms) {
    // A crash that takes several kernels needs them all in its case.
    auto makeCase = [recipe = batch_.recipe, compile = batch_.compile,
                     kernels = batch_.textsOf(part.failure ? part.kernels : std::vector{position}),
                     launches = std::move(symptom.launches)] {
      return addrfuzz::makeCase(recipe.moduleOf(kernels), compile, launches);
    };
    hits.push_back({symptom.signature, batch_.llc, symptom.family, std::move(symptom.traits),
                    std::move(makeCase)});
  }
  if (auto findings = ledger_.record(std::move(hits)))
    outcome.findings = std::move(*findings);
  else
    judged = {.reason = std::move(findings.error())};
  const std::string place =
      sightingOf(batch_.compile.target.id(), nameOf(batch_.compile.isel), batch_.llc->name());
  for (const std::string &id : std::set(outcome.findings.begin(), outcome.findings.end()))
    ++tally_.hits[id][place];
}

std::vector<Outcome> BatchRunner::run() {
  compiled_ = compile(*batch_.llc);
  if (options_.base)
    base_ = compile(*options_.base);
  std::vector<size_t> all(batch_.kernels.size());
  std::iota(all.begin(), all.end(), 0);
  std::optional<IrModule> ir;

  std::vector<Outcome> outcomes(all.size());
  for (const size_t position : all) {
    Judged judged;
    try {
      if (!ir)
        ir.emplace(module(all), batch_.compile.target, "generated IR");
      judged = judgeKernel(*ir, position, outcomes[position]);
    } catch (const std::exception &error) {
      // One odd kernel must not end a night's run. It shows among the reasons at the end.
      judged = {.reason = fmt::format("a fault in addrfuzz: {}", error.what())};
    }
    watch_.lap(tally_, Activity::Oracle);
    submit(judged, position, outcomes[position]);
    watch_.lap(tally_, Activity::Triage);
    outcomes[position].verdict = judged.verdict;
    ++tally_.verdicts[std::string(nameOf(judged.verdict))];
    if (judged.verdict == Verdict::Inconclusive)
      ++tally_.inconclusiveReasons[generalised(judged.reason)];
  }
  return outcomes;
}

} // namespace

std::string eventOf(Change change) { return fmt::format("base: {}", nameOf(change)); }

std::vector<Outcome> runBatch(const Batch &batch, const FuzzOptions &options, Ledger &ledger,
                              Progress &progress, Tally &tally) {
  return BatchRunner(batch, options, ledger, progress, tally).run();
}

} // namespace addrfuzz
