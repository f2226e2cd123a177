#include "compiler/llc.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/policy.h"
#include "fuzz/generator/steering.h"
#include "fuzz/generator/trial_run.h"
#include "oracle/case.h"
#include "oracle/ir_module.h"
#include "oracle/judge.h"
#include "support/hash.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace addrfuzz {
namespace {

std::vector<GeneratedKernel> generate(uint64_t firstSeed, unsigned count,
                                      const GeneratorOptions &options) {
  std::vector<GeneratedKernel> kernels;
  kernels.reserve(count);
  for (uint64_t seed = firstSeed; seed < firstSeed + count; ++seed)
    kernels.push_back(generateKernel(seed, options, "k" + std::to_string(seed)));
  return kernels;
}

/// Expects every launch to be valid, and gives the families of the accesses.
std::set<Family> interpret(std::span<const GeneratedKernel> kernels,
                           const GeneratorOptions &options) {
  const IrModule module(joinKernels(kernels, options), options.target);
  std::set<Family> families;
  for (const GeneratedKernel &generated : kernels) {
    const Kernel kernel(*module.function(generated.name), options.target);
    EXPECT_GE(generated.accesses, 1U);
    EXPECT_GE(kernel.accesses().size(), generated.accesses);
    EXPECT_EQ(generated.launches.size(), options.launches);
    for (const Access &access : kernel.accesses())
      families.insert(access.family);
    for (const Launch &launch : generated.launches)
      if (const auto trial = prepareTrial(kernel, launch); !trial)
        ADD_FAILURE() << options.target.id() << " " << generated.name << ": "
                      << trial.error().reason;
  }
  return families;
}

TEST(Generator, GivesValidLaunchesAndUsesEveryFeature) {
  FeatureSet used;
  uint64_t seed = 0;
  for (const Generation generation : amdgcnGenerations())
    for (unsigned variant = 0; variant < 3; ++variant, seed += 40) {
      const GeneratorOptions options{.target = chooseTarget(generation, variant)};
      const std::vector<GeneratedKernel> kernels = generate(seed, 40, options);
      interpret(kernels, options);
      for (const GeneratedKernel &kernel : kernels)
        used |= kernel.features;
    }
  const GeneratorOptions r600{.target = Target::parse("cypress")};
  const std::vector<GeneratedKernel> kernels = generate(seed, 40, r600);
  EXPECT_EQ(interpret(kernels, r600), std::set{Family::R600});
  for (const GeneratedKernel &kernel : kernels)
    used |= kernel.features;
  for (size_t feature = 0; feature < featureCount; ++feature)
    EXPECT_TRUE(used[feature]) << nameOf(static_cast<Feature>(feature));
}

TEST(Generator, StaysValidWithEveryFeatureOn) {
  for (const Generation generation : amdgcnGenerations()) {
    GeneratorOptions options{.target = representativeOf(generation)};
    options.weights.fill(100);
    interpret(generate(100 * static_cast<unsigned>(generation), 8, options), options);
  }
}

TEST(Generator, TakesAnyBytes) {
  for (unsigned input = 0; input < 200; ++input) {
    // Runs of one value take every decision the same way, which no seed does.
    std::vector<uint8_t> bytes(input % 5 * 200, input % 2 == 0 ? 0 : 0xff);
    for (size_t at = 0; at < bytes.size(); at += 1 + input % 7 * 5)
      bytes[at] = mixBits(input * 1000 + at);
    const GeneratorOptions options{.target = targetChosenBy(bytes)};
    const GeneratedKernel kernel = generateKernel(bytes, options, "k");
    interpret({&kernel, 1}, options);
  }
}

TEST(Generator, RepeatsItself) {
  const GeneratorOptions options{.target = Target::parse("gfx942")};
  const GeneratedKernel first = generateKernel(7, options, "k"),
                        again = generateKernel(7, options, "k");
  EXPECT_EQ(first.text, again.text);
  EXPECT_EQ(first.launches, again.launches);
  EXPECT_NE(first.text, generateKernel(8, options, "k").text);
}

TEST(Generator, KeepsToTheFamiliesAskedFor) {
  for (const Family family : availableFamilies({.target = Target::parse("gfx1030")})) {
    GeneratorOptions options{.target = Target::parse("gfx1030"), .families = {family}};
    // These bring accesses of other families with them.
    for (const Feature feature :
         {Feature::LoadedValues, Feature::StoredPointers, Feature::LdsCopies, Feature::Casts})
      options.weights[static_cast<size_t>(feature)] = 0;
    std::set<Family> found = interpret(generate(0, 12, options), options);
    EXPECT_TRUE(found.contains(family)) << nameOf(family);
    found.erase(Family::Global); // The output.
    found.erase(family);
    // A private pointer may be chosen among static and dynamic objects.
    if (family == Family::Stack)
      found.erase(Family::Scratch);
    EXPECT_TRUE(found.empty()) << nameOf(family) << " gave " << nameOf(*found.begin());
  }
}

TEST(Generator, LeavesOutWhatTheTargetOrTheReleaseLacks) {
  const GeneratorOptions oldGpu{.target = Target::parse("gfx600"), .families = {Family::Flat}};
  EXPECT_TRUE(availableFamilies(oldGpu).empty());
  EXPECT_THROW(generateKernel(0, oldGpu, "k"), InputError);
  const GeneratorOptions oldLlc{.target = Target::parse("gfx900"),
                                .families = {Family::FatPtr, Family::Ds},
                                .llvmVersion = 18};
  EXPECT_EQ(availableFamilies(oldLlc), std::vector{Family::Ds});
}

TEST(Generator, MakesSingleAccesses) {
  const GeneratorOptions options{.target = Target::parse("gfx1200"), .singleAccess = true};
  const std::vector<GeneratedKernel> kernels = generate(0, 100, options);
  interpret(kernels, options);
  // LDS and private memory must be written before they are read.
  for (const GeneratedKernel &kernel : kernels)
    EXPECT_LE(kernel.accesses,
              kernel.text.contains("addrspace(3) global") || kernel.text.contains("alloca") ? 2U
                                                                                            : 1U);
}

TEST(Generator, WritesEachReleasesDialect) {
  for (const char *path : {"llc-15", "llc-16", "llc-19", "llc-22"}) {
    const Llc llc(path);
    const GeneratorOptions options{.target = Target::parse("gfx1030"),
                                   .llvmVersion = llc.majorVersion()};
    const ProcessResult result =
        llc.run({"-mcpu=gfx1030", "-stop-before=pre-isel-intrinsic-lowering", "-o", "/dev/null"},
                joinKernels(generate(0, 150, options), options));
    EXPECT_TRUE(result.succeeded()) << path << ": " << result.errors.substr(0, 500);
  }
}

TEST(Generator, GivesTheOracleEveryDialect) {
  for (unsigned release = 15; release < 22; ++release) {
    GeneratorOptions options{.target = Target::parse("gfx900"), .llvmVersion = release};
    options.weights.fill(2);
    interpret(generate(100 * release, 20, options), options);
  }
}

TEST(Generator, WritesCopiesAndSpecialLoadsThatTheOracleJudges) {
  const std::pair<const char *, std::vector<const char *>> wanted[] = {
      {"gfx1250",
       {"cluster.load.b", "cluster.load.async", "global.load.monitor", "flat.load.monitor",
        "store.async.from.lds", "async.to.lds.b8"}},
      {"gfx950", {"load.to.lds", "i32 1, i32", "i32 2, i32", "i32 12, i32", "i32 16, i32"}}};
  const Llc llc("llc-22");
  for (const auto &[cpu, words] : wanted) {
    GeneratorOptions options{.target = Target::parse(cpu),
                             .families = {Family::Global, Family::Flat},
                             .launches = 2,
                             .weights = {}};
    for (const Feature feature :
         {Feature::Global, Feature::Flat, Feature::Wide, Feature::LdsCopies, Feature::AsyncCopies,
          Feature::OtherCopies, Feature::SpecialLoads})
      options.weights[static_cast<size_t>(feature)] = 100;
    const std::vector<GeneratedKernel> kernels = generate(0, 30, options);
    TrialRun run;
    runTrials(
        kernels, options, Isel::SelectionDag,
        [&](std::string_view ir, const llvm::Module &) {
          return llc.compile(ir, {options.target, Isel::SelectionDag, {"-O0"}});
        },
        run);
    EXPECT_EQ(run.kernels, kernels.size()) << cpu;
    EXPECT_EQ(run.wastedLaunches, 0U) << cpu;
    // llc 22 gets some addresses wrong, but a fault in the oracle would fail every use.
    const auto agrees = [&](const GeneratedKernel &kernel) {
      return std::ranges::none_of(run.failures, [&](const std::string &failure) {
        return failure.contains("@" + kernel.name + "(");
      });
    };
    for (const char *word : words)
      EXPECT_TRUE(std::ranges::any_of(kernels, [&](const GeneratedKernel &kernel) {
        return kernel.text.contains(word) && agrees(kernel);
      })) << word;
  }
}

TEST(Generator, GivesEachLaneItsOwnPlaceInGds) {
  GeneratorOptions options{.target = Target::parse("gfx900"), .families = {Family::Ds}};
  for (const Feature feature : {Feature::Gds, Feature::CompareExchanges, Feature::PlainAddresses})
    options.weights[static_cast<size_t>(feature)] = 100;
  const std::vector<GeneratedKernel> kernels = generate(0, 40, options);
  interpret(kernels, options);
  EXPECT_TRUE(joinKernels(kernels, options).contains("cmpxchg ptr addrspace(2)"));
}

TEST(Generator, WrapsIndicesBetweenAccessesValidly) {
  GeneratorOptions options{.target = Target::parse("gfx1030")};
  options.weights[static_cast<size_t>(Feature::WrappedIndices)] = 100;
  const std::vector<GeneratedKernel> kernels = generate(0, 150, options);
  interpret(kernels, options);
  EXPECT_GT(
      std::ranges::count_if(kernels,
                            [](const GeneratedKernel &kernel) {
                              return kernel.features[static_cast<size_t>(Feature::WrappedIndices)];
                            }),
      15);
}

TEST(Generator, VariesTheCompilePlan) {
  std::set<std::string> levels, pipelines;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const CompilePlan plan = chooseCompilePlan(seed);
    levels.insert(plan.llcFlags.empty() ? "" : plan.llcFlags.front());
    pipelines.insert(plan.optPipeline);
  }
  EXPECT_EQ(levels, (std::set<std::string>{"", "-O0", "-O1", "-O3"}));
  EXPECT_EQ(pipelines.size(), std::size(policy::pipelines));
}

