// Any llc executable, run as a process under a cap on CPU time and memory.
#pragma once

#include "compiler/compiler.h"
#include "compiler/process.h"

#include <memory>

namespace addrfuzz {

class Llc final : public Compiler {
public:
  /// `path` may be a name on PATH. Throws InputError if it is absent, no llc, or has no AMDGPU
  /// back end.
  explicit Llc(std::string path, ProcessLimits limits = {});
  ~Llc() override;

  std::string name() const override;
  unsigned majorVersion() const override;
  /// Gives the form that `preferredForm` names. A GPU that this llc lacks is `Unsupported`.
  CompileResult compile(std::string_view ir, const CompileOptions &options) const override;
  CompileResult compile(std::string_view ir, const CompileOptions &options, Code::Form form) const;
  CompileResult compileMany(std::string_view ir, const CompileOptions &options) const override;

  /// For example "22.1.8".
  const std::string &version() const;
  bool supports(const Target &target) const;
  /// Differs between builds: the version, and the executable's size and time of change.
  const std::string &identity() const;
  /// Whether the executable has changed since this object was made. Costs one stat call.
  bool wasRebuilt() const;

  /// What selects the target and the selector, then the options' flags.
  static std::vector<std::string> arguments(const CompileOptions &options);
  /// Runs it with `input` on standard input.
  ProcessResult run(const std::vector<std::string> &arguments, std::string_view input) const;

private:
  CompileResult compileWith(std::vector<std::string> flags, std::string_view ir,
                            const CompileOptions &options, Code::Form form) const;

  struct State;
  std::unique_ptr<State> state_;
};

/// llc-22, or else llc, whichever is on PATH. Throws InputError if neither is.
std::string defaultLlc();
/// Every llc and llc-N on PATH from release 15 on that has the AMDGPU back end, each file once.
std::vector<std::shared_ptr<const Llc>> installedLlcs(ProcessLimits limits = {});

} // namespace addrfuzz
