#include "fuzz/campaign/traits.h"

#include "triage/finding.h"
#include "triage/values.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace addrfuzz {
namespace {

using llvm::dyn_cast;

std::string operationOf(const llvm::Instruction &instruction) {
  if (const auto *alloca = dyn_cast<llvm::AllocaInst>(&instruction))
    return alloca->isStaticAlloca() ? "alloca" : "dynamic alloca";
  if (const auto *intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction))
    return llvm::Intrinsic::getBaseName(intrinsic->getIntrinsicID()).str();
  if (const auto *call = dyn_cast<llvm::CallInst>(&instruction); call && call->isInlineAsm())
    return "inline asm";
  if (llvm::isa<llvm::SelectInst>(instruction) && instruction.getType()->isPointerTy())
    return "select of pointers";
  return instruction.getOpcodeName();
}

/// Whether it changes the frame, the registers or the lanes of accesses that it does not feed.
bool shapesKernel(std::string_view operation) {
  return operation == "dynamic alloca" || operation == "inline asm" || operation == "call" ||
         operation == "br";
}

/// What its operation's name leaves out.
void addDetails(const llvm::Instruction &instruction, std::set<std::string> &traits) {
  if (!llvm::all_of(narrowIndicesOf(instruction), llvm::IsaPred<llvm::Constant>))
    traits.insert("sext");
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
    return;
  const llvm::Type *type = llvm::getLoadStoreType(&instruction);
  if (!type->isIntegerTy())
    traits.insert(type->isAggregateType() ? "aggregate data"
                  : type->isPointerTy()   ? "pointer data"
                                          : "vector or float data");
}

void addFeeders(const llvm::Instruction &access, bool withData, std::set<std::string> &traits) {
  std::vector<const llvm::Value *> pending(access.value_op_begin(), access.value_op_end());
  if (llvm::isa<llvm::StoreInst>(access) && !withData)
    pending = {llvm::getPointerOperand(&access)};
  llvm::SmallPtrSet<const llvm::Value *, 32> seen;
  while (!pending.empty()) {
    const llvm::Value *value = pending.back();
    pending.pop_back();
    if (!seen.insert(value).second)
      continue;
    // From the 32-bit constant space on, each has a lowering of its own.
    if (const llvm::Type *type = value->getType();
        type->isPointerTy() && type->getPointerAddressSpace() >= 6)
      traits.insert("address space " + std::to_string(type->getPointerAddressSpace()));
    if (const auto *instruction = dyn_cast<llvm::Instruction>(value)) {
      traits.insert(operationOf(*instruction));
      addDetails(*instruction, traits);
      llvm::append_range(pending, instruction->operand_values());
    } else if (const auto *parameter = dyn_cast<llvm::Argument>(value)) {
      for (const llvm::User *user : parameter->getParent()->users())
        if (const auto *call = dyn_cast<llvm::CallInst>(user))
          pending.push_back(call->getArgOperand(parameter->getArgNo()));
    }
  }
}

} // namespace

Traits traitsOf(const Kernel &kernel, const Discrepancy &wrong, const CompileOptions &options) {
  // A rule or a rare symptom says more of the cause than any of these.
  if (wrong.rule || !isCommonSymptom(wrong.symptom))
    return {};
  std::set<std::string> traits(options.flags.begin(), options.flags.end());
  for (const llvm::Instruction &instruction : llvm::instructions(kernel.function()))
    if (const std::string operation = operationOf(instruction); shapesKernel(operation))
      traits.insert(operation + " in the kernel");
  if (wrong.access) {
    const llvm::Instruction &access = kernel.instructionOf(*wrong.access);
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access))
      traits.insert(operationOf(access));
    addDetails(access, traits);
    addFeeders(access, wrong.symptom.contains("value"), traits);
  }
  // Nearly every access has these, and reduction swaps them freely.
  for (const char *common : {"getelementptr", "llvm.amdgcn.workitem.id.x", "llvm.amdgcn.mbcnt.lo",
                             "llvm.amdgcn.mbcnt.hi"})
    traits.erase(common);
  return {traits.begin(), traits.end()};
}

Traits sharedTraits(const Traits &first, const Traits &second) {
  Traits shared;
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  return shared;
}

} // namespace addrfuzz
