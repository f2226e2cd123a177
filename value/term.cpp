#include "value/term.h"

#include "support/hash.h"
#include "value/solver.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <deque>
#include <memory>
#include <unordered_set>
#include <vector>

namespace addrfuzz {
namespace {

struct SameNode {
  size_t operator()(const Term *term) const {
    uint64_t hash =
        static_cast<uint64_t>(term->op) << 40 | uint64_t{term->parameter} << 8 | term->width;
    for (const Value &operand : term->operands)
      hash = mixBits(hash) + (operand.term() ? ~uint64_t{operand.term()->id} : operand.lane(0));
    return hash;
  }
  bool operator()(const Term *left, const Term *right) const {
    return left->op == right->op && left->width == right->width &&
           left->parameter == right->parameter &&
           std::ranges::equal(left->operands, right->operands, &Value::isIdenticalTo);
  }
};

struct Arena {
  unsigned waveSize;
  std::deque<Term> nodes;
  std::unordered_set<const Term *, SameNode, SameNode> index;
  std::vector<std::string> names;
  std::unordered_map<std::string, unsigned> numbers;

  unsigned numberOf(std::string_view name) {
    const auto [entry, added] = numbers.try_emplace(std::string(name), names.size());
    if (added)
      names.emplace_back(name);
    return entry->second;
  }
};

thread_local std::vector<std::unique_ptr<Arena>> arenas;

Arena &arena() {
  assert(!arenas.empty() && "terms need a TermScope");
  return *arenas.back();
}

/// Marks the names of variables that differ between lanes.
constexpr char perLaneMark = '#';
constexpr std::string_view laneName = "#lane";

bool differsByLane(const Term &term) {
  if (term.op == Op::Variable)
    return terms::nameOf(term).starts_with(perLaneMark);
  return term.op != Op::Ballot && std::ranges::any_of(term.operands, [](const Value &operand) {
           return operand.term() && operand.term()->perLane;
         });
}

uint64_t computeKnownZero(const Term &term) {
  const auto &[first, second, third] = term.operands;
  const uint64_t left = terms::knownZero(first), right = terms::knownZero(second);
  switch (term.op) {
  case Op::And: return left | right;
  case Op::Or:
  case Op::Xor: return left & right;
  case Op::Add:
  case Op::Sub: return lowBits(std::countr_one(left & right));
  case Op::Mul: return lowBits(std::countr_one(left) + std::countr_one(right));
  case Op::Shl: return lowBits(std::countr_one(left));
  case Op::Select: return right & terms::knownZero(third);
  case Op::Extract: return left >> term.parameter;
  case Op::Concat: return left << second.width() | right;
  case Op::SignExtend: return signExtend(left, first.width());
  default: return 0;
  }
}

uint64_t computeGreatest(const Term &term) {
  const auto &[first, second, third] = term.operands;
  const __uint128_t left = terms::greatest(first), right = terms::greatest(second);
  const auto exact = [&]() -> __uint128_t {
    switch (term.op) {
    case Op::Add: return left + right;
    case Op::Mul: return left * right;
    case Op::And: return std::min(left, right);
    case Op::LShr:
    case Op::URem: return left;
    case Op::Select: return std::max<uint64_t>(right, terms::greatest(third));
    case Op::Extract: return left >> term.parameter;
    case Op::Concat: return left << second.width() | right;
    default: return UINT64_MAX;
    }
  }();
  return std::min<__uint128_t>(exact, ~term.knownZero & lowBits(term.width));
}

} // namespace

TermScope::TermScope(unsigned waveSize) { arenas.push_back(std::make_unique<Arena>(waveSize)); }
TermScope::~TermScope() { arenas.pop_back(); }

Value variable(std::string_view name, unsigned width) {
  return terms::intern(Op::Variable, width, {}, arena().numberOf(name));
}

Value freshVariable(unsigned width) {
  return variable(perLaneMark + std::to_string(arena().names.size()), width);
}

Value symbolicLane() { return zext(variable(laneName, std::countr_zero(arena().waveSize)), 32); }

Value maskWithSymbolicLane() { return terms::intern(Op::Ballot, 64, {bit(true)}); }

Value applyUnknown(std::string_view name, unsigned resultWidth, const Value &argument) {
  return terms::intern(Op::Unknown, resultWidth, {terms::inSymbolicLane(argument)},
                       arena().numberOf(name));
}

namespace terms {

Value intern(Op op, unsigned width, std::array<Value, 3> operands, unsigned parameter) {
  Arena &owner = arena();
  Term node{.op = op, .width = width, .parameter = parameter, .operands = std::move(operands)};
  if (const auto found = owner.index.find(&node); found != owner.index.end())
    return Value::ofTerm(*found);
  node.knownZero = computeKnownZero(node) & lowBits(width);
  node.greatest = computeGreatest(node);
  node.knownZero |= ~lowBits(std::bit_width(node.greatest)) & lowBits(width);
  if (node.greatest == 0)
    return Value::constant(width, 0);
  node.perLane = differsByLane(node);
  node.id = owner.nodes.size();
  const Term *added = &owner.nodes.emplace_back(std::move(node));
  owner.index.insert(added);
  return Value::ofTerm(added);
}

Value rebuild(const Term &term, const std::array<Value, 3> &operands) {
  const auto &[first, second, third] = operands;
  switch (term.op) {
  case Op::Select: return addrfuzz::select(first, second, third);
  case Op::Extract: return addrfuzz::extract(first, term.parameter, term.width);
  case Op::Concat: return addrfuzz::concat(first, second);
  case Op::SignExtend: return sext(first, term.width);
  case Op::Variable:
  case Op::Unknown:
  case Op::Ballot: return intern(term.op, term.width, operands, term.parameter);
  default: return addrfuzz::binary(term.op, first, second);
  }
}

Value inSymbolicLane(const Value &value) {
  if (value.term() || value.asConstant())
    return value;
  Value result = Value::constant(value.width(), value.lane(0));
  for (unsigned lane = 1; lane < waveSize(); ++lane)
    if (value.lane(lane) != value.lane(lane - 1))
      result = addrfuzz::select(ult(symbolicLane(), lane), result, value.lane(lane));
  return result;
}

const std::string &nameOf(const Term &term) { return arena().names[term.parameter]; }

unsigned waveSize() { return arena().waveSize; }

uint64_t knownZero(const Value &value) {
  return value.term() ? value.term()->knownZero : ~value.lane(0) & lowBits(value.width());
}

uint64_t greatest(const Value &value) {
  return value.term() ? value.term()->greatest : value.lane(0);
}

Value ballot(const Value &condition) {
  const Term &term = *condition.term();
  if (!term.perLane)
    return addrfuzz::select(condition, u64(~uint64_t{0}), 0);
  // Keeps the relations between masks, of whose other lanes nothing else is known.
  if (term.op == Op::And || term.op == Op::Or || term.op == Op::Xor)
    return addrfuzz::binary(term.op, addrfuzz::ballot(term.operands[0]),
                            addrfuzz::ballot(term.operands[1]));
  return intern(Op::Ballot, 64, {condition});
}

Value laneBit(const Value &mask) {
  const Term &term = *mask.term();
  const auto inner = [&](unsigned index) {
    return inSymbolicLane(addrfuzz::laneBit(term.operands[index]));
  };
  switch (term.op) {
  case Op::Ballot: return term.operands[0];
  case Op::And:
  case Op::Or:
  case Op::Xor: return addrfuzz::binary(term.op, inner(0), inner(1));
  case Op::Select: return addrfuzz::select(term.operands[0], inner(1), inner(2));
  case Op::Extract:
    if (term.parameter == 0 && term.width >= waveSize())
      return inner(0);
    break;
  case Op::Concat:
    if (term.operands[1].width() >= waveSize())
      return inner(1);
    break;
  default: break;
  }
  return trunc(lshr(zext(mask, 64), zext(symbolicLane(), 64)), 1);
}

Value readLane(const Value &value, const Value &sourceLane) {
  Substitution inSource([&](const Term &term) -> std::optional<Value> {
    if (!term.perLane)
      return Value::ofTerm(&term);
    if (term.op != Op::Variable)
      return std::nullopt;
    return nameOf(term) == laneName ? zext(inSymbolicLane(sourceLane), term.width)
                                    : freshVariable(term.width);
  });
  return inSource(inSymbolicLane(value));
}

std::set<const Term *> nodesOf(std::span<const Value> values) {
  std::set<const Term *> nodes;
  for (std::vector<Value> pending(values.begin(), values.end()); !pending.empty();) {
    const Term *term = pending.back().term();
    pending.pop_back();
    if (term && nodes.insert(term).second)
      pending.insert(pending.end(), term->operands.begin(), term->operands.end());
  }
  return nodes;
}

Value Substitution::operator()(const Value &value) {
  const Term *term = value.term();
  if (!term)
    return value;
  if (const auto found = rebuilt_.find(term); found != rebuilt_.end())
    return found->second;
  std::optional<Value> result = replace_(*term);
  if (!result)
    result = rebuild(*term, {(*this)(term->operands[0]), (*this)(term->operands[1]),
                             (*this)(term->operands[2])});
  return rebuilt_[term] = *result;
}

} // namespace terms
} // namespace addrfuzz
