// A bundle: a folder with jobs, the runner's source, and later the results. Every GPU run goes
// through one, on this machine or another.
#pragma once

#include "device-tests/runner/job.h"
#include "oracle/case.h"

namespace addrfuzz::device {

/// One thing to try on a GPU.
struct Item {
  enum class Kind : uint8_t { Finding, Case, Probe };

  Kind kind = Kind::Case;
  std::string name; ///< Such as "probe.smem-low-bits". With `cpu`, unique in its bundle.
  std::string cpu;
  std::optional<Case> testCase; ///< With one launch. A probe has none.
  std::optional<Job> job;
  std::optional<Job> control; ///< For a finding: the reference's code on the same launch.
  std::string whySkipped;     ///< If there is no job.
};

/// What one device made of a bundle. Its vectors run parallel to the bundle's items.
struct DeviceResults {
  DeviceInfo device;
  /// An item that the runner did not get to has a result that is skipped.
  std::vector<JobResult> jobs, controls;
};

/// Whether the device is the tests' stand-in, whose results say nothing of hardware.
bool isSimulated(const DeviceInfo &device);
inline constexpr std::string_view simulatedDeviceName = "addrfuzz stand-in (simulated)";

/// Such as "gfx1100 (Radeon RX 7900 XTX), device 0 of host, HIP 6.3.42134, amdgpu 6.10.5".
std::string describe(const DeviceInfo &device);

/// Every method throws InputError.
class Bundle {
public:
  /// Refuses a folder that exists and is not empty, as `create` does.
  static void requireRoom(const std::filesystem::path &folder);
  static Bundle create(const std::filesystem::path &folder, std::vector<Item> items);
  /// Refuses, untouched, a folder that is not a bundle or has a newer format.
  static Bundle open(const std::filesystem::path &folder);

  const std::filesystem::path &folder() const { return folder_; }
  const std::vector<Item> &items() const { return items_; }
  /// Adds what a machine without addrfuzz needs.
  void addRunnerSource() const;
  /// One for each device that ran it.
  std::vector<DeviceResults> results() const;

private:
  Bundle(std::filesystem::path folder, std::vector<Item> items)
      : folder_(std::move(folder)), items_(std::move(items)) {}

  std::filesystem::path folder_;
  std::vector<Item> items_;
};

} // namespace addrfuzz::device
