// The operations that touch no memory: integer arithmetic, comparisons, casts, and moving the
// elements of vectors and aggregates about.
#include "selector/lowering/lowering.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace addrfuzz {
namespace {

using enum Node::Kind;
using Ir = llvm::Instruction;

std::optional<Node::Kind> kindOf(unsigned opcode) {
  switch (opcode) {
  case Ir::Add: return Add;
  case Ir::Sub: return Sub;
  case Ir::Mul: return Mul;
  case Ir::And: return And;
  case Ir::Or: return Or;
  case Ir::Xor: return Xor;
  case Ir::Shl: return Shl;
  case Ir::LShr: return LShr;
  case Ir::AShr: return AShr;
  default: return std::nullopt;
  }
}

Promises promisesOf(const llvm::Operator &op) {
  if (const auto *wrapping = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&op))
    return {wrapping->hasNoUnsignedWrap(), wrapping->hasNoSignedWrap()};
  if (const auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&op))
    return {.noUnsignedWrap = disjoint->isDisjoint()};
  if (const auto *extension = llvm::dyn_cast<llvm::PossiblyNonNegInst>(&op))
    return {.noSignedWrap = extension->hasNonNeg()};
  return {};
}

const Node *negateIf(Graph &graph, const Node *sign, const Node *number) {
  return graph.binary(Sub, graph.binary(Xor, number, sign), sign);
}

/// Long division, one bit at a time. It is slow, and plainly right.
const Node *divide(Graph &graph, const Node *dividend, const Node *divisor, bool wantRemainder) {
  const unsigned width = dividend->width;
  if (divisor->isConstant() && std::has_single_bit(divisor->number))
    return wantRemainder ? graph.binary(And, dividend, divisor->number - 1)
                         : graph.binary(LShr, dividend, std::countr_zero(divisor->number));
  const Node *quotient = graph.constant(width, 0), *remainder = dividend;
  for (int place = std::bit_width(dividend->mayBeSet) - 1; place >= 0; --place) {
    const Node *tooSmall = graph.binary(Ult, graph.binary(LShr, remainder, place), divisor);
    remainder = graph.select(tooSmall, remainder,
                             graph.binary(Sub, remainder, graph.binary(Shl, divisor, place)));
    quotient = graph.select(tooSmall, quotient, graph.binary(Or, quotient, uint64_t{1} << place));
  }
  return wantRemainder ? graph.opaque(remainder, lowBits(std::bit_width(divisor->mayBeSet)))
                       : quotient;
}

const Node *lowerDivision(Graph &graph, unsigned opcode, const Node *left, const Node *right) {
  const bool wantRemainder = opcode == Ir::URem || opcode == Ir::SRem;
  if (opcode == Ir::UDiv || opcode == Ir::URem)
    return divide(graph, left, right, wantRemainder);
  const Node *leftSign = graph.binary(AShr, left, left->width - 1);
  const Node *rightSign = graph.binary(AShr, right, right->width - 1);
  return negateIf(graph, wantRemainder ? leftSign : graph.binary(Xor, leftSign, rightSign),
                  divide(graph, negateIf(graph, leftSign, left), negateIf(graph, rightSign, right),
                         wantRemainder));
}

Parts addWide(Graph &graph, Node::Kind kind, PartsRef left, PartsRef right) {
  Parts parts;
  const Node *carry = graph.constant(1, 0);
  for (const auto [a, b] : llvm::zip_equal(left, right)) {
    const Node *partial = graph.binary(kind, a, b);
    const Node *whole = graph.binary(kind, partial, graph.zext(carry, a->width));
    carry =
        kind == Add
            ? graph.binary(Or, graph.binary(Ult, partial, a), graph.binary(Ult, whole, partial))
            : graph.binary(Or, graph.binary(Ult, a, partial), graph.binary(Ult, partial, whole));
    parts.push_back(whole);
  }
  return parts;
}

/// Continues `image`, which is `from` bits long, with its sign up to `to` bits.
void extendSign(Graph &graph, BitString &image, unsigned from, unsigned to) {
  const Node *sign = graph.sext(image.read(from - 1, 1), 64);
  for (unsigned at = from; at < to; at += 64)
    image.put(at, sign);
}

