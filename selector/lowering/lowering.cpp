// Arguments, variables and constants, and the parts that each type is made of.
#include "selector/lowering/lowering.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/KnownBits.h>

namespace addrfuzz {
namespace {

namespace as = llvm::AMDGPUAS;

/// Larger values would not fit the registers.
constexpr uint64_t maxValueBytes = 1024;
constexpr uint64_t maxLdsBytes = 1 << 20;

void collectVariables(const llvm::User &user,
                      llvm::SetVector<const llvm::GlobalVariable *> &found) {
  for (const llvm::Value *operand : user.operands()) {
    if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(operand))
      found.insert(variable);
    else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
      collectVariables(*llvm::cast<llvm::User>(operand), found);
  }
}

void collectSlots(const llvm::DataLayout &layout, llvm::Type *type, unsigned offset,
                  llvm::SmallVectorImpl<Slot> &slots) {
  if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned field = 0; field < record->getNumElements(); ++field)
      collectSlots(layout, record->getElementType(field),
                   offset + layout.getStructLayout(record)->getElementOffsetInBits(field), slots);
    return;
  }
  if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type *element = type->getContainedType(0);
    const unsigned stride = type->isArrayTy() ? layout.getTypeAllocSizeInBits(element)
                                              : layout.getTypeSizeInBits(element);
    for (unsigned at = 0; at < layout.getTypeSizeInBits(type); at += stride)
      collectSlots(layout, element, offset + at, slots);
    return;
  }
  const unsigned bits = layout.getTypeSizeInBits(type);
  const bool isFat = type->isPointerTy() && bits == 160;
  for (unsigned at = 0; at < bits; at += slots.back().width)
    slots.push_back({offset + at, isFat && at == 0 ? 32 : std::min(bits - at, 64U)});
}

} // namespace

Lowering::Lowering(const llvm::Function &function, const Target &target,
                   const SelectorOptions &options)
    : function_(function), layout_(function.getDataLayout()), target_(target),
      graph_(program.graph), chooser_(graph_, target, options.brokenRule), stack_(program),
      isKernel_(function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL) {
  program.name = function.getName();
  const llvm::StringRef sizes =
      function.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  if (unsigned largest = 0; !sizes.split(',').second.trim().getAsInteger(10, largest))
    program.maxGroupSize = std::clamp(largest, 1U, 1024U);
  values_.reserve(function.arg_size() + function.getInstructionCount());
  if (isKernel_)
    layOutArguments();
  layOutVariables();
}

void Lowering::layOutArguments() {
  for (const llvm::Argument &argument : function_.args()) {
    llvm::Type *type = argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getType();
    const llvm::Align alignment = layout_.getValueOrABITypeAlignment(
        argument.hasByRefAttr() ? argument.getParamAlign() : std::nullopt, type);
    KernelArgument placed{.offset = static_cast<unsigned>(alignTo(program.kernargBytes, alignment)),
                          .bytes = static_cast<unsigned>(layout_.getTypeAllocSize(type))};
    if (type->isPointerTy() && type->getPointerAddressSpace() == as::LOCAL_ADDRESS)
      placed.kind = KernelArgument::Kind::LdsPointer;
    else if (type->isPointerTy() && placed.bytes == 8)
      placed.kind = KernelArgument::Kind::GlobalPointer;
    program.arguments.push_back(placed);
    program.kernargBytes = placed.offset + placed.bytes;
    program.kernargAlignment = std::max<unsigned>(program.kernargAlignment, alignment.value());
  }
  program.kernargBytes = llvm::alignTo(program.kernargBytes, 4);
}

void Lowering::layOutVariables() {
  llvm::SetVector<const llvm::GlobalVariable *> variables;
  for (const llvm::Instruction &instruction : llvm::instructions(function_)) {
    collectVariables(instruction, variables);
    if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        slot && slot->isStaticAlloca())
      values_[slot] = {
          stack_.allocateFixed(*slot->getAllocationSize(layout_), slot->getAlign().value())};
  }

  // All variables of no size name the dynamic LDS, which follows the others.
  std::vector<const llvm::GlobalVariable *> dynamic;
  llvm::Align dynamicAlignment;
  for (const llvm::GlobalVariable *variable : variables) {
    const unsigned space = variable->getAddressSpace();
    if (space != as::LOCAL_ADDRESS && space != as::REGION_ADDRESS)
      continue;
    const uint64_t bytes = layout_.getTypeAllocSize(variable->getValueType());
    const llvm::Align alignment =
        layout_.getValueOrABITypeAlignment(variable->getAlign(), variable->getValueType());
    if (bytes == 0) {
      dynamic.push_back(variable);
      dynamicAlignment = std::max(dynamicAlignment, alignment);
      continue;
    }
    unsigned &used = space == as::LOCAL_ADDRESS ? program.ldsBytes : program.gdsBytes;
    const uint64_t start = alignTo(used, alignment);
    if (start + bytes > maxLdsBytes)
      throw NotSupported("more LDS than any GPU has");
    values_[variable] = {graph_.constant(32, start)};
    used = start + bytes;
  }
  program.ldsBytes = alignTo(program.ldsBytes, dynamicAlignment);
  for (const llvm::GlobalVariable *variable : dynamic)
    values_[variable] = {graph_.constant(32, program.ldsBytes)};
}

