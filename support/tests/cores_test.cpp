#include "support/cores.h"
#include "support/files.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

TEST(Cores, TakesTheTightestQuotaOfAGroupAndItsParents) {
  const TemporaryFolder root;
  const auto write = [&](const char *name, const char *contents) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    writeFileAtomically(root.path() / name, contents);
  };
  write("job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(coreQuota(root.path(), "0::/job/step\n"), std::nullopt);
  write("job/cpu.max", "250000 100000\n");
  write("cpu.max", "800000 100000\n");
  EXPECT_EQ(coreQuota(root.path(), "0::/job/step\n"), 3U);
  EXPECT_EQ(coreQuota(root.path(), "0::/\n"), 8U);

  write("cpu/cpu.cfs_quota_us", "50000\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(coreQuota(root.path(), "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n"), 1U);
  EXPECT_EQ(coreQuota(root.path(), "5:cpuset:/\n"), std::nullopt);
}

} // namespace
} // namespace addrfuzz
