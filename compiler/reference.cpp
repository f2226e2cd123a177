#include "compiler/reference.h"

#include "isa/r600.h"
#include "oracle/ir_module.h"
#include "support/input_error.h"

#include <llvm/Config/llvm-config.h>

namespace addrfuzz {

using Kind = CompileFailure::Kind;

CompileResult codeOf(std::expected<Selection, std::string> selection, const Target &target) {
  if (!selection)
    return std::unexpected(CompileFailure{Kind::Unsupported, selection.error()});
  // LLVM has no assembler for these.
  if (target.isIn(allR600))
    return Code{Code::Form::Assembly, std::move(selection->assembly)};
  // Assembly is assembled too, so that what no GPU could load never counts as code.
  std::expected<std::string, std::string> object = assemble(selection->assembly, target);
  if (!object)
    return std::unexpected(CompileFailure{Kind::Crash, object.error(), selection->assembly});
  const Code::Form form = preferredForm(target);
  return Code{form, std::move(form == Code::Form::Object ? *object : selection->assembly)};
}

unsigned ReferenceCompiler::majorVersion() const { return LLVM_VERSION_MAJOR; }

CompileResult ReferenceCompiler::compile(std::string_view ir, const CompileOptions &options) const {
  try {
    const IrModule module(ir, options.target);
    return compile(module.module(), options.target);
  } catch (const InputError &error) {
    return std::unexpected(CompileFailure{Kind::Unreadable, error.what()});
  }
}

CompileResult ReferenceCompiler::compile(const llvm::Module &module, const Target &target) const {
  return codeOf(selectModule(module, target, options_), target);
}

CompileResult ReferenceCompiler::compile(const llvm::Function &kernel, const Target &target,
                                         std::vector<AccessSelection> *accesses) const {
  std::expected<Selection, std::string> selection = selectKernel(kernel, target, options_);
  if (selection && accesses)
    *accesses = std::move(selection->accesses);
  return codeOf(std::move(selection), target);
}

} // namespace addrfuzz
