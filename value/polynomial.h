// Compares terms as polynomials. A SAT solver cannot see that a 64-bit product equals its
// expansion into 32-bit products and carries; here the carries cancel.
#pragma once

#include "value/value.h"

#include <map>
#include <set>
#include <vector>

namespace addrfuzz {

class Algebra {
public:
  /// A term that equals `left - right`, with what the two have in common cancelled.
  Value difference(const Value &left, const Value &right);
  /// The same if all else cancels at once, which takes far less time to tell.
  std::optional<uint64_t> constantDifference(const Value &left, const Value &right);

  /// How many products of atoms `value` is the sum of.
  size_t complexity(const Value &value);
  /// An equal term, in which each part that differs by a constant from one seen before is built on
  /// that.
  Value merged(const Value &value);

private:
  /// A product of atoms, by their sorted numbers. Atoms are 64-bit terms that algebra cannot open.
  using Monomial = std::vector<unsigned>;
  /// Coefficients modulo 2^64.
  using Polynomial = std::map<Monomial, uint64_t>;

  /// Equal to the unsigned number that `value` stands for, modulo 2^bits.
  Polynomial expand(const Value &value, unsigned bits);
  Polynomial expandTerm(const Term &term, unsigned bits);
  Polynomial expandArithmetic(const Term &term, unsigned bits);
  Polynomial expandSlice(const Value &whole, unsigned lowBit, unsigned width, unsigned bits);
  Polynomial expandBitwise(const Term &term, unsigned lowBit, unsigned width);
  /// Modulo 2^(64 - bits).
  Polynomial shiftedDown(const Polynomial &polynomial, unsigned bits);
  Polynomial truncated(const Polynomial &polynomial, unsigned width);
  Polynomial atom(const Value &value);
  Value normalForm(const Value &value);
  Value termOf(const Polynomial &polynomial, unsigned width);

  std::set<const Term *> closed_; ///< Terms that count as atoms.
  std::map<unsigned, Value> atoms_;
  std::map<const Term *, Value> merged_, normalForms_;
  /// By width and polynomial: a term that has it.
  std::map<std::pair<unsigned, Polynomial>, Value> representatives_;
  std::map<std::pair<const Term *, unsigned>, Polynomial> expanded_;
  uint64_t work_ = 0;
};

} // namespace addrfuzz
