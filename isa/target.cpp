#include "isa/target.h"

#include "support/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace addrfuzz {
namespace {

using enum Generation;

struct GenerationRow {
  Generation generation;
  std::string_view name;
  std::vector<std::string_view> cpus; ///< The first stands for the generation.
};

/// A function, so that the statics of other files may use it.
const std::vector<GenerationRow> &generationRows() {
  static const std::vector<GenerationRow> rows = {
      {Evergreen,
       "evergreen",
       {"cypress", "cedar", "juniper", "redwood", "sumo", "barts", "caicos", "turks"}},
      {Cayman, "cayman", {"cayman"}},
      {Gfx6, "gfx6", {"gfx600", "gfx601", "gfx602"}},
      {Gfx7, "gfx7", {"gfx700", "gfx701", "gfx702", "gfx703", "gfx704", "gfx705"}},
      {Gfx8, "gfx8", {"gfx803", "gfx801", "gfx802", "gfx805", "gfx810"}},
      {Gfx9,
       "gfx9",
       {"gfx900", "gfx902", "gfx904", "gfx906", "gfx908", "gfx909", "gfx90c", "gfx9-generic"}},
      {Gfx90a, "gfx90a", {"gfx90a"}},
      {Gfx942, "gfx942", {"gfx942", "gfx9-4-generic"}},
      {Gfx950, "gfx950", {"gfx950"}},
      {Gfx10_1, "gfx10.1", {"gfx1010", "gfx1011", "gfx1012", "gfx1013", "gfx10-1-generic"}},
      {Gfx10_3,
       "gfx10.3",
       {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036",
        "gfx10-3-generic"}},
      {Gfx11,
       "gfx11",
       {"gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153",
        "gfx11-generic"}},
      {Gfx12, "gfx12", {"gfx1200", "gfx1201", "gfx12-generic"}},
      {Gfx1250, "gfx1250", {"gfx1250", "gfx1251"}},
  };
  return rows;
}

constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"tahiti", "gfx600"},
    {"pitcairn", "gfx601"},
    {"verde", "gfx601"},
    {"hainan", "gfx602"},
    {"oland", "gfx602"},
    {"kaveri", "gfx700"},
    {"hawaii", "gfx701"},
    {"kabini", "gfx703"},
    {"mullins", "gfx703"},
    {"bonaire", "gfx704"},
    {"carrizo", "gfx801"},
    {"iceland", "gfx802"},
    {"tonga", "gfx802"},
    {"fiji", "gfx803"},
    {"polaris10", "gfx803"},
    {"polaris11", "gfx803"},
    {"tongapro", "gfx805"},
    {"stoney", "gfx810"},
    // llc's own two fallbacks compile for the oldest GPU of each runtime.
    {"generic", "gfx600"},
    {"generic-hsa", "gfx700"},
};

const GenerationRow &rowOf(Generation generation) {
  return generationRows()[static_cast<size_t>(generation)];
}

void deriveModes(Target &target) {
  const bool wantsWave64 =
      target.feature("wavefrontsize64").value_or(!target.feature("wavefrontsize32").value_or(true));
  const bool hasWave32 = target.isIn(GenerationSet::from(Gfx10_1));
  if (target.generation == Gfx1250 && wantsWave64)
    throw InputError(target.cpu + " has no wave64 mode");
  if (!hasWave32 && target.feature("wavefrontsize32").value_or(false))
    throw InputError(target.cpu + " has no wave32 mode");
  target.waveSize = hasWave32 && !wantsWave64 ? 32 : 64;

  const bool always = target.isIn(GenerationSet{Gfx942, Gfx950} | GenerationSet::from(Gfx11));
  target.flatScratch = always || (target.isIn(GenerationSet::from(Gfx9)) &&
                                  target.feature("enable-flat-scratch").value_or(false));
}

} // namespace

std::string_view nameOf(Generation generation) { return rowOf(generation).name; }

