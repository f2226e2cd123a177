#include "device-tests/conform/results.h"

#include "device-tests/case_run.h"
#include "device-tests/probes/probe.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/junit.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace addrfuzz::device {
namespace {

constexpr std::array<llvm::StringLiteral, 8> statusNames = {
    "Pass", "Fail", "Skip", "Crash", "Flake", "Timeout", "ExpectedFail", "UnexpectedPass"};

Status statusOfFault(const JobResult &result) {
  return result.ending == Ending::TimedOut ? Status::Timeout : Status::Crash;
}

TestResult assessCaseItem(const Item &item, const JobResult &result) {
  const std::expected<CaseOutcome, std::string> outcome =
      assessCase(*item.testCase, *item.job, result);
  if (!outcome)
    return {item.name, Status::Skip, outcome.error()};
  if (outcome->verdict != Verdict::Agree)
    return {item.name, Status::Skip,
            fmt::format("where HIP placed its objects, the oracle's verdict is {}",
                        nameOf(outcome->verdict))};
  if (result.ending == Ending::Completed && outcome->wrong == 0)
    return {item.name, Status::Pass};
  const Status failure = outcome->wrong > 0 ? Status::Fail : statusOfFault(result);
  return {item.name, outcome->right > 0 ? Status::Flake : failure,
          outcome->wrong > 0 ? outcome->difference : result.reason};
}

TestResult assessProbe(const Item &item, const JobResult &result,
                       const std::vector<Hypothesis> &hypotheses) {
  const auto any = [&](auto holds) { return llvm::any_of(hypotheses, holds); };
  const bool isSteady = llvm::all_equal(result.launches) &&
                        (result.ending == Ending::Completed || result.launches.empty());
  if (isSteady && any([](const Hypothesis &each) { return each.contradiction.empty(); }))
    return {item.name, Status::Pass};
  const std::string seen = isSteady ? hypotheses.back().contradiction : "its launches differ";
  if (any([](const Hypothesis &each) { return each.allowsAnything; }))
    return {item.name, Status::Pass, "forbidden, and indeed: " + seen};
  if (!isSteady)
    return {item.name, Status::Flake, seen};
  return {item.name, result.launches.empty() ? statusOfFault(result) : Status::Fail, seen};
}

/// Gathers what the probes show, as their results come by.
class ProbeEvidence {
public:
  explicit ProbeEvidence(Target target) : target_(std::move(target)) {
    for (Probe &probe : allProbes(target_))
      unweighed_.emplace(probe.name, std::move(probe));
  }

  TestResult add(const Item &item, const JobResult &result) {
    const auto probe = unweighed_.find(item.name);
    if (probe == unweighed_.end() ||
        printJob(probeJob(probe->second, target_, item.job->code)) != printJob(*item.job))
      throw InputError(fmt::format("probe {} is from another version of addrfuzz", item.name));
    std::vector<Hypothesis> hypotheses = weigh(probe->second, target_, *item.job, result);
    TestResult test = assessProbe(item, result, hypotheses);
    if (test.status == Status::Pass) {
      // What differs from launch to launch was foretold by no reading.
      for (Hypothesis &hypothesis : hypotheses)
        if (!test.detail.empty())
          hypothesis.contradiction = test.detail;
      weighed_.push_back(std::move(hypotheses));
      unweighed_.erase(probe);
    }
    return test;
  }

  Readings readings() const {
    std::vector<std::string> unprobed;
    for (const auto &[name, probe] : unweighed_)
      llvm::append_range(unprobed, rulesOf(probe, target_));
    return settle(weighed_, unprobed);
  }

private:
  Target target_;
  std::map<std::string, Probe> unweighed_;
  std::vector<std::vector<Hypothesis>> weighed_;
};

JunitCase junitCaseOf(const TestResult &test) {
  const auto [group, name] = llvm::StringRef(test.name).split('.');
  return {.group = group.str(),
          .name = name.str(),
          .outcome = isFailure(test.status)        ? JunitCase::Outcome::Failed
                     : test.status == Status::Skip ? JunitCase::Outcome::Skipped
                                                   : JunitCase::Outcome::Passed,
          .message = fmt::format("{}: {}", nameOf(test.status), test.detail)};
}

} // namespace

