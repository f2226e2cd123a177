#include "value/floats.h"
#include "value/polynomial.h"
#include "value/solver.h"
#include "value/term.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace addrfuzz {
namespace {

uint64_t edgyNumber(std::mt19937_64 &random) {
  const uint64_t power = uint64_t{1} << random() % 64;
  const uint64_t choices[] = {0,         1,      ~uint64_t{0},  power,
                              power - 1, -power, random() % 70, random()};
  return choices[random() % std::size(choices)];
}

/// The same seed gives the same expression, whatever kind of value the leaves are.
Value expression(std::mt19937_64 &random, std::span<const Value> leaves, unsigned width,
                 int depth) {
  if (depth == 0)
    return random() % 3 == 0 ? Value::constant(width, edgyNumber(random))
                             : zext(leaves[random() % leaves.size()], width);
  const auto inner = [&](unsigned innerWidth) {
    return expression(random, leaves, innerWidth, static_cast<int>(random() % depth));
  };
  const unsigned other = std::array{1U, 8U, 16U, 32U, 32U, 64U, 64U}[random() % 7];
  const Value first = inner(width), second = inner(width), third = inner(other);
  const Value fourth = inner(other);
  switch (random() % 12) {
  case 0: return select(binary(static_cast<Op>(14 + random() % 3), third, fourth), first, second);
  case 1: return sext(third, width);
  case 2: return zext(extract(third, other / 2, other - other / 2), width);
  case 3: return other < width ? concat(trunc(first, width - other), third) : ~first;
  case 4: return first + second - third.width();
  default: return binary(static_cast<Op>(random() % 14), first, second);
  }
}

TEST(Value, ConstantsLanesAndTermsComputeAlike) {
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    std::mt19937_64 inputs(seed);
    const unsigned width = std::array{1U, 8U, 32U, 64U}[seed % 4], lane = seed % maxLanes;
    const TermScope scope;
    std::vector<Value> constants, lanes, unknowns;
    for (unsigned leaf = 0; leaf < 3; ++leaf) {
      LaneArray numbers;
      for (uint64_t &number : numbers)
        number = edgyNumber(inputs);
      constants.push_back(u64(numbers[lane]));
      lanes.push_back(Value::ofLanes(64, numbers));
      unknowns.push_back(variable(std::to_string(leaf), 64));
    }
    const auto build = [&](const std::vector<Value> &leaves) {
      std::mt19937_64 random(seed);
      return expression(random, leaves, width, 5);
    };
    const uint64_t expected = build(constants).lane(0);
    ASSERT_EQ(build(lanes).lane(lane), expected) << seed;

    const Value term = build(unknowns);
    terms::Substitution evaluate([&](const Term &node) -> std::optional<Value> {
      if (node.op != Op::Variable)
        return std::nullopt;
      return constants[std::stoi(terms::nameOf(node))];
    });
    ASSERT_EQ(evaluate(term).asConstant(), expected) << seed;

    const Value other = zext(unknowns[0] * unknowns[1], width);
    ASSERT_EQ(evaluate(Algebra().difference(term, other)).asConstant(),
              (expected - evaluate(other).lane(0)) & lowBits(width))
        << seed;

    if (seed % 41 == 0) {
      Solver solver(10'000'000);
      Value pinned = ne(term, expected);
      for (unsigned leaf = 0; leaf < 3; ++leaf)
        pinned = pinned & eq(unknowns[leaf], constants[leaf]);
      ASSERT_EQ(solver.solve(pinned).answer, Answer::Unsatisfiable) << seed;
    }
  }
}

