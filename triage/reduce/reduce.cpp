// Delta debugging over edits of an llvm::Module. Starting llc costs as much as compiling ten small
// kernels, so candidates share a module, and only what a step ends with is confirmed alone.
#include "triage/reduce/reduce.h"

#include "compiler/batch.h"
#include "compiler/dialect.h"
#include "triage/reduce/edits.h"
#include "triage/reduce/launch_edits.h"
#include "triage/values.h"

#include <fmt/core.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>
#include <set>

namespace addrfuzz {
namespace {

constexpr size_t instructionsPerBatch = 600, maxCandidatesPerBatch = 24;
/// Up to this size, a candidate that its launch no longer suits gets searched launches too.
constexpr size_t maxSearchedInstructions = 24;

using Edits = std::vector<Edit>;

/// Passes compiles on to llc, and counts them.
struct CountedLlc final : Compiler {
  const Llc &llc;
  Budget &budget;

  CountedLlc(const Llc &counted, Budget &spent) : llc(counted), budget(spent) {}
  std::string name() const override { return llc.name(); }
  unsigned majorVersion() const override { return llc.majorVersion(); }
  CompileResult compile(std::string_view ir, const CompileOptions &options) const override {
    CompileResult result = llc.compile(ir, options);
    budget.spendOn(result);
    return result;
  }
};

struct Candidate {
  Edits edits; ///< Beyond those that are accepted already.
  Specimen specimen;
  Complexity complexity;
  /// A copy whose names are its own, so that it can share a module.
  std::unique_ptr<llvm::Module> renamed;
  std::string name;
  std::optional<Kernel> kernel;
  std::vector<Trial> trials;
  Attempt attempt;
};

class Reducer {
public:
  Reducer(const Case &failing, const Suspect &suspect, const Llc &llc, Budget &budget)
      : suspect_(suspect), llc_(llc, budget), parsed_(failing.ir, *failing.target), best_(failing),
        current_{llvm::CloneModule(parsed_.module()), suspect.kernel}, sharesModules_(!isCrash()) {
    if (!isCrash())
      current_.launch = failing.launches.at(0);
  }

  Case run() {
    if (!confirm(current_, best_.options()))
      return best_;
    for (bool progress = true; progress && !llc_.budget.isSpent();) {
      const Complexity before = complexityNow();
      for (unsigned kind = 0; kind < editKindCount; ++kind)
        applyAll(static_cast<EditKind>(kind));
      progress = dropSettings() || complexityNow() < before;
      // Searching costs more than compiling, so it is the last resort.
      if (!progress && !searches_ && !isCrash() && before[0] <= maxSearchedInstructions) {
        progress = searches_ = true;
        // So small a kernel has no other bug to slip to, and may shed the casts of its family.
        suspect_.kind.family.reset();
        seen_.clear();
      }
    }
    if (!isCrash())
      editLaunch([](const Launch &launch, const LaunchTest &fails) {
        return simplifyData(launch, fails);
      });
    return best_;
  }

private:
  bool isCrash() const { return !suspect_.kind.crash.empty(); }
  bool isKept(const Attempt &attempt) const {
    return attempt.isSame && attempt.verdict >= suspect_.kind.verdict;
  }
  const Target &target() const { return *best_.target; }
  Complexity complexityNow() const {
    return complexityOf(*current_.module, printModule(*current_.module).size());
  }

  /// Compiles the specimen alone and, if it still fails, makes it the best so far.
  bool confirm(const Specimen &specimen, const CompileOptions &options) {
    Case alone = makeCase(
        printForRelease(*llvm::CloneModule(*specimen.module), llc_.majorVersion()), options, {});
    if (specimen.launch)
      alone.launches = {*specimen.launch};
    CompileResult compiled = llc_.compile(alone.ir, options);
    const Attempt attempt = suspect_.inResult(alone, compiled, false);
    if (!isKept(attempt))
      return false;
    best_ = std::move(alone);
    current_ = {llvm::CloneModule(*specimen.module), specimen.kernel, specimen.launch};
    values_.assign(instructionsOf(*current_.module).size(), std::nullopt);
    if (isCrash())
      return true;
    code_ = std::move(*compiled);
    Discrepancy where = attempt.discrepancy;
    where = editLaunch([&](const Launch &launch, const LaunchTest &fails) {
              return shrinkGrid(launch, where.group, where.lane, fails);
            }).value_or(where);
    values_ = valuesInLane(*current_.module, target(), *current_.launch, where.group, where.lane);
    return true;
  }

