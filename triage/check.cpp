// From a case to verdicts. All compiles run first; then each kernel's launches are found once and
// judged against every compile for that target.
#include "triage/check.h"

#include "support/input_error.h"
#include "triage/compile_kernels.h"
#include "triage/module_parts.h"
#include "triage/parallel.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace addrfuzz {
namespace {

/// One compiler's work on the whole module under one set of options.
struct Build {
  const Compiler *compiler;
  CompileOptions options;
  bool isBase = false;
  std::optional<size_t> base; ///< The base's build with the same options.
  std::vector<BatchPart> parts;
  std::vector<KernelResult> results; ///< For each selected kernel.

  const CompileResult &resultFor(size_t kernel) const {
    return llvm::find_if(
               parts,
               [&](const BatchPart &part) { return llvm::is_contained(part.kernels, kernel); })
        ->result;
  }
};

bool hasPins(const Pins &pins) {
  return !pins.arguments.empty() || !pins.objectSizes.empty() || pins.groupSize ||
         pins.groupCount || pins.dynamicLdsBytes;
}

Judgement inconclusive(std::string reason) {
  return {.verdict = Verdict::Inconclusive, .reason = std::move(reason)};
}

/// A kernel with the launches that it is tried on.
struct Subject {
  Kernel kernel;
  std::vector<Trial> trials;
  std::string problem; ///< Why it cannot be `agree`, if some launch had to be valid and is not.
  bool isPinned = false;

  Subject(const llvm::Function &function, const Target &target, const Case &testCase,
          const Pins &pins)
      : kernel(function, target), isPinned(hasPins(pins)) {
    const std::vector<Launch> given = testCase.launchesOf(kernel.signature().name);
    if (isPinned || given.empty()) {
      SearchResult found = searchLaunches(kernel, {.pins = pins});
      trials = std::move(found.trials);
      if (trials.empty())
        noteRejection(found.rejection.value_or(Rejection{}), isPinned ? "the pinned launch" : "");
      else if (found.unmodelled)
        problem = *found.unmodelled;
      return;
    }
    for (const Launch &launch : given) {
      if (auto trial = prepareTrial(kernel, launch))
        trials.push_back(std::move(*trial));
      else
        noteRejection(trial.error(), "the file's launch");
    }
  }

  void noteRejection(const Rejection &rejection, std::string_view launch) {
    if (rejection.kind != Rejection::Kind::Undefined)
      problem = rejection.reason;
    else if (launch.empty())
      problem = "no valid launch was found: " + rejection.reason;
    else
      problem = fmt::format("{} is undefined, so the IR is at fault, not the compiler: {}", launch,
                            rejection.reason);
  }

  KernelResult blankResult(const Build &build) const {
    KernelResult result{.kernel = kernel.signature().name,
                        .compiler = build.compiler->name(),
                        .options = build.options,
                        .hasSelectors = build.compiler->hasSelectors()};
    result.accesses = kernel.accesses().size();
    for (const Parameter &parameter : kernel.signature().parameters)
      result.parameters.push_back(fmt::format("{} %{}", parameter.type, parameter.name));
    return result;
  }

  void sample(const MachineCode &code, const Readings &profile, KernelResult &result) const {
    if (!problem.empty())
      result.judgement = inconclusive(problem);
    std::vector<const HardwareRule *> assumed;
    for (const Trial &trial : trials) {
      Judgement judgement = judge(kernel, trial, code, profile);
      ++result.launches;
      for (const HardwareRule *rule : judgement.assumedRules)
        if (!llvm::is_contained(assumed, rule))
          assumed.push_back(rule);
      if (judgement.verdict > result.verdict()) {
        if (isFinding(judgement.verdict))
          result.witness = trial.launch;
        result.judgement = std::move(judgement);
      }
      if (result.verdict() == Verdict::Miscompile)
        break;
    }
    if (!isFinding(result.verdict()))
      result.judgement.assumedRules = std::move(assumed);
    for (unsigned access = 0; access < result.accesses && !trials.empty(); ++access)
      if (llvm::none_of(trials,
                        [&](const Trial &trial) { return trial.expectation.reached[access]; }))
        result.unreached.push_back(kernel.describeAccess(access));
  }

  void solve(const MachineCode &code, const CheckOptions &options, KernelResult &result) const {
    // The solver ranges over all launches, so it would answer another question than the pins ask.
    if (options.solverSteps == 0 || isPinned || isFinding(result.verdict()))
      return;
    ProofResult proof = prove(kernel, code,
                              {options.solverSteps, options.profiles.readingsFor(kernel.target()),
                               trials.empty() ? nullptr : &trials.front().launch});
    if (proof.outcome == ProofResult::Outcome::Refuted) {
      result.judgement = std::move(proof.judgement);
      result.witness = std::move(proof.launch);
    }
    result.proved =
        proof.outcome == ProofResult::Outcome::Proved && result.verdict() == Verdict::Agree;
    result.whyNotProved = std::move(proof.reason);
  }
};

/// Judges kernels against the builds for one target. Each thread has its own.
class Bench {
public:
  Bench(const Case &testCase, const CheckOptions &options, const Target &target)
      : case_(testCase), options_(options), target_(target),
        module_(testCase.ir, target, testCase.name) {}

