#include "device-tests/case_run.h"

#include "device-tests/staging.h"
#include "oracle/ir_module.h"
#include "oracle/judge.h"
#include "support/input_error.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz::device {
namespace {

/// Bits that an allocator might choose. Each is set in one of the two.
constexpr std::array<uint64_t, 2> sampleAddressBits = {0x55'5555'5555, 0xaa'aaaa'aaaa};
/// Before version 5 the compiler fixes the size of a dynamic stack, and HIP ignores the limit.
constexpr uint32_t stackOfOldCodeObjects = 4096;

std::optional<std::string> whyHipCannotCall(const Signature &signature) {
  if (signature.kind != EntryKind::Kernel)
    return fmt::format("HIP launches kernels, and this is an {} function",
                       signature.callingConvention);
  for (const Parameter &parameter : signature.parameters)
    if (parameter.type.starts_with("ptr") && parameter.bytes == 4)
      return fmt::format("HIP overwrites arguments of type {}", parameter.type);
  return std::nullopt;
}

bool crosses4GiB(const MemoryObject &object) {
  return (object.address & UINT32_MAX) + object.size > uint64_t{1} << 32;
}

/// The oracle, set up for one kernel and its linked code. Problems are thrown as InputError.
class Oracle {
public:
  Oracle(const Case &testCase, const std::string &linkedCode)
      : launch_(testCase.launches.at(0)), module_(testCase.ir, *testCase.target, testCase.name),
        kernel_(functionOfLaunch(), *testCase.target) {
    auto code = loadMachineCode({Code::Form::Object, linkedCode}, *testCase.target);
    if (!code)
      throw InputError(code.error());
    code_ = std::move(*code);
    // A GPU runs the whole grid.
    launch_.groups.clear();
  }

  const Launch &launch() const { return launch_; }
  const Kernel &kernel() const { return kernel_; }
  Judgement judgementOf(const Trial &trial) const { return judge(kernel_, trial, *code_); }

  Trial trialOf(const Launch &launch) const {
    std::expected<Trial, Rejection> trial = prepareTrial(kernel_, launch);
    if (!trial)
      throw InputError("the launch is not valid: " + trial.error().reason);
    return std::move(*trial);
  }

  std::vector<Prediction> predictionsFor(const Trial &trial) const {
    return predict(*code_, kernel_.signature(), trial.dispatch,
                   {.dynamicStackBytes = u32(trial.launch.dynamicStackBytes)});
  }

  /// The launch with its objects far apart, as an allocator might place them.
  Launch placed(std::span<const unsigned> keptBits, uint64_t sample) const {
    std::vector<uint64_t> addresses;
    for (size_t object = 0; object < keptBits.size(); ++object) {
      const uint64_t kept = lowBits(keptBits[object]);
      addresses.push_back((launch_.objects[object].address & kept) |
                          ((((object + 1) << 40) + sample / 2) & ~kept));
    }
    return relocated(launch_, addresses);
  }

  std::vector<unsigned> fewestKeptBits(Verdict verdict) const {
    const auto keepsVerdict = [&](std::span<const unsigned> keptBits) {
      return std::ranges::all_of(sampleAddressBits, [&](uint64_t sample) {
        const std::expected<Trial, Rejection> trial =
            prepareTrial(kernel_, placed(keptBits, sample));
        return trial && judgementOf(*trial).verdict == verdict;
      });
    };
    const auto atLeast = [&](size_t object, unsigned bits) {
      return std::max(bits, crosses4GiB(launch_.objects[object]) ? 32U : 0U);
    };
    std::vector<unsigned> keptBits(launch_.objects.size());
    for (const unsigned bits : keptBitChoices) {
      for (size_t object = 0; object < keptBits.size(); ++object)
        keptBits[object] = atLeast(object, bits);
      if (keepsVerdict(keptBits))
        break;
    }
    // Mostly one object is the reason, and the others can be had cheaply.
    for (size_t object = 0; object < keptBits.size(); ++object) {
      for (const unsigned bits : keptBitChoices) {
        std::vector<unsigned> fewer = keptBits;
        fewer[object] = atLeast(object, bits);
        if (fewer[object] < keptBits[object] && keepsVerdict(fewer))
          keptBits = fewer;
      }
    }
    return keptBits;
  }

private:
  const llvm::Function &functionOfLaunch() const {
    const llvm::Function *function = module_.function(launch_.kernel);
    if (!function)
      throw InputError("the case has no kernel " + launch_.kernel);
    return *function;
  }

