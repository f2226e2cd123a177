// What the commands that reach a GPU have in common. Methods throw InputError.
#pragma once

#include "cli/shared_flags.h"
#include "device-tests/conform/suite.h"
#include "device-tests/local_runner.h"

namespace addrfuzz {

/// How jobs are run here, or where the results of another machine are.
class GpuFlags {
public:
  /// `own`, then these.
  std::vector<Flag> add(std::vector<Flag> own);

  /// The bundle that --results names, which has results; nothing without that flag.
  std::optional<device::Bundle> returnedBundle() const;
  /// If there are none, it has said why.
  std::vector<device::DeviceInfo> findDevices() const;
  /// Asks on the terminal about the jobs that may fault, unless --allow-faults was given.
  device::RunnerOptions optionsFor(std::span<const device::Item> items) const;

private:
  device::RunnerOptions runner_;
  std::string results_;
};

/// What goes into a conformance suite.
class SuiteFlags {
public:
  std::vector<Flag> add(std::vector<Flag> own);
  device::SuiteOptions options(const SharedFlags &shared) const;

private:
  std::optional<uint64_t> count_;
  uint64_t seed_ = 0;
  std::string shard_ = "1/1", corpus_;
};

/// Null without --llc.
std::shared_ptr<const Llc> namedLlc(const SharedFlags &shared);

} // namespace addrfuzz
