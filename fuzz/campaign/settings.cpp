#include "fuzz/campaign/settings.h"

#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/Support/Program.h>

#include <algorithm>

namespace addrfuzz {
namespace {

constexpr unsigned oldestLlvm = 15;

struct WeightedTarget {
  std::string_view id;
  double weight;
};

/// Every generation, and every mode that changes how addresses are formed. GPUs that are sold today
/// get most of the time.
constexpr WeightedTarget amdgcnTargets[] = {
    {"gfx600", 2},
    {"gfx700", 2},
    {"gfx803", 2},
    {"gfx900", 5},
    {"gfx900:enable-flat-scratch+", 2},
    {"gfx908", 1},
    {"gfx90a", 6},
    {"gfx90a:xnack+", 1},
    {"gfx90a:enable-flat-scratch+", 1},
    {"gfx942", 12},
    {"gfx950", 6},
    {"gfx1010", 2},
    {"gfx1010:enable-flat-scratch+", 1},
    {"gfx1010:wavefrontsize64+", 0.5},
    {"gfx1030", 6},
    {"gfx1030:enable-flat-scratch+", 2},
    {"gfx1030:wavefrontsize64+", 1.5},
    {"gfx1100", 11},
    {"gfx1100:wavefrontsize64+", 2},
    {"gfx1151", 3},
    {"gfx1200", 12},
    {"gfx1201:wavefrontsize64+", 3},
    {"gfx1250", 10},
};
constexpr WeightedTarget r600Targets[] = {{"cypress", 4}, {"redwood", 4}, {"cayman", 4}};

/// SelectionDAG is what ships, so it gets more.
constexpr double weightOf(Isel isel) { return isel == Isel::SelectionDag ? 0.6 : 0.4; }

std::vector<std::pair<Target, double>> targetsOf(const FuzzOptions &options) {
  std::vector<std::pair<Target, double>> targets;
  targets.reserve(options.targets.size());
  for (const Target &target : options.targets)
    targets.emplace_back(target, 1);
  if (!targets.empty())
    return targets;
  for (const auto &[id, weight] : amdgcnTargets)
    targets.emplace_back(Target::parse(id), weight);
  if (std::ranges::count(options.families, Family::R600) > 0)
    for (const auto &[id, weight] : r600Targets)
      targets.emplace_back(Target::parse(id), weight);
  return targets;
}

/// Another release's opt might write IR that this llc cannot read.
std::string optBeside(const Llc &llc) {
  const auto path = llvm::sys::findProgramByName(llc.name());
  if (!path)
    return {};
  const std::string folder = std::filesystem::weakly_canonical(*path).parent_path();
  const auto opt = llvm::sys::findProgramByName("opt", {folder});
  return opt && runProcess({*opt, "--version"}).output.contains("version " + llc.version()) ? *opt
                                                                                            : "";
}

void addSettings(std::vector<Setting> &settings, const std::shared_ptr<const Llc> &llc,
                 const FuzzOptions &options) {
  const Llc &oldest =
      options.base && options.base->majorVersion() < llc->majorVersion() ? *options.base : *llc;
  if (oldest.majorVersion() < oldestLlvm)
    throw InputError(fmt::format("{} is LLVM {}, and fuzzing needs {} or later", oldest.name(),
                                 oldest.version(), oldestLlvm));
  const std::string opt = optBeside(oldest);
  const size_t before = settings.size();
  for (const auto &[target, weight] : targetsOf(options)) {
    const GeneratorOptions generator{target, options.families, oldest.majorVersion()};
    if (availableFamilies(generator).empty() || !llc->supports(target) ||
        (options.base && !options.base->supports(target)))
      continue;
    for (const Isel isel : {Isel::SelectionDag, Isel::GlobalIsel})
      if ((options.isels.empty() || std::ranges::count(options.isels, isel) > 0) &&
          (isel == Isel::SelectionDag || target.isIn(allAmdgcn)))
        settings.push_back({llc, isel, generator, opt, weight * weightOf(isel)});
  }
  if (settings.size() == before)
    throw InputError(
        fmt::format("{} has none of these families on these GPUs and selectors", oldest.name()));
}

} // namespace

ProcessLimits limitsForFuzzing(std::span<const std::shared_ptr<const Llc>> llcs) {
  constexpr unsigned sampleKernels = 8, margin = 20, leastSeconds = 2;
  const GeneratorOptions options{Target::parse("gfx900"), {Family::Global, Family::Ds}, oldestLlvm};
  std::vector<GeneratedKernel> kernels;
  kernels.reserve(sampleKernels);
  for (unsigned seed = 0; seed < sampleKernels; ++seed)
    kernels.push_back(generateKernel(seed, options, fmt::format("sample{}", seed)));
  double slowest = 0;
  for (const std::shared_ptr<const Llc> &llc : llcs)
    if (llc)
      slowest = std::max(
          slowest,
          llc->run(Llc::arguments({options.target}), joinKernels(kernels, options)).cpuSeconds);
  return {.cpuSeconds = leastSeconds + static_cast<unsigned>(margin * slowest)};
}

std::vector<Setting> settingsFor(const FuzzOptions &options) {
  for (const Target &target : options.targets) {
    const auto knowsIt = [&](const auto &llc) { return llc->supports(target); };
    const bool baseLacksIt = options.base && !knowsIt(options.base);
    if (baseLacksIt || std::ranges::none_of(options.llcs, knowsIt))
      throw InputError(fmt::format("{} does not know {}",
                                   (baseLacksIt ? options.base : options.llcs.front())->name(),
                                   target.id()));
  }
  std::vector<Setting> settings;
  for (const std::shared_ptr<const Llc> &llc : options.llcs)
    addSettings(settings, llc, options);
  return settings;
}

} // namespace addrfuzz
