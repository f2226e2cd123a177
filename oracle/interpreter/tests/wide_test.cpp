// Wide integers against LLVM's own.
#include "oracle/interpreter/wide.h"
#include "support/hash.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>

namespace addrfuzz::interpreter {
namespace {

using llvm::APInt;

Wide wideOf(const APInt &number) {
  std::vector<Value> limbs;
  for (unsigned low = 0; low < number.getBitWidth(); low += 64)
    limbs.push_back(
        Value::constant(std::min(64U, number.getBitWidth() - low), number.getRawData()[low / 64]));
  return Wide(limbs);
}

/// Limbs of zeros and of ones make carries run far.
APInt draw(unsigned width, uint64_t &state) {
  std::array<uint64_t, 4> limbs{};
  for (uint64_t &limb : limbs) {
    const uint64_t noise = mixBits(state++);
    limb = std::array<uint64_t, 4>{0, UINT64_MAX, 1, mixBits(noise)}[noise % 4];
  }
  return {width, llvm::ArrayRef<uint64_t>(limbs)};
}

bool overflows(const APInt &a, const APInt &b,
               APInt (APInt::*operation)(const APInt &, bool &) const) {
  bool overflow = false;
  std::ignore = (a.*operation)(b, overflow);
  return overflow;
}

TEST(Wide, AgreesWithApInt) {
  uint64_t state = 0;
  for (unsigned round = 0; round < 400; ++round) {
    const unsigned width = std::array{65, 96, 128, 160, 256}[round % 5];
    const APInt a = draw(width, state), b = draw(width, state), by(width, mixBits(state) % width);
    const Wide x = wideOf(a), y = wideOf(b), amount = wideOf(by);
    std::vector<std::pair<Wide, APInt>> numbers = {
        {x + y, a + b},
        {x - y, a - b},
        {x * y, a * b},
        {shl(x, amount), a.shl(by)},
        {lshr(x, amount), a.lshr(by)},
        {ashr(x, amount), a.ashr(by)},
        {sext(x, 300), a.sext(300)},
        {zext(x, 33), a.trunc(33)},
        {countLeadingZeros(x), {width, a.countl_zero()}},
        {countTrailingZeros(x), {width, a.countr_zero()}}};
    if (!b.isZero())
      numbers.insert(numbers.end(), {{udiv(x, y), a.udiv(b)}, {srem(x, y), a.srem(b)}});
    for (size_t row = 0; row < numbers.size(); ++row)
      ASSERT_TRUE(eq(numbers[row].first, wideOf(numbers[row].second)).is(1)) << round << " " << row;
    const auto conditions = std::to_array<std::pair<Value, bool>>(
        {{eq(x, y), a == b},
         {ult(x, y), a.ult(b)},
         {slt(x, y), a.slt(b)},
         {addOverflowsUnsigned(x, y), overflows(a, b, &APInt::uadd_ov)},
         {addOverflowsSigned(x, y), overflows(a, b, &APInt::sadd_ov)},
         {subOverflowsSigned(x, y), overflows(a, b, &APInt::ssub_ov)},
         {mulOverflowsUnsigned(x, y), overflows(a, b, &APInt::umul_ov)},
         {mulOverflowsSigned(x, y), overflows(a, b, &APInt::smul_ov)}});
    for (size_t row = 0; row < conditions.size(); ++row)
      ASSERT_EQ(conditions[row].first.is(1), conditions[row].second) << round << " " << row;
  }
}

} // namespace
} // namespace addrfuzz::interpreter