std::string_view nameOf(Status status) { return statusNames[static_cast<size_t>(status)]; }

bool isFailure(Status status) {
  using enum Status;
  return status == Fail || status == Crash || status == Timeout || status == UnexpectedPass;
}

Conformance assessSuite(const Bundle &bundle, const DeviceResults &results) {
  const DeviceInfo &device = results.device;
  Conformance conformance;
  std::optional<ProbeEvidence> evidence;
  for (size_t index = 0; index < bundle.items().size(); ++index) {
    const Item &item = bundle.items()[index];
    const JobResult &result = results.jobs[index];
    if (item.kind == Item::Kind::Finding || item.cpu != device.cpu())
      continue;
    TestResult test{item.name, Status::Skip, result.reason};
    if (result.ending != Ending::Skipped && item.kind == Item::Kind::Case) {
      test = assessCaseItem(item, result);
    } else if (result.ending != Ending::Skipped) {
      if (!evidence)
        evidence.emplace(Target::parse(item.cpu));
      test = evidence->add(item, result);
    }
    conformance.runnable += item.job.has_value();
    conformance.ran += test.status != Status::Skip;
    conformance.tests.push_back(std::move(test));
  }
  if (evidence && device.disguise.empty())
    conformance.profile = {device.cpu(), describe(device), isSimulated(device),
                           evidence->readings()};
  return conformance;
}

void applyBaseline(std::vector<TestResult> &tests, std::string_view baseline,
                   std::string_view name) {
  std::map<std::string, Status> expected;
  llvm::StringRef text = baseline;
  text.consume_front("\xef\xbb\xbf");
  unsigned number = 0;
  for (const llvm::StringRef untrimmed : llvm::split(text, '\n')) {
    ++number;
    const llvm::StringRef line = untrimmed.trim();
    if (line.empty() || line.starts_with("#"))
      continue;
    const auto [test, word] = line.rsplit(',');
    const auto *found = llvm::find_if(statusNames, [&](llvm::StringRef status) {
      return status.equals_insensitive(word.trim());
    });
    const auto status = static_cast<Status>(found - statusNames.begin());
    if (found == statusNames.end() || !isFailure(status) || status == Status::UnexpectedPass)
      throw InputError(fmt::format("{}:{}: expected a test's name, a comma, and Fail, Crash or "
                                   "Timeout",
                                   name, number));
    expected[test.trim().str()] = status;
  }
  for (TestResult &test : tests) {
    const auto listed = expected.find(test.name);
    if (listed != expected.end() && test.status == listed->second)
      test.status = Status::ExpectedFail;
    else if (listed != expected.end() && test.status == Status::Pass)
      test.status = Status::UnexpectedPass;
  }
}

void writeReports(const std::filesystem::path &folder, const Conformance &conformance,
                  const DeviceInfo &device, double seconds) {
  std::string all = fmt::format("# {}\n", describe(device));
  std::string failures = all;
  std::vector<JunitCase> cases;
  for (const TestResult &test : conformance.tests) {
    const std::string line = fmt::format("{},{}\n", test.name, nameOf(test.status));
    all += test.detail.empty() ? line : fmt::format("# {}\n{}", test.detail, line);
    if (isFailure(test.status))
      failures += line;
    cases.push_back(junitCaseOf(test));
  }
  std::error_code ignored; // Writing the first file will name the cause.
  std::filesystem::create_directories(folder, ignored);
  writeFileAtomically(folder / "results.csv", all);
  writeFileAtomically(folder / "failures.csv", failures);
  writeFileAtomically(folder / "junit.xml", printJunit(describe(device), cases, seconds));
  if (conformance.profile)
    writeFileAtomically(folder / "profile.json", printProfile(*conformance.profile));
}

} // namespace addrfuzz::device
