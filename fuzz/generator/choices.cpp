#include "fuzz/generator/choices.h"

#include "fuzz/generator/policy.h"
#include "value/value.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace addrfuzz::generator {

size_t Choices::weightedIndex(std::span<const unsigned> weights) {
  uint64_t rest = below(std::reduce(weights.begin(), weights.end()));
  size_t index = 0;
  while (rest >= weights[index])
    rest -= weights[index++];
  return index;
}

uint64_t Choices::magnitude(uint64_t limit, uint64_t unit) {
  const unsigned widest =
      chance(policy::beyondFields) ? policy::maxConstantBits : policy::fieldBits;
  const unsigned top = std::min<unsigned>(std::bit_width(limit | 1) - 1, widest);
  const uint64_t power = uint64_t{1} << between(std::min(top / 2, 5U), top);
  const uint64_t noise = bits();
  uint64_t found = 0;
  switch (weighted<policy::Magnitude>(policy::magnitudeWeights)) {
  case policy::Magnitude::Small: found = (1 + noise % 16) * unit; break;
  case policy::Magnitude::NearPower:
    found = std::max(power + noise % 5 * unit, 2 * unit) - 2 * unit;
    break;
  case policy::Magnitude::BelowPower: found = noise % (2 * power); break;
  }
  return std::min(found, limit) / unit * unit;
}

uint64_t Choices::hostile(unsigned width) {
  constexpr unsigned edges[] = {7, 8, 15, 16, 23, 24, 31, 31, 32, 32};
  const uint64_t edge = uint64_t{1} << std::min(pick(edges), width - 1);
  const uint64_t near = magnitude(lowBits(std::min(width - 1, 13U)));
  const uint64_t candidates[] = {near,        -near,        edge + near,
                                 edge - near, -edge - near, mixBits(bits())};
  return pick(candidates) & lowBits(width);
}

} // namespace addrfuzz::generator
