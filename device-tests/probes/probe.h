// Probes: small assembly kernels that ask the hardware how it forms addresses. No probe states its
// answer. The emulator gives one for each reading, so probes and rules cannot drift apart.
#pragma once

#include "device-tests/runner/job.h"
#include "oracle/rules.h"

namespace addrfuzz::device {

struct Probe {
  std::string name;
  std::string assembly; ///< A whole file, with one kernel.
  bool risky = false;   ///< It may fault where the emulator, under all its readings, is wrong.
};

/// Each address mode that the target has, with the ends of its immediate's range.
std::vector<Probe> limitProbes(const Target &target);
/// Where sources disagree or are silent.
std::vector<Probe> ruleProbes(const Target &target);
/// Both of those.
std::vector<Probe> allProbes(const Target &target);

std::string linkProbe(const Probe &probe, const Target &target);
Job probeJob(const Probe &probe, const Target &target, const std::string &code);
/// A job that any working device passes, with the changes that it must make.
Job canaryJob(const Target &target);

/// One way for the hardware to be.
struct Hypothesis {
  Readings readings;         ///< Of the unsettled rules that the probe depends on.
  bool allowsAnything;       ///< Under these readings the probe is forbidden, or may fault.
  std::string contradiction; ///< One line on how the result differs; empty if it is the same.

  bool fits() const { return allowsAnything || contradiction.empty(); }
};

/// All the ways that the probe tells apart, held against the first launch of `result`.
std::vector<Hypothesis> weigh(const Probe &probe, const Target &target, const Job &job,
                              const JobResult &result);

/// The readings that the evidence leaves no doubt about. It has what `weigh` gave for each probe;
/// a probe that did not run has no entry there, and names its rules in `unprobed`.
Readings settle(std::span<const std::vector<Hypothesis>> evidence,
                std::span<const std::string> unprobed);

/// The unsettled rules that the probe depends on.
std::vector<std::string> rulesOf(const Probe &probe, const Target &target);

} // namespace addrfuzz::device
