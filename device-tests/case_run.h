// One launch of compiled IR on a GPU: the job for it, and what its result shows.
#pragma once

#include "compiler/compiler.h"
#include "device-tests/runner/job.h"
#include "oracle/case.h"
#include "oracle/verdict.h"

namespace addrfuzz::device {

struct StagedCase {
  Job job;
  Verdict verdict; ///< The oracle's, on the linked code.
};

/// `testCase` has a target and one launch. The job's objects keep as few bits of their addresses
/// as leave the oracle's verdict as it is. The error is why the case cannot run on a GPU.
std::expected<StagedCase, std::string> stageCase(const Case &testCase, const Compiler &compiler);

/// What the launches of a job showed, judged at the addresses where its objects really lay.
struct CaseOutcome {
  Verdict verdict = Verdict::Agree; ///< The oracle's, at those addresses.
  unsigned right = 0, wrong = 0;    ///< Launches that left memory as the IR says, and others.
  std::string difference;           ///< Of the first wrong one.
  /// Whether a GPU that did what the oracle objects to would have left wrong bytes for certain.
  bool wouldShow = false;
  std::vector<std::string> rules; ///< The hardware rules that the oracle's objection rests on.
};

/// The job must have been launched. The error is why its result says nothing.
std::expected<CaseOutcome, std::string> assessCase(const Case &testCase, const Job &job,
                                                   const JobResult &result);

} // namespace addrfuzz::device
