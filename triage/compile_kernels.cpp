#include "triage/compile_kernels.h"

#include "compiler/dialect.h"
#include "oracle/ir_module.h"
#include "triage/module_parts.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace addrfuzz {

std::vector<BatchPart> compileKernels(const Case &testCase, std::span<const std::string> names,
                                      const Compiler &compiler, const CompileOptions &options) {
  std::optional<IrModule> whole;
  return compileBatch(compiler, options, names, [&](std::span<const size_t> kernels) {
    if (kernels.size() == names.size())
      return testCase.ir;
    if (!whole)
      whole.emplace(testCase.ir, options.target);
    std::vector<std::string> kept;
    for (const size_t kernel : kernels)
      kept.push_back(names[kernel]);
    llvm::ValueToValueMapTy copies;
    const std::unique_ptr<llvm::Module> part =
        llvm::CloneModule(whole->module(), copies, [&](const llvm::GlobalValue *global) {
          return !llvm::isa<llvm::Function>(global) || !global->use_empty() ||
                 llvm::is_contained(kept, global->getName());
        });
    keepOnly(*part, kept);
    return printForRelease(*part, compiler.majorVersion());
  });
}

} // namespace addrfuzz
