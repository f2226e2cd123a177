#include "fuzz/campaign/batch.h"

#include "oracle/ir_module.h"
#include "support/input_error.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Regex.h>

namespace addrfuzz {
namespace {

/// opt may turn an access through a fat pointer into one through its resource, which llc does not
/// support. An older one may write constant expressions that our LLVM no longer has.
bool isUsable(std::string_view ir, const GeneratorOptions &options) try {
  static const llvm::Regex throughResource(
      R"((load|store) .*, ptr addrspace\(8\) %|@llvm\.mem[.a-z0-9]*\.p8)", llvm::Regex::Newline);
  if (ir.contains("addrspace(8)") && throughResource.match(ir))
    return false;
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
  return result.succeeded() && isUsable(result.output, generator) ? std::move(result.output)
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
