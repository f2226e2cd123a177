// The primitive operations that all others are built from, and what they mean on numbers.
#pragma once

#include "value/value.h"

namespace addrfuzz {

enum class Op : uint8_t {
  // Two operands of one width.
  Add,
  Sub,
  Mul,
  MulHigh,
  UDiv,
  URem,
  SDiv,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Eq,
  Ult,
  Slt,
  // Others.
  Select,
  Extract,
  Concat,
  SignExtend,
  // Only in terms.
  Variable,
  Unknown,
  Ballot,
};

constexpr bool isComparison(Op op) { return op == Op::Eq || op == Op::Ult || op == Op::Slt; }

constexpr bool isCommutative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::MulHigh || op == Op::And || op == Op::Or ||
         op == Op::Xor || op == Op::Eq;
}

/// The result may have stray bits above `width`.
template <Op op>
constexpr uint64_t compute(unsigned width, uint64_t a, uint64_t b) {
  [[maybe_unused]] const auto negative = [width](uint64_t x) { return signExtend(x, width) < 0; };
  [[maybe_unused]] const auto magnitude = [&](uint64_t x) {
    return negative(x) ? -x & lowBits(width) : x;
  };
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::MulHigh: return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> width);
  case Op::UDiv: return b == 0 ? ~uint64_t{0} : a / b;
  case Op::URem: return b == 0 ? a : a % b;
  case Op::SDiv: {
    const uint64_t quotient = b == 0 ? ~uint64_t{0} : magnitude(a) / magnitude(b);
    return negative(a) == negative(b) ? quotient : -quotient;
  }
  case Op::SRem: {
    const uint64_t remainder = b == 0 ? magnitude(a) : magnitude(a) % magnitude(b);
    return negative(a) ? -remainder : remainder;
  }
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Shl: return b >= width ? 0 : a << b;
  case Op::LShr: return b >= width ? 0 : a >> b;
  case Op::AShr: return signExtend(a, width) >> (b >= width ? width - 1 : b);
  case Op::Eq: return a == b;
  case Op::Ult: return a < b;
  case Op::Slt: return signExtend(a, width) < signExtend(b, width);
  default: std::unreachable();
  }
}

/// Calls `body.operator()<op>()`, so that a loop in it is compiled once for each operation.
template <Op candidate = Op::Add, typename Body>
[[gnu::always_inline]] constexpr auto withOp(Op op, Body &&body) {
  if constexpr (candidate != Op::Slt)
    if (op != candidate)
      return withOp<static_cast<Op>(static_cast<unsigned>(candidate) + 1)>(op, body);
  return body.template operator()<candidate>();
}

constexpr uint64_t compute(Op op, unsigned width, uint64_t a, uint64_t b) {
  return withOp(op, [&]<Op known>() { return compute<known>(width, a, b); });
}

/// Any of the operations on two operands of one width.
Value binary(Op op, const Value &left, const Value &right);

} // namespace addrfuzz
