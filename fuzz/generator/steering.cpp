#include "fuzz/generator/steering.h"

#include "fuzz/generator/policy.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace addrfuzz {

void Steering::learn(const FeatureSet &used, std::span<const std::string> findings, bool crashed) {
  recent_.push_back({used, {findings.begin(), findings.end()}, crashed});
  for (size_t feature = 0; feature < featureCount; ++feature)
    uses_[feature] += used[feature] ? 1 : 0;
  if (recent_.size() <= policy::steeringMemory)
    return;
  for (size_t feature = 0; feature < featureCount; ++feature)
    uses_[feature] -= recent_.front().used[feature] ? 1 : 0;
  recent_.pop_front();
}

std::vector<Avoidance> Steering::avoidances() const {
  std::map<std::string_view, std::vector<const Kernel *>> hitsByFinding;
  for (const Kernel &kernel : recent_)
    for (const std::string &finding : kernel.findings)
      hitsByFinding[finding].push_back(&kernel);

  std::vector<Avoidance> avoidances;
  for (const auto &[finding, hits] : hitsByFinding) {
    // A feature is to blame if nearly all hits have it, and that is unlikely to be chance.
    FeatureSet blamed;
    for (size_t feature = 0; feature < featureCount && hits.size() >= policy::hitsBeforeSteering;
         ++feature) {
      const size_t with =
          std::ranges::count_if(hits, [&](const Kernel *hit) { return hit->used[feature]; });
      blamed[feature] =
          100 * with >= policy::shareOfHits * hits.size() &&
          100 * std::pow(1.0 * uses_[feature] / recent_.size(), with) < policy::byChance;
    }
    if (blamed.none())
      continue;
    // Where few such kernels hit the bug, avoiding them all would cost more than it saves.
    const size_t suspects = std::ranges::count_if(
        recent_, [&](const Kernel &kernel) { return (kernel.used & blamed) == blamed; });
    const unsigned gain = hits.front()->crashed ? policy::crashSteeringGain : policy::steeringGain;
    const size_t chance = 100 * gain * hits.size() / std::max<size_t>(suspects, 1);
    avoidances.push_back(
        {blamed, static_cast<unsigned>(std::min<size_t>(chance, policy::maxAvoidance))});
  }
  return avoidances;
}

} // namespace addrfuzz
