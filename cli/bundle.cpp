// addrfuzz bundle: packs findings or a conformance suite for a GPU machine that has only ROCm.
#include "cli/gpu_flags.h"
#include "device-tests/replay.h"
#include "support/input_error.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using namespace device;

class Pack final : public Command {
public:
  std::vector<Flag> flags() override {
    return shared_.add(
        suite_.add({{"FINDING|DIR", &paths_, "", "Cases, findings' folders or campaigns to replay"},
                    {"--out", &out_, "DIR", "A new folder for the bundle", true}}),
        {SharedFlags::LlcPath, SharedFlags::Mcpu});
  }

  int run() override {
    const std::vector<Target> targets = shared_.targets();
    if (paths_.empty() && targets.empty())
      throw InputError("name findings to replay, or with --mcpu the GPUs to make a suite for");
    Bundle::requireRoom(out_);
    std::vector<Item> items;
    for (const Findings &findings : std::vector<Findings>(paths_.begin(), paths_.end()))
      std::ranges::move(findings.stage(namedLlc(shared_)), std::back_inserter(items));
    for (const Item &item : items)
      if (!item.job)
        fmt::print("{}: skipped: {}\n", item.name, item.whySkipped);
    for (const Target &target : targets)
      std::ranges::move(buildSuite(target, suite_.options(shared_)), std::back_inserter(items));

    const auto jobs =
        std::ranges::count_if(items, [](const Item &item) { return item.job.has_value(); });
    if (jobs == 0) {
      fmt::print("there is nothing that a GPU could run, so no bundle was written\n");
      return exitInconclusive;
    }
    Bundle::create(out_, std::move(items)).addRunnerSource();
    fmt::print("{} holds {} jobs; on the GPU machine, run its runner/run.sh\n", out_, jobs);
    return exitOk;
  }

private:
  SharedFlags shared_;
  SuiteFlags suite_;
  std::vector<std::string> paths_;
  std::string out_;
};

const Registration<Pack> registration("bundle", "Pack GPU runs for a machine that has only ROCm");

} // namespace
} // namespace addrfuzz
