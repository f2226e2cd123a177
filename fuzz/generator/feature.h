// The parts of the grammar that are switched on and off for each kernel (swarm testing).
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace addrfuzz {

enum class Feature : uint8_t {
  Smem,
  Count,
};

inline constexpr size_t featureCount = static_cast<size_t>(Feature::Count);

using FeatureSet = std::bitset<featureCount>;
using FeatureWeights = std::array<float, featureCount>;

constexpr FeatureWeights evenWeights() {
  FeatureWeights weights{};
  weights.fill(1);
  return weights;
}

std::string_view nameOf(Feature feature);

} // namespace addrfuzz
