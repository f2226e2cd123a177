#include "oracle/profile.h"
#include "support/files.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

const DeviceProfile measured{"gfx908", "a test", false, {{"smem-low-bits", "after-sum"}}};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

Profiles load(const std::vector<DeviceProfile> &profiles) {
  const TemporaryFolder folder;
  std::vector<std::filesystem::path> files;
  for (const DeviceProfile &profile : profiles)
    writeFileAtomically(files.emplace_back(folder.path() / std::to_string(files.size())),
                        printProfile(profile));
  return Profiles(files);
}

TEST(Profile, ReadsWhatItWrites) {
  EXPECT_EQ(parseProfile(printProfile(measured), "p"), measured);
  EXPECT_EQ(parseProfile("\xef\xbb\xbf" + replaced(printProfile(measured), "gfx", "GFX"), "p"),
            measured);
}

TEST(Profile, RefusesWhatItCannotTrust) {
  const std::string text = printProfile(measured);
  for (const std::string &bad :
       {replaced(text, "\"version\": 1", "\"version\": 2"), replaced(text, "after-sum", "sideways"),
        replaced(text, "smem-low-bits", "no-such-rule"), replaced(text, "gfx908", "gfx1200"),
        text.substr(0, text.size() / 2), std::string("[]")})
    EXPECT_THROW(parseProfile(bad, "p"), InputError) << bad;
}

TEST(Profile, AppliesOnlyToTheGpuThatWasMeasured) {
  const Profiles profiles = load({measured});
  EXPECT_EQ(profiles.readingsFor(Target::parse("gfx908:xnack+")), measured.readings);
  EXPECT_TRUE(profiles.readingsFor(Target::parse("gfx900")).empty());
}

TEST(Profile, SimulatedAndContradictoryOnesSettleNothing) {
  DeviceProfile other = measured;
  other.simulated = true;
  EXPECT_THROW(load({other}), InputError);
  other = {.cpu = "gfx908", .readings = {{"smem-low-bits", "per-component"}}};
  EXPECT_THROW(load({measured, other}), InputError);
}

} // namespace
} // namespace addrfuzz
