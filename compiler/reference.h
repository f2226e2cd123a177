// The reference selector behind the interface that all compilers have.
#pragma once

#include "compiler/compiler.h"
#include "selector/selector.h"

namespace addrfuzz {

/// Ignores the selector and the flags in CompileOptions. What it cannot compile is Unsupported;
/// code of its own that the assembler refuses is a Crash.
class ReferenceCompiler final : public Compiler {
public:
  explicit ReferenceCompiler(const SelectorOptions &options = {}) : options_(options) {}

  std::string name() const override { return "reference"; }
  unsigned majorVersion() const override;
  CompileResult compile(std::string_view ir, const CompileOptions &options) const override;

  /// For a module that is parsed already.
  CompileResult compile(const llvm::Module &module, const Target &target) const;
  /// For a kernel that is parsed already. Fills `accesses`, if given, with what was chosen.
  CompileResult compile(const llvm::Function &kernel, const Target &target,
                        std::vector<AccessSelection> *accesses = nullptr) const;

private:
  SelectorOptions options_;
};

/// Assembles what the selector gave.
CompileResult codeOf(std::expected<Selection, std::string> selection, const Target &target);

} // namespace addrfuzz
