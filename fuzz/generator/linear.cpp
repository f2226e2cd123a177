#include "fuzz/generator/linear.h"

#include "value/value.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace addrfuzz::generator {

uint64_t Variable::widestSpan() const {
  return std::ranges::max(perLaunch([&](unsigned launch) { return high[launch] - low[launch]; }));
}

Linear Linear::constant(uint64_t number) {
  Linear linear;
  linear.base.fill(number);
  return linear;
}

std::optional<uint64_t> Linear::asConstant(unsigned width) const {
  const auto differs = [&](uint64_t number) { return ((number ^ base[0]) & lowBits(width)) != 0; };
  if (hasTerms() || std::ranges::any_of(base, differs))
    return std::nullopt;
  return base[0] & lowBits(width);
}

uint64_t Linear::least(unsigned launch) const {
  uint64_t sum = base[launch];
  for (const auto &[variable, slope] : terms)
    if (variable)
      sum += slope * (slope < 0 ? variable->high : variable->low)[launch];
  return sum;
}

uint64_t Linear::span(unsigned launch) const {
  uint64_t sum = 0;
  for (const Term &term : terms)
    if (term.variable)
      sum += term.steepness() * (term.variable->high[launch] - term.variable->low[launch]);
  return sum;
}

uint64_t Linear::widestSpan() const {
  return std::ranges::max(perLaunch([&](unsigned launch) { return span(launch); }));
}

bool Linear::liesIn(uint64_t start, uint64_t size, uint64_t bytes) const {
  for (unsigned launch = 0; launch < launchCount; ++launch) {
    const uint64_t offset = least(launch) - start;
    if (offset > size || span(launch) + bytes > size - offset)
      return false;
  }
  return true;
}

bool Linear::fits(unsigned bits, bool isSigned, unsigned width) const {
  return extended(width, isSigned).liesIn(isSigned ? ~lowBits(bits - 1) : 0, lowBits(bits));
}

Linear Linear::extended(unsigned width, bool isSigned) const {
  return startingAt(perLaunch([&](unsigned launch) -> uint64_t {
    return isSigned ? signExtend(least(launch), width) : least(launch) & lowBits(width);
  }));
}

Linear Linear::startingAt(const PerLaunch &lowest) const {
  return *this + Linear{perLaunch([&](unsigned launch) { return lowest[launch] - least(launch); })};
}

uint64_t Linear::steadyBits(unsigned launch, unsigned width) const {
  const uint64_t low = least(launch);
  const uint64_t changing = lowBits(std::bit_width(low ^ (low + span(launch))));
  return (~changing | lowBits(std::countr_zero(terms[0].steepness() | terms[1].steepness()))) &
         lowBits(width);
}

uint64_t Linear::alignment(uint64_t limit) const {
  uint64_t bits = limit | terms[0].slope | terms[1].slope;
  for (const uint64_t number : base)
    bits |= number;
  return bits & -bits;
}

bool Linear::slopesDivideBy(int64_t divisor) const {
  return terms[0].slope % divisor == 0 && terms[1].slope % divisor == 0;
}

bool Linear::dividesBy(int64_t divisor) const {
  return slopesDivideBy(divisor) &&
         std::ranges::all_of(base, [&](int64_t number) { return number % divisor == 0; });
}

Linear Linear::operator/(int64_t divisor) const {
  Linear result = *this;
  for (uint64_t &number : result.base)
    number = static_cast<int64_t>(number) / divisor;
  for (Term &term : result.terms)
    term.slope /= divisor;
  return result;
}

Linear Linear::operator*(int64_t factor) const {
  Linear result = *this;
  for (uint64_t &number : result.base)
    number *= factor;
  for (Term &term : result.terms)
    term.slope *= factor;
  return result;
}

Linear Linear::operator+(const Linear &other) const {
  Linear result = *this;
  for (unsigned launch = 0; launch < launchCount; ++launch)
    result.base[launch] += other.base[launch];
  for (size_t index = 0; index < terms.size(); ++index) {
    const Term &added = other.terms[index];
    if (!added.variable)
      continue;
    assert(!terms[index].variable || terms[index].variable == added.variable);
    const int64_t slope = terms[index].slope + added.slope;
    result.terms[index] = slope == 0 ? Term{} : Term{added.variable, slope};
  }
  return result;
}

Linear Linear::only(unsigned term) const {
  Linear result;
  result.terms[term] = terms[term];
  return result;
}

} // namespace addrfuzz::generator
