// A kernel, llc-22's assembly for it, and the oracle's word on edits of that assembly.
#pragma once

#include "oracle/ir_module.h"
#include "oracle/search/launch_search.h"

namespace addrfuzz {

class CompiledKernel {
public:
  /// `ir` defines @k.
  CompiledKernel(const std::string &ir, const char *cpu, std::optional<Os> os = std::nullopt);

  const Kernel &kernel() const { return kernel_; }
  const std::string &assembly() const { return assembly_; }
  /// With the first match of a POSIX extended expression replaced. Fails the test if there is none.
  std::string edited(const std::string &pattern, const std::string &replacement) const;
  std::unique_ptr<MachineCode> load(const std::string &assembly) const;
  /// The gravest judgement over the searched launches.
  Judgement judgeOnLaunches(const std::string &assembly, const Readings &profile = {}) const;
  const Launch &ordinaryLaunch() const { return trials_.at(0).launch; }

private:
  Target target_;
  IrModule module_;
  Kernel kernel_;
  std::string assembly_;
  std::vector<Trial> trials_;
};

} // namespace addrfuzz
