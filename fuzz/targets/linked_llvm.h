// LLVM's AMDGPU back end, run in this process.
#pragma once

#include "compiler/compiler.h"

#include <map>
#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace addrfuzz {

/// Survives LLVM's crashes, but leaks what LLVM held then. Takes no flags but the optimisation
/// level. For one thread only, since LLVM's error handler is global.
class LinkedLlvm final : public Compiler {
public:
  LinkedLlvm();
  ~LinkedLlvm() override;

  std::string name() const override { return "linked LLVM"; }
  unsigned majorVersion() const override;
  CompileResult compile(std::string_view ir, const CompileOptions &options) const override;

private:
  llvm::TargetMachine &machineFor(const CompileOptions &options) const;

  mutable std::map<std::string, std::unique_ptr<llvm::TargetMachine>> machines_;
};

} // namespace addrfuzz
