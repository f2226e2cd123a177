// Lowers the instructions and constant expressions that only compute.
#include "oracle/interpreter/lowering.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace addrfuzz::interpreter {
namespace {

using llvm::Instruction;

std::optional<IntegerOp> integerOpOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add: return IntegerOp::Add;
  case Instruction::Sub: return IntegerOp::Sub;
  case Instruction::Mul: return IntegerOp::Mul;
  case Instruction::UDiv: return IntegerOp::UDiv;
  case Instruction::SDiv: return IntegerOp::SDiv;
  case Instruction::URem: return IntegerOp::URem;
  case Instruction::SRem: return IntegerOp::SRem;
  case Instruction::Shl: return IntegerOp::Shl;
  case Instruction::LShr: return IntegerOp::LShr;
  case Instruction::AShr: return IntegerOp::AShr;
  case Instruction::And: return IntegerOp::And;
  case Instruction::Or: return IntegerOp::Or;
  case Instruction::Xor: return IntegerOp::Xor;
  default: return std::nullopt;
  }
}

std::optional<FloatOp> floatOpOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::FAdd: return FloatOp::Add;
  case Instruction::FSub: return FloatOp::Sub;
  case Instruction::FMul: return FloatOp::Mul;
  case Instruction::FDiv: return FloatOp::Divide;
  case Instruction::FNeg: return FloatOp::Negate;
  case Instruction::FPExt:
  case Instruction::FPTrunc: return FloatOp::Convert;
  case Instruction::SIToFP: return FloatOp::FromSigned;
  case Instruction::UIToFP: return FloatOp::FromUnsigned;
  case Instruction::FPToSI: return FloatOp::ToSigned;
  case Instruction::FPToUI: return FloatOp::ToUnsigned;
  default: return std::nullopt;
  }
}

Flags flagsOf(const llvm::User &user) {
  Flags flags;
  if (const auto *trunc = llvm::dyn_cast<llvm::TruncInst>(&user))
    flags = {trunc->hasNoUnsignedWrap(), trunc->hasNoSignedWrap()};
  else if (const auto *wrapping = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&user))
    flags = {wrapping->hasNoUnsignedWrap(), wrapping->hasNoSignedWrap()};
  else if (const auto *gep = llvm::dyn_cast<llvm::GEPOperator>(&user))
    flags = {.noUnsignedWrap = gep->hasNoUnsignedWrap(),
             .noSignedWrap = gep->hasNoUnsignedSignedWrap(),
             .inBounds = gep->isInBounds()};
  else if (const auto *exact = llvm::dyn_cast<llvm::PossiblyExactOperator>(&user))
    flags.exact = exact->isExact();
  else if (const auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&user))
    flags.disjoint = disjoint->isDisjoint();
  else if (llvm::isa<llvm::PossiblyNonNegInst>(user))
    flags.nonNegative = llvm::cast<Instruction>(user).hasNonNeg();
  else if (const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&user))
    flags.sameSign = comparison->hasSameSign();
  return flags;
}

FloatFormat formatOf(llvm::Type *type) {
  return {static_cast<uint8_t>(type->getScalarSizeInBits()), type->getScalarType()->isBFloatTy()};
}

unsigned elementCount(llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Slots elementOf(const Slots &vector, unsigned count, unsigned index) {
  const size_t parts = vector.size() / count;
  return {vector.begin() + index * parts, vector.begin() + (index + 1) * parts};
}

} // namespace

Slots FunctionLowering::eachElement(llvm::Type *type, llvm::ArrayRef<const llvm::Value *> operands,
                                    const ElementRule &rule) {
  std::vector<Slots> whole;
  whole.reserve(operands.size());
  for (const llvm::Value *operand : operands)
    whole.push_back(slotsOf(operand));
  if (!type->isVectorTy())
    return rule(whole);
  std::vector<Slots> elements(operands.size());
  Slots result;
  for (unsigned element = 0; element < elementCount(type); ++element) {
    for (size_t index = 0; index < operands.size(); ++index)
      elements[index] = operands[index]->getType()->isVectorTy()
                            ? elementOf(whole[index], elementCount(type), element)
                            : whole[index];
    append(result, rule(elements));
  }
  return result;
}

