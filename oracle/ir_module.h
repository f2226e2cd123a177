// A parsed and verified LLVM module that owns its context.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace addrfuzz {

struct Target;

class IrModule {
public:
  /// Takes text or bitcode, and gives it the target's data layout as llc would.
  /// Throws InputError with one line that starts with `name`.
  IrModule(std::string_view contents, const Target &target, std::string_view name = "input");
  IrModule(IrModule &&) noexcept;
  ~IrModule();

  llvm::Module &module() const { return *module_; }
  /// Null if the module defines no such function.
  const llvm::Function *function(std::string_view name) const;
  /// The triple in the input, which the target's has replaced. Empty if there was none.
  const std::string &writtenTriple() const { return writtenTriple_; }

  /// Whether its debug info was invalid, and has been dropped.
  bool hadBrokenDebugInfo() const { return hadBrokenDebugInfo_; }

private:
  bool hadBrokenDebugInfo_ = false;
  std::string writtenTriple_;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
};

std::string printModule(const llvm::Module &module);

} // namespace addrfuzz
