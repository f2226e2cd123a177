#include "selector/selector.h"

#include "isa/r600.h"
#include "selector/emit/kernel_file.h"
#include "selector/r600/r600.h"

#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

std::expected<Selection, std::string> selectAll(llvm::ArrayRef<const llvm::Function *> kernels,
                                                const Target &target,
                                                const SelectorOptions &options) {
  if (target.os != representativeOf(target.generation).os)
    return std::unexpected("the reference does not compile for " + target.triple());
  KernelFile file(target, options.metadata);
  Selection selection;
  for (const llvm::Function *kernel : kernels) {
    try {
      if (kernel->getCallingConv() != llvm::CallingConv::AMDGPU_KERNEL)
        throw NotSupported("a function that is not a kernel");
      if (kernel->size() != 1)
        throw NotSupported("control flow");
      const std::unique_ptr<Lowering> lowering = Lowering::make(*kernel, target, options);
      for (const llvm::Instruction &instruction : kernel->front())
        lowering->lower(instruction);
      if (target.isIn(allR600))
        selection.assembly += r600::emitKernel(lowering->program, target);
      else
        file.add(lowering->program);
      llvm::append_range(selection.accesses, lowering->takeAccesses());
    } catch (const NotSupported &what) {
      return std::unexpected("the reference does not compile " + std::string(what.what()) +
                             " (in " + kernel->getName().str() + ")");
    }
  }
  selection.assembly += file.finish();
  return selection;
}

} // namespace

std::unique_ptr<Lowering> Lowering::make(const llvm::Function &function, const Target &target,
                                         const SelectorOptions &options) {
  return target.isIn(allR600) ? r600::makeLowering(function, target, options)
                              : std::make_unique<Lowering>(function, target, options);
}

std::optional<Folds> foldsOfLine(std::string_view line, const Target &target) {
  if (target.isIn(allR600))
    return r600::foldsOfFetch(line);
  const std::optional<Instruction> instruction = parseInstruction(line);
  return instruction ? foldsOf(*instruction, target) : std::nullopt;
}

std::expected<Selection, std::string>
selectKernel(const llvm::Function &kernel, const Target &target, const SelectorOptions &options) {
  return selectAll(&kernel, target, options);
}

std::expected<Selection, std::string> selectModule(const llvm::Module &module, const Target &target,
                                                   const SelectorOptions &options) {
  std::vector<const llvm::Function *> kernels;
  for (const llvm::Function &function : module)
    if (!function.isDeclaration())
      kernels.push_back(&function);
  return selectAll(kernels, target, options);
}

} // namespace addrfuzz
