// From a case to verdicts: compile it, try its launches or searched ones, then ask the solver.
#pragma once

#include "compiler/compiler.h"
#include "oracle/case.h"
#include "oracle/profile.h"
#include "oracle/proof.h"
#include "oracle/search/launch_search.h"

namespace addrfuzz {

struct CheckOptions {
  std::vector<std::shared_ptr<const Compiler>> compilers;
  /// If set, each result also says how it differs from this compiler's.
  std::shared_ptr<const Compiler> base;
  std::vector<Target> targets;      ///< If empty, the case's, or else `defaultTargets`.
  std::vector<Isel> isels;          ///< If empty, the case's, or else both.
  std::vector<std::string> flags;   ///< Added to the case's.
  std::vector<std::string> kernels; ///< If empty, all.
  Pins pins;
  Profiles profiles;
  /// For each result; 0 leaves the solver out.
  uint64_t solverSteps = defaultSolverSteps;
  unsigned jobs = 1;
};

enum class Change : uint8_t { SameCode, StillRight, Regressed, Fixed, AlreadyThere, Unknown };

std::string_view nameOf(Change change);
/// From what two compilers made of one kernel. A finding that the base cannot judge is `Unknown`.
Change changeBetween(Verdict base, Verdict now);

/// One kernel under one compiler and one set of options.
struct KernelResult {
  std::string kernel, compiler;
  CompileOptions options;
  bool hasSelectors = true;
  Judgement judgement;                   ///< Its verdict is the result's, `crash` included.
  std::optional<Launch> witness;         ///< The launch that shows the finding.
  std::optional<CompileFailure> failure; ///< If there is no code.
  bool proved = false;
  std::string whyNotProved;
  unsigned launches = 0, accesses = 0; ///< Valid launches that ran; accesses in the IR.
  std::vector<std::string> unreached;  ///< Accesses that no launch reached.
  std::optional<Change> change;        ///< If there is a base.
  bool codeChanged = false;            ///< Whether its instructions differ from the base's.
  std::vector<std::string> parameters; ///< The kernel's, as in "i32 %n".

  Verdict verdict() const { return judgement.verdict; }
};

/// One GPU of each generation that is in wide use.
std::vector<Target> defaultTargets();

/// The case's llc flags with the user's added.
std::vector<std::string> flagsFor(const Case &testCase, const std::vector<std::string> &added);

/// Ordered by target, compiler, selector and kernel. Throws InputError.
std::vector<KernelResult> check(const Case &testCase, const CheckOptions &options);

/// The case that reproduces one result: with its settings and, if it has one, its witness.
Case caseOf(const Case &checked, const KernelResult &result);

/// One line: the verdict, the kernel, the settings and the compiler.
std::string headline(const KernelResult &result);
/// Several lines for people: what is wrong and on which inputs, or what was tried.
std::string describe(const KernelResult &result);

} // namespace addrfuzz
