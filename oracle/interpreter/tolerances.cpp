#include "oracle/interpreter/tolerances.h"

#include "value/lanes.h"

#include <algorithm>
#include <cmath>

namespace addrfuzz::interpreter {
namespace {

using enum FloatOp;

/// A tolerance is a float with its value's position in this list in the two lowest bits.
constexpr auto formats = std::to_array<FloatFormat>({{16}, {16, true}, {32}, {64}});

/// In units in the last place: what division, roots and the like may add to plain rounding.
constexpr double approximationUlps = 16;
/// Well away from where division scales its operands and a tolerance overflows.
constexpr double largest = 0x1p60, largestHalf = 0x1p14, leastTolerance = 0x1p-120;

/// The real value is within `radius` of `centre`.
struct Ball {
  double centre = 0, radius = INFINITY;

  double low() const { return centre - radius; }
  double high() const { return centre + radius; }
  double reach() const { return std::abs(centre) + radius; }
  bool isBounded() const { return reach() < largest; }
};

uint64_t packTolerance(FloatFormat format, double radius) {
  const auto rounded = static_cast<float>(std::max(radius, leastTolerance));
  return ((std::bit_cast<uint32_t>(rounded) + 8) & ~3U) |
         (std::ranges::find(formats, format) - formats.begin());
}

Ball ballOf(uint64_t bits, uint64_t tolerance) {
  return {formats[tolerance & 3].decode(bits),
          std::bit_cast<float>(static_cast<uint32_t>(tolerance))};
}

Ball operandIn(const Cell &cell, const Value &vague, const Float &operation, unsigned lane) {
  const uint64_t bits = cell.bits.lane(lane), tolerance = cell.tolerance.lane(lane);
  const bool isInteger = operation.op == FromSigned || operation.op == FromUnsigned;
  if (vague.lane(lane) != 0)
    return tolerance != 0 && !isInteger && formats[tolerance & 3] == operation.from
               ? ballOf(bits, tolerance)
               : Ball();
  if (isInteger)
    return {operation.op == FromSigned ? static_cast<double>(signExtend(bits, cell.bits.width()))
                                       : static_cast<double>(bits),
            0};
  const double number = operation.from.decode(bits);
  return {number, std::abs(number) < operation.from.leastNormal() ? std::abs(number) : 0};
}

Ball rounded(FloatFormat format, Ball ball, double ulps = 0) {
  // Once for the machine's rounding, and once for the interpreter's.
  ball.radius += (2 + ulps) * format.epsilon() * ball.reach() + format.leastNormal();
  return format.width == 16 && !format.brain && ball.reach() >= largestHalf ? Ball() : ball;
}

Ball product(const Ball &a, const Ball &b) {
  return {a.centre * b.centre, std::abs(a.centre) * b.radius + b.reach() * a.radius};
}

template <typename Function>
Ball monotonic(const Ball &a, const Function &function) {
  const double centre = function(a.centre);
  // A NaN at either end leaves it unbounded.
  return {centre, std::abs(function(a.low()) - centre) + std::abs(function(a.high()) - centre)};
}

Ball reciprocal(FloatFormat format, const Ball &a) {
  // The reciprocal may be rounded to the format by itself.
  return std::abs(a.centre) > 2 * a.radius + format.leastNormal()
             ? rounded(format, monotonic(a, [](double x) { return 1 / x; }), approximationUlps)
             : Ball();
}

Ball compute(FloatOp op, FloatFormat format, const Ball &a, const Ball &b, const Ball &c) {
  const auto root = [&] {
    return rounded(format, monotonic(a, [](double x) { return std::sqrt(x); }), approximationUlps);
  };
  switch (op) {
  case Add: return rounded(format, {a.centre + b.centre, a.radius + b.radius});
  case Sub: return rounded(format, {a.centre - b.centre, a.radius + b.radius});
  case Mul: return rounded(format, product(a, b));
  case MulAdd: return compute(Add, format, compute(Mul, format, a, b, {}), c, {});
  case Min: return {std::min(a.centre, b.centre), std::max(a.radius, b.radius)};
  case Max: return {std::max(a.centre, b.centre), std::max(a.radius, b.radius)};
  case Negate: return {-a.centre, a.radius};
  case Abs: return {std::abs(a.centre), a.radius};
  case CopySign:
    return std::abs(b.centre) > b.radius ? Ball{std::copysign(a.centre, b.centre), a.radius}
                                         : Ball();
  case Keep: return a;
  case Convert:
  case FromSigned:
  case FromUnsigned: return rounded(format, a);
  case Divide: return rounded(format, product(a, reciprocal(format, b)));
  case Reciprocal: return reciprocal(format, a);
  case Root: return root();
  case ReciprocalRoot: return reciprocal(format, root());
  case Exp:
  case Exp2:
    // The argument's scaling is rounded too.
    return rounded(format,
                   monotonic(a, [op](double x) { return op == Exp ? std::exp(x) : std::exp2(x); }),
                   approximationUlps + 4 * a.reach());
  case Log:
  case Log2: {
    Ball ball = monotonic(a, [op](double x) { return op == Log ? std::log(x) : std::log2(x); });
    ball.radius += approximationUlps * format.epsilon();
    return rounded(format, ball, approximationUlps);
  }
  default: return {};
  }
}

/// For the operations whose result is the same over stretches of their operands.
std::optional<uint64_t> decide(const Float &operation, const Ball &a, const Ball &b) {
  if (operation.op == FloatOp::Compare) {
    if (a.low() > b.high() || a.high() < b.low())
      return operation.relations >> (a.centre > b.centre ? 1 : 2) & 1;
    return std::nullopt;
  }
  const auto whole = [&](double x) {
    return operation.op == Floor       ? std::floor(x)
           : operation.op == Ceil      ? std::ceil(x)
           : operation.op == RoundEven ? std::nearbyint(x)
                                       : std::trunc(x);
  };
  const double number = whole(a.low());
  if (number != whole(a.high()))
    return std::nullopt;
  if (operation.op == ToSigned || operation.op == ToUnsigned)
    return asInteger(operation, number);
  return number != 0 ? std::optional(operation.to.encode(number)) : std::nullopt;
}

} // namespace

std::optional<uint64_t> asInteger(const Float &conversion, double whole) {
  const bool isSigned = conversion.op == ToSigned;
  const double limit = std::ldexp(1, conversion.result.width - (isSigned ? 1 : 0));
  if (whole >= limit || whole < (isSigned ? -limit : 0))
    return std::nullopt;
  return whole < 0 ? -static_cast<uint64_t>(-whole) : static_cast<uint64_t>(whole);
}

void approximate(const Float &operation, const std::array<const Cell *, 3> &operands,
                 const Value &lanes, Cell &result) {
  const FloatOp op = operation.op;
  const bool decides = op == FloatOp::Compare || op == ToSigned || op == ToUnsigned ||
                       (op >= Floor && op <= RoundEven);
  const size_t count = operation.operands.size();
  std::array<Value, 3> vague;
  Value candidates = lanes & ~result.poison;
  for (size_t index = 0; index < count; ++index) {
    vague[index] = operands[index]->vague();
    candidates = candidates & ~(vague[index] & eq(operands[index]->tolerance, 0));
  }
  if (!mayHold(candidates))
    return;
  LaneArray bits{}, tolerances{};
  uint64_t known = 0;
  for (const unsigned lane : lanesOf(candidates)) {
    std::array<Ball, 3> balls{Ball{0, 0}, {0, 0}, {0, 0}};
    for (size_t index = 0; index < count; ++index)
      balls[index] = operandIn(*operands[index], vague[index], operation, lane);
    if (!std::ranges::all_of(balls, &Ball::isBounded))
      continue;
    if (decides) {
      const auto decided = decide(operation, balls[0], balls[1]);
      bits[lane] = decided.value_or(0) & lowBits(result.bits.width());
      known |= uint64_t{decided.has_value()} << lane;
    } else if (const Ball ball = compute(op, operation.to, balls[0], balls[1], balls[2]);
               ball.isBounded()) {
      bits[lane] = operation.to.encode(ball.centre);
      tolerances[lane] = packTolerance(operation.to, ball.radius);
      known |= uint64_t{1} << lane;
    }
  }
  result.bits =
      select(Value::ofMask(known), Value::ofLanes(result.bits.width(), bits), result.bits);
  if (decides)
    result.opaque = result.opaque & ~Value::ofMask(known);
  else
    result.tolerance = Value::ofLanes(32, tolerances);
}

std::optional<FloatRange> rangeOf(uint64_t bits, uint64_t tolerance) {
  if (tolerance == 0)
    return std::nullopt;
  const FloatFormat format = formats[tolerance & 3];
  // Encoding the ends may round them inwards.
  const Ball ball = rounded(format, ballOf(bits, tolerance));
  if (!ball.isBounded())
    return std::nullopt;
  return FloatRange{format.width, format.encode(ball.low()), format.encode(ball.high())};
}

} // namespace addrfuzz::interpreter
