// addrfuzz_benchmark: finding power and speed. docs/benchmarks.md says what each figure means.
#include "compiler/child.h"
#include "fuzz/benchmarks/measurements.h"
#include "fuzz/campaign/evidence.h"
#include "fuzz/campaign/settings.h"
#include "support/cores.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/installation.h"
#include "triage/finding.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <set>
#include <thread>

namespace addrfuzz {
namespace {

namespace cl = llvm::cl;
namespace fs = std::filesystem;

enum class Part : uint8_t { Rediscovery, Rates, Stress, Proofs };

cl::OptionCategory category("Options");
cl::bits<Part>
    parts("only", cl::CommaSeparated, cl::desc("Parts to run (default: all)"),
          cl::values(clEnumValN(Part::Rediscovery, "rediscovery", "Time to each known bug"),
                     clEnumValN(Part::Rates, "rates", "Accesses a second"),
                     clEnumValN(Part::Stress, "stress", "llvm-stress as a baseline"),
                     clEnumValN(Part::Proofs, "proofs", "Kernels that the solver decides")),
          cl::cat(category));
cl::list<std::string> llcPaths("llc", cl::desc("An llc beside those on PATH; repeatable"),
                               cl::cat(category));
cl::opt<std::string> bugFolder("bugs", cl::init(dataFolder() / "corpus" / "known-bugs"),
                               cl::desc("A folder of known bugs"), cl::cat(category));
cl::opt<std::string> bugFilter("match", cl::init("."),
                               cl::desc("A regular expression for their names"), cl::cat(category));
cl::opt<uint64_t> campaignSeed("seed", cl::init(1), cl::desc("Of the campaigns"),
                               cl::cat(category));
cl::opt<unsigned> jobs("jobs", cl::init(allowedCores()),
                       cl::desc("Of each campaign that looks for bugs"), cl::cat(category));
cl::opt<double> limitSeconds("limit", cl::init(600),
                             cl::desc("Seconds until a bug counts as missed"), cl::cat(category));
cl::opt<double> rateSeconds("time", cl::init(60),
                            cl::desc("Seconds for each rate, and for llvm-stress"),
                            cl::cat(category));
cl::list<std::string> campaignFlags("fuzz-flag", cl::desc("A flag for every campaign; repeatable"),
                                    cl::cat(category));

cl::opt<std::string> outFolder("out", cl::desc("A new folder in which to keep the campaigns"),
                               cl::cat(category));

/// The words of the header line `; KEY: ...`, without "none".
std::vector<std::string> header(llvm::StringRef text, std::string_view key) {
  std::vector<std::string> words;
  for (const llvm::StringRef word :
       llvm::split(text.split(fmt::format("; {}: ", key)).second.split('\n').first, ' '))
    if (!word.trim().empty() && word.trim() != "none")
      words.push_back(word.trim().str());
  return words;
}

SoughtBug readBug(const fs::path &path, std::span<const std::shared_ptr<const Llc>> newestFirst) {
  const std::string text = readFile(path);
  const std::vector<std::string> cpus = header(text, "mcpu"), bad = header(text, "bad");
  if (cpus.empty())
    throw InputError(fmt::format("{} has no '; mcpu:' line", path.string()));
  SoughtBug bug{path.stem(), parseCase(text, path.string())};
  bug.sample.target = Target::parse(cpus.front());
  bug.sample.isel =
      llvm::is_contained(header(text, "isel"), "gisel") ? Isel::GlobalIsel : Isel::SelectionDag;
  bug.sample.flags = header(text, "flags");
  for (const auto &llc : newestFirst)
    if (!bug.llc && llvm::is_contained(bad, std::to_string(llc->majorVersion())))
      bug.llc = llc;
  if (!bug.llc)
    return bug;
  const auto finding = diagnose(bug.sample, *bug.llc);
  if (!finding)
    throw InputError(fmt::format("{}: {}", path.string(), finding.error()));
  bug.cause = finding->cause;
  bug.signature = signaturesOf(finding->result).at(0);
  bug.isCrash = finding->result.failure.has_value();
  return bug;
}

void run() {
  std::vector<std::shared_ptr<const Llc>> llcs = installedLlcs();
  for (const std::string &path : llcPaths)
    llcs.push_back(std::make_shared<Llc>(path));
  const ProcessLimits limits = limitsForFuzzing(llcs);
  for (std::shared_ptr<const Llc> &llc : llcs)
    llc = std::make_shared<Llc>(llc->name(), limits);
  std::ranges::sort(llcs, std::greater(), &Llc::majorVersion);
  if (llcs.empty())
    throw InputError("there is no llc on PATH; give one with --llc");
  if (fs::exists(outFolder.getValue()))
    throw InputError(outFolder + " exists already");
  const TemporaryFolder scratch;
  Bench bench{{},
              llcs.front(),
              campaignSeed,
              jobs,
              limitSeconds,
              rateSeconds,
              campaignFlags,
              outFolder.empty() ? scratch.path() : fs::path(outFolder.getValue())};

  const auto runs = [](Part part) { return parts.getBits() == 0 || parts.isSet(part); };
  if (runs(Part::Rediscovery) || runs(Part::Stress))
    for (const fs::path &path :
         std::set<fs::path>(fs::directory_iterator(bugFolder.getValue()), {}))
      if (path.extension() == ".ll" && llvm::Regex(bugFilter).match(path.stem().string()))
        bench.bugs.push_back(readBug(path, llcs));
  if (runs(Part::Rediscovery))
    measureRediscovery(bench);
  if (runs(Part::Rates))
    measureRates(bench);
  if (runs(Part::Stress))
    measureStress(bench);
  if (runs(Part::Proofs))
    measureProofs(bench);
}

} // namespace

double runCampaign(const Bench &bench, const fs::path &folder, const Llc &llc, double seconds,
                   std::vector<std::string> flags, const std::function<bool()> &isDone) {
  flags.insert(flags.begin(), {programFolder() / "addrfuzz", "fuzz", "--out", folder, "--llc",
                               llc.name(), "--time", fmt::format("{}", seconds), "--seed",
                               std::to_string(bench.seed), "--fail-on", "none"});
  llvm::append_range(flags, bench.campaignFlags);
  const ProcessLimits limits{.cpuSeconds = 1'000'000, .memoryBytes = UINT64_MAX};
  const Streams streams;
  const pid_t campaign = streams.start(flags, limits, {});
  for (unsigned waited = 0; isDone && waited < seconds; ++waited) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    if (fs::exists(folder / "summary.json") && isDone()) {
      kill(campaign, SIGINT);
      break;
    }
  }
  const ProcessResult result = streams.finish(campaign, limits);
  if (!result.succeeded())
    throw InputError("the campaign failed: " +
                     llvm::StringRef(result.errors).trim().rsplit('\n').second.str());
  return result.cpuSeconds;
}

} // namespace addrfuzz

int main(int argc, char **argv) try {
  llvm::cl::HideUnrelatedOptions(addrfuzz::category);
  llvm::cl::ParseCommandLineOptions(argc, argv, "Measures addrfuzz's finding power and speed\n");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  addrfuzz::run();
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