TEST(Steering, AvoidsABugButKeepsItsFeatures) {
  const auto has = [](const FeatureSet &used, Feature feature) {
    return used[static_cast<size_t>(feature)];
  };
  GeneratorOptions options{.target = Target::parse("gfx1100"), .launches = 0};
  Steering steering;
  struct Counts {
    unsigned hits = 0, smem = 0, wide = 0;
  };
  // A bug that needs two features together.
  const auto run = [&](uint64_t firstSeed) {
    Counts counts;
    for (uint64_t seed = firstSeed; seed < firstSeed + 1000; ++seed) {
      const FeatureSet used = generateKernel(seed, options, "k").features;
      const bool hits = has(used, Feature::Smem) && has(used, Feature::Wide);
      steering.learn(used, hits ? std::vector<std::string>{"bug"} : std::vector<std::string>{});
      counts.hits += hits ? 1 : 0;
      counts.smem += has(used, Feature::Smem) ? 1 : 0;
      counts.wide += has(used, Feature::Wide) ? 1 : 0;
    }
    return counts;
  };
  EXPECT_TRUE(steering.avoidances().empty());
  const Counts before = run(0);
  options.avoided = steering.avoidances();
  const Counts after = run(1000);
  EXPECT_LT(3 * after.hits, before.hits);
  EXPECT_GT(after.hits, 0U);
  EXPECT_GT(2 * after.smem, before.smem);
  EXPECT_GT(2 * after.wide, before.wide);
}

