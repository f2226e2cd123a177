// A device profile: which reading of each unsettled rule one GPU was seen to follow.
#pragma once

#include "oracle/rules.h"

#include <filesystem>

namespace addrfuzz {

struct DeviceProfile {
  std::string cpu;        ///< As llc's -mcpu takes it.
  std::string measuredOn; ///< For people: the device, its host and the runtime.
  bool simulated = false; ///< It came from the tests' stand-in, and says nothing of hardware.
  Readings readings;

  bool operator==(const DeviceProfile &) const = default;
};

std::string printProfile(const DeviceProfile &profile);
/// Throws InputError, starting with `name`, for a newer format or an unknown rule or reading.
DeviceProfile parseProfile(std::string_view text, std::string_view name);

/// What --profile gives: the readings of any number of GPUs.
class Profiles {
public:
  Profiles() = default;
  /// Throws InputError for a simulated profile, and for two that contradict each other.
  explicit Profiles(std::span<const std::filesystem::path> files);

  /// Empty unless this very GPU was measured: chips of one generation differ on some rules.
  const Readings &readingsFor(const Target &target) const;

private:
  std::map<std::string, Readings> byCpu_;
};

} // namespace addrfuzz
