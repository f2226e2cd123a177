// addrfuzz triage: reduces a failing file, blames a pass, and drafts the report and a lit test.
#include "cli/json_output.h"
#include "cli/shared_flags.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/markup.h"
#include "triage/report.h"

#include <fmt/format.h>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

constexpr std::string_view caseFile = "case.ll", reportFile = "report.md", testFile = "test.ll",
                           baselineFile = "baseline.json";

json::Array toJson(const std::vector<Sighting> &sightings, const char *key) {
  json::Array array;
  for (const Sighting &sighting : sightings)
    array.push_back(json::Object{{"llc", validUtf8(sighting.llc->name())},
                                 {key, validUtf8(sighting.where)},
                                 {"verdict", std::string(nameOf(sighting.attempt.verdict))},
                                 {"same_failure", sighting.attempt.isSame},
                                 {"note", validUtf8(sighting.attempt.note)}});
  return array;
}

class Triage final : public Command {
public:
  std::vector<Flag> flags() override {
    using enum SharedFlags::Name;
    return shared_.add(
        {{"FILE", &file_, "", "A case, or IR that check finds fault with", true},
         {"--out", &out_, "DIR", "Where the case, the report and the lit test go", true},
         {"--kernel", &kernel_, "NAME", "The function to triage (default: the gravest finding's)"},
         {"--baseline", &baseline_, "FILE", "Bugs that you know of, to label the finding with"},
         {"--max-compiles", &options_.maxCompiles, "N", "Runs of llc that the reduction may take"},
         {"--llc-seconds", &limits_.cpuSeconds, "N", "CPU seconds after which llc counts as hung"}},
        {LlcPath, Mcpu, Selector, LlcFlag, Base, Profile, Jobs, Json});
  }

  int run() override {
    const Case input = readCase(file_);
    const Baseline baseline = baseline_.empty() ? Baseline{} : readBaseline(baseline_);
    options_.profiles = shared_.profiles();
    for (const std::string_view name : {caseFile, reportFile, testFile, baselineFile})
      for (const std::string &given : {file_, baseline_})
        if (!given.empty() && fs::weakly_canonical(given) == fs::weakly_canonical(pathOf(name)))
          throw InputError(
              fmt::format("--out would overwrite the input {}; choose another folder", given));

    const auto base = shared_.base(limits_);
    std::vector<std::shared_ptr<const Llc>> releases =
        shared_.namesLlc() || base ? shared_.llcs(limits_) : installedLlcs(limits_);
    if (releases.empty())
      releases = shared_.llcs(limits_);
    const auto [llc, result] = findFailure(input, releases, base);
    if (!llc)
      return reportNothing(result);
    if (base)
      releases.insert(releases.begin(), base);

    fs::create_directories(out_);
    const Finding finding = diagnoseResult(input, result, *llc, options_);
    const Reach reach = surveyReach(finding, llc, releases, options_.profiles, shared_.jobs());
    const KnownBug *known = baseline.find(finding.cause, llc->version());
    known = known ? known : knownBugs().find(finding.cause, llc->version());
    writeFileAtomically(pathOf(caseFile), printCase(finding.reduced));
    writeFileAtomically(pathOf(reportFile), draftReport(finding, *llc, reach, known));
    writeFileAtomically(pathOf(testFile), draftLitTest(finding, *llc, reach));
    writeFileAtomically(
        pathOf(baselineFile),
        printBaseline({{known ? *known : KnownBug{finding.cause, validUtf8(finding.title)}}}));
    print(finding, reach, known);
    return exitFinding;
  }

private:
  fs::path pathOf(std::string_view name) const { return fs::absolute(fs::path(out_) / name); }

