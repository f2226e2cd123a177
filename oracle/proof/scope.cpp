#include "oracle/proof/scope.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace addrfuzz::proof {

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

    for (const llvm::Instruction &instruction : llvm::instructions(function))
      for (const llvm::Value *operand : instruction.operands())
        if (const auto *callee = llvm::dyn_cast<llvm::Function>(operand))
          functions.insert(callee);
  }
  return scope;
}

} // namespace addrfuzz::proof
