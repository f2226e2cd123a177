// Floating point. A result is definite only if no legal compilation can round it differently.
#include "oracle/interpreter/run.h"
#include "oracle/interpreter/tolerances.h"

#include <cmath>

namespace addrfuzz::interpreter {
namespace {

constexpr double notDefinite = NAN;

/// Denormals may be flushed and NaNs changed, so both read as `notDefinite`.
double decode(FloatFormat format, uint64_t bits) {
  const double number = format.decode(bits);
  return number != 0 && std::abs(number) < format.leastNormal() ? notDefinite : number;
}

double ifExactIn(FloatFormat format, double number) {
  return decode(format, format.encode(number)) == number ? number : notDefinite;
}

double exactSum(double a, double b) {
  const double sum = a + b;
  return std::isfinite(sum) && sum - a == b && sum - b == a ? sum : notDefinite;
}

double exactProduct(FloatFormat format, double a, double b) {
  const double product = a * b;
  // A double holds any product of narrower numbers.
  const bool exact = format.width < 64 || a == 0 || b == 0 ||
                     (std::abs(product) > 0x1p-900 && std::fma(a, b, -product) == 0);
  return exact && std::isfinite(product) ? ifExactIn(format, product) : notDefinite;
}

double exactInteger(uint64_t magnitude) {
  return std::countl_zero(magnitude) + std::countr_zero(magnitude) >= 11
             ? static_cast<double>(magnitude)
             : notDefinite;
}

double arithmetic(const Float &operation, double a, double b, double c) {
  const bool zerosDiffer = a == b && std::signbit(a) != std::signbit(b);
  switch (operation.op) {
  case FloatOp::Add: return exactSum(a, b);
  case FloatOp::Sub: return exactSum(a, -b);
  case FloatOp::Mul: return exactProduct(operation.to, a, b);
  case FloatOp::MulAdd: return exactSum(exactProduct(operation.to, a, b), c);
  case FloatOp::Min: return zerosDiffer ? notDefinite : std::min(a, b);
  case FloatOp::Max: return zerosDiffer ? notDefinite : std::max(a, b);
  case FloatOp::Negate: return -a;
  case FloatOp::Abs: return std::abs(a);
  case FloatOp::CopySign: return std::copysign(a, b);
  case FloatOp::Floor: return std::floor(a);
  case FloatOp::Ceil: return std::ceil(a);
  case FloatOp::Trunc: return std::trunc(a);
  case FloatOp::RoundEven: return std::nearbyint(a);
  default: return a;
  }
}

/// The result in one lane, if it is definite.
std::optional<uint64_t> inLane(const Float &operation, unsigned fromWidth,
                               std::span<const uint64_t> bits) {
  using enum FloatOp;
  const FloatOp op = operation.op;
  double result = 0;
  if (op == FromUnsigned || op == FromSigned) {
    const bool negative = op == FromSigned && signExtend(bits[0], fromWidth) < 0;
    result = negative ? -exactInteger(-bits[0] & lowBits(fromWidth)) : exactInteger(bits[0]);
  } else {
    std::array<double, 3> numbers{};
    for (size_t index = 0; index < operation.operands.size(); ++index) {
      numbers[index] = decode(operation.from, bits[index]);
      if (std::isnan(numbers[index]) ||
          (operation.fastMath.noInfinities && std::isinf(numbers[index])))
        return std::nullopt;
    }
    const auto [a, b, c] = numbers;
    if (op == Compare)
      return operation.relations >> (a == b ? 0 : a > b ? 1 : 2) & 1;
    if (op == ToSigned || op == ToUnsigned)
      return asInteger(operation, std::trunc(a));
    if (op == CopySign && b == 0 && operation.fastMath.noSignedZeros)
      return std::nullopt;
    result = arithmetic(operation, a, b, c);
  }
  if (std::isnan(ifExactIn(operation.to, result)) ||
      (result == 0 && operation.fastMath.noSignedZeros))
    return std::nullopt;
  return operation.to.encode(result);
}

void computeExactly(const Run &run, const Float &operation,
                    const std::array<const Cell *, 3> &operands, Cell &result) {
  // All ones in 64 bits marks a lane with no definite result. As an integer it is merely lost.
  const auto bitsOf = [&](size_t index) {
    return operands[index] ? operands[index]->bits : u32(0);
  };
  const unsigned fromWidth = operands[0]->bits.width(), width = operation.result.width;
  const Value outcome =
      mapLanes(64, {bitsOf(0), bitsOf(1), bitsOf(2)}, [&](std::span<const uint64_t> bits) {
        const auto found = inLane(operation, fromWidth, bits);
        return found ? *found & lowBits(width) : UINT64_MAX;
      });
  result.bits = trunc(outcome, width);
  result.opaque = either(result.opaque, run.inActive(eq(outcome, UINT64_MAX)));
}

} // namespace

Cell computeFloat(Run &run, const Float &operation, const std::array<const Cell *, 3> &operands) {
  const unsigned width = operation.result.width;
  const FloatOp op = operation.op;
  Cell result{Value::constant(width, 0)};
  for (size_t index = 0; index < operation.operands.size(); ++index) {
    result.inheritVagueness(*operands[index]);
    // A sign may be known without its operand, and the emulator follows no condition.
    if (run.followsSources && (op != FloatOp::CopySign || index == 0) &&
        operands[index]->bits.width() > 1)
      result.sources = run.expectation.sources.unite(result.sources, operands[index]->sources);
  }
  result.sources = select(result.poison, u32(0), result.sources);
  const bool reassociates =
      operation.fastMath.reassociate && (op <= FloatOp::MulAdd || op >= FloatOp::Divide);
  if (reassociates || op >= FloatOp::Divide)
    result.opaque = bit(true);
  if (mayHold(run.active() & ~result.tainted()))
    computeExactly(run, operation, operands, result);
  if (run.followsSources && !reassociates && mayHold(result.opaque & run.active()))
    approximate(operation, operands, result.opaque & run.active(), result);
  return result;
}

void execute(Run &run, const Float &operation) {
  std::array<const Cell *, 3> operands{};
  for (size_t index = 0; index < operation.operands.size(); ++index)
    operands[index] = &run[operation.operands[index]];
  run[operation.result] = computeFloat(run, operation, operands);
}

void execute(Run &run, const Opaque &opaque) {
  Cell result{.opaque = bit(true)};
  if (run.followsSources) {
    for (const Slot slot : opaque.sources) {
      result.sources = run.expectation.sources.unite(result.sources, run[slot].sources);
      result.poison = either(result.poison, run[slot].poison);
    }
    result.sources = select(std::exchange(result.poison, bit(false)), u32(0), result.sources);
    if (opaque.acrossLanes)
      result.sources = run.expectation.sources.uniteLanes(result.sources, run.active());
  }
  for (const Slot slot : opaque.results) {
    result.bits = Value::constant(slot.width, 0);
    run[slot] = result;
  }
}

} // namespace addrfuzz::interpreter
