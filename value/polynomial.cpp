#include "value/polynomial.h"

#include "value/term.h"

#include <algorithm>

namespace addrfuzz {
namespace {

using Polynomial = std::map<std::vector<unsigned>, uint64_t>;
using terms::knownZero;

/// Beyond this a product is left unexpanded.
constexpr size_t maxMonomials = 2000;

uint64_t power(unsigned exponent) { return exponent >= 64 ? 0 : uint64_t{1} << exponent; }

Polynomial constant(uint64_t number) {
  return number == 0 ? Polynomial{} : Polynomial{{{}, number}};
}

void addTerm(Polynomial &sum, const std::vector<unsigned> &monomial, uint64_t coefficient) {
  if ((sum[monomial] += coefficient) == 0)
    sum.erase(monomial);
}

Polynomial plus(Polynomial sum, const Polynomial &addend, uint64_t factor = 1) {
  for (const auto &[monomial, coefficient] : addend)
    addTerm(sum, monomial, coefficient * factor);
  return sum;
}

Polynomial times(const Polynomial &left, const Polynomial &right) {
  Polynomial product;
  for (const auto &[leftAtoms, leftFactor] : left) {
    for (const auto &[rightAtoms, rightFactor] : right) {
      std::vector<unsigned> atoms;
      std::ranges::merge(leftAtoms, rightAtoms, std::back_inserter(atoms));
      addTerm(product, atoms, leftFactor * rightFactor);
    }
  }
  return product;
}

/// One form for all polynomials that agree modulo 2^bits.
Polynomial reduced(const Polynomial &polynomial, unsigned bits) {
  Polynomial result;
  for (const auto &[monomial, coefficient] : polynomial)
    addTerm(result, monomial, signExtend(coefficient, bits));
  return result;
}

bool isBitwise(const Term &term) {
  const auto &[first, second, third] = term.operands;
  const bool isSum = (term.op == Op::Or || term.op == Op::Xor) &&
                     ((knownZero(first) | knownZero(second)) == lowBits(term.width));
  const bool isComplement = term.op == Op::Xor && second.is(lowBits(term.width));
  return !isSum && !isComplement &&
         (term.op == Op::And || term.op == Op::Or || term.op == Op::Xor || term.op == Op::Select);
}

} // namespace

Value Algebra::difference(const Value &left, const Value &right) {
  const unsigned width = left.width();
  return termOf(plus(expand(left, width), expand(right, width), -1), width);
}

Polynomial Algebra::atom(const Value &value) {
  const Value wide = zext(value, 64);
  if (const auto number = wide.asConstant())
    return constant(*number);
  atoms_.emplace(wide.term()->id, wide);
  return {{{wide.term()->id}, 1}};
}

Value Algebra::termOf(const Polynomial &polynomial, unsigned width) {
  Value sum = Value::constant(width, 0);
  for (const auto &[monomial, coefficient] : reduced(polynomial, width)) {
    Value product = Value::constant(width, 1);
    for (const unsigned id : monomial)
      product = product * trunc(atoms_.at(id), width);
    sum = static_cast<int64_t>(coefficient) < 0 ? sum - product * -coefficient
                                                : sum + product * coefficient;
  }
  return sum;
}

Value Algebra::normalForm(const Value &value) {
  return value.term() ? termOf(expand(value, value.width()), value.width()) : value;
}

Polynomial Algebra::shiftedDown(const Polynomial &polynomial, unsigned bits) {
  if (bits == 0 || bits >= 64)
    return bits == 0 ? polynomial : Polynomial{};
  const Polynomial remainder = reduced(polynomial, bits);
  Polynomial quotient;
  for (const auto &[monomial, coefficient] : plus(polynomial, remainder, -1))
    addTerm(quotient, monomial, static_cast<int64_t>(coefficient) >> bits);
  return plus(std::move(quotient), atom(lshr(termOf(remainder, 64), bits)));
}

Polynomial Algebra::truncated(const Polynomial &polynomial, unsigned width) {
  const Polynomial remainder = reduced(polynomial, width);
  return plus(remainder, shiftedDown(remainder, width), -power(width));
}

Polynomial Algebra::expand(const Value &value, unsigned bits) {
  if (bits == 0 || !value.term())
    return constant(bits == 0 ? 0 : value.lane(0));
  const std::pair key(value.term(), bits);
  if (const auto known = expanded_.find(key); known != expanded_.end())
    return known->second;
  return expanded_[key] = reduced(expandTerm(*value.term(), bits), bits);
}

Polynomial Algebra::expandTerm(const Term &term, unsigned bits) {
  const auto &[first, second, third] = term.operands;
  const auto above = [bits](unsigned width) { return bits - std::min(bits, width); };
  if (isBitwise(term))
    return expandBitwise(term, 0, std::min(bits, term.width));
  switch (term.op) {
  case Op::Or:
  case Op::Xor:
    if (second.is(lowBits(term.width)))
      return plus(constant(lowBits(term.width)), expand(first, bits), -1);
    return plus(expand(first, bits), expand(second, bits));
  case Op::Add:
  case Op::Sub:
  case Op::Mul: return expandArithmetic(term, bits);
  case Op::Concat:
    // A left shift is built as a concatenation, and must expand like the product that it is.
    if (second.is(0) && bits > term.width && first.term() && first.term()->op == Op::Extract &&
        first.term()->parameter == 0)
      return truncated(expand(Value::ofTerm(&term), term.width), term.width);
    return plus(expand(second, bits), expand(first, above(second.width())), power(second.width()));
  case Op::Extract: return expandSlice(first, term.parameter, term.width, bits);
  case Op::SignExtend:
    return plus(expand(first, bits), expand(isNegative(first), above(first.width())),
                power(term.width) - power(first.width()));
  case Op::Variable:
  case Op::Unknown:
  case Op::Ballot: return atom(Value::ofTerm(&term));
  default: return atom(binary(term.op, normalForm(first), normalForm(second)));
  }
}

Polynomial Algebra::expandArithmetic(const Term &term, unsigned bits) {
  const auto &[first, second, third] = term.operands;
  const unsigned needed = std::min(bits, term.width);
  const Polynomial left = expand(first, needed), right = expand(second, needed);
  if (term.op == Op::Mul && left.size() * right.size() > maxMonomials)
    return atom(Value::ofTerm(&term));
  const Polynomial result =
      term.op == Op::Mul ? times(left, right) : plus(left, right, term.op == Op::Add ? 1 : -1);
  return bits > term.width ? truncated(result, term.width) : result;
}

Polynomial Algebra::expandSlice(const Value &whole, unsigned lowBit, unsigned width,
                                unsigned bits) {
  const unsigned top = lowBit + width;
  if (isBitwise(*whole.term()))
    return expandBitwise(*whole.term(), lowBit, std::min(bits, width));
  const bool nothingAbove = top == 64 || terms::greatest(whole) >> top == 0;
  if (bits <= width || (nothingAbove && lowBit + bits <= 64))
    return shiftedDown(expand(whole, lowBit + bits), lowBit);
  const Polynomial below = expand(whole, top);
  if (lowBit + bits <= 64)
    return plus(shiftedDown(below, lowBit), shiftedDown(below, top), -power(width));
  return truncated(shiftedDown(below, lowBit), width);
}

/// The machine works on dwords, so a wider operation is two atoms on both sides.
Polynomial Algebra::expandBitwise(const Term &term, unsigned lowBit, unsigned width) {
  if (lowBit < 32 && lowBit + width > 32)
    return plus(expandBitwise(term, lowBit, 32 - lowBit),
                expandBitwise(term, 32, lowBit + width - 32), power(32 - lowBit));
  const auto &[first, second, third] = term.operands;
  const auto part = [&](const Value &operand) {
    return normalForm(extract(operand, lowBit, width));
  };
  return atom(term.op == Op::Select ? select(normalForm(first), part(second), part(third))
                                    : binary(term.op, part(first), part(second)));
}

} // namespace addrfuzz
