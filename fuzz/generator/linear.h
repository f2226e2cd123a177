// What an address is meant to be: a number for each launch, plus multiples of a few variables.
// The generator fixes this first, and then builds IR that computes it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace addrfuzz::generator {

inline constexpr unsigned launchCount = 8;
using PerLaunch = std::array<uint64_t, launchCount>;

/// Calls `make` for each launch in turn.
template <typename Make>
PerLaunch perLaunch(Make make) {
  PerLaunch numbers;
  for (unsigned launch = 0; launch < launchCount; ++launch)
    numbers[launch] = make(launch);
  return numbers;
}

struct Integer;

/// An IR value, read as a signed or an unsigned number, with its range over lanes and iterations.
struct Variable {
  const Integer *value = nullptr;
  bool isSigned = false;
  PerLaunch low{}, high{};

  uint64_t widestSpan() const;
};

struct Term {
  const Variable *variable = nullptr;
  int64_t slope = 0;

  uint64_t steepness() const { return slope < 0 ? -slope : slope; }
  bool operator==(const Term &) const = default;
};

/// All sums wrap at 64 bits; as an N-bit value it is meant modulo 2^N.
struct Linear {
  PerLaunch base{};
  std::array<Term, 2> terms{}; ///< One for the lane or a free index, one for a loop.

  static Linear constant(uint64_t number);

  bool hasTerms() const { return terms[0].variable || terms[1].variable; }
  /// The number, if it is the same everywhere at this width.
  std::optional<uint64_t> asConstant(unsigned width = 64) const;
  /// In one launch it lies from `least` to `least + span`.
  uint64_t least(unsigned launch) const;
  uint64_t span(unsigned launch) const;
  uint64_t widestSpan() const;
  /// Whether it and `bytes` after it stay within `size` bytes from `start`.
  bool liesIn(uint64_t start, uint64_t size, uint64_t bytes = 0) const;
  /// Whether, taken at `width` bits, it is the extension of a `bits`-bit number.
  bool fits(unsigned bits, bool isSigned, unsigned width) const;
  /// The same value at `width` bits, as the 64-bit extension of its least.
  Linear extended(unsigned width, bool isSigned) const;
  /// The bits that do not change within the launch.
  uint64_t steadyBits(unsigned launch, unsigned width) const;
  /// The greatest power of two that always divides it, up to `limit`.
  uint64_t alignment(uint64_t limit) const;

  bool slopesDivideBy(int64_t divisor) const;
  bool dividesBy(int64_t divisor) const;
  Linear operator/(int64_t divisor) const;
  Linear operator*(int64_t factor) const;
  /// Terms in the same place must have the same variable.
  Linear operator+(const Linear &other) const;
  Linear operator-(const Linear &other) const { return *this + other * -1; }
  Linear operator+(uint64_t number) const { return *this + constant(number); }
  Linear operator-(uint64_t number) const { return *this + -number; }
  /// The same terms, with these least values.
  Linear startingAt(const PerLaunch &lowest) const;
  /// Just this term.
  Linear only(unsigned term) const;
};

} // namespace addrfuzz::generator
