// Turns a seed, or a fuzzer's bytes, into a kernel with launches that are hostile but valid.
#pragma once

#include "fuzz/generator/feature.h"
#include "isa/family.h"
#include "isa/target.h"
#include "oracle/launch.h"

#include <span>

namespace addrfuzz {

/// Features that should seldom all be on in one kernel.
struct Avoidance {
  FeatureSet features;
  unsigned percent = 0; ///< How often one of them is then switched off.
};

struct GeneratorOptions {
  Target target;
  /// Empty means all. Those that the target or the release lacks are left out.
  std::vector<Family> families;
  /// The LLVM release that must read the IR, 15 or later.
  unsigned llvmVersion = 22;
  /// Only what the reference selector compiles: straight-line code, with no calls or floats.
  bool referenceOnly = false;
  bool singleAccess = false;
  unsigned launches = 8; ///< At most 8.
  /// Scales each feature's chance of being switched on for a kernel. 0 keeps it off.
  FeatureWeights weights = evenWeights();
  std::vector<Avoidance> avoided;
};

struct GeneratedKernel {
  std::string name;
  /// The kernel with its variables and callees, whose names all begin with the kernel's.
  std::string text;
  std::vector<std::string> declarations; ///< Of the intrinsics that it calls.
  std::vector<Launch> launches;
  unsigned accesses = 0; ///< Memory operations under test.
  FeatureSet features;   ///< Those that it used.
};

/// Which of `options.families` can be generated. `generateKernel` needs at least one.
std::vector<Family> availableFamilies(const GeneratorOptions &options);

/// The same arguments always give the same kernel. Throws InputError if no family is available.
GeneratedKernel generateKernel(uint64_t seed, const GeneratorOptions &options, std::string name);
/// Any bytes will do, and a small change to them mostly makes a small change to the kernel. An
/// input of the libFuzzer targets may be passed whole, for any target.
GeneratedKernel generateKernel(std::span<const uint8_t> bytes, const GeneratorOptions &options,
                               std::string name);
/// The target for which the libFuzzer targets generate from these bytes.
Target targetChosenBy(std::span<const uint8_t> bytes);
/// Any GPU of the generation, with either wave size and either kind of scratch where it has both.
Target chooseTarget(Generation generation, uint64_t seed);

/// A module that llc reads. The kernels' names must differ, and none may contain a dot.
std::string joinKernels(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options);

/// How to compile one module of generated kernels.
struct CompilePlan {
  std::vector<std::string> llcFlags; ///< The optimisation level, unless it is llc's default.
  std::string optPipeline;           ///< If set, the module first goes through `opt -passes=`.
};

CompilePlan chooseCompilePlan(uint64_t seed);

} // namespace addrfuzz
