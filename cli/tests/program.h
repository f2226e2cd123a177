// For tests: runs the built program as a user would.
#pragma once

#include "compiler/process.h"
#include "support/installation.h"

namespace addrfuzz {

inline ProcessResult runAddrfuzz(std::vector<std::string> arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), programFolder() / "addrfuzz");
  return runProcess(arguments, input, {.cpuSeconds = 300, .memoryBytes = UINT64_MAX});
}

} // namespace addrfuzz