  /// The gravest finding of the newest llc that has one. Without any, no llc and the result of the
  /// newest.
  std::pair<std::shared_ptr<const Llc>, KernelResult>
  findFailure(const Case &input, const std::vector<std::shared_ptr<const Llc>> &llcs,
              const std::shared_ptr<const Llc> &base) const {
    CheckOptions checking{.base = base,
                          .targets = shared_.targets(),
                          .isels = shared_.isels(),
                          .flags = shared_.llcFlags(),
                          .profiles = options_.profiles,
                          .jobs = shared_.jobs()};
    if (!kernel_.empty())
      checking.kernels = {llvm::StringRef(kernel_).ltrim('@').str()};
    std::multimap<unsigned, std::shared_ptr<const Llc>, std::greater<>> newestFirst;
    for (const auto &llc : llcs)
      newestFirst.emplace(llc->majorVersion(), llc);
    const auto counts = [](const KernelResult &result) {
      return isFinding(result.verdict()) &&
             result.change.value_or(Change::Regressed) == Change::Regressed;
    };
    std::optional<KernelResult> newest;
    for (const uint64_t steps : {uint64_t{0}, defaultSolverSteps}) {
      for (const auto &[version, llc] : newestFirst) {
        checking.compilers = {llc};
        checking.solverSteps = steps;
        const KernelResult gravest =
            std::ranges::max(check(input, checking), {}, [&](const KernelResult &result) {
              return std::pair(counts(result), result.verdict());
            });
        if (counts(gravest))
          return {llc, gravest};
        newest = newest.value_or(gravest);
      }
    }
    return {nullptr, *newest};
  }

  int reportNothing(const KernelResult &result) const {
    if (shared_.json())
      printJson(json::Object{{"verdict", std::string(nameOf(result.verdict()))},
                             {"pass", nullptr},
                             {"case", nullptr},
                             {"report", nullptr},
                             {"releases", json::Array{}}});
    else
      fmt::print("{}nothing to triage\n", describe(result));
    return result.verdict() == Verdict::Inconclusive || result.change == Change::Unknown
               ? exitInconclusive
               : exitOk;
  }

  void print(const Finding &finding, const Reach &reach, const KnownBug *known) const {
    const auto nameOfRelease = [](const Sighting *release) {
      return release ? json::Value(validUtf8(release->llc->name())) : nullptr;
    };
    if (shared_.json())
      return printJson(json::Object{
          {"verdict", std::string(nameOf(finding.result.verdict()))},
          {"pass", validUtf8(finding.blame.pass)},
          {"evidence", validUtf8(finding.blame.evidence)},
          {"id", finding.id},
          {"cause", validUtf8(finding.cause)},
          {"title", validUtf8(finding.title)},
          {"known", known
                        ? json::Value(json::Object{{"title", known->title}, {"link", known->link}})
                        : nullptr},
          {"case", validUtf8(pathOf(caseFile).string())},
          {"report", validUtf8(pathOf(reportFile).string())},
          {"test", validUtf8(pathOf(testFile).string())},
          {"first_bad", nameOfRelease(reach.firstBad())},
          {"first_fixed", nameOfRelease(reach.firstFixed())},
          {"releases", toJson(reach.releases, "version")},
          {"selectors", toJson(reach.selectors, "isel")},
          {"levels", toJson(reach.levels, "level")},
          {"generations", toJson(reach.generations, "mcpu")}});
    fmt::print("{}\n{}\n{}\n", finding.title, finding.reduced.ir, describe(finding.result));
    fmt::print("blame     {}: {}\ncause     {}\n", finding.blame.pass, finding.blame.evidence,
               finding.cause);
    if (known)
      fmt::print("known     {} {}\n", known->title, known->link);
    for (const Sighting &release : reach.releases)
      fmt::print("release   {:<8} {}{}{}\n", release.where, release.outcome(),
                 &release == reach.firstBad()     ? " (first bad)"
                 : &release == reach.firstFixed() ? " (first fixed)"
                                                  : "",
                 release.attempt.isSame || release.attempt.note.empty()
                     ? ""
                     : ": " + release.attempt.note);
    fmt::print("report    {}\n", pathOf(reportFile).string());
  }

  SharedFlags shared_;
  DiagnoseOptions options_{.maxCompiles = 1000};
  ProcessLimits limits_;
  std::string file_, out_, kernel_, baseline_;
};

const Registration<Triage> registration("triage",
                                        "Reduce a failing file, blame a pass and draft the report");

} // namespace
} // namespace addrfuzz
