// How the libFuzzer targets that judge kernels end an input.
#pragma once

#include "fuzz/generator/trial_run.h"

#include <cstdio>
#include <cstdlib>

namespace addrfuzz {

/// A failure goes to standard output as a case, apart from libFuzzer's log, and aborts.
/// Otherwise gives what LLVMFuzzerTestOneInput returns: an input that was not judged is not kept.
inline int concludeInput(const TrialRun &run) {
  if (!run.failures.empty()) {
    std::fputs(run.failures.front().c_str(), stdout);
    std::fflush(stdout);
    std::abort();
  }
  return run.kernels > 0 ? 0 : -1;
}

} // namespace addrfuzz