Slots FunctionLowering::eachElement(const llvm::User &user, unsigned operandCount,
                                    const ElementRule &rule) {
  const llvm::SmallVector<const llvm::Value *, 4> operands(user.op_begin(),
                                                           user.op_begin() + operandCount);
  return eachElement(user.getType(), operands, rule);
}

Slots FunctionLowering::lowerOperator(const llvm::Operator &operation) {
  const unsigned opcode = operation.getOpcode();
  llvm::Type *type = operation.getType();
  const auto each = [&](const ElementRule &rule) {
    return eachElement(operation, operation.getNumOperands(), rule);
  };
  if (const auto op = integerOpOf(opcode))
    return each([&](const auto &in) { return compute(*op, in[0], in[1], flagsOf(operation)); });
  if (const auto op = floatOpOf(opcode))
    return each([&](const auto &in) { return lowerFloat(*op, operation, in); });
  switch (opcode) {
  case Instruction::BitCast:
    return reshape(slotsOf(operation.getOperand(0)), shape(operation.getOperand(0)->getType()),
                   shape(type));
  case Instruction::FRem:
    // A dividend that is smaller than its divisor is the result as it is.
    return each([&](const auto &in) { return opaqueResult(type->getScalarType(), {in[0]}); });
  case Instruction::ICmp:
  case Instruction::FCmp:
    return each([&](const auto &in) {
      return lowerComparison(llvm::cast<llvm::CmpInst>(operation).getPredicate(), operation, in[0],
                             in[1]);
    });
  case Instruction::Select:
    return each([&](const auto &in) {
      const Slots chosen = choose(in[0], in[1], in[2]);
      const bool fast =
          type->isFPOrFPVectorTy() && llvm::cast<Instruction>(operation).getFastMathFlags().any();
      return fast ? lowerFloat(FloatOp::Keep, operation, {chosen}) : chosen;
    });
  case Instruction::GetElementPtr:
    return each(
        [&](const auto &in) { return lowerOffset(llvm::cast<llvm::GEPOperator>(operation), in); });
  case Instruction::Freeze: {
    Slots result;
    for (const Slot part : slotsOf(operation.getOperand(0)))
      emit(Freeze{result.emplace_back(fresh(part.width)), part});
    return result;
  }
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector: return lowerVectorAccess(operation);
  case Instruction::ExtractValue:
    return lowerAggregateAccess(*instruction,
                                llvm::cast<llvm::ExtractValueInst>(instruction)->getIndices());
  case Instruction::InsertValue:
    return lowerAggregateAccess(*instruction,
                                llvm::cast<llvm::InsertValueInst>(instruction)->getIndices());
  case Instruction::Call: return lowerCall(llvm::cast<llvm::CallBase>(operation));
  default: break;
  }
  if (Instruction::isCast(opcode))
    return each([&](const auto &in) { return lowerCast(operation, in[0]); });
  if (llvm::isa<Instruction>(operation))
    if (auto result = lowerMemoryInstruction(*instruction))
      return *result;
  throw Unsupported{"this instruction"};
}

Slots FunctionLowering::lowerCast(const llvm::Operator &cast, const Slots &value) {
  llvm::Type *from = cast.getOperand(0)->getType()->getScalarType(),
             *to = cast.getType()->getScalarType();
  const unsigned width = layout_.getTypeSizeInBits(to);
  switch (cast.getOpcode()) {
  case Instruction::AddrSpaceCast:
    return castAddressSpace(value, from->getPointerAddressSpace(), to->getPointerAddressSpace());
  case Instruction::PtrToAddr:
  case Instruction::PtrToInt:
    return resize(width <= value[0].width ? Slots{value[0]} : join({&value, 1}), width);
  case Instruction::IntToPtr: return reshape(resize(value, width), integerShape(width), shape(to));
  case Instruction::SExt: return resize(value, width, IntegerOp::SExt);
  default: return resize(value, width, IntegerOp::ZExt, flagsOf(cast));
  }
}