unsigned elementCount(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

} // namespace

Parts Lowering::elementwise(const llvm::User &user, unsigned operands,
                            llvm::function_ref<Parts(llvm::ArrayRef<Parts>)> lowerOne) {
  llvm::SmallVector<Parts, 3> whole;
  for (unsigned index = 0; index < operands; ++index)
    whole.push_back(partsOf(user.getOperand(index)));
  if (!user.getType()->isVectorTy())
    return lowerOne(whole);

  Parts result;
  llvm::SmallVector<Parts, 3> one = whole;
  const unsigned count = elementCount(user.getType());
  for (unsigned element = 0; element < count; ++element) {
    for (unsigned index = 0; index < operands; ++index) {
      const size_t size = whole[index].size() / count;
      if (user.getOperand(index)->getType()->isVectorTy())
        one[index] = Parts(PartsRef(whole[index]).slice(element * size, size));
    }
    result.append(lowerOne(one));
  }
  return result;
}

Parts Lowering::lowerBinary(const llvm::Operator &op, PartsRef left, PartsRef right) {
  const std::optional<Node::Kind> kind = kindOf(op.getOpcode());
  if (left.size() == 1)
    return {kind ? graph_.binary(*kind, left[0], right[0], promisesOf(op))
                 : lowerDivision(graph_, op.getOpcode(), left[0], right[0])};

  if (kind == Add || kind == Sub)
    return addWide(graph_, *kind, left, right);
  if (kind == And || kind == Or || kind == Xor) {
    Parts parts;
    for (const auto [a, b] : llvm::zip_equal(left, right))
      parts.push_back(graph_.binary(*kind, a, b));
    return parts;
  }
  if (!kind || kind == Mul || !right[0]->isConstant())
    throw NotSupported("this arithmetic on more than 64 bits");
  llvm::Type *type = op.getType()->getScalarType();
  const unsigned width = type->getIntegerBitWidth();
  const int amount = std::min<uint64_t>(right[0]->number, width);
  BitString image = imageOf(left, type);
  if (kind == AShr)
    extendSign(graph_, image, width, width + amount);
  return partsFrom(image, type, kind == Shl ? -amount : amount);
}

const Node *Lowering::lowerComparison(const llvm::Operator &op, PartsRef left, PartsRef right) {
  llvm::CmpInst::Predicate predicate = llvm::cast<llvm::ICmpInst>(op).getPredicate();
  // Of a fat pointer, only the offset is its address.
  if (op.getOperand(0)->getType()->isPtrOrPtrVectorTy() && left.size() == 3) {
    left = left.take_front();
    right = right.take_front();
  }
  const bool inverted =
      predicate == llvm::CmpInst::ICMP_NE || llvm::CmpInst::isNonStrictPredicate(predicate);
  if (inverted)
    predicate = llvm::CmpInst::getInversePredicate(predicate);
  if (llvm::ICmpInst::isGT(predicate))
    std::swap(left, right);

  const bool isEquality = predicate == llvm::CmpInst::ICMP_EQ;
  const Node *holds = nullptr;
  for (size_t index = 0; index < left.size(); ++index) {
    const bool isSigned = llvm::CmpInst::isSigned(predicate) && index + 1 == left.size();
    const Node *here = graph_.binary(isEquality ? Eq
                                     : isSigned ? Slt
                                                : Ult,
                                     left[index], right[index]);
    holds = holds ? graph_.select(graph_.binary(Eq, left[index], right[index]), holds, here) : here;
  }
  return graph_.binary(Xor, holds, inverted ? 1 : 0);
}

Parts Lowering::lowerCast(const llvm::Operator &op, PartsRef source) {
  llvm::Type *from = op.getOperand(0)->getType()->getScalarType();
  llvm::Type *to = op.getType()->getScalarType();
  if (op.getOpcode() == Ir::AddrSpaceCast)
    return castPointer(source, from->getPointerAddressSpace(), to->getPointerAddressSpace());
  const unsigned width = layout_.getTypeSizeInBits(to);
  if (source.size() == 1 && width <= 64)
    return {op.getOpcode() == Ir::SExt ? graph_.sext(source[0], width)
                                       : graph_.zext(source[0], width, promisesOf(op))};
  BitString image = imageOf(source, from);
  if (op.getOpcode() == Ir::SExt)
    extendSign(graph_, image, from->getIntegerBitWidth(), width);
  return partsFrom(image, to);
}

