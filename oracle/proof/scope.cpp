#include "oracle/proof/scope.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace addrfuzz::proof {

namespace {

bool computesWithFloats(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      call && call->getCalledFunction()->getName().contains(".load"))
    return false;
  const bool computes =
      llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::IntrinsicInst, llvm::AtomicRMWInst>(
          instruction) ||
      (instruction.isCast() && !llvm::isa<llvm::BitCastInst>(instruction));
  const auto isFloat = [](const llvm::Value *value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  return computes && !instruction.getType()->isVoidTy() &&
         (isFloat(&instruction) || llvm::any_of(instruction.operands(), isFloat));
}

} // namespace

Scope scopeOf(const Kernel &kernel) {
  Scope scope;
  llvm::SetVector<const llvm::Function *> functions;
  functions.insert(&kernel.function());
  for (size_t next = 0; next < functions.size(); ++next) {
    const llvm::Function &function = *functions[next];
    const llvm::StringRef name = function.getName();
    scope.usesThreeAxes |= name.ends_with("workitem.id.y") || name.ends_with("workitem.id.z") ||
                           name.ends_with("dispatch.ptr") || name.ends_with("implicitarg.ptr");
    // These two are terms over one lane and the mask of active lanes.
    if (function.isIntrinsic() && function.isConvergent() && !name.contains("readfirstlane") &&
        !name.contains("mbcnt"))
      scope.obstacle = "work-items may exchange values through " + name.str();

    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (computesWithFloats(instruction))
        scope.obstacle = "floating-point results cannot be compared";
      for (const llvm::Value *operand : instruction.operands())
        if (const auto *callee = llvm::dyn_cast<llvm::Function>(operand))
          functions.insert(callee);
    }
  }
  return scope;
}

} // namespace addrfuzz::proof
