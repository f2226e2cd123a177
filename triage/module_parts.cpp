// Which functions of a module are judged, and modules that hold only some of them.
#include "triage/module_parts.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace addrfuzz {

std::vector<std::string> entryPoints(const llvm::Module &module) {
  std::vector<std::string> names;
  for (const llvm::Function &function : module) {
    const auto isFromItself = [&](const llvm::User *user) {
      const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
      return instruction && instruction->getFunction() == &function;
    };
    // Clang leaves a callable copy of each OpenCL kernel, which says nothing that the kernel does
    // not.
    const bool isUncalled = !function.getName().starts_with("__clang_ocl_kern_imp_") &&
                            !function.isDiscardableIfUnused() &&
                            llvm::all_of(function.users(), isFromItself);
    if (!function.isDeclaration() && function.hasName() &&
        (isUncalled || !llvm::isCallableCC(function.getCallingConv())))
      names.push_back(function.getName().str());
  }
  return names;
}

void keepOnly(llvm::Module &module, std::span<const std::string> kept) {
  const auto isKept = [&](const llvm::Value &value) {
    return llvm::is_contained(kept, value.getName());
  };
  llvm::removeFromUsedLists(module, [&](llvm::Constant *used) {
    return llvm::isa<llvm::Function>(used) && !isKept(*used);
  });
  // Metadata may name a kernel, but that is not a use.
  for (bool changed = true; changed;) {
    std::vector<llvm::GlobalValue *> unused;
    for (llvm::GlobalValue &global : module.global_values()) {
      global.removeDeadConstantUsers();
      if (global.use_empty() && !isKept(global) && !global.hasAppendingLinkage())
        unused.push_back(&global);
    }
    for (llvm::GlobalValue *global : unused)
      global->eraseFromParent();
    changed = !unused.empty();
  }
}

std::string featuresOf(const llvm::Function &function) {
  return function.getFnAttribute("target-features").getValueAsString().str();
}

} // namespace addrfuzz
