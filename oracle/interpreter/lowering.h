// From LLVM IR to a Program. Only the lower*.cpp files include this.
#pragma once

#include "oracle/interpreter/builder.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <functional>
#include <unordered_map>

namespace addrfuzz::interpreter {

/// What the functions of one program share.
struct ModuleLowering {
  Program program;
  std::vector<const llvm::Function *> functions;
  std::vector<const llvm::GlobalVariable *> variables;
  /// For each access, the value that it stores, if it does.
  std::vector<const llvm::Value *> storedValues;

  unsigned indexOf(const llvm::Function &function);
  unsigned objectOf(const llvm::GlobalVariable &variable);
};

class FunctionLowering : public Builder {
public:
  FunctionLowering(ModuleLowering &module, const llvm::Function &source);
  void lowerBody();

private:
  /// Gets one element of each operand, and gives that element of the result.
  using ElementRule = llvm::function_ref<Slots(const std::vector<Slots> &)>;

  // lower.cpp
  struct BlockOrder;
  void lowerBlock(const llvm::BasicBlock &block);
  void lowerTerminator(const llvm::Instruction &terminator);
  void lowerParameters();
  Shape shape(llvm::Type *type) const { return shapeOf(type, layout_); }
  Shape passedShape(llvm::Type *type) const;
  Slots slotsOf(const llvm::Value *value);
  Slots constant(const llvm::Constant &value);
  Slots undefined(llvm::Type *type, bool poison);
  Slots withAttributes(Slots value, llvm::Type *type, llvm::AttributeSet attributes);
  Slots withMetadata(Slots value, const llvm::Instruction &from);
  Slots withRanges(const Slots &value, llvm::Type *type,
                   std::span<const llvm::ConstantRange> ranges);

  // lower_values.cpp
  Slots lowerOperator(const llvm::Operator &operation);
  Slots eachElement(llvm::Type *type, llvm::ArrayRef<const llvm::Value *> operands,
                    const ElementRule &rule);
  Slots eachElement(const llvm::User &user, unsigned operandCount, const ElementRule &rule);
  Slots lowerCast(const llvm::Operator &cast, const Slots &value);
  Slots castAddressSpace(const Slots &pointer, unsigned from, unsigned to);
  Slots lowerOffset(const llvm::GEPOperator &gep, const std::vector<Slots> &operands);
  Slots lowerComparison(llvm::CmpInst::Predicate predicate, const llvm::User &user,
                        const Slots &left, const Slots &right);
  Slots lowerFloat(FloatOp op, const llvm::User &user, const std::vector<Slots> &operands,
                   unsigned relations = 0);
  Slots opaqueResult(llvm::Type *type, const std::vector<Slots> &sources, bool acrossLanes = false);
  Slots lowerVectorAccess(const llvm::Operator &operation);
  Slots lowerAggregateAccess(const llvm::Instruction &access, llvm::ArrayRef<unsigned> path);

  // lower_memory.cpp
  Place placeOf(const llvm::Value *pointer, uint64_t align, AccessKind kind,
                const llvm::Value *stored = nullptr);
  Place placeAt(const Slots &pointer, unsigned addressSpace, uint64_t align, AccessKind kind);
  Place placeInConstantBuffer(const Slots &offset, unsigned buffer, uint64_t align,
                              AccessKind kind);
  unsigned addAccess(AccessKind kind, Family family);
  Slots load(const Place &place, llvm::Type *type);
  void store(const Place &place, const Slots &value, llvm::Type *type);
  Slots atomic(const Place &place, AtomicOp op, llvm::Type *type, const Slots &operand,
               const Slots &expected = {}, bool weak = false);
  Slots allocate(const Slots &count, uint64_t elementBytes, uint64_t align,
                 const llvm::AllocaInst *alloca);
  std::optional<Slots> lowerMemoryInstruction(const llvm::Instruction &access);
  std::optional<Slots> lowerMemoryIntrinsic(const llvm::CallBase &call);
  std::optional<Slots> lowerBufferIntrinsic(const llvm::CallBase &call);
  Place bufferPlace(const llvm::CallBase &call, Place::Buffer kind, unsigned descriptor,
                    unsigned offsets, AccessKind access, uint64_t bytes);
  Slots makeDescriptor(const llvm::CallBase &call);
  Slots maskedAccess(const llvm::CallBase &call, AccessKind kind);
  Place displaced(Place place, const Slots &offset);
  void loadIntoLds(const Place &from, const llvm::Value *base, uint64_t bytes, const Slots &offset);
  void copyAsync(const llvm::CallBase &call, uint64_t bytes, bool toLds);

  // lower_calls.cpp
  Slots lowerCall(const llvm::CallBase &call);
  Slots callFunction(const llvm::CallBase &call, const llvm::Function &callee);
  Slots lowerAssembly(const llvm::CallBase &call);
  std::optional<Slots> lowerIntegerIntrinsic(const llvm::CallBase &call);
  std::optional<Slots> lowerGpuArithmetic(const llvm::CallBase &call);
  std::optional<Slots> lowerReduction(const llvm::CallBase &call);
  std::optional<Slots> lowerFloatIntrinsic(const llvm::CallBase &call);
  std::optional<Slots> lowerRuntimeIntrinsic(const llvm::CallBase &call);

  void requireInput(llvm::StringRef name);
  Slots argument(const llvm::CallBase &call, unsigned index) {
    return slotsOf(call.getArgOperand(index));
  }

  // lower_lanes.cpp
  std::optional<Slots> lowerLaneIntrinsic(const llvm::CallBase &call);
  std::optional<Slots> lowerPermutation(const llvm::CallBase &call);
  Slots lowerDpp(const llvm::CallBase &call, const Slots &old, unsigned first);

  ModuleLowering &module_;
  const Target &target_;
  const llvm::Function &source_;
  const llvm::DataLayout &layout_;
  llvm::DenseMap<const llvm::Value *, Slots> values_;
  /// For uses after a loop: each lane's copy from the last iteration that it ran.
  llvm::DenseMap<const llvm::Value *, Slots> kept_;
  const BlockOrder *order_ = nullptr;
};

uint64_t immediate(const llvm::CallBase &call, unsigned index);
Variable lowerVariable(const llvm::GlobalVariable &variable, ModuleLowering &module);

} // namespace addrfuzz::interpreter
