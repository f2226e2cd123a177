// Accesses a second: of the campaign, of the reference's libFuzzer target, and of the baselines.
#include "compiler/diagnostics.h"
#include "fuzz/benchmarks/measurements.h"
#include "fuzz/campaign/libfuzzer.h"
#include "fuzz/generator/generator.h"
#include "support/files.h"
#include "support/input_error.h"
#include "triage/finding.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <regex>
#include <set>

namespace addrfuzz {
namespace {

/// Loops that do the same thing again and again need less time than a campaign.
constexpr double shortShare = 0.1;

double generatorRate(const Bench &bench) {
  const GeneratorOptions options{.target = representativeOf(Generation::Gfx11)};
  const std::clock_t start = std::clock();
  uint64_t accesses = 0;
  for (uint64_t kernel = 0; kernel < 5000; ++kernel)
    accesses += generateKernel(bench.seed + kernel, options, "k").accesses;
  return 1.0 * accesses * CLOCKS_PER_SEC / (std::clock() - start);
}

double processPerAccessRate(const Bench &bench) {
  const GeneratorOptions options{.target = representativeOf(Generation::Gfx11),
                                 .families = {Family::Smem, Family::Global, Family::Buffer},
                                 .llvmVersion = bench.newest->majorVersion(),
                                 .singleAccess = true};
  std::vector<std::string> arguments = Llc::arguments({options.target});
  arguments.emplace_back("-filetype=obj");
  // Llc::run would fork it from a loaded copy.
  arguments.insert(arguments.begin(), *llvm::sys::findProgramByName(bench.newest->name()));
  double cpu = 0, accesses = 0;
  for (uint64_t seed = bench.seed; cpu < shortShare * bench.rateSeconds; ++seed) {
    const GeneratedKernel kernel = generateKernel(seed, options, "k");
    cpu += runProcess(arguments, joinKernels({&kernel, 1}, options)).cpuSeconds;
    accesses += kernel.accesses;
  }
  return accesses / cpu;
}

double referenceRate(const Bench &bench) {
  const TemporaryFolder corpus;
  const ProcessResult result =
      runProcess({libFuzzerProgram(),
                  fmt::format("-max_total_time={:.0f}", 1 + shortShare * bench.rateSeconds),
                  "-seed=1", "-verbosity=0", corpus.path()},
                 {}, {.cpuSeconds = 1'000'000, .memoryBytes = UINT64_MAX});
  uint64_t accesses = 0;
  if (llvm::StringRef(result.errors)
          .rsplit("stat::accesses_judged: ")
          .second.trim()
          .getAsInteger(10, accesses))
    throw InputError("the reference's libFuzzer target failed; run it to see why");
  return accesses / result.cpuSeconds;
}

} // namespace

void measureRates(const Bench &bench) {
  const std::filesystem::path folder = bench.folder / "rates";
  struct Measured {
    RunRecord run;
    double cpuSeconds;
  };
  const auto campaign = [&](unsigned jobs, double seconds) {
    const double cpu =
        runCampaign(bench, folder, *bench.newest, seconds, {"--jobs", std::to_string(jobs)});
    return Measured{CampaignStore::open(folder).runs().back(), cpu};
  };
  // First let it find and triage the common bugs.
  campaign(bench.jobs, 3 * bench.rateSeconds);
  const Measured one = campaign(1, bench.rateSeconds), two = campaign(2, bench.rateSeconds);
  const double loop = processPerAccessRate(bench), fuzz = one.run.tally.accesses / one.cpuSeconds;

  fmt::print("\n| Loop | Accesses a CPU second | Ratio |\n|---|---|---|\n");
  fmt::print("| llc {} started for each access | {:.0f} | |\n", bench.newest->version(), loop);
  fmt::print("| `fuzz --jobs 1` | {:.0f} | {:.1f} times that, {:.0f}% of its time in LLVM |\n",
             fuzz, fuzz / loop, 100 * one.run.tally.shareOf(Activity::Llvm));
  fmt::print("| `fuzz --jobs 2` | {:.0f} | {:.2f} times one job by the clock |\n",
             two.run.tally.accesses / two.cpuSeconds,
             two.run.tally.accesses / two.run.seconds / (one.run.tally.accesses / one.run.seconds));
  for (const auto &[name, rate] :
       {std::pair("The reference's libFuzzer target", referenceRate(bench)),
        std::pair("The generator alone", generatorRate(bench))})
    fmt::print("| {} | {:.0f} | {:.1f} times `fuzz --jobs 1` |\n", name, rate, rate / fuzz);
}

void measureStress(const Bench &bench) {
  const Llc &llc = *bench.newest;
  const std::string folder =
      std::filesystem::weakly_canonical(*llvm::sys::findProgramByName(llc.name())).parent_path();
  const auto stress = llvm::sys::findProgramByName("llvm-stress", {folder});
  if (!stress)
    throw InputError("there is no llvm-stress in " + folder);
  // It knows no address spaces, and AMDGPU takes an alloca only in its own.
  const std::regex allocation("(%A[0-9]*) = (alloca .*)"), access("= load |  store ");
  std::set<std::string> crashes;
  double cpu = 0, accesses = 0;
  for (uint64_t seed = bench.seed; cpu < bench.rateSeconds; ++seed) {
    const ProcessResult made = runProcess({*stress, fmt::format("-seed={}", seed)});
    const std::string ir = std::regex_replace(
        made.output, allocation,
        "$1.own = $2, addrspace(5)\n  $1 = addrspacecast ptr addrspace(5) $1.own to ptr");
    const std::span<const Generation> all = amdgcnGenerations();
    const CompileOptions options{representativeOf(all[1 + seed / 2 % (all.size() - 1)]),
                                 seed % 2 == 0 ? Isel::SelectionDag : Isel::GlobalIsel};
    const ProcessResult compiled = llc.run(Llc::arguments(options), ir);
    cpu += made.cpuSeconds + compiled.cpuSeconds;
    if (const std::optional<CompileFailure> failure = failureOf(compiled, ir); !failure)
      accesses += std::distance(std::sregex_iterator(ir.begin(), ir.end(), access), {});
    else if (failure->kind == CompileFailure::Kind::Crash)
      crashes.insert(signatureOf(*failure));
  }
  const auto isThere = [&](const SoughtBug &bug) { return bug.llc == bench.newest; };
  const auto wasHit = [&](const SoughtBug &bug) {
    return isThere(bug) && crashes.contains(bug.signature);
  };
  fmt::print("\nllvm-stress with llc {}, in {:.0f} CPU seconds: {:.0f} accesses a second compiled "
             "and none judged; "
             "{} crash signatures; {} of that release's {} known bugs by signature.\n",
             llc.version(), cpu, accesses / cpu, crashes.size(),
             std::ranges::count_if(bench.bugs, wasHit), std::ranges::count_if(bench.bugs, isThere));
}

} // namespace addrfuzz