  /// Gives where the launch now fails, if it changed.
  std::optional<Discrepancy>
  editLaunch(const std::function<Launch(const Launch &, const LaunchTest &)> &edit) {
    const Kernel kernel(*current_.module->getFunction(current_.kernel), target());
    const auto code = loadMachineCode(code_, target());
    std::optional<Discrepancy> where;
    current_.launch = edit(*current_.launch, [&](const Launch &launch) {
      Attempt attempt = suspect_.inCode(kernel, validTrials(kernel, {&launch, 1}), **code);
      if (isKept(attempt))
        where = attempt.discrepancy;
      return isKept(attempt);
    });
    best_.launches = {*current_.launch};
    return where;
  }

  bool dropSettings() {
    const CompileOptions before = best_.options();
    for (size_t flag = before.flags.size(); flag-- > 0 && !llc_.budget.isSpent();) {
      CompileOptions options = best_.options();
      options.flags.erase(options.flags.begin() + static_cast<ptrdiff_t>(flag));
      confirm(current_, options);
    }
    CompileOptions plain = best_.options();
    plain.target = Target::parse(target().cpu);
    plain.target.os = target().os;
    if (plain != best_.options() && !printModule(*current_.module).contains("target-features") &&
        !llc_.budget.isSpent())
      confirm(current_, plain);
    return best_.options() != before;
  }

  void applyAll(EditKind kind) {
    // An accepted edit moves the positions, so each list is made anew.
    for (size_t index = 0; !llc_.budget.isSpent(); ++index) {
      const std::vector<Edits> lists = listEdits(current_, kind, values_);
      if (index >= lists.size())
        return;
      const std::set<size_t> seenBefore = seen_;
      const std::optional<Specimen> smaller = applySome(lists[index]);
      if (smaller && !confirm(*smaller, best_.options()) && std::exchange(sharesModules_, false)) {
        seen_ = seenBefore;
        --index;
      }
    }
  }

  /// The specimen with as many of the edits as keep it failing; nothing if none do.
  std::optional<Specimen> applySome(const Edits &edits) {
    Edits accepted;
    std::optional<Specimen> result;
    Complexity complexity = complexityNow();
    std::deque<Edits> queue = {edits};
    while (!queue.empty() && !llc_.budget.isSpent()) {
      std::vector<Candidate> batch = takeBatch(queue, accepted, complexity);
      judgeBatch(batch);
      std::ranges::sort(batch, {}, &Candidate::complexity);
      Edits alsoGood;
      bool isFirst = true;
      for (Candidate &candidate : batch) {
        if (!isKept(candidate.attempt)) {
          if (!sharesModules_)
            queueHalves(candidate.edits, queue);
        } else if (std::exchange(isFirst, false)) {
          llvm::append_range(accepted, candidate.edits);
          complexity = candidate.complexity;
          result = std::move(candidate.specimen);
        } else {
          llvm::append_range(alsoGood, candidate.edits);
        }
      }
      if (!alsoGood.empty())
        queue.push_front(std::move(alsoGood));
    }
    return result;
  }

  static void queueHalves(const Edits &edits, std::deque<Edits> &queue) {
    if (edits.size() < 2)
      return;
    const auto middle = edits.begin() + std::ssize(edits) / 2;
    queue.emplace_back(edits.begin(), middle);
    queue.emplace_back(middle, edits.end());
  }

  /// To fill a batch, a list's halves are queued before it is known to fail.
  std::vector<Candidate> takeBatch(std::deque<Edits> &queue, const Edits &accepted,
                                   const Complexity &complexity) {
    std::vector<Candidate> batch;
    size_t instructions = 0;
    while (!queue.empty() && instructions < instructionsPerBatch &&
           batch.size() < (sharesModules_ ? maxCandidatesPerBatch : 1)) {
      Edits edits;
      for (const Edit &edit : queue.front())
        if (!llvm::is_contained(accepted, edit) && !llvm::is_contained(edits, edit))
          edits.push_back(edit);
      queue.pop_front();
      std::optional<Candidate> candidate = prepare(accepted, edits, complexity, batch.size());
      if (!candidate || sharesModules_)
        queueHalves(edits, queue);
      if (candidate) {
        instructions += candidate->complexity[0];
        batch.push_back(std::move(*candidate));
      }
    }
    return batch;
  }