  void judgeKernel(const std::string &name, size_t position, size_t slot,
                   std::vector<Build> &builds) {
    const llvm::Function &function = *module_.function(name);
    Subject subject(function, target_, case_, options_.pins);
    const Target own = target_.withFeatures(featuresOf(function) + "," + target_.features);
    if (own.waveSize != target_.waveSize || own.flatScratch != target_.flatScratch) {
      subject.trials.clear();
      subject.isPinned = true;
      subject.problem =
          "its wave size or scratch mode differs from that of other functions in the file";
    }
    for (Build &build : builds) {
      if (build.isBase || build.options.target != target_)
        continue;
      const CompileResult &compiled = build.resultFor(position);
      KernelResult &result = build.results[slot] = resultOf(subject, build, compiled);
      if (build.base)
        compare(subject, compiled, builds[*build.base], position, result);
    }
  }

private:
  using Loaded = std::expected<std::unique_ptr<MachineCode>, std::string>;

  const Loaded &load(const Code &code) {
    auto found = loaded_.find(&code);
    if (found == loaded_.end())
      found = loaded_.emplace(&code, loadMachineCode(code, target_)).first;
    return found->second;
  }

  KernelResult resultOf(const Subject &subject, const Build &build, const CompileResult &compiled) {
    KernelResult result = subject.blankResult(build);
    if (!compiled) {
      result.failure = compiled.error();
      result.judgement = inconclusive(result.failure->message);
      if (result.failure->kind == CompileFailure::Kind::Crash)
        result.judgement.verdict = Verdict::Crash;
    } else if (const Loaded &code = load(*compiled); !code) {
      result.judgement = inconclusive("cannot load the code: " + code.error());
    } else if ((*code)->listing(result.kernel).empty()) {
      result.judgement = inconclusive("the code has no such function");
    } else {
      subject.sample(**code, options_.profiles.readingsFor(target_), result);
      subject.solve(**code, options_, result);
    }
    return result;
  }

  std::vector<std::string> instructionsOf(const CompileResult &compiled,
                                          const std::string &kernel) {
    if (!compiled)
      return {compiled.error().message};
    std::vector<std::string> texts;
    if (const Loaded &code = load(*compiled))
      for (ListingLine &line : (*code)->listing(kernel))
        texts.push_back(std::move(line.text));
    return texts;
  }

  void compare(Subject &subject, const CompileResult &compiled, const Build &base, size_t position,
               KernelResult &result) {
    const CompileResult &old = base.resultFor(position);
    const bool identical = compiled && old && compiled->bytes == old->bytes;
    result.codeChanged =
        !identical && instructionsOf(compiled, result.kernel) != instructionsOf(old, result.kernel);
    // The solver may have found the witness, and the base must face it too.
    if (result.witness && !identical)
      if (auto trial = prepareTrial(subject.kernel, *result.witness))
        subject.trials.push_back(std::move(*trial));
    const Verdict before = identical ? result.verdict() : resultOf(subject, base, old).verdict();
    const bool eitherFails = isFinding(before) || isFinding(result.verdict());
    result.change = result.codeChanged || eitherFails ? changeBetween(before, result.verdict())
                                                      : Change::SameCode;
  }

  const Case &case_;
  const CheckOptions &options_;
  Target target_;
  IrModule module_;
  std::map<const Code *, Loaded> loaded_;
};

std::vector<Target> targetsFor(const Case &testCase, const CheckOptions &options) {
  std::vector<Target> targets;
  for (const Target &wanted : !options.targets.empty() ? options.targets
                              : testCase.target        ? std::vector{*testCase.target}
                                                       : defaultTargets()) {
    // A default GPU that cannot have the IR's features is no conflict of the user's making.
    const bool isDefault = options.targets.empty() && !testCase.target;
    if (isDefault && testCase.fixedFeatures.contains("+wavefrontsize32") && wanted.waveSize != 32)
      continue;
    if (const Target target = testCase.resolve(wanted); !llvm::is_contained(targets, target))
      targets.push_back(target);
  }
  return targets;
}

std::vector<Build> planBuilds(const Case &testCase, const CheckOptions &options,
                              const std::vector<Target> &targets) {
  const std::vector<std::string> flags = flagsFor(testCase, options.flags);
  std::vector<Build> builds;
  for (const Target &target : targets) {
    std::vector<Isel> isels = options.isels;
    if (isels.empty())
      isels = {testCase.isel.value_or(Isel::SelectionDag)};
    if (options.isels.empty() && !testCase.isel && target.isIn(allAmdgcn))
      isels.push_back(Isel::GlobalIsel);
    const size_t firstBase = builds.size();
    if (options.base)
      for (const Isel isel : isels)
        builds.push_back({options.base.get(), {target, isel, flags}, true});
    for (const auto &compiler : options.compilers)
      for (size_t isel = 0; isel < isels.size(); ++isel)
        builds.push_back({compiler.get(),
                          {target, isels[isel], flags},
                          false,
                          options.base ? std::optional(firstBase + isel) : std::nullopt});
  }
  return builds;
}

struct Selection {
  std::vector<std::string> names; ///< All that are compiled.
  std::vector<size_t> judged;
};

Selection selectKernels(const Case &testCase, const CheckOptions &options, const Target &target) {
  const IrModule module(testCase.ir, target, testCase.name);
  Selection selection{entryPoints(module.module())};
  std::vector<std::string> asked = options.kernels;
  for (const Launch &launch : testCase.launches)
    asked.push_back(launch.kernel);
  for (const std::string &name : asked) {
    if (!module.function(name))
      throw InputError(fmt::format("{}: there is no function {:?}; it has {}", testCase.name, name,
                                   fmt::join(selection.names, ", ")));
    if (!llvm::is_contained(selection.names, name))
      selection.names.push_back(name);
  }
  if (selection.names.empty())
    throw InputError(testCase.name + ": it defines no kernel or function");
  for (size_t position = 0; position < selection.names.size(); ++position)
    if (options.kernels.empty() || llvm::is_contained(options.kernels, selection.names[position]))
      selection.judged.push_back(position);
  return selection;
}

} // namespace

