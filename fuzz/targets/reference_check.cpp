// addrfuzz_reference_check: judges the reference selector on many generated kernels, in batches.
#include "fuzz/generator/trial_run.h"
#include "support/cores.h"
#include "support/hash.h"
#include "triage/parallel.h"

#include <fmt/core.h>
#include <llvm/Support/CommandLine.h>

#include <ctime>
#include <mutex>

namespace addrfuzz {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory category("Options");
cl::opt<uint64_t> kernelCount("kernels", cl::init(1000), cl::desc("For each generation"),
                              cl::cat(category));
cl::opt<uint64_t> runSeed("seed", cl::desc("The same seed gives the same kernels"),
                          cl::cat(category));
cl::opt<std::string> onlyCpu("mcpu", cl::desc("One GPU, instead of all of each generation"),
                             cl::cat(category));
cl::opt<unsigned> jobs("jobs", cl::init(allowedCores()), cl::desc("Threads"), cl::cat(category));
cl::opt<bool> singleAccess("single-access", cl::desc("One access a kernel"), cl::cat(category));

constexpr uint64_t batchSize = 16;

TrialRun checkBatch(Generation generation, uint64_t batch) {
  const uint64_t seed =
      mixBits(mixBits(runSeed) + static_cast<uint64_t>(generation)) + batch * batchSize;
  const GeneratorOptions options{.target = onlyCpu.empty() ? chooseTarget(generation, seed)
                                                           : Target::parse(onlyCpu),
                                 .referenceOnly = true,
                                 .singleAccess = singleAccess};
  std::vector<GeneratedKernel> kernels;
  for (uint64_t index = 0; index < std::min(batchSize, kernelCount - batch * batchSize); ++index)
    kernels.push_back(generateKernel(seed + index, options, fmt::format("k{}", index)));
  TrialRun run;
  runReferenceTrials(kernels, options, run);
  return run;
}

/// Gives whether all was well. The first failure goes to standard output as a case.
bool checkGeneration(Generation generation, bool &printsCase) {
  const std::clock_t start = std::clock();
  TrialRun total;
  uint64_t failures = 0, inconclusive = 0;
  std::mutex mutex;
  forEachInParallel((kernelCount + batchSize - 1) / batchSize, jobs, [&](size_t batch) {
    const TrialRun run = checkBatch(generation, batch);
    const std::scoped_lock lock(mutex);
    total.accesses += run.accesses;
    total.wastedLaunches += run.wastedLaunches;
    for (const auto &[reason, count] : run.inconclusive) {
      if (total.inconclusive.try_emplace(reason).second)
        fmt::print(stderr, "inconclusive: {}\n", reason);
      inconclusive += count;
    }
    for (const std::string &failure : run.failures) {
      ++failures;
      fmt::print(stderr, "{}\n", failure.substr(2, failure.find('\n') - 2));
      if (std::exchange(printsCase, false))
        fmt::print("{}", failure);
    }
  });
  fmt::print(stderr,
             "{}: {} kernels, {} failed, {} inconclusive, {} launches wasted, {:.0f} accesses a "
             "CPU second\n",
             nameOf(generation), kernelCount.getValue(), failures, inconclusive,
             total.wastedLaunches, 1.0 * total.accesses * CLOCKS_PER_SEC / (std::clock() - start));
  return failures == 0 && inconclusive * 100 < kernelCount;
}

} // namespace
} // namespace addrfuzz

int main(int argc, char **argv) try {
  using namespace addrfuzz;
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Checks the reference selector against the interpreter. Exits 1 if a kernel "
      "fails, or if 1% of a generation's are inconclusive.\n");
  bool allWell = true, printsCase = true;
  for (const Generation generation : amdgcnGenerations())
    if (onlyCpu.empty() || Target::parse(onlyCpu).generation == generation)
      allWell = checkGeneration(generation, printsCase) && allWell;
  return allWell ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