TEST(TrialRun, PrintsWrongCodeAsACaseThatFailsAgain) {
  const GeneratorOptions options{
      .target = Target::parse("gfx1100"), .families = {Family::Global}, .referenceOnly = true};
  const std::vector<GeneratedKernel> kernels = generate(0, 4, options);
  TrialRun right;
  runReferenceTrials(kernels, options, right);
  EXPECT_EQ(right.kernels, kernels.size());
  EXPECT_TRUE(right.failures.empty());

  // Each kernel's code stores its output one byte too far on.
  const Llc llc("llc-22");
  const auto compileWrongly = [&](std::string_view ir, const llvm::Module &) {
    std::string text(ir);
    const std::string entry = "entry:\n", output = "(1) %a0, i32";
    for (size_t at = 0; (at = text.find(entry, at)) != std::string::npos; ++at)
      text.insert(at + entry.size(), "%off = getelementptr i8, ptr addrspace(1) %a0, i64 1\n");
    for (size_t at = 0; (at = text.find(output, at)) != std::string::npos; ++at)
      if (text.rfind("getelementptr", at) > text.rfind('\n', at))
        text.replace(at, output.size(), "(1) %off, i32");
    return llc.compile(text, {options.target});
  };
  TrialRun wrong;
  runTrials(kernels, options, Isel::SelectionDag, compileWrongly, wrong);
  ASSERT_FALSE(wrong.failures.empty());
  const Case printed = parseCase(wrong.failures.front());
  ASSERT_EQ(printed.launches.size(), 1U);
  EXPECT_EQ(printed.target, options.target);
  const IrModule module(printed.ir, options.target);
  const Kernel kernel(*module.function(printed.launches[0].kernel), options.target);
  const auto code =
      loadMachineCode(compileWrongly(printed.ir, module.module()).value(), options.target);
  EXPECT_EQ(judge(kernel, prepareTrial(kernel, printed.launches[0]).value(), *code.value()).verdict,
            Verdict::Miscompile);
}

TEST(ReferenceFuzzing, CatchesWrongCodeAndImmediatesThatOnlyTheAssemblerRefuses) {
  for (const auto &[name, isRefused] :
       {std::pair("unsigned-sum", false), {"ds-offset-range", true}}) {
    ReferenceFuzzing fuzzing(*std::ranges::find(selectionRules(), name, &SelectionRule::name));
    TrialRun run;
    for (uint8_t input = 0; input < 100 && run.failures.empty(); ++input)
      run =
          fuzzing.judgeInput(std::array<uint8_t, 4>{static_cast<uint8_t>(37 * input), 0, 0, input});
    ASSERT_FALSE(run.failures.empty()) << name;
    EXPECT_EQ(run.failures[0].starts_with("; crash"), isRefused) << run.failures[0];
  }
}

} // namespace
} // namespace addrfuzz
