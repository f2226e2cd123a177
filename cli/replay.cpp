// addrfuzz replay: runs findings on a GPU, and records what it says of them.
#include "device-tests/replay.h"

#include "cli/gpu_flags.h"
#include "cli/json_output.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/markup.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

using namespace device;

class Replay final : public Command {
public:
  std::vector<Flag> flags() override {
    return shared_.add(
        gpu_.add({{"FINDING|DIR", &path_, "", "A case, a finding's folder or a campaign", true}}),
        {SharedFlags::LlcPath, SharedFlags::Json});
  }

  int run() override {
    const Findings findings(path_);
    if (const std::optional<Bundle> bundle = gpu_.returnedBundle()) {
      if (llvm::none_of(bundle->items(), [&](const Item &item) { return findings.has(item); }))
        throw InputError(fmt::format("{} has no finding of {}", bundle->folder().string(), path_));
      report(findings, bundle->items(), bundle->results());
    } else if (!runHere(findings)) {
      return exitInconclusive;
    }
    if (shared_.json())
      printJson(llvm::json::Object{{"results", std::move(entries_)}});
    else if (entries_.empty())
      fmt::print("{} has no findings\n", path_);
    return gravest_ == GpuVerdict::Skipped ? exitInconclusive : stands_ ? exitFinding : exitOk;
  }

private:
  /// False if there is no GPU.
  bool runHere(const Findings &findings) {
    const std::vector<DeviceInfo> devices = gpu_.findDevices();
    if (devices.empty())
      return false;
    const std::vector<Item> items = findings.stage(namedLlc(shared_));
    const RunnerOptions options = gpu_.optionsFor(items);
    // Each verdict is recorded before the next finding can take the machine down.
    for (const Item &item : items) {
      if (!item.job || stopped_) {
        report(findings, {&item, 1},
               {{devices.front(), {{.reason = stopped_.value_or(item.whySkipped)}}, {{}}}});
        continue;
      }
      const TemporaryFolder folder;
      const Bundle bundle = Bundle::create(folder.path(), {item});
      stopped_ = runBundle(bundle, options);
      report(findings, {&item, 1}, bundle.results());
    }
    return true;
  }

  void report(const Findings &findings, std::span<const Item> items,
              const std::vector<DeviceResults> &devices) {
    for (size_t index = 0; index < items.size(); ++index) {
      if (!findings.has(items[index]))
        continue;
      for (const DeviceResults &results : devices) {
        const GpuResult seen = verdictOf(items[index], results, index);
        const GpuResult result = withoutSimulation(seen, results.device);
        findings.record(items[index], result);
        gravest_ = std::max(gravest_, result.verdict);
        stands_ |= result.verdict != GpuVerdict::Skipped && result.verdict != GpuVerdict::Refuted;
        print(items[index], result, results.device);
      }
    }
  }

  void print(const Item &item, const GpuResult &result, const DeviceInfo &device) {
    entries_.push_back(llvm::json::Object{{"finding", validUtf8(item.name)},
                                          {"mcpu", item.cpu},
                                          {"verdict", std::string(nameOf(result.verdict))},
                                          {"detail", validUtf8(result.detail)},
                                          {"simulated", isSimulated(device)},
                                          {"host", validUtf8(result.host)},
                                          {"device", validUtf8(result.device)},
                                          {"target_id", validUtf8(result.targetId)},
                                          {"driver", validUtf8(result.driverVersion)},
                                          {"runtime", validUtf8(result.runtimeVersion)}});
    if (shared_.json())
      return;
    fmt::print("{}: {}: {}\n  on {}\n", item.name, nameOf(result.verdict), result.detail,
               describe(device));
    std::fflush(stdout);
  }

  SharedFlags shared_;
  GpuFlags gpu_;
  std::string path_;
  llvm::json::Array entries_;
  GpuVerdict gravest_ = GpuVerdict::Skipped;
  bool stands_ = false;
  std::optional<std::string> stopped_;
};

const Registration<Replay> registration("replay",
                                        "Run findings on an AMD GPU to confirm or refute them");

} // namespace
} // namespace addrfuzz
