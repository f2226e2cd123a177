// The source of all of the generator's decisions: a fuzzer's bytes while they last, then a seed.
#pragma once

#include "support/hash.h"

#include <iterator>
#include <span>

namespace addrfuzz::generator {

/// A copy makes the same decisions again.
class Choices {
public:
  explicit Choices(uint64_t seed, std::span<const uint8_t> bytes = {})
      : bytes_(bytes), seed_(mixBits(seed)) {}

  /// Takes one byte, which gives the top bits, so that a small choice follows the byte's value.
  uint64_t bits() {
    const size_t at = position_++;
    if (at >= bytes_.size())
      return mixBits(seed_ + at * 0x2545'f491'4f6c'dd1d);
    return uint64_t{bytes_[at]} << 56 | mixBits(at << 8 | bytes_[at]) >> 8;
  }
  uint64_t below(uint64_t count) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(bits()) * count >> 64);
  }
  /// Both ends included.
  uint64_t between(uint64_t low, uint64_t high) { return low + below(high - low + 1); }
  bool chance(unsigned percent) { return below(100) < percent; }
  bool coin() { return chance(50); }
  /// For a part whose decisions should not shift those after it.
  Choices fork() {
    uint64_t seed = 0;
    for (int draw = 0; draw < 3; ++draw)
      seed = mixBits(seed) ^ bits();
    return Choices(seed);
  }

  template <typename Range>
  auto pick(const Range &range) {
    return std::data(range)[below(std::size(range))];
  }
  template <typename Result = size_t>
  Result weighted(std::span<const unsigned> weights) {
    return static_cast<Result>(weightedIndex(weights));
  }

  /// A multiple of `unit` from 0 to `limit`: small, at or around a power of two, or below one.
  uint64_t magnitude(uint64_t limit, uint64_t unit = 1);
  /// A number of `width` bits that is likely to make a sum wrap or change sign at some width.
  uint64_t hostile(unsigned width);

private:
  size_t weightedIndex(std::span<const unsigned> weights);

  std::span<const uint8_t> bytes_;
  uint64_t seed_;
  size_t position_ = 0;
};

} // namespace addrfuzz::generator
