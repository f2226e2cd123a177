// Code that another compiler made, standing in for a compiler: it gives the same code for any IR.
#pragma once

#include "compiler/compiler.h"

#include <filesystem>

namespace addrfuzz {

class SuppliedCode final : public Compiler {
public:
  /// Takes assembly, an object file or a linked code object. Throws InputError.
  explicit SuppliedCode(const std::filesystem::path &path);

  std::string name() const override { return name_; }
  unsigned majorVersion() const override;
  bool hasSelectors() const override { return false; }
  CompileResult compile(std::string_view, const CompileOptions &) const override { return code_; }

  /// The GPU and wave size that the code says it is for.
  const std::optional<Target> &target() const { return target_; }

private:
  std::string name_;
  Code code_;
  std::optional<Target> target_;
};

} // namespace addrfuzz