llvm::SmallVector<Slot, 4> Lowering::slotsOf(llvm::Type *type) const {
  if (!type->isSized() || type->isScalableTy() || layout_.getTypeStoreSize(type) > maxValueBytes)
    throw NotSupported("a value of no fixed size, or of more than 1024 bytes");
  llvm::SmallVector<Slot, 4> slots;
  collectSlots(layout_, type, 0, slots);
  return slots;
}

BitString Lowering::imageOf(PartsRef parts, llvm::Type *type) {
  BitString image(graph_);
  for (const auto [slot, part] : llvm::zip_equal(slotsOf(type), parts))
    image.put(slot.offset, part);
  return image;
}

Parts Lowering::partsFrom(const BitString &image, llvm::Type *type, int offset) const {
  Parts parts;
  for (const Slot slot : slotsOf(type))
    parts.push_back(image.read(offset + static_cast<int>(slot.offset), slot.width));
  return parts;
}

Parts Lowering::partsOf(const llvm::Value *value) {
  if (const auto found = values_.find(value); found != values_.end())
    return found->second;
  if (const auto *constant = llvm::dyn_cast<llvm::Constant>(value))
    return lowerConstant(*constant);
  const auto *argument = llvm::dyn_cast<llvm::Argument>(value);
  if (!argument || !isKernel_)
    throw NotSupported("a value from outside the kernel");
  const Parts parts = lowerArgument(*argument);
  return values_[value] = parts;
}

Parts Lowering::lowerArgument(const llvm::Argument &argument) {
  const KernelArgument &placed = program.arguments[argument.getArgNo()];
  if (argument.hasByRefAttr())
    return {graph_.add(graph_.input(Input::Kernarg), placed.offset)};
  const unsigned skipped = placed.offset % 4;
  const unsigned bytes = layout_.getTypeStoreSize(argument.getType());
  Parts parts = partsFrom(
      loadRuntimeMemory(Input::Kernarg, placed.offset - skipped, llvm::alignTo(skipped + bytes, 4)),
      argument.getType(), 8 * skipped);
  if (const llvm::MaybeAlign alignment = argument.getParamAlign();
      alignment && parts.size() == 1 && argument.getType()->isPointerTy())
    parts[0] = graph_.opaque(parts[0], -alignment->value());
  return parts;
}

Parts Lowering::lowerConstant(const llvm::Constant &constant) {
  llvm::Type *type = constant.getType();
  if (const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant))
    return lowerOperator(*llvm::cast<llvm::Operator>(expression));
  BitString image(graph_);
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return partsFrom(image, type);

  Parts parts;
  if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned index = 0; const llvm::Constant *element = constant.getAggregateElement(index);
         ++index)
      parts.append(partsOf(element));
    return parts;
  }
  if (!llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant))
    throw NotSupported("the address of a function or of a variable in global memory");
  const llvm::APInt bits = type->isIntegerTy()
                               ? constant.getUniqueInteger()
                               : llvm::cast<llvm::ConstantFP>(constant).getValue().bitcastToAPInt();
  for (const Slot slot : slotsOf(type))
    parts.push_back(
        graph_.constant(slot.width, bits.extractBitsAsZExtValue(slot.width, slot.offset)));
  return parts;
}

void Lowering::assumeUnknown(const llvm::Value &value, bool uniform) {
  uint64_t mayBeSet = ~uint64_t{0};
  const llvm::SmallVector<Slot, 4> slots = slotsOf(value.getType());
  if (value.getType()->isIntOrPtrTy() && slots.size() == 1)
    mayBeSet = ~llvm::computeKnownBits(&value, layout_).Zero.getZExtValue();
  Parts parts;
  for (const Slot slot : slots)
    parts.push_back(graph_.unknown(slot.width, uniform, mayBeSet));
  values_[&value] = parts;
}

void Lowering::lower(const llvm::Instruction &instruction) {
  if (isLowered(instruction))
    return;
  chooser_.recordIn(nullptr);
  Parts parts;
  switch (instruction.getOpcode()) {
  case llvm::Instruction::Ret: break;
  case llvm::Instruction::Fence:
    program.coherent = true;
    pairable_ = {};
    break;
  case llvm::Instruction::Alloca: {
    const auto &slot = llvm::cast<llvm::AllocaInst>(instruction);
    const Node *bytes =
        graph_.binary(Node::Kind::Mul, graph_.zext(scalarOf(slot.getArraySize()), 32),
                      layout_.getTypeAllocSize(slot.getAllocatedType()));
    parts = {stack_.allocateDynamic(bytes, slot.getAlign().value())};
    break;
  }
  case llvm::Instruction::Load:
  case llvm::Instruction::Store:
  case llvm::Instruction::AtomicRMW:
  case llvm::Instruction::AtomicCmpXchg: parts = lowerAccess(instruction); break;
  case llvm::Instruction::Call: parts = lowerCall(llvm::cast<llvm::CallInst>(instruction)); break;
  default: parts = lowerOperator(llvm::cast<llvm::Operator>(instruction));
  }
  values_[&instruction] = parts;
}

} // namespace addrfuzz