std::string describe(GenerationSet generations) {
  std::vector<std::string> runs;
  for (size_t first = 0; first < generationRows().size(); ++first) {
    if (!generations.contains(generationRows()[first].generation))
      continue;
    size_t last = first;
    while (last + 1 < generationRows().size() &&
           generations.contains(generationRows()[last + 1].generation))
      ++last;
    runs.emplace_back(generationRows()[first].name);
    if (last > first)
      runs.back() +=
          fmt::format("{}{}", last == first + 1 ? ", " : " to ", generationRows()[last].name);
    first = last;
  }
  return llvm::join(runs, ", ");
}

Target Target::parse(std::string_view id) {
  const std::string lowered = llvm::StringRef(id).trim().lower();
  auto [cpu, settings] = llvm::StringRef(lowered).split(':');
  for (const auto &[alias, meant] : aliases)
    if (cpu == llvm::StringRef(alias))
      cpu = meant;
  const auto row = std::ranges::find_if(generationRows(), [&](const GenerationRow &candidate) {
    return llvm::is_contained(candidate.cpus, std::string_view(cpu));
  });
  if (row == generationRows().end())
    throw InputError(
        fmt::format("unknown GPU '{}'; try one such as gfx900, gfx942 or gfx1100", id));

  std::vector<std::string> features;
  if (!settings.empty()) {
    for (const llvm::StringRef setting : llvm::split(settings, ':')) {
      if (setting.size() < 2 || (setting.back() != '+' && setting.back() != '-'))
        throw InputError(fmt::format("in GPU '{}', each feature must end in + or -", id));
      features.push_back(setting.back() + setting.drop_back().str());
    }
  }
  // HSA needs flat addressing, which gfx6 lacks.
  const Os os = row->generation < Gfx6    ? Os::Unknown
                : row->generation == Gfx6 ? Os::Mesa3d
                                          : Os::AmdHsa;
  return Target{.cpu = cpu.str(), .generation = row->generation, .os = os}.withFeatures(
      llvm::join(features, ","));
}

Target Target::withFeatures(std::string_view list) const {
  const std::string joined = fmt::format("{},{}", features, list);
  std::vector<std::string> kept;
  for (llvm::StringRef setting : llvm::split(joined, ',')) {
    setting = setting.trim();
    if (setting.empty())
      continue;
    const char sign = setting.front() == '-' ? '-' : '+';
    const llvm::StringRef name = setting.ltrim("+-");
    std::erase_if(kept, [&](const std::string &earlier) { return earlier.substr(1) == name; });
    kept.push_back(sign + name.str());
  }
  Target target = *this;
  target.features = llvm::join(kept, ",");
  deriveModes(target);
  return target;
}

std::string Target::id() const {
  std::string text = cpu;
  for (const llvm::StringRef setting : llvm::split(features, ','))
    if (!setting.empty())
      text += ":" + setting.drop_front().str() + setting.front();
  return text;
}

std::string Target::triple() const {
  constexpr std::array suffixes = {"-amd-amdhsa", "-amd-amdpal", "-mesa-mesa3d", "--"};
  return std::string(isIn(allAmdgcn) ? "amdgcn" : "r600") + suffixes[static_cast<size_t>(os)];
}

std::optional<bool> Target::feature(std::string_view name) const {
  for (const llvm::StringRef setting : llvm::split(features, ','))
    if (!setting.empty() && setting.drop_front() == llvm::StringRef(name))
      return setting.front() == '+';
  return std::nullopt;
}

std::span<const std::string_view> allCpus() {
  static const std::vector<std::string_view> cpus = [] {
    std::vector<std::string_view> all;
    for (const GenerationRow &row : generationRows())
      llvm::append_range(all, row.cpus);
    return all;
  }();
  return cpus;
}

Target representativeOf(Generation generation) {
  return Target::parse(rowOf(generation).cpus.front());
}

std::span<const Generation> amdgcnGenerations() {
  static const std::vector<Generation> generations = [] {
    std::vector<Generation> all;
    // Statics in other files call this, maybe before the rows above are initialised.
    for (auto next = std::to_underlying(Gfx6); next <= std::to_underlying(Gfx1250); ++next)
      all.push_back(static_cast<Generation>(next));
    return all;
  }();
  return generations;
}

} // namespace addrfuzz
