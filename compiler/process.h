// Runs a child process under limits. It dies with the thread that started it, even on SIGKILL.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace addrfuzz {

struct ProcessLimits {
  /// CPU time, so that a loaded machine does not look like a hang. A child that sleeps is given
  /// `wallFactor` times as long by the clock.
  unsigned cpuSeconds = 20;
  unsigned wallFactor = 30;
  uint64_t memoryBytes = uint64_t{4} << 30;
};

struct ProcessResult {
  enum class End : uint8_t { Exited, Signalled, OutOfTime, OutOfMemory };

  End end = End::Exited;
  int code = 0; ///< The exit status or the signal.
  std::string output, errors;
  double cpuSeconds = 0;

  bool succeeded() const { return end == End::Exited && code == 0; }
};

/// `command[0]` is a path; `environment` holds NAME=VALUE entries that override ours.
/// Throws InputError if it cannot be started.
ProcessResult runProcess(const std::vector<std::string> &command, std::string_view input = {},
                         const ProcessLimits &limits = {},
                         const std::vector<std::string> &environment = {});

} // namespace addrfuzz