Slots FunctionLowering::castAddressSpace(const Slots &pointer, unsigned from, unsigned to) {
  if (from == Resource && to == FatPointer)
    return {number(32, 0)[0], pointer[0], pointer[1]};
  const auto isGlobal = [](unsigned space) {
    return space == Flat || space == Global || space == Constant || space == Constant32;
  };
  const auto isSegment = [](unsigned space) { return space == Lds || space == Private; };
  const bool exists = (isGlobal(from) && isGlobal(to)) || (from == Flat && isSegment(to)) ||
                      (isSegment(from) && to == Flat);
  // No object is in two of these spaces. Inferring address spaces leaves such casts on unused
  // paths.
  if (!exists && (isGlobal(from) || isSegment(from)) && (isGlobal(to) || isSegment(to)))
    return undefined(llvm::PointerType::get(source_.getContext(), to), true);
  if (!exists)
    throw Unsupported{"a cast between these address spaces"};
  const Slot result = fresh(layout_.getPointerSizeInBits(to));
  emit(CastPointer{static_cast<AddressSpace>(from), static_cast<AddressSpace>(to), result,
                   pointer[0]});
  return {result};
}

Slots FunctionLowering::lowerOffset(const llvm::GEPOperator &gep,
                                    const std::vector<Slots> &operands) {
  const auto addressSpace = static_cast<AddressSpace>(gep.getPointerAddressSpace());
  if (addressSpace == Resource)
    throw Unsupported{"an offset from a buffer resource"};
  Slots result = operands[0];
  const unsigned width = result[0].width;
  Offset offset{addressSpace, flagsOf(gep), fresh(width), operands[0]};
  auto type = llvm::gep_type_begin(gep);
  for (size_t position = 1; position < operands.size(); ++position, ++type) {
    Slots index = operands[position];
    uint64_t scale = 1;
    if (llvm::StructType *structure = type.getStructTypeOrNull())
      index = number(width, layout_.getStructLayout(structure)->getElementOffset(
                                constantIn(index).value_or(0)));
    else
      scale = type.getSequentialElementStride(layout_);
    if (constantIn(index) != 0)
      offset.terms.push_back({resize(index, width, IntegerOp::SExt, offset.flags)[0], scale});
  }
  if (!offset.terms.empty()) {
    result[0] = offset.result;
    emit(std::move(offset));
  }
  return result;
}

Slots FunctionLowering::lowerComparison(llvm::CmpInst::Predicate predicate, const llvm::User &user,
                                        const Slots &left, const Slots &right) {
  using llvm::ICmpInst;
  if (predicate == llvm::CmpInst::FCMP_TRUE || predicate == llvm::CmpInst::FCMP_FALSE)
    return number(1, predicate);
  if (llvm::CmpInst::isFPPredicate(predicate))
    return lowerFloat(FloatOp::Compare, user, {left, right}, predicate & 7);
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate))
    return lowerComparison(ICmpInst::getSwappedPredicate(predicate), user, right, left);
  const Predicate own = predicate == ICmpInst::ICMP_EQ    ? Predicate::Eq
                        : predicate == ICmpInst::ICMP_NE  ? Predicate::Ne
                        : predicate == ICmpInst::ICMP_ULT ? Predicate::Ult
                        : predicate == ICmpInst::ICMP_ULE ? Predicate::Ule
                        : predicate == ICmpInst::ICMP_SLT ? Predicate::Slt
                                                          : Predicate::Sle;
  const bool sameSign = flagsOf(user).sameSign;
  if (!user.getOperand(0)->getType()->isPtrOrPtrVectorTy() || left.size() != 3)
    return compare(own, left, right, sameSign);
  // Releases differ in whether they compare the descriptors of fat pointers too.
  const Slots byOffset = compare(own, {left[0]}, {right[0]}, sameSign);
  Slots settled = compare(Predicate::Eq, {left[1], left[2]}, {right[1], right[2]});
  if (ICmpInst::isEquality(predicate))
    settled = compute(IntegerOp::Or, settled, compare(Predicate::Ne, {left[0]}, Slots{right[0]}));
  return choose(settled, byOffset, {literal(1, {.opaque = true})});
}