TEST(Value, DerivedOperationsMatchTheHost) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    const uint64_t a = edgyNumber(random), b = edgyNumber(random);
    const auto signedA = static_cast<int64_t>(a), signedB = static_cast<int64_t>(b);
    const auto narrow = static_cast<uint32_t>(a);
    int64_t signedResult = 0;
    uint64_t result = 0;
    ASSERT_EQ(countOnes(u64(a)).lane(0), static_cast<uint64_t>(std::popcount(a)));
    ASSERT_EQ(countLeadingZeros(u32(a)).lane(0), static_cast<uint64_t>(std::countl_zero(narrow)));
    ASSERT_EQ(countTrailingZeros(u64(a)).lane(0), static_cast<uint64_t>(std::countr_zero(a)));
    ASSERT_EQ(reverseBits(u32(a)).lane(0), __builtin_bitreverse32(narrow));
    ASSERT_EQ(mulHighSigned(u64(a), b).lane(0),
              static_cast<uint64_t>(__int128{signedA} * signedB >> 64));
    ASSERT_EQ(addOverflowsSigned(u64(a), b).is(1),
              __builtin_add_overflow(signedA, signedB, &signedResult));
    ASSERT_EQ(subOverflowsSigned(u64(a), b).is(1),
              __builtin_sub_overflow(signedA, signedB, &signedResult));
    ASSERT_EQ(mulOverflowsSigned(u64(a), b).is(1),
              __builtin_mul_overflow(signedA, signedB, &signedResult));
    ASSERT_EQ(mulOverflowsUnsigned(u64(a), b).is(1), __builtin_mul_overflow(a, b, &result));
  }
}

TEST(Value, ALaneReadsItsOwnBitOfABallot) {
  const TermScope scope(32);
  const Value odd = trunc(symbolicLane(), 1);
  const Value mask = trunc(ballot(odd), 32) & trunc(maskWithSymbolicLane(), 32);
  EXPECT_TRUE(laneBit(mask).isIdenticalTo(odd));
  EXPECT_EQ(readLane(symbolicLane() * 3, u32(5)).asConstant(), 15U);
  Solver solver(1'000'000);
  EXPECT_EQ(solver.solve(odd & eq(mask, 0)).answer, Answer::Unsatisfiable);
  EXPECT_EQ(solver.solve(~odd & ne(mask, 0)).answer, Answer::Satisfiable);
}

TEST(Solver, FindsAModelAndKeepsToItsBudget) {
  const TermScope scope;
  const Value x = variable("x", 32);
  Solver solver(200'000);
  const Solution inverse = solver.solve(eq(x * 3, 1) & eq(applyUnknown("f", 8, x), 7));
  ASSERT_EQ(inverse.answer, Answer::Satisfiable);
  EXPECT_EQ(inverse.model->evaluate(x), 0xaaaaaaabU);
  EXPECT_EQ(inverse.model->evaluate(applyUnknown("f", 8, x)), 7U);
  const Value factors = zext(x, 64) * zext(variable("y", 32), 64);
  EXPECT_EQ(solver.solve(eq(factors, 0xfffffffbULL * 0xffffffefULL - 2)).answer, Answer::Unknown);
  EXPECT_EQ(solver.stepsLeft(), 0U);
}

TEST(Algebra, CancelsTheCarriesOfAProductInDwords) {
  const TermScope scope;
  const Value base = variable("base", 64), factor = variable("factor", 64),
              index = variable("index", 32) + 5;
  const Value low = zext(index, 64) * zext(trunc(factor, 32), 64);
  const Value high =
      extract(low, 32, 32) + index * extract(factor, 32, 32) + ashr(index, 31) * trunc(factor, 32);
  const Value lowSum = zext(trunc(low, 32), 64) + zext(trunc(base, 32), 64);
  const Value highSum = high + extract(base, 32, 32);
  const Value meant = base + sext(index, 64) * factor;
  Algebra algebra;
  EXPECT_TRUE(
      algebra
          .difference(concat(highSum + zext(extract(lowSum, 32, 1), 32), trunc(lowSum, 32)), meant)
          .is(0));
  EXPECT_FALSE(algebra.difference(concat(highSum, trunc(lowSum, 32)), meant).asConstant());
}

TEST(Floats, RoundToEachFormat) {
  EXPECT_EQ(encodeFloat(16, 1.5), 0x3e00U);
  EXPECT_EQ(encodeFloat(32, 0.1), 0x3dcccccdU);
  EXPECT_EQ(decodeFloat(16, 0xc000), -2.0);
}

} // namespace
} // namespace addrfuzz
