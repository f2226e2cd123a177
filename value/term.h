// Solver terms: a graph in which equal terms are one node. It is ours rather than Z3's because it
// knows which terms differ between lanes, and rewrites the machine's idioms before Z3 sees them.
#pragma once

#include "value/operation.h"

#include <functional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>

namespace addrfuzz {

struct Term {
  Op op;
  unsigned width;
  unsigned parameter; ///< Extract: the low bit. Variable and Unknown: the number of the name.
  std::array<Value, 3> operands; ///< Constants or terms; unused ones have no width.
  bool perLane;
  unsigned id;        ///< Greater than those of its operands.
  uint64_t knownZero; ///< Bits that are never set.
  uint64_t greatest;  ///< No value of it is greater.
};

namespace terms {

/// The node for exactly this operation, with no rewriting.
Value intern(Op op, unsigned width, std::array<Value, 3> operands, unsigned parameter = 0);
/// The same operation on other operands, rewritten.
Value rebuild(const Term &term, const std::array<Value, 3> &operands);
/// The constant or term that stands for `value` in the arbitrary lane.
Value inSymbolicLane(const Value &value);
const std::string &nameOf(const Term &term);
unsigned waveSize();
uint64_t knownZero(const Value &value);
uint64_t greatest(const Value &value);
/// The term if `value` is one of this operation, else null.
inline const Term *match(const Value &value, Op op) {
  return value.term() && value.term()->op == op ? value.term() : nullptr;
}

// The operations of value.h, for operands of which at least one is a term.
Value binary(Op op, const Value &left, const Value &right);
Value select(const Value &condition, const Value &ifTrue, const Value &ifFalse);
Value extract(const Value &value, unsigned lowBit, unsigned width);
Value concat(const Value &high, const Value &low);
Value signExtended(const Value &value, unsigned width);
Value ballot(const Value &condition);
Value laneBit(const Value &mask);
Value readLane(const Value &value, const Value &sourceLane);

/// Every node that these values are built from, themselves included.
std::set<const Term *> nodesOf(std::span<const Value> values);

/// Rebuilds terms with some nodes replaced, and remembers what it has rebuilt.
class Substitution {
public:
  /// Gives a node's replacement, or nothing to have it rebuilt from its operands.
  using Replace = std::function<std::optional<Value>(const Term &)>;

  explicit Substitution(Replace replace) : replace_(std::move(replace)) {}
  Value operator()(const Value &value);

private:
  Replace replace_;
  std::unordered_map<const Term *, Value> rebuilt_;
};

} // namespace terms
} // namespace addrfuzz
