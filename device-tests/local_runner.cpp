#include "device-tests/local_runner.h"

#include "compiler/process.h"
#include "support/input_error.h"
#include "support/installation.h"

#include <fmt/core.h>

namespace addrfuzz::device {
namespace {

/// The runner keeps its own deadlines, and HIP reserves terabytes of addresses.
constexpr ProcessLimits unlimited{
    .cpuSeconds = 1U << 30, .wallFactor = 1, .memoryBytes = UINT64_MAX};

std::string programOf(const RunnerOptions &options) {
  return options.program.empty() ? (programFolder() / "addrfuzz-runner").string() : options.program;
}

std::string complaintOf(const ProcessResult &runner) {
  constexpr std::string_view prefix = "addrfuzz-runner: ";
  const std::string line = runner.errors.substr(0, runner.errors.find('\n'));
  if (line.empty())
    return fmt::format("the runner ended with status or signal {}", runner.code);
  return line.substr(line.starts_with(prefix) ? prefix.size() : 0);
}

} // namespace

std::expected<std::vector<DeviceInfo>, std::string> findDevices(const RunnerOptions &options) {
  if (options.program.empty() && !std::filesystem::exists(programOf(options)))
    return std::unexpected("no device: this addrfuzz was built without HIP, so it cannot reach a "
                           "GPU; `addrfuzz bundle` packs the jobs for another machine");
  const ProcessResult runner =
      runProcess({programOf(options), "--list", "--device", options.device}, {}, unlimited);
  if (runner.end == ProcessResult::End::Exited && runner.code == runnerBadInput)
    throw InputError(complaintOf(runner));
  if (!runner.succeeded())
    return std::unexpected(complaintOf(runner));
  try {
    return parseDevices(runner.output);
  } catch (const std::runtime_error &error) {
    throw InputError(fmt::format("the answer of {}: {}", programOf(options), error.what()));
  }
}

std::optional<std::string> runBundle(const Bundle &bundle, const RunnerOptions &options) {
  std::vector<std::string> command = {programOf(options), "--device=" + options.device,
                                      fmt::format("--deadline={}", options.deadlineSeconds),
                                      fmt::format("--repeat={}", options.repeat),
                                      std::filesystem::absolute(bundle.folder()).string()};
  if (options.allowFaults)
    command.emplace_back("--allow-faults");
  const ProcessResult runner = runProcess(command, {}, unlimited);
  if (runner.end == ProcessResult::End::Exited && runner.code == runnerBadInput)
    throw InputError(complaintOf(runner));
  return runner.succeeded() ? std::nullopt : std::optional(complaintOf(runner));
}

} // namespace addrfuzz::device
