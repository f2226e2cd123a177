// All that the runner asks of HIP. Only child processes may call it: HIP does not survive a fork,
// nor a process a GPU fault.
#pragma once

#include "job.h"

#include <functional>

namespace addrfuzz::device {

/// Empty if HIP sees no GPU.
std::vector<DeviceInfo> listDevices();

/// Launches the job `launches` times, each from fresh memory, and fills `result` in. `save` is
/// called before each step that may kill the process. Nothing is freed: the process ends next.
void runJob(const Job &job, unsigned launches, JobResult &result,
            const std::function<void()> &save);

} // namespace addrfuzz::device