  Launch launch_;
  IrModule module_;
  Kernel kernel_;
  std::unique_ptr<MachineCode> code_;
};

std::optional<std::string> wrongBytes(const PlacedJob &placed, const Trial &trial,
                                      const Changes &actual) {
  return placed.difference(placed.changesIn(*trial.expectation.memory), actual,
                           trial.expectation.unspecified.get());
}

bool leavesWrongBytes(const PlacedJob &placed, const Trial &trial, const Observation &observation) {
  return wrongBytes(placed, trial, placed.changesIn(*observation.memory)).has_value();
}

Job jobOf(const Oracle &oracle, const std::string &linkedCode, std::span<const unsigned> keptBits) {
  const Trial trial = oracle.trialOf(oracle.placed(keptBits, sampleAddressBits[0]));
  const Kernel &kernel = oracle.kernel();
  if (kernel.signature().codeObjectVersion < 5 &&
      trial.launch.dynamicStackBytes > stackOfOldCodeObjects)
    throw InputError("HIP cannot grant this dynamic stack to a code object before version 5");

  JobBuilder builder(trial.launch, trial.dispatch);
  builder.touch(trial.expectation.trace);
  const auto build = [&] {
    return builder.build(kernel.signature(), kernel.target(), linkedCode, keptBits);
  };
  const Job intended = build();
  const std::vector<Prediction> predictions = oracle.predictionsFor(trial);
  for (const Prediction &prediction : predictions) {
    const Observation &observation = prediction.observation;
    if (std::max(trial.expectation.trace.size(), observation.trace.size()) >= maxTraceEvents)
      throw InputError("the launch makes too many accesses to follow");
    // A stray access that changes no result is left unbacked: only a fault can show it.
    if (observation.incidents.empty() ||
        leavesWrongBytes({intended, trial.launch, trial.dispatch}, trial, observation))
      builder.touch(observation.trace);
  }
  Job job = build();
  const PlacedJob placed(job, trial.launch, trial.dispatch);
  job.mayFault = std::ranges::any_of(
      predictions, [&](const Prediction &each) { return placed.mayFault(each.observation); });
  return job;
}

/// A hazard claims that the code cannot be relied on, so right results speak against it. A stray
/// access may land in memory that happens to exist, so they say nothing.
bool wouldShow(const PlacedJob &placed, const Trial &trial, const std::vector<Prediction> &all) {
  bool shows = false;
  for (const Prediction &prediction : all) {
    const Observation &observation = prediction.observation;
    const bool isHazard = std::ranges::any_of(observation.incidents, [](const Incident &incident) {
      return incident.kind == Incident::Kind::Hazard;
    });
    const bool isWrong = leavesWrongBytes(placed, trial, observation);
    if (!isHazard && !observation.incidents.empty() && (!isWrong || placed.mayFault(observation)))
      return false;
    shows |= isHazard || isWrong;
  }
  return shows;
}

} // namespace

std::expected<StagedCase, std::string> stageCase(const Case &testCase, const Compiler &compiler) {
  if (const std::optional<std::string> reason = whyHipCannotRun(*testCase.target))
    return std::unexpected(*reason);
  const CompileResult code = compiler.compile(testCase.ir, testCase.options());
  if (!code)
    return std::unexpected(
        fmt::format("{} gives no code: {}", compiler.name(), code.error().message));
  const std::expected<std::string, std::string> linked = link(code->bytes);
  if (!linked)
    return std::unexpected(linked.error());
  try {
    const Oracle oracle(testCase, *linked);
    if (const std::optional<std::string> reason = whyHipCannotCall(oracle.kernel().signature()))
      return std::unexpected(*reason);
    const Judgement judgement = oracle.judgementOf(oracle.trialOf(oracle.launch()));
    if (judgement.verdict == Verdict::Inconclusive)
      return std::unexpected("the oracle cannot judge it: " + judgement.reason);
    return StagedCase{jobOf(oracle, *linked, oracle.fewestKeptBits(judgement.verdict)),
                      judgement.verdict};
  } catch (const InputError &error) {
    return std::unexpected(error.what());
  }
}

std::expected<CaseOutcome, std::string> assessCase(const Case &testCase, const Job &job,
                                                   const JobResult &result) try {
  const Oracle oracle(testCase, job.code);
  const Trial trial = oracle.trialOf(relocated(oracle.launch(), result.addresses));
  const Judgement judgement = oracle.judgementOf(trial);
  const PlacedJob placed(job, trial.launch, trial.dispatch);
  CaseOutcome outcome{.verdict = judgement.verdict,
                      .wouldShow = wouldShow(placed, trial, oracle.predictionsFor(trial))};
  for (const Discrepancy &discrepancy : judgement.discrepancies)
    if (discrepancy.rule && !std::ranges::count(outcome.rules, discrepancy.rule->name))
      outcome.rules.emplace_back(discrepancy.rule->name);
  for (const std::vector<Bytes> &changes : result.launches) {
    const std::optional<std::string> difference = wrongBytes(placed, trial, changesOf(changes));
    if (!difference)
      ++outcome.right;
    else if (outcome.wrong++ == 0)
      outcome.difference = *difference;
  }
  return outcome;
} catch (const InputError &error) {
  return std::unexpected(fmt::format("where HIP placed its objects, {}", error.what()));
}

} // namespace addrfuzz::device
