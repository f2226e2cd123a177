// The kernels that one llc process compiles, and how any of them become a module.
#pragma once

#include "compiler/llc.h"
#include "fuzz/generator/generator.h"

namespace addrfuzz {

struct ModuleRecipe {
  GeneratorOptions generator;
  std::string opt, optPipeline; ///< If both are set, the module goes through opt.

  std::string moduleOf(std::span<const GeneratedKernel> kernels) const;
};

struct Batch {
  size_t setting = 0; ///< A position in the planner's settings.
  std::shared_ptr<const Llc> llc;
  CompileOptions compile;
  ModuleRecipe recipe;
  std::vector<GeneratedKernel> kernels;

  /// Copies of these kernels without their launches.
  std::vector<GeneratedKernel> textsOf(std::span<const size_t> positions) const;
};

} // namespace addrfuzz
