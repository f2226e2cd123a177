// How many cores this process may use.
#pragma once

#include <filesystem>
#include <optional>

namespace addrfuzz {

/// By its affinity, as Slurm and taskset set it, and by its CPU quota, as containers have.
unsigned allowedCores();

/// The tightest quota, rounded up, of the control groups that `membership` (the contents of
/// /proc/self/cgroup) names under `root`, and of their parents.
std::optional<unsigned> coreQuota(const std::filesystem::path &root, const std::string &membership);

} // namespace addrfuzz
