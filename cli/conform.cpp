// addrfuzz conform: tests a GPU against the hardware model, and writes its profile.
#include "cli/gpu_flags.h"
#include "device-tests/conform/results.h"
#include "support/files.h"
#include "support/input_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

namespace addrfuzz {
namespace {

using namespace device;
namespace fs = std::filesystem;

class Conform final : public Command {
public:
  std::vector<Flag> flags() override {
    return shared_.add(
        suite_.add(
            gpu_.add({{"--out", &out_, "DIR", "For each device's results, JUnit XML and profile"},
                      {"--baseline", &baseline_, "PATH",
                       "Expected failures: a file, or a folder of files such as gfx1100-fails.txt"},
                      {"--min-tests", &minTests_, "N",
                       "Fail if fewer run on a device; by default, half of those that could"}})),
        {SharedFlags::LlcPath});
  }

  int run() override {
    if (!baseline_.empty() && !fs::exists(baseline_))
      throw InputError(baseline_ + " does not exist");
    std::optional<Bundle> bundle = gpu_.returnedBundle();
    std::optional<std::string> stopped;
    if (!bundle) {
      const SuiteOptions options = suite_.options(shared_);
      const std::vector<DeviceInfo> devices = gpu_.findDevices();
      if (devices.empty())
        return exitInconclusive;
      bundle = bundleFor(devices, options);
      stopped = runBundle(*bundle, gpu_.optionsFor(bundle->items()));
    }
    const std::vector<DeviceResults> devices = bundle->results();
    bool passed = !stopped && !devices.empty();
    for (const DeviceResults &results : devices)
      passed &= report(assessSuite(*bundle, results), results.device);
    if (stopped || devices.empty())
      fmt::print("{}\n", stopped.value_or("no device has run the bundle"));
    return passed ? exitOk : exitFinding;
  }

private:
  /// It lies under --out, so that its results outlive a machine that goes down.
  Bundle bundleFor(const std::vector<DeviceInfo> &devices, const SuiteOptions &options) const {
    std::vector<Item> items;
    std::set<std::string> cpus;
    for (const DeviceInfo &device : devices) {
      if (!cpus.insert(device.cpu()).second)
        continue;
      std::vector<TestResult> none;
      applyBaselineOf(device, none);
      std::ranges::move(buildSuite(Target::parse(device.cpu()), options),
                        std::back_inserter(items));
    }
    const fs::path folder = fs::path(out_) / "bundle";
    if (fs::exists(folder))
      fs::remove_all(Bundle::open(folder).folder());
    return Bundle::create(folder, std::move(items));
  }

  void applyBaselineOf(const DeviceInfo &device, std::vector<TestResult> &tests) const {
    const fs::path file = fs::is_directory(baseline_)
                              ? fs::path(baseline_) / (device.cpu() + "-fails.txt")
                              : fs::path(baseline_);
    if (fs::exists(file))
      applyBaseline(tests, readFile(file), file.string());
  }

  /// Whether the device passed.
  bool report(Conformance conformance, const DeviceInfo &device) const {
    applyBaselineOf(device, conformance.tests);
    const fs::path folder = fs::path(out_) / folderNameOf(device);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    writeReports(folder, conformance, device, elapsed.count());

    fmt::print("{}\n", describe(device));
    std::map<Status, unsigned> counts;
    for (const TestResult &test : conformance.tests) {
      ++counts[test.status];
      if (isFailure(test.status) || test.status == Status::Flake)
        fmt::print("  {}: {}{}{}\n", test.name, nameOf(test.status),
                   test.detail.empty() ? "" : ": ", test.detail);
    }
    std::vector<std::string> totals;
    totals.reserve(counts.size());
    for (const auto &[status, count] : counts)
      totals.push_back(fmt::format("{}: {}", nameOf(status), count));
    fmt::print("  {} (in {})\n", fmt::join(totals, ", "), (folder / "results.csv").string());
    if (conformance.profile)
      fmt::print("  {} rules settled (in {})\n", conformance.profile->readings.size(),
                 (folder / "profile.json").string());
    else if (!device.disguise.empty())
      fmt::print("  no profile, since HSA_OVERRIDE_GFX_VERSION is set\n");

    const uint64_t needed = minTests_.value_or(std::max<size_t>(conformance.runnable / 2, 1));
    if (conformance.ran < needed)
      fmt::print("  too few tests ran: {}, and {} are needed\n", conformance.ran, needed);
    return conformance.ran >= needed &&
           std::ranges::none_of(conformance.tests, isFailure, &TestResult::status);
  }

  SharedFlags shared_;
  GpuFlags gpu_;
  SuiteFlags suite_;
  std::string out_ = "addrfuzz-conform", baseline_;
  std::optional<uint64_t> minTests_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

const Registration<Conform> registration("conform", "Test an AMD GPU against the hardware model");

} // namespace
} // namespace addrfuzz
