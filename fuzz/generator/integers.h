// Integer instructions. Each computes its result for all launches and lanes as it is written, and
// carries only flags that hold.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

enum class Binary : uint8_t {
  Add,
  Sub,
  Mul,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  UDiv,
  URem,
  UMin,
  SMax,
};

enum class Predicate : uint8_t { Eq, Ne, Ult, Uge, Slt, Sge };

/// For a value that is written by other means.
const Integer &adopt(Draft &draft, std::string text, unsigned width, std::vector<Value> samples);
const Integer &constant(Draft &draft, unsigned width, uint64_t bits);
/// A value that the compiler cannot see: a new argument, or one that is loaded.
const Integer &input(Draft &draft, unsigned width, const PerLaunch &numbers);
/// Puts the word into the table, and loads it.
std::string loadFromTable(Draft &draft, const std::string &type, const InputWord &word);

/// Shifts must be by less than the width, and divisors must not be 0.
const Integer &binary(Draft &draft, Binary operation, const Integer &left, const Integer &right);
const Integer &binary(Draft &draft, Binary operation, const Integer &left, uint64_t right);
const Integer &resize(Draft &draft, const Integer &value, unsigned width, bool isSigned);
const Integer &compare(Draft &draft, Predicate predicate, const Integer &left,
                       const Integer &right);
const Integer &choose(Draft &draft, const Integer &condition, const Integer &ifTrue,
                      const Integer &ifFalse);

const Variable &asVariable(Draft &draft, const Integer &value, bool isSigned);
std::vector<Value> uniformSamples(unsigned width, const PerLaunch &numbers);

} // namespace addrfuzz::generator
