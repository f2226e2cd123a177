#include "support/cores.h"

#include <llvm/Support/Threading.h>

#include <climits>
#include <fstream>
#include <sstream>

namespace addrfuzz {
namespace {

/// Empty if there is no such file.
std::string contentsOf(const std::filesystem::path &path) {
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  return contents.str();
}

/// Version 2 has both numbers in one file and version 1 in two. "max" and -1 mean no limit.
std::optional<unsigned> quotaOf(const std::filesystem::path &group) {
  std::istringstream numbers(contentsOf(group / "cpu.max") +
                             contentsOf(group / "cpu.cfs_quota_us") +
                             contentsOf(group / "cpu.cfs_period_us"));
  int64_t quota = 0, period = 0;
  if (numbers >> quota >> period && quota > 0 && period > 0)
    return (quota + period - 1) / period;
  return std::nullopt;
}

} // namespace

std::optional<unsigned> coreQuota(const std::filesystem::path &root,
                                  const std::string &membership) {
  std::optional<unsigned> tightest;
  std::istringstream lines(membership);
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains(",cpu,"))
      continue;
    const std::filesystem::path mount = controllers.empty() ? root : root / "cpu";
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const std::optional<unsigned> quota = quotaOf(mount / group))
        tightest = std::min(*quota, tightest.value_or(UINT_MAX));
      if (group.empty())
        break;
    }
  }
  return tightest;
}

unsigned allowedCores() {
  return std::min(llvm::hardware_concurrency().compute_thread_count(),
                  coreQuota("/sys/fs/cgroup", contentsOf("/proc/self/cgroup")).value_or(UINT_MAX));
}

} // namespace addrfuzz