Parts Lowering::frozen(const llvm::Value *value) {
  Parts parts = partsOf(value);
  for (const Node *&part : parts)
    part = graph_.frozen(part);
  return parts;
}

Parts Lowering::lowerRearrangement(const llvm::Operator &op) {
  Parts whole = partsOf(op.getOperand(0));
  llvm::Type *type = op.getOperand(0)->getType();
  const size_t size = whole.size() / elementCount(type);

  if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&op)) {
    whole.append(partsOf(op.getOperand(1)));
    Parts parts;
    for (const int element : shuffle->getShuffleMask())
      llvm::append_range(parts, PartsRef(whole).slice(std::max(element, 0) * size, size));
    return parts;
  }
  if (type->isVectorTy()) {
    const bool inserts = op.getOpcode() == Ir::InsertElement;
    const Node *index = graph_.zext(scalarOf(op.getOperand(inserts ? 2 : 1)), 32);
    Parts element = inserts ? partsOf(op.getOperand(1)) : Parts(PartsRef(whole).take_front(size));
    for (size_t at = 0; at < whole.size(); ++at) {
      const Node *chosen = graph_.binary(Eq, index, at / size);
      if (inserts)
        whole[at] = graph_.select(chosen, element[at % size], whole[at]);
      else
        element[at % size] = graph_.select(chosen, whole[at], element[at % size]);
    }
    return inserts ? whole : element;
  }

  const auto *insertion = llvm::dyn_cast<llvm::InsertValueInst>(&op);
  size_t first = 0;
  for (const unsigned index :
       insertion ? insertion->getIndices() : llvm::cast<llvm::ExtractValueInst>(op).getIndices()) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      first += slotsOf(llvm::ExtractValueInst::getIndexedType(type, earlier)).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  if (!insertion)
    return Parts(PartsRef(whole).slice(first, slotsOf(type).size()));
  llvm::copy(partsOf(op.getOperand(1)), whole.begin() + first);
  return whole;
}

Parts Lowering::lowerOperator(const llvm::Operator &op) {
  using Operands = llvm::ArrayRef<Parts>;
  const auto each = [&](llvm::function_ref<Parts(Operands)> lowerOne) {
    return elementwise(op, op.getNumOperands(), lowerOne);
  };
  const unsigned opcode = op.getOpcode();
  if (kindOf(opcode) || Ir::isIntDivRem(opcode))
    return each([&](Operands in) { return lowerBinary(op, in[0], in[1]); });
  switch (opcode) {
  case Ir::ICmp: return each([&](Operands in) { return Parts{lowerComparison(op, in[0], in[1])}; });
  case Ir::Trunc:
  case Ir::ZExt:
  case Ir::SExt:
  case Ir::PtrToInt:
  case Ir::PtrToAddr:
  case Ir::IntToPtr:
  case Ir::AddrSpaceCast: return each([&](Operands in) { return lowerCast(op, in[0]); });
  case Ir::BitCast:
    return partsFrom(imageOf(partsOf(op.getOperand(0)), op.getOperand(0)->getType()), op.getType());
  case Ir::GetElementPtr:
    return each([&](Operands in) { return lowerGep(llvm::cast<llvm::GEPOperator>(op), in); });
  case Ir::Select:
    return each([&](Operands in) {
      Parts parts;
      for (const auto [a, b] : llvm::zip_equal(in[1], in[2]))
        parts.push_back(graph_.select(in[0][0], a, b));
      return parts;
    });

  case Ir::Freeze: return frozen(op.getOperand(0));
  case Ir::ExtractElement:
  case Ir::InsertElement:
  case Ir::ShuffleVector:
  case Ir::ExtractValue:
  case Ir::InsertValue: return lowerRearrangement(op);
  default: throw NotSupported(std::string("the instruction ") + Ir::getOpcodeName(opcode));
  }
}

} // namespace addrfuzz
