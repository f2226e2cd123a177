// Mode selection for functions that the reference cannot compile. Whatever it does not follow,
// such as a phi, a call or a float, becomes an unknown value.
#include "selector/lowering/lowering.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

namespace addrfuzz {
namespace {

/// Making one takes longer than all the rest, so each thread keeps those that it made.
llvm::TargetMachine *machineFor(const Target &target) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
  });
  thread_local llvm::StringMap<std::unique_ptr<llvm::TargetMachine>> machines;
  std::unique_ptr<llvm::TargetMachine> &machine = machines[target.triple() + target.id()];
  if (!machine) {
    const llvm::Triple triple(target.triple());
    std::string error;
    machine.reset(llvm::TargetRegistry::lookupTarget(triple, error)
                      ->createTargetMachine(triple, target.cpu, target.features, {}, std::nullopt));
  }
  return machine.get();
}

/// Variables that the reference has not placed, and functions, may lie anywhere.
void assumeGlobals(Lowering &lowering, const llvm::User &user) {
  for (const llvm::Value *operand : user.operands()) {
    if (llvm::isa<llvm::GlobalValue>(operand) && !lowering.isLowered(*operand))
      lowering.assumeUnknown(*operand, true);
    else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
      assumeGlobals(lowering, *llvm::cast<llvm::User>(operand));
  }
}

void lowerOrAssume(Lowering &lowering, const llvm::Instruction &instruction,
                   const llvm::UniformityInfo &uniformity) {
  assumeGlobals(lowering, instruction);
  for (const llvm::Use &operand : instruction.operands()) {
    // A value that is uniform within a loop differs between the lanes that left it at other times.
    if (llvm::isa<llvm::Instruction>(operand) && uniformity.isUniform(operand.get()) &&
        uniformity.isDivergentUse(operand))
      lowering.assumeUnknown(*operand, false);
  }
  try {
    lowering.lower(instruction);
  } catch (const NotSupported &) {
    if (!instruction.getType()->isVoidTy())
      lowering.assumeUnknown(instruction, uniformity.isUniform(&instruction));
  }
}

} // namespace

std::vector<AccessSelection> selectAccesses(const llvm::Function &function, const Target &target) {
  if (function.isDeclaration())
    return {};
  // Which values are the same in all lanes follows from the control flow. LLVM knows that.
  llvm::PassBuilder builder(machineFor(target));
  llvm::FunctionAnalysisManager analyses;
  builder.registerFunctionAnalyses(analyses);
  const llvm::UniformityInfo &uniformity =
      analyses.getResult<llvm::UniformityInfoAnalysis>(const_cast<llvm::Function &>(function));

  try {
    const std::unique_ptr<Lowering> made = Lowering::make(function, target, {});
    Lowering &lowering = *made;
    if (function.getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL)
      for (const llvm::Argument &argument : function.args())
        lowering.assumeUnknown(argument, uniformity.isUniform(&argument));
    for (const llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function)) {
      for (const llvm::Instruction &instruction : *block)
        lowerOrAssume(lowering, instruction, uniformity);
      lowering.endBlock();
    }
    return lowering.takeAccesses();
  } catch (const NotSupported &) {
    return {};
  }
}

} // namespace addrfuzz