  /// Nothing if it is not simpler, was tried before, or has no valid launch.
  std::optional<Candidate> prepare(Edits all, const Edits &edits, const Complexity &toBeat,
                                   size_t slot) {
    llvm::append_range(all, edits);
    std::optional<Specimen> specimen =
        edits.empty() ? std::nullopt : applyEdits(current_, all, values_);
    if (!specimen)
      return std::nullopt;
    const std::string text = printModule(*specimen->module);
    Candidate candidate{edits, std::move(*specimen)};
    candidate.complexity = complexityOf(*candidate.specimen.module, text.size());
    if (candidate.complexity >= toBeat || !seen_.insert(std::hash<std::string>()(text)).second)
      return std::nullopt;

    candidate.renamed = llvm::CloneModule(*candidate.specimen.module);
    const llvm::Function &function = *candidate.renamed->getFunction(current_.kernel);
    if (sharesModules_)
      for (llvm::GlobalValue &global : candidate.renamed->global_values())
        if (!global.getName().starts_with("llvm."))
          global.setName(fmt::format("c{}_{}", slot, global.getName().str()));
    candidate.name = function.getName();
    if (isCrash())
      return candidate;
    const Kernel &kernel = candidate.kernel.emplace(function, target());
    // An edit that puts in one lane's value suits a launch of one lane.
    std::vector<Launch> launches = {*candidate.specimen.launch};
    if (launches[0].groupSize != Dim3{1, 1, 1})
      launches.emplace_back(Launch(launches[0])).groupSize = {1, 1, 1};
    candidate.trials = validTrials(kernel, launches);
    if (searches_)
      std::ranges::move(searchLaunches(kernel, {.maxLaunches = 16, .maxSteps = 20'000}).trials,
                        std::back_inserter(candidate.trials));
    if (candidate.trials.empty())
      return std::nullopt;
    return candidate;
  }

  void judgeBatch(std::vector<Candidate> &batch) {
    std::vector<std::string> names;
    names.reserve(batch.size());
    for (const Candidate &candidate : batch)
      names.push_back(candidate.name);
    const auto join = [&](std::span<const size_t> chosen) {
      const std::unique_ptr<llvm::Module> joined = llvm::CloneModule(*batch[chosen[0]].renamed);
      llvm::Linker linker(*joined);
      for (const size_t other : chosen.subspan(1))
        linker.linkInModule(llvm::CloneModule(*batch[other].renamed));
      return printForRelease(*joined, llc_.majorVersion());
    };
    for (const BatchPart &part : compileBatch(llc_, best_.options(), names, join)) {
      if (!part.result) {
        batch[part.kernels[0]].attempt = suspect_.inFailure(part.result.error());
        continue;
      }
      const auto code = isCrash() ? std::unexpected("") : loadMachineCode(*part.result, target());
      for (const size_t index : code ? part.kernels : std::vector<size_t>{}) {
        Candidate &candidate = batch[index];
        candidate.attempt = suspect_.inCode(*candidate.kernel, candidate.trials, **code);
        // The trial's stack grant is this candidate's own.
        candidate.attempt.launch.dynamicStackBytes = candidate.specimen.launch->dynamicStackBytes;
        candidate.attempt.launch.kernel = current_.kernel;
        candidate.specimen.launch = candidate.attempt.launch;
      }
    }
  }

  Suspect suspect_;
  CountedLlc llc_;
  IrModule parsed_; ///< Owns the context of all other modules.
  Case best_;
  Specimen current_;
  Code code_;
  LaneValues values_;
  std::set<size_t> seen_; ///< Hashes of the candidates that were tried.
  /// Not for crashes, which end a run of llc at the first candidate that is still good.
  bool sharesModules_;
  bool searches_ = false;
};

} // namespace

Case reduce(const Case &failing, const Suspect &suspect, const Llc &llc, Budget &budget) {
  return Reducer(failing, suspect, llc, budget).run();
}

} // namespace addrfuzz
