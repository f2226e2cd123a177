#include "value/solver.h"

#include "value/term.h"

#include <z3++.h>

#include <algorithm>
#include <climits>

namespace addrfuzz {
namespace {

/// Turns our terms into Z3's. Conditions are 1-bit vectors there too.
class Translator {
public:
  explicit Translator(z3::context &context) : context_(context) {}

  z3::expr operator()(const Value &anyValue) {
    const Value value = terms::inSymbolicLane(anyValue);
    const Term *term = value.term();
    if (!term)
      return context_.bv_val(value.lane(0), value.width());
    if (const auto found = translated_.find(term); found != translated_.end())
      return found->second;
    return translated_.emplace(term, translate(*term)).first->second;
  }

  z3::expr holds(const Value &condition) { return (*this)(condition) == context_.bv_val(1, 1); }

private:
  z3::expr asBit(const z3::expr &truth) {
    return z3::ite(truth, context_.bv_val(1, 1), context_.bv_val(0, 1));
  }

  z3::expr translateBinary(Op op, unsigned width, const z3::expr &a, const z3::expr &b) {
    switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::MulHigh:
      return (z3::zext(a, width) * z3::zext(b, width)).extract(2 * width - 1, width);
    case Op::UDiv: return z3::udiv(a, b);
    case Op::URem: return z3::urem(a, b);
    case Op::SDiv: return a / b;
    case Op::SRem: return z3::srem(a, b);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return z3::shl(a, b);
    case Op::LShr: return z3::lshr(a, b);
    case Op::AShr: return z3::ashr(a, b);
    case Op::Eq: return asBit(a == b);
    case Op::Ult: return asBit(z3::ult(a, b));
    case Op::Slt: return asBit(a < b);
    case Op::Concat: return z3::concat(a, b);
    default: std::unreachable();
    }
  }

  z3::expr translate(const Term &term) {
    const auto operand = [&](unsigned index) { return (*this)(term.operands[index]); };
    switch (term.op) {
    case Op::Select: return z3::ite(holds(term.operands[0]), operand(1), operand(2));
    case Op::Extract: return operand(0).extract(term.parameter + term.width - 1, term.parameter);
    case Op::SignExtend: return z3::sext(operand(0), term.width - term.operands[0].width());
    case Op::Variable: return context_.bv_const(terms::nameOf(term).c_str(), term.width);
    case Op::Unknown:
      return context_.bv_const(("unknown" + std::to_string(term.id)).c_str(), term.width);
    case Op::Ballot: {
      const Value own = shl(u64(1), zext(symbolicLane(), 64));
      const Value others = variable("others" + std::to_string(term.id), 64);
      return (*this)(select(term.operands[0], others | own, others & ~own));
    }
    default: return translateBinary(term.op, term.width, operand(0), operand(1));
    }
  }

  z3::context &context_;
  std::unordered_map<const Term *, z3::expr> translated_;
};

class Z3Model final : public Model {
public:
  Z3Model(const z3::model &model, Translator &translator)
      : model_(model), translator_(translator) {}

  uint64_t evaluate(const Value &value) override {
    return model_.eval(translator_(value), /*model_completion=*/true).get_numeral_uint64();
  }

private:
  z3::model model_;
  Translator &translator_;
};

/// Z3 hardly counts the work of taking a formula in, which for a multiplier is great. This is that
/// work in steps, roughly.
uint64_t stepsToTakeIn(const Value &condition) {
  constexpr uint64_t perNode = 10, perProduct = 5000;
  uint64_t steps = 0;
  for (const Term *node : terms::nodesOf({&condition, 1}))
    steps += node->op >= Op::Mul && node->op <= Op::SRem && node->operands[1].term() ? perProduct
                                                                                     : perNode;
  return steps;
}

} // namespace

class Solver::Z3 {
public:
  z3::context context;
  Translator translator{context};
  uint64_t budget = 0, spent = 0;

  /// On these formulas the lazy core is about twice as fast as bit-blasting or solving
  /// incrementally.
  z3::tactic strategy = z3::tactic(context, "simplify") & z3::tactic(context, "smt");
};

Solver::Solver(uint64_t steps) : z3_(std::make_unique<Z3>()) { z3_->budget = steps; }
Solver::~Solver() = default;

uint64_t Solver::stepsLeft() const { return z3_->budget - std::min(z3_->budget, z3_->spent); }

Solution Solver::solve(const Value &condition, uint64_t stepsAtMost) {
  if (condition.is(0))
    return {Answer::Unsatisfiable, nullptr};
  const uint64_t steps = std::min({stepsAtMost, stepsLeft(), uint64_t{UINT_MAX}});
  const uint64_t intake = steps == 0 ? 0 : stepsToTakeIn(condition);
  z3_->budget -= std::min(intake, stepsLeft());
  if (steps <= intake)
    return {Answer::Unknown, nullptr};

  z3::solver solver = z3_->strategy.mk_solver();
  solver.set("rlimit", static_cast<unsigned>(steps));
  // Z3 would otherwise take over SIGINT while it solves.
  solver.set("ctrl_c", false);
  solver.add(z3_->translator.holds(condition));
  const z3::check_result result = solver.check();

  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count")
      z3_->spent = statistics.is_uint(index)
                       ? statistics.uint_value(index)
                       : static_cast<uint64_t>(statistics.double_value(index));
  if (result == z3::sat)
    return {Answer::Satisfiable, std::make_unique<Z3Model>(solver.get_model(), z3_->translator)};
  return {result == z3::unsat ? Answer::Unsatisfiable : Answer::Unknown, nullptr};
}

} // namespace addrfuzz
