#include "cli/gpu_flags.h"

#include "support/input_error.h"
#include "support/installation.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <unistd.h>

namespace addrfuzz {

using namespace device;

std::vector<Flag> GpuFlags::add(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"--device", &runner_.device, "N|all", "The GPU, as HIP numbers them"},
       {"--allow-faults", &runner_.allowFaults, "",
        "Also run the jobs that may fault or hang the GPU, without asking"},
       {"--deadline", &runner_.deadlineSeconds, "SECONDS", "After this a job counts as hung"},
       {"--repeat", &runner_.repeat, "N", "Launches of each job"},
       {"--runner", &runner_.program, "PATH", "An addrfuzz-runner other than the installed one"},
       {"--results", &results_, "BUNDLE", "Read a bundle that ran elsewhere; needs no GPU"}});
  return own;
}

std::optional<Bundle> GpuFlags::returnedBundle() const {
  if (results_.empty())
    return std::nullopt;
  Bundle bundle = Bundle::open(results_);
  if (!std::filesystem::exists(bundle.folder() / resultFolder))
    throw InputError(results_ + " has no results yet; run its runner/run.sh on a GPU machine");
  return bundle;
}

std::vector<DeviceInfo> GpuFlags::findDevices() const {
  if (!(runner_.deadlineSeconds > 0) || runner_.repeat == 0)
    throw InputError("--deadline and --repeat must be more than 0");
  std::expected<std::vector<DeviceInfo>, std::string> devices = device::findDevices(runner_);
  if (!devices)
    fmt::print(stderr, "addrfuzz: {}\n", devices.error());
  return devices.value_or(std::vector<DeviceInfo>());
}

RunnerOptions GpuFlags::optionsFor(std::span<const Item> items) const {
  RunnerOptions options = runner_;
  const auto risky =
      std::ranges::count_if(items, [](const Item &item) { return item.job && item.job->mayFault; });
  if (risky == 0 || options.allowFaults || !isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
    return options;
  fmt::print(stderr,
             "{} jobs may fault or hang the GPU, for everyone who shares it. Run them too? [y/N] ",
             risky);
  std::string answer;
  std::getline(std::cin, answer);
  options.allowFaults = answer.starts_with('y') || answer.starts_with('Y');
  return options;
}

std::vector<Flag> SuiteFlags::add(std::vector<Flag> own) {
  own.insert(own.end(),
             {{"--seed", &seed_, "N", "For the generated cases"},
              {"--count", &count_, "N", "Generated cases; 100 with --llc, and otherwise none"},
              {"--shard", &shard_, "I/N", "Only this part of the suite"},
              {"--corpus", &corpus_, "DIR", "Cases other than the installed corpus"}});
  return own;
}

SuiteOptions SuiteFlags::options(const SharedFlags &shared) const {
  constexpr uint64_t usualCount = 100, largestCount = 50'000;
  if (count_ > largestCount)
    throw InputError(fmt::format("--count is at most {} for a suite", largestCount));
  std::shared_ptr<const Llc> llc = namedLlc(shared);
  if (!llc && count_ > 0U)
    llc = shared.llcs().front();
  return {.corpus = corpus_.empty() ? dataFolder() / "corpus" : std::filesystem::path(corpus_),
          .llc = llc,
          .seed = seed_,
          .count = count_.value_or(usualCount),
          .shard = Shard::parse(shard_)};
}

std::shared_ptr<const Llc> namedLlc(const SharedFlags &shared) {
  if (!shared.namesLlc())
    return nullptr;
  const std::vector<std::shared_ptr<const Llc>> llcs = shared.llcs();
  if (llcs.size() > 1)
    throw InputError("GPU runs take one --llc");
  return llcs.front();
}

} // namespace addrfuzz
