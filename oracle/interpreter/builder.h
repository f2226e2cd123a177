// Appends steps to a function. What LLVM offers beyond the basic steps is composed here from them,
// so that poison and opacity follow without rules of their own.
#pragma once

#include "oracle/interpreter/program.h"
#include "oracle/interpreter/shapes.h"

#include <llvm/ADT/DenseMap.h>

#include <span>

namespace addrfuzz::interpreter {

unsigned widthOf(const Slots &integer);
void append(Slots &to, const Slots &more);

class Builder {
public:
  Function function;
  const llvm::Instruction *instruction = nullptr; ///< That the next steps come from.

  void emit(Operation operation) { function.steps.push_back({std::move(operation), instruction}); }
  Slot fresh(unsigned width) { return {function.slotCount++, static_cast<uint8_t>(width)}; }
  Slots fresh(const Shape &shape);
  Slot literal(unsigned width, Literal contents);
  /// Extended with zeros.
  Slots number(unsigned width, uint64_t bits);
  std::optional<uint64_t> constantIn(const Slots &integer) const;

  Slots compute(IntegerOp op, const Slots &left, const Slots &right = {}, Flags flags = {});
  Slots compute(IntegerOp op, const Slots &left, uint64_t right);
  /// Truncates, or extends by `extension`.
  Slots resize(const Slots &value, unsigned width, IntegerOp extension = IntegerOp::ZExt,
               Flags flags = {});
  Slots compare(Predicate predicate, const Slots &left, const Slots &right, bool sameSign = false);
  Slots compare(Predicate predicate, const Slots &left, uint64_t right);
  Slots choose(const Slots &condition, const Slots &ifTrue, const Slots &ifFalse);
  Slots poisonIf(const Slots &condition, const Slots &value);
  /// The same bits, cut differently. Bits that `from` lacks are zeros.
  Slots reshape(const Slots &value, const Shape &from, const Shape &to);
  Slots bitsOf(const Slots &integer, unsigned lowBit, unsigned width);
  /// The pieces side by side, lowest first.
  Slots join(std::span<const Slots> pieces);

  Slots minOrMax(Predicate less, bool greater, const Slots &left, const Slots &right);
  Slots saturating(IntegerOp op, bool isSigned, const Slots &left, const Slots &right);
  Slots overflows(IntegerOp op, bool isSigned, const Slots &left, const Slots &right);
  Slots funnelShift(bool left, const Slots &high, const Slots &low, const Slots &amount);
  Slots reverse(const Slots &value, unsigned unitBits);
  Slots bitField(bool isSigned, const Slots &value, const Slots &offset, const Slots &width);
  Slots permuteBytes(const Slots &high, const Slots &low, const Slots &selectors);

  Slots special(ReadSpecial::Which which, unsigned axis = 0);
  Slots ballot(const Slots &condition, unsigned width);
  Slots readLane(const Slots &value, const Slots &lane);
  Slots readFirstLane(const Slots &value);
  void requireUniform(const Slots &value);

private:
  llvm::DenseMap<std::pair<unsigned, uint64_t>, Slot> numbers_;
  llvm::DenseMap<uint32_t, uint64_t> numberInSlot_;
};

} // namespace addrfuzz::interpreter
