// From many hits to one finding for each cause.
//
// A signature is free and groups hits by symptom. A cause costs some dozens of compiles. One cause
// may show under several signatures and one signature may hide several causes, so diagnose more
// than one hit of a signature (say its 1st, 2nd, 4th...), and merge findings by `id`.
#pragma once

#include "compiler/llc.h"
#include "triage/check.h"

#include <atomic>

namespace addrfuzz {

/// One readable line each, free of kernel names, GPUs, registers and constants.
std::string signatureOf(const Discrepancy &discrepancy, Isel isel);
std::string signatureOf(const CompileFailure &failure);

/// Whether it is a wrong address or value, of which any bug may be the cause.
bool isCommonSymptom(std::string_view symptom);

inline constexpr std::string_view selectionOrLater = "instruction selection or later";

struct Blame {
  std::string pass;     ///< As llc's -stop-after names it, or `selectionOrLater`.
  std::string evidence; ///< One line on how that was shown.
  bool isIrPass = false;
  /// Flags with which the same llc compiles the case rightly; empty if none are known.
  std::vector<std::string> avoidingFlags;
};

struct Finding {
  /// The same for one bug on any GPU and release. Baselines list it.
  std::string cause;
  std::string id; ///< Twelve hex digits, made from `cause`.
  std::string title;
  Family family = Family::Global;
  Blame blame;
  Case reduced;        ///< One kernel, with its settings and, unless it is a crash, one launch.
  KernelResult result; ///< What `check` says of `reduced`; `describe` prints it.
  /// False if the budget ran out first, so that `cause` may be too specific.
  bool fullyReduced = true;
};

struct DiagnoseOptions {
  std::string kernel;    ///< If empty, the first that fails.
  std::string signature; ///< The failure to keep, where it has several. If empty, the gravest.
  Profiles profiles;
  unsigned maxCompiles = 300; ///< Runs of llc. Counted, not timed, so that runs repeat.
  const std::atomic<bool> *stop = nullptr; ///< Once set, the budget counts as spent.
};

/// Confirms a hit outside its batch, reduces it and blames a pass. `hit` needs its target. The
/// error is one line on why it did not fail again. May be called from several threads.
std::expected<Finding, std::string> diagnose(const Case &hit, const Llc &llc,
                                             const DiagnoseOptions &options = {});

/// The same, for a finding that `check` has just given for this case and this llc.
Finding diagnoseResult(const Case &checked, const KernelResult &result, const Llc &llc,
                       const DiagnoseOptions &options = {});

/// The id of a cause, or of a signature that has not been diagnosed.
std::string findingId(std::string_view cause);

} // namespace addrfuzz
