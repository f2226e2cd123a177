// The combinations of llc, GPU and selector that a run draws from, and how often.
#pragma once

#include "fuzz/campaign/options.h"
#include "fuzz/generator/generator.h"

namespace addrfuzz {

struct Setting {
  std::shared_ptr<const Llc> llc;
  Isel isel = Isel::SelectionDag;
  GeneratorOptions generator;
  std::string opt; ///< The opt beside the llc, or beside the base if that is older; may be empty.
  double weight = 1;
};

/// Generated kernels are small, and finding the one that hangs takes several runs to the limit. So
/// the limit follows from how fast the slowest of these compiles a few. Null ones are skipped.
ProcessLimits limitsForFuzzing(std::span<const std::shared_ptr<const Llc>> llcs);

/// Throws InputError if an llc is too old or has nothing to do, or if no llc knows a GPU that was
/// asked for.
std::vector<Setting> settingsFor(const FuzzOptions &options);

} // namespace addrfuzz
