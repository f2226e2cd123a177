// What one run of a campaign is asked to do.
#pragma once

#include "compiler/llc.h"
#include "fuzz/campaign/corpus.h"
#include "oracle/profile.h"

namespace addrfuzz {

struct FuzzOptions {
  std::vector<std::shared_ptr<const Llc>> llcs;
  std::shared_ptr<const Llc> base; ///< If set, only regressions from it become findings.
  std::vector<Target> targets;     ///< If empty, all that each llc knows.
  std::vector<Isel> isels;         ///< If empty, both.
  std::vector<Family> families;    ///< If empty, all of amdgcn.
  std::vector<std::string> flags;
  Profiles profiles;

  uint64_t seed = 0;
  unsigned jobs = 1;
  std::optional<double> seconds;
  /// Kernels to generate. If set, no choice depends on the clock, so that one job repeats itself.
  std::optional<uint64_t> count;
  /// Triage every finding, even once the time is up.
  bool triageAll = false;
  bool noSteering = false; ///< Go on hitting the bugs that are already found.
  uint64_t corpusLimit = defaultCorpusLimit;
};

} // namespace addrfuzz
