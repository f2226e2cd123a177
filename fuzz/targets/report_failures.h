// How the libFuzzer targets that judge kernels end an input.
#pragma once

#include "fuzz/generator/trial_run.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace addrfuzz {

/// A failure goes to standard output as a case, apart from libFuzzer's log, and aborts.
/// Otherwise gives what LLVMFuzzerTestOneInput returns: an input that was not judged is not kept.
inline int concludeInput(const TrialRun &run) {
  static uint64_t accesses = 0;
  [[maybe_unused]] static const int registered =
      std::atexit([] { fmt::print(stderr, "stat::accesses_judged: {}\n", accesses); });
  accesses += run.accesses;
  if (!run.failures.empty()) {
    std::fputs(run.failures.front().c_str(), stdout);
    std::fflush(stdout);
    std::abort();
  }
  return run.kernels > 0 ? 0 : -1;
}

} // namespace addrfuzz
