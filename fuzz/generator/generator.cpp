#include "fuzz/generator/generator.h"

#include "fuzz/generator/control.h"
#include "fuzz/generator/free_index.h"
#include "fuzz/generator/groups.h"
#include "fuzz/generator/objects.h"
#include "fuzz/generator/pointer_uses.h"
#include "support/input_error.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace addrfuzz {
namespace {

using namespace generator;

/// The first bytes of a fuzzer's input choose the target.
constexpr size_t targetBytes = 3;
constexpr Family allFamilies[] = {Family::Smem,    Family::Global, Family::Flat,
                                  Family::Scratch, Family::Ds,     Family::Buffer,
                                  Family::FatPtr,  Family::Stack,  Family::R600};

Feature featureOf(Family family) { return static_cast<Feature>(family); }

bool isOfInstructionSet(Feature feature, const Target &target) {
  const GenerationSet generations = policy::rowOf(feature).generations;
  if (target.isIn(allR600))
    return target.isIn(generations);
  return std::ranges::any_of(amdgcnGenerations(),
                             [&](Generation each) { return generations.contains(each); });
}

bool isSupported(Feature feature, const GeneratorOptions &options) {
  const policy::FeatureRow &row = policy::rowOf(feature);
  return options.llvmVersion >= row.firstRelease && options.target.isIn(row.generations) &&
         (row.inReference || !options.referenceOnly);
}

Target inAnyMode(Target target, Choices &choices) {
  using enum Generation;
  if (choices.chance(policy::otherMode) && target.isIn(GenerationSet::between(Gfx10_1, Gfx12)))
    target = target.withFeatures("+wavefrontsize64");
  if (choices.chance(policy::otherMode) && !target.flatScratch &&
      target.isIn(GenerationSet::from(Gfx9)))
    target = target.withFeatures("+enable-flat-scratch");
  return target;
}

/// Gives each instruction a line, as a compile with -g does.
std::string withLocations(std::string_view blocks) {
  std::string text;
  unsigned number = 0;
  for (const auto range : std::views::split(blocks, '\n')) {
    const std::string_view line(range.begin(), range.end());
    text += line;
    if (line.starts_with("  ") && !line.contains("!DILocation"))
      text += fmt::format(", !dbg !DILocation(line: {}, scope: {})", ++number, subprogramMark);
    text += '\n';
  }
  return text;
}

class KernelWriter {
public:
  KernelWriter(const Choices &choices, const GeneratorOptions &options, std::string name)
      : draft_(choices, options, std::move(name)), options_(options),
        steering_(draft_.choices.fork()) {}

  GeneratedKernel write() {
    chooseFeatures();
    chooseShape();
    draft_.output = &newArgumentObject(draft_, draft_.globalSpace());
    draft_.lane = &makeLaneVariable(draft_);
    const unsigned attempts = (draft_.wantedAccesses + 4) * policy::attemptsPerAccess;
    for (unsigned attempt = 0; attempt < attempts && wantsMore(); ++attempt)
      writeStatement();
    settleDebts(draft_);
    return finish();
  }

private:
  bool wantsMore() const { return draft_.accesses < draft_.wantedAccesses; }

  void avoid(const Avoidance &avoidance) {
    if ((draft_.enabled & avoidance.features) != avoidance.features ||
        !steering_.chance(avoidance.percent))
      return;
    // The rarest feature is the likeliest to be the bug's own, and the least missed elsewhere.
    std::array<unsigned, featureCount> weights{};
    for (size_t index = 0; index < featureCount; ++index)
      if (avoidance.features[index])
        weights[index] = 1000 / policy::rowOf(static_cast<Feature>(index)).on;
    draft_.enabled.reset(steering_.weighted(weights));
  }

