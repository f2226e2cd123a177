#include "device-tests/replay.h"

#include "compiler/reference.h"
#include "device-tests/case_run.h"
#include "device-tests/staging.h"
#include "fuzz/campaign/summary.h"
#include "support/input_error.h"
#include "triage/check.h"

#include <fmt/format.h>

#include <algorithm>

namespace addrfuzz::device {
namespace {

namespace fs = std::filesystem;

Item skipped(std::string name, std::string cpu, std::string reason) {
  return {.kind = Item::Kind::Finding,
          .name = std::move(name),
          .cpu = std::move(cpu),
          .whySkipped = std::move(reason)};
}

Item stageFinding(const std::string &name, const Case &source, const KernelResult &found,
                  const Llc &llc) {
  const std::string &cpu = found.options.target.cpu;
  if (!found.witness)
    return skipped(name, cpu, "the compiler crashed, so there is no code to run");
  Case testCase = makeCase(source.ir, found.options, {*found.witness});
  std::expected<StagedCase, std::string> subject = stageCase(testCase, llc);
  if (!subject)
    return skipped(name, cpu, subject.error());
  if (!isFinding(subject->verdict))
    return skipped(name, cpu, "the oracle finds nothing wrong with the linked code");

  Item item{.kind = Item::Kind::Finding, .name = name, .cpu = cpu, .job = std::move(subject->job)};
  std::expected<StagedCase, std::string> control = stageCase(testCase, ReferenceCompiler());
  if (control && control->verdict == Verdict::Agree)
    item.control = std::move(control->job);
  item.testCase = std::move(testCase);
  return item;
}

/// One item for each GPU on which `check` has a finding.
std::vector<Item> stageCaseFile(const std::string &name, const Case &source,
                                const std::shared_ptr<const Llc> &llc) {
  if (source.target)
    if (const std::optional<std::string> reason = whyHipCannotRun(*source.target))
      return {skipped(name, source.target->cpu, *reason)};
  std::map<std::string, KernelResult> gravest;
  const auto rank = [](const KernelResult &result) {
    return std::pair(result.witness.has_value(), result.verdict());
  };
  for (KernelResult &result : check(source, {.compilers = {llc}}))
    if (isFinding(result.verdict()) && rank(result) > rank(gravest[result.options.target.cpu]))
      gravest[result.options.target.cpu] = std::move(result);

  std::vector<Item> items;
  items.reserve(gravest.size());
  for (const auto &[cpu, found] : gravest)
    items.push_back(stageFinding(name, source, found, *llc));
  if (items.empty())
    items.push_back(skipped(name, source.target ? source.target->cpu : "",
                            fmt::format("the oracle finds nothing wrong with {}", llc->name())));
  return items;
}

/// Nothing if the control ran and was right, or did not run.
std::optional<std::string> failureOfControl(const Item &item, const JobResult &result) {
  if (result.ending == Ending::Skipped)
    return std::nullopt;
  if (result.ending != Ending::Completed)
    return result.reason;
  const std::expected<CaseOutcome, std::string> outcome =
      assessCase(*item.testCase, *item.control, result);
  return outcome && outcome->wrong > 0 ? std::optional(outcome->difference) : std::nullopt;
}

std::pair<GpuVerdict, std::string> verdictAndDetail(const Item &item, const JobResult &result,
                                                    const JobResult &control) {
  using enum GpuVerdict;
  if (result.ending == Ending::Skipped)
    return {Skipped, result.reason};
  if (!result.device.disguise.empty())
    return {Skipped, "HSA_OVERRIDE_GFX_VERSION is set, so the device may not be what it claims"};
  const std::expected<CaseOutcome, std::string> outcome =
      assessCase(*item.testCase, *item.job, result);
  if (!outcome)
    return {Skipped, outcome.error()};
  if (!isFinding(outcome->verdict))
    return {Skipped, "the witness does not hold where HIP placed its objects"};

  const bool ended = result.ending == Ending::Completed;
  if (ended && outcome->wrong == 0) {
    if (!outcome->wouldShow)
      return {Skipped, "the results were right, but this fault need not show in them"};
    return {Refuted, outcome->rules.empty()
                         ? "the results were right, so the emulator is wrong; no rule is involved"
                         : fmt::format("the results were right, against rule {}",
                                       fmt::join(outcome->rules, ", "))};
  }
  const std::string &symptom = outcome->wrong > 0 ? outcome->difference : result.reason;
  if (outcome->right > 0)
    return {Flaky,
            fmt::format("{} launches were right, and in another {}", outcome->right, symptom)};
  if (const std::optional<std::string> failure = failureOfControl(item, control))
    return {Skipped, "the reference's code failed too, so llc is not shown at fault: " + *failure};
  return {outcome->wrong > 0 ? Confirmed : Faulted,
          symptom + (control.ending == Ending::Completed ? "; the reference's code was right"
                                                         : "; no control ran")};
}

} // namespace

Findings::Findings(const fs::path &path) : path_(path) {
  if (!fs::exists(path))
    throw InputError(path.string() + " does not exist");
  const fs::path whole = fs::canonical(path);
  const fs::path folder = whole.filename() == finding_file::testCase ? whole.parent_path() : whole;
  const fs::path campaign = folder.parent_path().parent_path();
  if (CampaignStore::isCampaign(campaign)) {
    const CampaignStore store = CampaignStore::open(campaign);
    if (const std::optional<StoredFinding> finding = store.finding(folder.filename().string())) {
      store_ = store;
      stored_ = {*finding};
    }
  }
  if (!store_ && fs::is_directory(path)) {
    store_ = CampaignStore::open(path);
    stored_ = store_->findings();
  }
}

std::vector<Item> Findings::stage(const std::shared_ptr<const Llc> &llc) const {
  if (!store_)
    return stageCaseFile(path_.filename().string(), readCase(path_),
                         llc ? llc : std::make_shared<const Llc>(defaultLlc()));
  std::map<std::string, std::shared_ptr<const Llc>> llcs;
  std::vector<Item> items;
  for (const StoredFinding &finding : stored_) {
    // One finding whose llc is gone must not keep the others from the GPU.
    try {
      std::shared_ptr<const Llc> &own = llcs[finding.llc];
      if (!own)
        own = llc ? llc : std::make_shared<const Llc>(finding.llc);
      std::ranges::move(stageCaseFile(finding.id, readCase(store_->caseOf(finding.id)), own),
                        std::back_inserter(items));
    } catch (const InputError &error) {
      items.push_back(skipped(finding.id, finding.mcpu, error.what()));
    }
  }
  return items;
}

bool Findings::has(const Item &item) const {
  return item.kind == Item::Kind::Finding &&
         (store_ ? std::ranges::count(stored_, item.name, &StoredFinding::id) > 0
                 : item.name == path_.filename());
}

void Findings::record(const Item &item, const GpuResult &result) const {
  if (!store_)
    return;
  // A skip must not replace what the same device showed on an earlier day.
  const std::optional<StoredFinding> finding = store_->finding(item.name);
  if (result.verdict == GpuVerdict::Skipped && finding &&
      finding->gpuVerdict() > GpuVerdict::Skipped)
    return;
  store_->recordGpuResult(item.name, result);
  refreshSummary(*store_);
}

GpuResult verdictOf(const Item &item, const DeviceResults &results, size_t index) {
  auto [verdict, detail] = verdictAndDetail(item, results.jobs[index], results.controls[index]);
  const DeviceInfo &device = results.device;
  return {.verdict = verdict,
          .detail = std::move(detail),
          .host = device.host,
          .device = fmt::format("{}: {}", device.index, device.name),
          .targetId = device.targetId,
          .driverVersion = device.driverVersion,
          .runtimeVersion = device.runtimeVersion,
          .time = currentTime()};
}

GpuResult withoutSimulation(GpuResult result, const DeviceInfo &device) {
  if (isSimulated(device) && result.verdict != GpuVerdict::Skipped) {
    result.detail =
        fmt::format("simulated, not hardware: {}: {}", nameOf(result.verdict), result.detail);
    result.verdict = GpuVerdict::Skipped;
  }
  return result;
}

} // namespace addrfuzz::device
