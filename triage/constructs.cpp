// What in a reduced case says most about its bug.
#include "triage/constructs.h"

#include "triage/values.h"

#include <fmt/core.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace addrfuzz {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

struct Construct {
  std::string_view name;
  bool (*isIn)(const Instruction &);
};

template <unsigned... opcodes>
bool isOneOf(const Instruction &instruction) {
  return ((instruction.getOpcode() == opcodes) || ...);
}

template <unsigned... spaces>
bool usesSpace(const Instruction &instruction) {
  return llvm::any_of(instruction.operand_values(), [](const llvm::Value *operand) {
    const llvm::Type *type = operand->getType()->getScalarType();
    return type->isPointerTy() && ((type->getPointerAddressSpace() == spaces) || ...);
  });
}

const llvm::Type *accessedType(const Instruction &instruction) {
  return isa<llvm::LoadInst, llvm::StoreInst>(instruction)
             ? llvm::getLoadStoreType(&instruction)
             : llvm::Type::getVoidTy(instruction.getContext());
}

bool holdsOddInteger(const llvm::Type *type) {
  if (type->isIntegerTy())
    return !llvm::isPowerOf2_32(type->getIntegerBitWidth());
  return llvm::any_of(type->subtypes(), holdsOddInteger);
}

bool isInCallee(const Instruction &instruction) { return !instruction.getFunction()->use_empty(); }

bool castsToFlatInCallee(const Instruction &instruction) {
  const auto isCast = [](const llvm::Value *value) {
    const auto *cast = dyn_cast<llvm::AddrSpaceCastOperator>(value);
    return cast && llvm::is_contained({3U, 5U}, cast->getSrcAddressSpace());
  };
  return isInCallee(instruction) &&
         (isCast(&instruction) || llvm::any_of(instruction.operand_values(), isCast));
}

bool isDynamicAlloca(const Instruction &instruction) {
  const auto *alloca = dyn_cast<llvm::AllocaInst>(&instruction);
  return alloca && !alloca->isStaticAlloca();
}

template <llvm::Intrinsic::ID id>
bool callsIntrinsic(const Instruction &instruction) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == id;
}

/// A narrow index is sign-extended, whether the IR spells that out or not.
bool extendsSign(const Instruction &instruction) {
  return isa<llvm::SExtInst>(instruction) ||
         llvm::any_of(narrowIndicesOf(instruction), llvm::IsaPred<llvm::BinaryOperator>);
}

/// Reduction brings in an xor of the lane's id with an argument, to stand for any divergent value.
bool isXorWithConstant(const Instruction &instruction) {
  return instruction.getOpcode() == Instruction::Xor &&
         llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::Constant>);
}

/// An asm statement that makes a value out of nothing is there to keep registers busy.
bool holdsRegisters(const Instruction &instruction) {
  const auto *call = dyn_cast<llvm::CallInst>(&instruction);
  return call && call->isInlineAsm() && call->arg_empty() && !call->getType()->isVoidTy();
}

bool isScalarBufferLoadAtSum(const Instruction &instruction) {
  const auto *sum = callsIntrinsic<llvm::Intrinsic::amdgcn_s_buffer_load>(instruction)
                        ? dyn_cast<llvm::AddOperator>(instruction.getOperand(1))
                        : nullptr;
  return sum && llvm::none_of(sum->operand_values(), llvm::IsaPred<llvm::Constant>);
}

constexpr Construct dynamicAlloca{"a dynamic alloca", isDynamicAlloca},
    loadIntoLds{"global.load.lds", callsIntrinsic<llvm::Intrinsic::amdgcn_global_load_lds>},
    narrowConstantPointer{"a 32-bit constant pointer", usesSpace<6>};

bool callsIntrinsicWith(const Instruction &instruction, llvm::StringRef words) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getCalledFunction()->getName().contains(words);
}

bool isCopyFromLds(const Instruction &one) { return callsIntrinsicWith(one, ".from.lds"); }
bool isAsynchronousCopy(const Instruction &one) { return callsIntrinsicWith(one, ".async."); }

constexpr Construct copyFromLds{"a copy from LDS", isCopyFromLds};
constexpr Construct copies[] = {copyFromLds, loadIntoLds};

constexpr Construct phi{"a phi", isOneOf<Instruction::PHI>};
constexpr Construct valueSpoilers[] = {
    {"an integer of odd size",
     [](const Instruction &one) { return holdsOddInteger(accessedType(one)); }},
    phi};

