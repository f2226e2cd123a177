#include "fuzz/campaign/wording.h"

#include "support/markup.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {

std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view one, std::string_view several) {
  if (number == 1)
    return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", grouped(number), one)
                         : fmt::format("{} {}", grouped(number), several);
}

std::string duration(double seconds) {
  const auto whole = static_cast<uint64_t>(std::clamp(seconds, 0.0, 1e15));
  if (whole < 100)
    return fmt::format("{} s", whole);
  if (whole < 3600)
    return fmt::format("{} min {} s", whole / 60, whole % 60);
  if (whole < 86400)
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} d {} h", whole / 86400, whole / 3600 % 24);
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::vector<std::string> gpusOf(const SummaryFinding &finding) {
  std::vector<std::string> gpus;
  for (const auto &[sighting, hits] : finding.sightings) {
    const std::string_view id = partsOfSighting(sighting)[0];
    gpus.emplace_back(id.substr(0, id.find(':')));
  }
  // Shorter first puts gfx942 before gfx1030.
  std::ranges::sort(gpus, {}, [](const std::string &gpu) { return std::pair(gpu.size(), gpu); });
  gpus.erase(std::unique(gpus.begin(), gpus.end()), gpus.end());
  return gpus;
}

std::string reproducerOf(std::string_view program, const FindingRecord &finding,
                         const std::filesystem::path &testCase) {
  return fmt::format("{} check --llc {} {}", shellWord(program), shellWord(finding.llc),
                     shellWord(testCase.string()));
}

} // namespace addrfuzz