  void chooseFeatures() {
    for (size_t index = 0; index < featureCount; ++index) {
      const auto feature = static_cast<Feature>(index);
      // The other instruction set's features take none of a fuzzer's bytes.
      if (!isOfInstructionSet(feature, options_.target))
        continue;
      const float chance = policy::rowOf(feature).on * options_.weights[index];
      draft_.enabled[index] =
          draft_.choices.below(10'000) < 100 * chance && isSupported(feature, options_);
    }
    for (const Avoidance &avoidance : options_.avoided)
      avoid(avoidance);
    const std::vector<Family> available = availableFamilies(options_);
    if (available.empty())
      throw InputError(fmt::format("LLVM {} has none of these families for {}",
                                   options_.llvmVersion, options_.target.cpu));
    std::ranges::copy_if(available, std::back_inserter(families_),
                         [&](Family family) { return draft_.may(featureOf(family)); });
    if (families_.empty()) {
      std::vector<unsigned> weights;
      weights.reserve(available.size());
      for (const Family family : available)
        weights.push_back(1 + 100 * policy::rowOf(featureOf(family)).on *
                                  options_.weights[static_cast<size_t>(family)]);
      families_ = {available[draft_.choices.weighted(weights)]};
    }
    for (const Family family : allFamilies)
      draft_.enabled[static_cast<size_t>(family)] = std::ranges::count(families_, family) != 0;
    for (const Family family : families_)
      familyWeights_.push_back(policy::rowOf(featureOf(family)).use);
  }

  void chooseShape() {
    Choices &choices = draft_.choices;
    const unsigned accesses = choices.pick(policy::accessesPerKernel);
    draft_.wantedAccesses = options_.singleAccess ? 1 : accesses;
    draft_.flagChance = choices.pick(policy::flagChances);
    draft_.groupSize = choices.chance(policy::twoWaves) ? maxLanes : options_.target.waveSize;
    if (draft_.tries(Feature::SmallGroups))
      draft_.groupSize = choices.pick(policy::smallGroupSizes);
    // A callee may use any register.
    if (draft_.may(Feature::RegisterPressure) && !draft_.may(Feature::Calls) &&
        choices.chance(policy::limitsRegisters)) {
      draft_.scalarBudget = choices.pick(policy::scalarBudgets);
      draft_.vectorBudget = choices.pick(policy::vectorBudgets);
    }
  }

  void writeStatement() {
    const Writer several = [&] {
      exposePointer(draft_);
      unsigned left = draft_.choices.between(1, policy::maxStatementsInRegion);
      do
        writeStatement();
      while (--left > 0 && wantsMore());
    };
    const bool nests = draft_.nesting < policy::maxNesting && !options_.singleAccess;
    const Family family = families_[draft_.choices.weighted(familyWeights_)];
    const bool movesStack =
        family == Family::Stack || (family == Family::Scratch && draft_.may(Feature::Calls));
    const unsigned before = draft_.accesses;
    if (nests && draft_.tries(Feature::Branches)) {
      inBranch(draft_, several);
    } else if (nests && draft_.tries(Feature::Calls)) {
      inCallee(draft_, several);
    } else if (nests && movesStack && draft_.tries(Feature::StackRestores)) {
      inStackScope(draft_, several);
    } else {
      writeGroup(draft_, family);
      if (draft_.accesses > before)
        draft_.note(featureOf(family));
    }
    exposePointer(draft_);
  }

  /// For the kernel and its callees. Without the first ones, HIP would have to set up a heap and
  /// host calls for it.
  std::string sharedAttributes() {
    std::string text =
        R"( "amdgpu-no-hostcall-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-default-queue")"
        R"( "amdgpu-no-completion-action" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-dispatch-id")"
        R"( "amdgpu-no-dispatch-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-workgroup-id-y")"
        R"( "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z")";
    // Before gfx9 the apertures come from memory.
    if (draft_.isOn(GenerationSet::from(Generation::Gfx9)))
      text += R"( "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr")";
    if (draft_.highBits.value_or(0) != 0)
      text += fmt::format(R"( "amdgpu-32bit-address-high-bits"="{:#x}")", *draft_.highBits);
    if (draft_.frameBytes > 0 && draft_.tries(Feature::FramePointer))
      text += R"( "frame-pointer"="all")";
    return text;
  }

  std::string kernelAttributes() {
    Choices &choices = draft_.choices;
    std::string text;
    if (choices.chance(policy::statesGroupSize) || draft_.may(Feature::SmallGroups)) {
      const bool exact = choices.chance(policy::exactGroupSize);
      text = fmt::format(R"( "amdgpu-flat-work-group-size"="{},{}")", exact ? draft_.groupSize : 1,
                         exact || choices.coin() ? draft_.groupSize : 256);
    }
    if (draft_.scalarBudget != 0)
      text += fmt::format(R"( "amdgpu-num-sgpr"="{}" "amdgpu-num-vgpr"="{}")", draft_.scalarBudget,
                          draft_.vectorBudget);
    if (draft_.may(Feature::DebugInfo))
      text += fmt::format(" !dbg {}", subprogramMark);
    return text;
  }

  GeneratedKernel finish() {
    const std::string attributes = sharedAttributes();
    std::string text = std::move(draft_.globals);
    const auto define = [&](const Definition &function, std::string_view more) {
      text += fmt::format("{}{}{} {{\nentry:\n{}  ret void\n}}\n", function.head, attributes, more,
                          function.blocks);
    };
    for (const Definition &callee : draft_.callees)
      define(callee, "");
    std::string parameters;
    for (const std::string &parameter : draft_.parameters)
      parameters.append(parameters.empty() ? "" : ", ").append(parameter);
    std::string blocks = draft_.function.entry + draft_.kernelEntry + draft_.function.body;
    if (draft_.tries(Feature::DebugInfo))
      blocks = withLocations(blocks);
    define({fmt::format("define amdgpu_kernel void @{}({})", draft_.name, parameters),
            std::move(blocks)},
           kernelAttributes());
    return {.name = draft_.name,
            .text = std::move(text),
            .declarations = std::move(draft_.declarations),
            .launches = makeLaunches(draft_),
            .accesses = draft_.accesses,
            .features = draft_.used};
  }

  Draft draft_;
  const GeneratorOptions &options_;
  Choices steering_; ///< Apart, so that a fuzzer's bytes mean the same whatever is avoided.
  std::vector<Family> families_;
  std::vector<unsigned> familyWeights_;
};

std::string moduleFlags(const GeneratorOptions &options, bool hasDebugInfo) {
  std::string flags;
  // ROCm loads version 5 from 5.2 on. Generic targets exist only from version 6 on.
  if (options.target.os == Os::AmdHsa)
    flags = fmt::format(R"(!{{i32 1, !"{}_code_object_version", i32 {}}})",
                        options.llvmVersion >= 19 ? "amdhsa" : "amdgpu",
                        options.target.cpu.ends_with("generic") ? 600 : 500);
  std::string text =
      flags.empty() ? "" : fmt::format("!llvm.module.flags = !{{!0}}\n!0 = {}\n", flags);
  if (hasDebugInfo)
    text +=
        "!llvm.module.flags = !{!1}\n!llvm.dbg.cu = !{!2}\n"
        "!1 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
        "!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug)\n"
        "!3 = !DIFile(filename: \"generated.c\", directory: \"\")\n";
  return text;
}

} // namespace

std::vector<Family> availableFamilies(const GeneratorOptions &options) {
  std::vector<Family> families;
  std::ranges::copy_if(allFamilies, std::back_inserter(families), [&](Family family) {
    return isSupported(featureOf(family), options) &&
           (options.families.empty() || std::ranges::count(options.families, family) != 0);
  });
  return families;
}

GeneratedKernel generateKernel(uint64_t seed, const GeneratorOptions &options, std::string name) {
  return KernelWriter(Choices(seed), options, std::move(name)).write();
}

GeneratedKernel generateKernel(std::span<const uint8_t> bytes, const GeneratorOptions &options,
                               std::string name) {
  bytes = bytes.subspan(std::min(targetBytes, bytes.size()));
  uint64_t seed = 0;
  for (const uint8_t byte : bytes)
    seed = mixBits(seed) ^ byte;
  return KernelWriter(Choices(seed, bytes), options, std::move(name)).write();
}

Target targetChosenBy(std::span<const uint8_t> bytes) {
  Choices choices(0, bytes.first(std::min(targetBytes, bytes.size())));
  return inAnyMode(representativeOf(choices.pick(amdgcnGenerations())), choices);
}

Target chooseTarget(Generation generation, uint64_t seed) {
  std::vector<Target> targets;
  for (const std::string_view cpu : allCpus())
    if (Target target = Target::parse(cpu); target.generation == generation)
      targets.push_back(std::move(target));
  Choices choices(seed);
  return inAnyMode(choices.pick(targets), choices);
}

std::string joinKernels(std::span<const GeneratedKernel> kernels, const GeneratorOptions &options) {
  std::string module = fmt::format("target triple = \"{}\"\n", options.target.triple()), scopes;
  std::set<std::string_view> declarations;
  unsigned number = 4; // After those of moduleFlags.
  for (const GeneratedKernel &kernel : kernels) {
    size_t at = module.size();
    module.append("\n").append(kernel.text);
    declarations.insert(kernel.declarations.begin(), kernel.declarations.end());
    if (!kernel.text.contains(subprogramMark))
      continue;
    const std::string scope = fmt::format("!{}", number++);
    while ((at = module.find(subprogramMark, at)) != std::string::npos)
      module.replace(at, subprogramMark.size(), scope);
    scopes +=
        fmt::format("{} = distinct !DISubprogram(name: \"{}\", file: !3, type: "
                    "!DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !2)\n",
                    scope, kernel.name);
  }
  module += '\n';
  for (const std::string_view declaration : declarations)
    module.append(declaration).append("\n");
  return module + moduleFlags(options, !scopes.empty()) + scopes;
}

CompilePlan chooseCompilePlan(uint64_t seed) {
  Choices choices(seed);
  CompilePlan plan;
  if (const std::string_view level = policy::levels[choices.weighted(policy::levelWeights)];
      !level.empty())
    plan.llcFlags.emplace_back(level);
  plan.optPipeline = policy::pipelines[choices.weighted(policy::pipelineWeights)];
  return plan;
}

} // namespace addrfuzz
