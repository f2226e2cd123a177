#include "fuzz/campaign/batch.h"

#include "oracle/ir_module.h"
#include "support/input_error.h"

#include <llvm/Config/llvm-config.h>

namespace addrfuzz {
namespace {

/// An older opt may write constant expressions that our LLVM no longer has.
bool isReadable(std::string_view ir, const GeneratorOptions &options) try {
  if (options.llvmVersion != LLVM_VERSION_MAJOR)
    std::ignore = IrModule(ir, options.target);
  return true;
} catch (const InputError &) {
  return false;
}

} // namespace

std::string ModuleRecipe::moduleOf(std::span<const GeneratedKernel> kernels) const {
  std::string module = joinKernels(kernels, generator);
  if (opt.empty() || optPipeline.empty())
    return module;
  // With -mcpu, opt would tie the functions to one GPU, and triage could try no other.
  ProcessResult result = runProcess(
      {opt, "-S", "-mtriple=" + generator.target.triple(), "-passes=" + optPipeline}, module);
  // opt is not under test: where it fails, llc gets the module as it was.
  return result.succeeded() && isReadable(result.output, generator) ? std::move(result.output)
                                                                    : std::move(module);
}

std::vector<GeneratedKernel> Batch::textsOf(std::span<const size_t> positions) const {
  std::vector<GeneratedKernel> texts;
  for (const size_t position : positions) {
    const GeneratedKernel &kernel = kernels[position];
    texts.push_back({kernel.name, kernel.text, kernel.declarations});
  }
  return texts;
}

} // namespace addrfuzz
