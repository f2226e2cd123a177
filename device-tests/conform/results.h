// How a device did on a suite, in the terms and files of Mesa's deqp-runner.
#pragma once

#include "device-tests/bundle.h"
#include "oracle/profile.h"

namespace addrfuzz::device {

enum class Status : uint8_t {
  Pass,
  Fail,
  Skip,
  Crash,
  Flake,
  Timeout,
  ExpectedFail,
  UnexpectedPass
};

std::string_view nameOf(Status status);
/// Whether it fails the run. A flake is reported, but does not.
bool isFailure(Status status);

struct TestResult {
  std::string name;
  Status status = Status::Skip;
  std::string detail; ///< One line.
};

struct Conformance {
  std::vector<TestResult> tests; ///< Those that were built for this GPU.
  size_t runnable = 0, ran = 0;  ///< Of the tests: those that have a job, and those that ran.
  /// Nothing if no probe ran, or the device goes under another's name.
  std::optional<DeviceProfile> profile;
};

/// Throws InputError if the bundle's probes are not those of this addrfuzz.
Conformance assessSuite(const Bundle &bundle, const DeviceResults &results);

/// Lines of "name,Status". A test that ends as listed becomes an expected failure, and one that
/// passes an unexpected pass. Throws InputError, starting with `name`.
void applyBaseline(std::vector<TestResult> &tests, std::string_view baseline,
                   std::string_view name);

/// Writes results.csv, failures.csv (whose lines fit a baseline), junit.xml and profile.json.
void writeReports(const std::filesystem::path &folder, const Conformance &conformance,
                  const DeviceInfo &device, double seconds);

} // namespace addrfuzz::device
