#include "value/polynomial.h"

#include "value/term.h"

#include <algorithm>
#include <bit>

namespace addrfuzz {
namespace {

using Polynomial = std::map<std::vector<unsigned>, uint64_t>;
using terms::knownZero;

/// Beyond this a product is left unexpanded.
constexpr size_t maxMonomials = 2000;

/// Once this many monomials have been handled, nothing more is opened. The solver's budget does not
/// cover algebra, which on a long kernel could take far longer than the solver.
constexpr uint64_t maxWork = 1'000'000;

uint64_t power(unsigned exponent) { return exponent >= 64 ? 0 : uint64_t{1} << exponent; }

Polynomial constant(uint64_t number) {
  return number == 0 ? Polynomial{} : Polynomial{{{}, number}};
}

void addTerm(Polynomial &sum, const std::vector<unsigned> &monomial, uint64_t coefficient) {
  uint64_t &total = sum[monomial];
  total += coefficient;
  if (total == 0)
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

/// For a term that rounds down to a small power of two, its exponent; else 0.
unsigned droppedLowBits(const Term &term) {
  const uint64_t dropped =
      term.op == Op::And ? ~term.operands[1].asConstant().value_or(UINT64_MAX) & lowBits(term.width)
                         : 0;
  return dropped < 256 && std::has_single_bit(dropped + 1) ? std::bit_width(dropped) : 0;
}

bool isBitwise(const Term &term) {
  const auto &[first, second, third] = term.operands;
  const bool isSum = (term.op == Op::Or || term.op == Op::Xor) &&
                     ((knownZero(first) | knownZero(second)) == lowBits(term.width));
  const bool isComplement = term.op == Op::Xor && second.is(lowBits(term.width));
  return !isSum && !isComplement && droppedLowBits(term) == 0 &&
         (term.op == Op::And || term.op == Op::Or || term.op == Op::Xor || term.op == Op::Select);
}

} // namespace

Value Algebra::difference(const Value &left, const Value &right) {
  if (work_ > maxWork)
    return left - right;
  const unsigned width = left.width();
  const Polynomial opened = plus(expand(left, width), expand(right, width), -1);
  if (Value whole = termOf(opened, width); whole.isConcrete())
    return whole;
  // What is left goes to the solver, which does better if the parts that both sides share stay
  // whole.
  const Value first = merged(left), second = merged(right);
  const std::set<const Term *> inFirst = terms::nodesOf({&first, 1});
  Algebra outer;
  outer.work_ = work_;
  for (const Term *node : terms::nodesOf({&second, 1}))
    if (inFirst.contains(node) && node->width > 1 && node->op != Op::Extract &&
        node->op != Op::Concat)
      outer.closed_.insert(node);
  const Polynomial closed = plus(outer.expand(first, width), outer.expand(second, width), -1);
  work_ = outer.work_ + inFirst.size();
  return reduced(closed, width).size() <= reduced(opened, width).size() + 1
             ? outer.termOf(closed, width)
             : termOf(opened, width);
}

std::optional<uint64_t> Algebra::constantDifference(const Value &left, const Value &right) {
  const unsigned width = left.width();
  Polynomial rest = reduced(plus(expand(left, width), expand(right, width), -1), width);
  const uint64_t number = rest[{}];
  return rest.size() == 1 ? std::optional(number & lowBits(width)) : std::nullopt;
}

size_t Algebra::complexity(const Value &value) {
  const Polynomial polynomial = expand(value, value.width());
  return polynomial.size() - polynomial.count({});
}

Value Algebra::merged(const Value &value) {
  const Term *term = value.term();
  if (!term)
    return value;
  if (const auto known = merged_.find(term); known != merged_.end())
    return known->second;
  const auto &[first, second, third] = term->operands;
  const auto rebuilt = [&] {
    return terms::rebuild(*term, {merged(first), merged(second), merged(third)});
  };
  if (term->op == Op::Unknown || term->op == Op::Ballot)
    return value;
  if (term->width == 1)
    return merged_[term] = rebuilt();

  std::pair key(term->width, expand(value, term->width));
  const uint64_t offset = key.second[{}];
  key.second.erase(Monomial());
  if (key.second.empty())
    return Value::constant(term->width, offset);
  if (!representatives_.contains(key)) {
    const Value own = rebuilt();
    if (representatives_.try_emplace(key, own - offset).second)
      return merged_[term] = own;
  }
  return merged_[term] = representatives_.at(key) + offset;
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
  if (!value.term())
    return value;
  if (const auto known = normalForms_.find(value.term()); known != normalForms_.end())
    return known->second;
  return normalForms_[value.term()] = termOf(expand(value, value.width()), value.width());
}

Polynomial Algebra::shiftedDown(const Polynomial &polynomial, unsigned bits) {
  if (bits == 0 || bits >= 64)
    return bits == 0 ? polynomial : Polynomial{};
  const Polynomial remainder = reduced(polynomial, bits);
  Polynomial quotient;
  for (const auto &[monomial, coefficient] : plus(polynomial, remainder, -1))
    addTerm(quotient, monomial, static_cast<int64_t>(coefficient) >> bits);
  // A common factor of two is cancelled, so that a shifted value has the carries of the original.
  unsigned common = bits - 1;
  for (const auto &[monomial, coefficient] : remainder)
    if (!monomial.empty())
      common = std::min<unsigned>(common, std::countr_zero(coefficient));
  Polynomial lowest;
  for (const auto &[monomial, coefficient] : remainder)
    addTerm(lowest, monomial, static_cast<int64_t>(coefficient) >> common);
  return plus(std::move(quotient), atom(lshr(termOf(lowest, 64), bits - common)));
}

Polynomial Algebra::truncated(const Polynomial &polynomial, unsigned width) {
  const Polynomial remainder = reduced(polynomial, width);
  return plus(remainder, shiftedDown(remainder, width), -power(width));
}

Polynomial Algebra::expand(const Value &value, unsigned bits) {
  if (bits == 0 || !value.term())
    return constant(bits == 0 ? 0 : value.lane(0));
  const std::pair key(value.term(), bits);
  auto known = expanded_.find(key);
  if (known == expanded_.end())
    known = expanded_.insert_or_assign(key, reduced(expandTerm(*value.term(), bits), bits)).first;
  work_ += known->second.size();
  return known->second;
}

Polynomial Algebra::expandTerm(const Term &term, unsigned bits) {
  const auto &[first, second, third] = term.operands;
  const auto above = [bits](unsigned width) { return bits - std::min(bits, width); };
  if (closed_.contains(&term) || work_ > maxWork)
    return atom(Value::ofTerm(&term));
  if (const unsigned dropped = droppedLowBits(term))
    return plus(expand(first, bits), atom(normalForm(trunc(first, dropped))), -1);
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
  if (isBitwise(*whole.term()) && !closed_.contains(whole.term()))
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
  return atom(term.op == Op::Select ? select(merged(first), part(second), part(third))
                                    : binary(term.op, part(first), part(second)));
}

} // namespace addrfuzz