/// The less likely one is to outlast a reduction by chance, the earlier it comes.
constexpr Construct constructs[] = {
    copyFromLds,
    loadIntoLds,
    {"cmpxchg", isOneOf<Instruction::AtomicCmpXchg>},
    {"atomicrmw", isOneOf<Instruction::AtomicRMW>},
    {"an aggregate", [](const Instruction &one) { return accessedType(one)->isAggregateType(); }},
    {"registers held by inline asm", holdsRegisters},
    narrowConstantPointer,

    phi,
    {"trunc", isOneOf<Instruction::Trunc>},
    {"xor", isXorWithConstant},
    {"or", isOneOf<Instruction::Or>},
    {"and", isOneOf<Instruction::And>},
    {"a right shift", isOneOf<Instruction::LShr, Instruction::AShr>},
    {"a sign extension", extendsSign},
    {"sub", isOneOf<Instruction::Sub>},
    {"a cast to flat in a called function", castsToFlatInCallee},

    dynamicAlloca,
    {"a call",
     [](const Instruction &one) {
       const auto *call = dyn_cast<llvm::CallInst>(&one);
       return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
     }},
    {"a branch",
     [](const Instruction &one) { return one.isTerminator() && one.getNumSuccessors() > 1; }},
    {"a memory intrinsic", [](const Instruction &one) { return isa<llvm::MemIntrinsic>(one); }},
    {"a vector",
     [](const Instruction &one) {
       return one.getType()->isVectorTy() || accessedType(one)->isVectorTy();
     }},
    {"select", isOneOf<Instruction::Select>},
    {"a zero extension", isOneOf<Instruction::ZExt>},
};

constexpr Construct ownLowerings[] = {
    dynamicAlloca,
    loadIntoLds,
    {"GDS in a called function",
     [](const Instruction &one) { return one.isAtomic() && usesSpace<2>(one) && isInCallee(one); }},
    {"s.buffer.load at a sum of two variables", isScalarBufferLoadAtSum},
    {"s.buffer.load", callsIntrinsic<llvm::Intrinsic::amdgcn_s_buffer_load>}};
constexpr Construct bufferPointer{"a buffer pointer", usesSpace<7, 8, 9>};
constexpr Construct unsplitAccesses[] = {
    bufferPointer, {"a volatile access", [](const Instruction &one) { return one.isVolatile(); }}};
constexpr Construct pointerKinds[] = {
    narrowConstantPointer, bufferPointer, dynamicAlloca, {"GDS", usesSpace<2>}};

bool isSelectOfBuffers(const Instruction &instruction) {
  return isa<llvm::SelectInst>(instruction) && usesSpace<7, 8>(instruction);
}

bool isSubDwordLoadOfNarrowPointer(const Instruction &instruction) {
  const auto *load = dyn_cast<llvm::LoadInst>(&instruction);
  // Reduction would have made any other type an i32, were it not for a narrow part of it.
  return load && usesSpace<6>(instruction) &&
         (load->getAlign() < 4 || !load->getType()->isIntegerTy(32));
}

constexpr std::pair<Isel, Construct> mishandled[] = {
    {Isel::GlobalIsel, {"GlobalISel mishandles a select of buffer pointers", isSelectOfBuffers}},
    {Isel::GlobalIsel, {"GlobalISel mishandles an asynchronous copy", isAsynchronousCopy}},
    {Isel::SelectionDag,
     {"SelectionDAG mishandles a narrow or unaligned load through a 32-bit constant pointer",
      isSubDwordLoadOfNarrowPointer}}};

bool has(llvm::Module &module, const Construct &construct) {
  const std::vector<Instruction *> all = instructionsOf(module);
  return llvm::any_of(llvm::make_pointee_range(all), construct.isIn);
}

std::string withFirst(std::span<const Construct> candidates, llvm::Module &module) {
  for (const Construct &construct : candidates)
    if (has(module, construct))
      return fmt::format(", with {}", construct.name);
  return "";
}

} // namespace

std::string withTellingConstruct(llvm::Module &module) { return withFirst(constructs, module); }
std::string withValueSpoiler(llvm::Module &module) { return withFirst(valueSpoilers, module); }
std::string withOwnLowering(llvm::Module &module) { return withFirst(ownLowerings, module); }
std::string withKindOfPointer(llvm::Module &module) { return withFirst(pointerKinds, module); }
std::string withUnsplitAccess(llvm::Module &module) { return withFirst(unsplitAccesses, module); }
std::string withKindOfCopy(llvm::Module &module) { return withFirst(copies, module); }

std::string_view mishandledBy(Isel isel, llvm::Module &module) {
  for (const auto &[selector, construct] : mishandled)
    if (selector == isel && has(module, construct))
      return construct.name;
  return {};
}

Family likeliestFamily(llvm::Module &module) {
  constexpr std::pair<bool (*)(const Instruction &), Family> signs[] = {
      {usesSpace<7, 9>, Family::FatPtr}, {usesSpace<8>, Family::Buffer},
      {isDynamicAlloca, Family::Stack},  {usesSpace<5>, Family::Scratch},
      {usesSpace<2, 3>, Family::Ds},     {usesSpace<4, 6>, Family::Smem}};
  const std::vector<Instruction *> all = instructionsOf(module);
  for (const auto &[isSign, family] : signs)
    if (llvm::any_of(llvm::make_pointee_range(all), isSign))
      return family;
  return Family::Global;
}

} // namespace addrfuzz
