// The runner on this machine. It is a process of its own, since HIP brings another LLVM along.
#pragma once

#include "device-tests/bundle.h"

#include <expected>

namespace addrfuzz::device {

struct RunnerOptions {
  std::string program; ///< If empty, the addrfuzz-runner beside this program.
  std::string device = "all";
  bool allowFaults = false;
  double deadlineSeconds = 60;
  unsigned repeat = 3;
};

/// The chosen devices, at least one. The error is one line on why there is no GPU.
/// Throws InputError for a runner or a device that does not exist.
std::expected<std::vector<DeviceInfo>, std::string> findDevices(const RunnerOptions &options);

/// Nothing if it got through; else one line on why it stopped. The results so far are kept.
std::optional<std::string> runBundle(const Bundle &bundle, const RunnerOptions &options);

} // namespace addrfuzz::device