std::string_view nameOf(Change change) {
  constexpr std::array names = {"same code", "still right",   "regressed",
                                "fixed",     "already there", "unknown"};
  return names[static_cast<size_t>(change)];
}

Change changeBetween(Verdict base, Verdict now) {
  if (base == Verdict::Inconclusive || now == Verdict::Inconclusive)
    return Change::Unknown;
  if (now == Verdict::Agree)
    return base == Verdict::Agree ? Change::StillRight : Change::Fixed;
  return now > base ? Change::Regressed : Change::AlreadyThere;
}

std::vector<Target> defaultTargets() {
  using enum Generation;
  std::vector<Target> targets;
  for (const Generation generation : {Gfx9, Gfx942, Gfx10_3, Gfx11, Gfx12})
    targets.push_back(representativeOf(generation));
  return targets;
}

std::vector<std::string> flagsFor(const Case &testCase, const std::vector<std::string> &added) {
  std::vector<std::string> flags = testCase.flags;
  // llc takes most flags only once, so the user's replaces the file's.
  const auto nameOfFlag = [](const std::string &flag) {
    return flag.starts_with("-O") ? "-O" : flag.substr(0, flag.find('='));
  };
  for (const std::string &flag : added)
    std::erase_if(flags,
                  [&](const std::string &own) { return nameOfFlag(own) == nameOfFlag(flag); });
  llvm::append_range(flags, added);
  return flags;
}

Case caseOf(const Case &checked, const KernelResult &result) {
  return makeCase(checked.ir, result.options,
                  result.witness ? std::vector{*result.witness} : std::vector<Launch>{});
}

std::vector<KernelResult> check(const Case &testCase, const CheckOptions &options) {
  const std::vector<Target> targets = targetsFor(testCase, options);
  const Selection selection = selectKernels(testCase, options, targets.front());
  std::vector<Build> builds = planBuilds(testCase, options, targets);
  forEachInParallel(builds.size(), options.jobs, [&](size_t build) {
    builds[build].parts =
        compileKernels(testCase, selection.names, *builds[build].compiler, builds[build].options);
    builds[build].results.resize(selection.judged.size());
  });

  // Many results share the solver's time, so that a large file is not a hundred times slower for
  // it.
  constexpr size_t resultsWithFullBudget = 12, smallestShare = 10;
  CheckOptions rationed = options;
  rationed.solverSteps /= std::clamp<size_t>(
      builds.size() * selection.judged.size() / resultsWithFullBudget, 1, smallestShare);

  const size_t shares = std::clamp<size_t>(options.jobs, 1, selection.judged.size());
  forEachInParallel(targets.size() * shares, options.jobs, [&](size_t task) {
    Bench bench(testCase, rationed, targets[task / shares]);
    for (size_t slot = task % shares; slot < selection.judged.size(); slot += shares) {
      const size_t position = selection.judged[slot];
      try {
        bench.judgeKernel(selection.names[position], position, slot, builds);
      } catch (const InputError &error) {
        throw InputError(
            fmt::format("{}: @{}: {}", testCase.name, selection.names[position], error.what()));
      }
    }
  });

  const bool targetsAreDefault = options.targets.empty() && !testCase.target;
  std::vector<KernelResult> results, lacking;
  for (Build &build : builds)
    for (KernelResult &result : build.results)
      if (!build.isBase)
        (targetsAreDefault && result.failure && result.failure->lacksTarget() ? lacking : results)
            .push_back(std::move(result));
  return results.empty() ? lacking : results;
}

} // namespace addrfuzz