Slots FunctionLowering::lowerFloat(FloatOp op, const llvm::User &user,
                                   const std::vector<Slots> &operands, unsigned relations) {
  llvm::Type *type = user.getType()->getScalarType();
  const unsigned width = op == FloatOp::Compare ? 1 : type->getScalarSizeInBits();
  // With afn, a double may come from an instruction of half its precision.
  if (op >= FloatOp::Divide && width == 64 && llvm::cast<Instruction>(user).hasApproxFunc())
    return opaqueResult(type, operands);
  if (width > 64 || operands[0].size() > 1)
    return opaqueResult(type, {});
  const auto *fast = llvm::dyn_cast<llvm::FPMathOperator>(&user);
  const llvm::FastMathFlags flags = fast ? fast->getFastMathFlags() : llvm::FastMathFlags();
  const auto enabled = [&](const char *attribute) {
    return source_.getFnAttribute(attribute).getValueAsString() == "true";
  };
  const bool unsafe = enabled("unsafe-fp-math");
  const FastMath fastMath{flags.noInfs() || enabled("no-infs-fp-math"),
                          flags.noSignedZeros() || unsafe || enabled("no-signed-zeros-fp-math"),
                          flags.allowReassoc() || unsafe};
  module_.program.hasFloats = true;
  module_.program.sourcesMayCancel |=
      fastMath.reassociate || flags.noNaNs() || enabled("no-nans-fp-math");
  Float operation{op,
                  formatOf(op == FloatOp::Keep ? type : user.getOperand(0)->getType()),
                  formatOf(type),
                  fastMath,
                  static_cast<uint8_t>(relations),
                  fresh(width)};
  for (const Slots &operand : operands)
    append(operation.operands, operand);
  if (flagsOf(user).nonNegative)
    operation.operands = poisonIf(compare(Predicate::Slt, operands[0], 0), operands[0]);
  emit(operation);
  return {operation.result};
}

Slots FunctionLowering::opaqueResult(llvm::Type *type, const std::vector<Slots> &sources,
                                     bool acrossLanes) {
  Opaque opaque{.results = fresh(shape(type)), .acrossLanes = acrossLanes};
  for (const Slots &source : sources)
    append(opaque.sources, source);
  module_.program.hasFloats |= !sources.empty();
  emit(opaque);
  return opaque.results;
}

Slots FunctionLowering::lowerVectorAccess(const llvm::Operator &operation) {
  llvm::Type *vectorType = operation.getOperand(0)->getType();
  const unsigned count = elementCount(vectorType);
  Slots vector = slotsOf(operation.getOperand(0)), result;
  if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&operation)) {
    append(vector, slotsOf(shuffle->getOperand(1)));
    for (const int from : shuffle->getShuffleMask())
      append(result, from < 0 ? undefined(vectorType->getScalarType(), true)
                              : elementOf(vector, 2 * count, from));
    return result;
  }
  if (!llvm::isa<Instruction>(operation))
    throw Unsupported{"this constant"};
  const bool inserts = operation.getOpcode() == Instruction::InsertElement;
  const Slots index = resize(slotsOf(operation.getOperand(inserts ? 2 : 1)), 64);
  const auto fixed = constantIn(index);
  if (fixed >= count)
    return undefined(operation.getType(), true);
  const Slots inserted = inserts ? slotsOf(operation.getOperand(1)) : Slots();
  for (unsigned at = 0; at < count; ++at) {
    const Slots element = elementOf(vector, count, at);
    const auto ifHere = [&](const Slots &here, const Slots &elsewhere) {
      if (fixed)
        return fixed == at ? here : elsewhere;
      return choose(compare(Predicate::Eq, index, at), here, elsewhere);
    };
    if (inserts)
      append(result, ifHere(inserted, element));
    else
      result = at == 0 ? element : ifHere(element, result);
  }
  return fixed ? result : poisonIf(compare(Predicate::Ult, number(64, count - 1), index), result);
}

Slots FunctionLowering::lowerAggregateAccess(const Instruction &access,
                                             llvm::ArrayRef<unsigned> path) {
  Slots whole = slotsOf(access.getOperand(0));
  llvm::Type *type = access.getOperand(0)->getType();
  size_t first = 0;
  for (const unsigned index : path) {
    if (type->isArrayTy())
      first += index * shape(type->getArrayElementType()).size();
    for (unsigned before = 0; type->isStructTy() && before < index; ++before)
      first += shape(type->getStructElementType(before)).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  if (llvm::isa<llvm::ExtractValueInst>(access))
    return {whole.begin() + first, whole.begin() + first + shape(type).size()};
  std::ranges::copy(slotsOf(access.getOperand(1)), whole.begin() + first);
  return whole;
}

} // namespace addrfuzz::interpreter
