// Asks whether a changed case, or another compiler, still fails in the same way.
#pragma once

#include "compiler/llc.h"
#include "triage/check.h"

#include <atomic>

namespace addrfuzz {

/// What must stay the same about a failure while its kernel, GPU or compiler changes.
struct FailureKind {
  Verdict verdict = Verdict::Crash;
  std::optional<Family> family; ///< If it is not set, any will do.
  std::string symptom;          ///< Empty if it is a common one.
  std::string rule;             ///< Empty if it rests on none.
  std::string crash;            ///< The signature of a crash.

  /// That of the first discrepancy, or of the crash.
  static FailureKind of(const KernelResult &result);
  /// A rule's verdict differs between generations, so it is not compared.
  bool matches(const Discrepancy &discrepancy) const;
};

struct Attempt {
  Verdict verdict = Verdict::Inconclusive;
  bool isSame = false;
  std::string note;        ///< Why it is inconclusive, or how else it failed.
  Launch launch;           ///< Set if it is the same and no crash.
  Discrepancy discrepancy; ///< The same one, or else the gravest.
};

/// Counts runs of llc.
class Budget {
public:
  /// What a hang counts as, under llc's usual time limit and under one of a second.
  static constexpr unsigned fullHang = 60, shortHang = 3;

  Budget(unsigned compiles, const std::atomic<bool> *stop, unsigned hangCost)
      : left_(compiles), hangCost_(hangCost), stop_(stop) {}

  bool isSpent() const { return left_ == 0 || (stop_ && *stop_); }
  void spendOn(const CompileResult &result);

private:
  unsigned left_, hangCost_;
  const std::atomic<bool> *stop_;
};

/// Those of the launches that fit the kernel and are valid, under the kernel's name.
std::vector<Trial> validTrials(const Kernel &kernel, std::span<const Launch> launches);

/// One failure of one kernel, to be looked for again.
struct Suspect {
  FailureKind kind;
  std::string kernel;
  const Profiles &profiles;

  Attempt inFailure(const CompileFailure &failure) const;
  Attempt inCode(const Kernel &lowered, std::span<const Trial> trials,
                 const MachineCode &code) const;
  /// With the case's launches and, if `search` is set and they show nothing, searched ones.
  Attempt inResult(const Case &testCase, const CompileResult &compiled, bool search) const;
  /// Rewrites the IR for this llc's release first.
  Attempt under(const Case &testCase, const Llc &llc, bool search) const;
};

/// The case's IR as this llc's release reads it.
std::string irFor(const Case &testCase, const Llc &llc);

} // namespace addrfuzz
