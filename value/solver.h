// Symbolic values, and the questions that Z3 answers about them.
#pragma once

#include "value/value.h"

#include <memory>
#include <string_view>

namespace addrfuzz {

/// Owns the terms that this thread makes while it lives. Symbolic values must not outlive it.
class TermScope {
public:
  explicit TermScope(unsigned waveSize = maxLanes);
  ~TermScope();
  TermScope(const TermScope &) = delete;
  TermScope &operator=(const TermScope &) = delete;
};

/// An unknown that is the same in all lanes. The same name and width give the same unknown.
Value variable(std::string_view name, unsigned width);
/// An unknown that is independent of all others, and may differ between lanes.
Value freshVariable(unsigned width);
/// The number, 32 bits wide and below the wave size, of the arbitrary lane that terms describe.
Value symbolicLane();
/// A 64-bit mask of lanes, of which nothing is known but that the arbitrary lane is in it.
Value maskWithSymbolicLane();
/// An unknown for each name and argument term. The solver is not told that equal arguments give
/// equal results, which keeps its formulas small: a model may break that, and a proof cannot use
/// it.
Value applyUnknown(std::string_view name, unsigned resultWidth, const Value &argument);

/// Values for all unknowns.
class Model {
public:
  virtual ~Model() = default;
  virtual uint64_t evaluate(const Value &value) = 0;
};

enum class Answer { Satisfiable, Unsatisfiable, Unknown };

struct Solution {
  Answer answer;
  std::unique_ptr<Model> model; ///< Only if satisfiable. Must not outlive its solver.
};

class Solver {
public:
  /// `steps` is Z3's resource limit for all questions together, so that runs repeat.
  explicit Solver(uint64_t steps);
  ~Solver();

  /// Can `condition` hold? Spends at most `stepsAtMost` of the steps that are left.
  Solution solve(const Value &condition, uint64_t stepsAtMost = UINT64_MAX);
  uint64_t stepsLeft() const;

private:
  class Z3;
  std::unique_ptr<Z3> z3_;
};

} // namespace addrfuzz
