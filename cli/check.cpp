// addrfuzz check: judges the kernels of cases and of users' own IR.
#include "triage/check.h"

#include "cli/json_output.h"
#include "cli/shared_flags.h"
#include "compiler/supplied_code.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/markup.h"
#include "triage/finding.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace addrfuzz {
namespace {

using llvm::StringRef;
namespace json = llvm::json;

uint64_t parseNumber(StringRef text, std::string_view flag, uint64_t largest) {
  uint64_t number = 0;
  StringRef digits = text.trim();
  const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  if (digits.getAsInteger(radix, number) || number > largest)
    throw InputError(
        fmt::format("{} needs a number up to {}, not {:?}", flag, largest, text.str()));
  return number;
}

std::optional<Dim3> parseDimensions(const std::vector<std::string> &numbers,
                                    std::string_view flag) {
  Dim3 result{1, 1, 1};
  if (numbers.size() > result.size())
    throw InputError(fmt::format("{} takes at most three numbers", flag));
  for (size_t axis = 0; axis < numbers.size(); ++axis)
    if (result[axis] = parseNumber(numbers[axis], flag, UINT32_MAX); result[axis] == 0)
      throw InputError(fmt::format("{} needs numbers from 1 up", flag));
  return numbers.empty() ? std::nullopt : std::optional(result);
}

std::pair<std::string, std::string> splitPin(StringRef pin, std::string_view flag) {
  const auto [name, value] = pin.split('=');
  if (name.empty() || value.empty())
    throw InputError(fmt::format("{} needs NAME=VALUE, not {:?}", flag, pin.str()));
  return {name.trim().ltrim('%').str(), value.trim().str()};
}

json::Value text(std::string_view bytes) { return validUtf8(bytes); }

json::Value toJson(const Discrepancy &wrong) {
  return json::Object{{"symptom", text(wrong.symptom)},
                      {"family", text(nameOf(wrong.family))},
                      {"lane", wrong.lane},
                      {"group", json::Array(wrong.group)},
                      {"access", text(wrong.accessText)},
                      {"instruction", text(wrong.instruction)},
                      {"expected", text(wrong.expected)},
                      {"actual", text(wrong.actual)},
                      {"rule", wrong.rule ? text(wrong.rule->name) : nullptr}};
}

json::Value toJson(const std::string &file, const KernelResult &result) {
  json::Array discrepancies, assumed, unreached;
  for (const Discrepancy &wrong : result.judgement.discrepancies)
    discrepancies.push_back(toJson(wrong));
  for (const HardwareRule *rule : result.judgement.assumedRules)
    assumed.push_back(text(rule->name));
  for (const std::string &access : result.unreached)
    unreached.push_back(text(access));
  json::Object object{{"file", text(file)},
                      {"kernel", text(result.kernel)},
                      {"llc", text(result.compiler)},
                      {"mcpu", result.options.target.id()},
                      {"isel", text(nameOf(result.options.isel))},
                      {"verdict", text(nameOf(result.verdict()))},
                      {"proved", result.proved},
                      {"why_not_proved", text(result.whyNotProved)},
                      {"reason", text(result.judgement.reason)},
                      {"launches", result.launches},
                      {"accesses", result.accesses},
                      {"unreached", std::move(unreached)},
                      {"assumed_rules", std::move(assumed)},
                      {"discrepancies", std::move(discrepancies)}};
  if (result.witness)
    object["witness"] = json::Array(printLaunch(*result.witness));
  if (result.change) {
    object["change"] = text(nameOf(*result.change));
    object["code_changed"] = result.codeChanged;
  }
  return object;
}

/// A kernel that fails in one way on many GPUs is told in full only once.
void print(const std::vector<KernelResult> &results) {
  std::set<std::string> told;
  for (const KernelResult &result : results) {
    const auto &wrong = result.judgement.discrepancies;
    const std::string story =
        !wrong.empty()   ? signatureOf(wrong.front(), Isel::SelectionDag) + wrong.front().accessText
        : result.failure ? signatureOf(*result.failure)
                         : describe(result).substr(headline(result).size());
    const bool isNew = told.insert(result.kernel + story).second;
    fmt::print("{}", isNew ? describe(result)
                           : headline(result) +
                                 (result.verdict() == Verdict::Agree ? "\n" : ", as above\n"));
  }
}

struct Totals {
  Verdict verdict = Verdict::Agree;
  std::map<std::string_view, unsigned> verdicts, changes;
  unsigned results = 0, changed = 0;

  void add(const KernelResult &result) {
    verdict = std::max(verdict, result.verdict());
    ++results;
    ++verdicts[nameOf(result.verdict())];
    changed += result.codeChanged;
    if (result.change)
      ++changes[nameOf(*result.change)];
  }

  std::string line() const {
    std::vector<std::string> parts;
    for (const auto &[name, count] : changes.empty() ? verdicts : changes)
      parts.push_back(fmt::format("{} {}", count, name));
    if (changes.empty())
      return fmt::format("verdict: {} ({})", nameOf(verdict), fmt::join(parts, ", "));
    return fmt::format("against the base: {}; the code changed in {} of {}", fmt::join(parts, ", "),
                       changed, results);
  }

  int exitCode() const {
    if (changes.empty())
      return exitCodeOf(verdict);
    return changes.contains(nameOf(Change::Regressed)) ? exitFinding
           : changes.contains(nameOf(Change::Unknown)) ? exitInconclusive
                                                       : exitOk;
  }
};

class Check final : public Command {
public:
  std::vector<Flag> flags() override {
    using enum SharedFlags::Name;
    return shared_.add(
        {{"FILE", &files_, "", "Cases, or IR as text or bitcode; - is standard input", true},
         {"--kernel", &options_.kernels, "NAME", "Judge only this function; repeatable"},
         {"--code", &code_, "FILE", "Judge this assembly or code object instead of running llc"},
         {"--arg", &arguments_, "NAME=VALUE", "Pin an argument, by name or position; repeatable"},
         {"--size", &sizes_, "NAME=BYTES",
          "Pin the size of a pointer argument's object; repeatable"},
         {"--group-size", &groupSize_, "LIST", "Pin the work-items in a workgroup: X[,Y[,Z]]"},
         {"--group-count", &groupCount_, "LIST", "Pin the workgroups in the grid: X[,Y[,Z]]"},
         {"--dynamic-lds", &dynamicLds_, "BYTES", "Pin the dynamic LDS size"},
         {"--solver-steps", &options_.solverSteps, "N",
          "The solver's budget for each result; 0 leaves it out"},
         {"--llc-seconds", &limits_.cpuSeconds, "N", "CPU seconds after which llc counts as hung"},
         {"--save", &save_, "FILE", "Write the gravest finding as a case, with its launch"}},
        {LlcPath, Mcpu, Selector, LlcFlag, Base, Profile, Jobs, Json});
  }

  int run() override {
    readOptions();
    // A mistake in the last file should not cost the time of all the others.
    std::vector<Case> cases;
    cases.reserve(files_.size());
    for (const std::string &file : files_)
      cases.push_back(readCase(file));
    Totals totals;
    json::Array entries;
    for (const Case &testCase : cases) {
      const std::vector<KernelResult> results = check(testCase, optionsFor(testCase));
      for (const KernelResult &result : results) {
        if (!save_.empty() && isFinding(result.verdict()) && result.verdict() > totals.verdict)
          writeFileAtomically(save_, printCase(caseOf(testCase, result)));
        totals.add(result);
        if (shared_.json())
          entries.push_back(toJson(testCase.name, result));
      }
      if (shared_.json())
        continue;
      if (cases.size() > 1)
        fmt::print("{}:\n", testCase.name);
      print(results);
      std::fflush(stdout);
    }
    if (shared_.json())
      printJson(
          json::Object{{"verdict", text(nameOf(totals.verdict))}, {"results", std::move(entries)}});
    else if (totals.results > 1 || options_.base)
      fmt::print("{}\n", totals.line());
    for (const std::shared_ptr<const Llc> &llc : llcs_)
      if (llc && llc->wasRebuilt())
        throw InputError(llc->name() +
                         " was rebuilt during the run, so the results mix two builds");
    return totals.exitCode();
  }

private:
  void readOptions() {
    options_.targets = shared_.targets();
    options_.isels = shared_.isels();
    options_.flags = shared_.llcFlags();
    options_.profiles = shared_.profiles();
    options_.jobs = shared_.jobs();
    for (std::string &kernel : options_.kernels)
      kernel = StringRef(kernel).ltrim('@').str();
    Pins &pins = options_.pins;
    for (const std::string &pin : arguments_)
      pins.arguments.insert(splitPin(pin, "--arg"));
    for (const std::string &pin : sizes_) {
      const auto [name, bytes] = splitPin(pin, "--size");
      pins.objectSizes[name] = parseNumber(bytes, "--size", objectAddressLimit);
    }
    pins.groupSize = parseDimensions(groupSize_, "--group-size");
    pins.groupCount = parseDimensions(groupCount_, "--group-count");
    if (!dynamicLds_.empty())
      pins.dynamicLdsBytes = parseNumber(dynamicLds_, "--dynamic-lds", UINT32_MAX);
    if (!save_.empty() && llvm::any_of(files_, [&](const std::string &file) {
          return std::filesystem::weakly_canonical(file) ==
                 std::filesystem::weakly_canonical(save_);
        }))
      throw InputError("--save would overwrite the input " + save_);

    llcs_ = {shared_.base(limits_)};
    options_.base = llcs_.front();
    if (code_.empty()) {
      llvm::append_range(llcs_, shared_.llcs(limits_));
      options_.compilers.assign(llcs_.begin() + 1, llcs_.end());
      return;
    }
    if (shared_.namesLlc() || !options_.flags.empty() || files_.size() > 1)
      throw InputError("--code takes one IR file, and neither --llc nor --llc-flag");
    supplied_ = std::make_shared<SuppliedCode>(code_);
    options_.compilers = {supplied_};
    options_.isels.resize(1);
  }

  CheckOptions optionsFor(const Case &testCase) const {
    CheckOptions options = options_;
    if (!supplied_)
      return options;
    const std::optional<Target> &stated = supplied_->target();
    if (options.targets.empty() && stated)
      options.targets = {*stated};
    if (options.targets.size() > 1 || (options.targets.empty() && !testCase.target))
      throw InputError("--code needs exactly one GPU; name it with --mcpu");
    if (stated && options.targets.front().cpu != stated->cpu)
      throw InputError(fmt::format("{}: the code is for {}, which conflicts with {}", code_,
                                   stated->cpu, options.targets.front().cpu));
    if (stated)
      options.targets = {options.targets.front().withFeatures(stated->features)};
    const Target target = options.targets.empty() ? *testCase.target : options.targets.front();
    if (const auto loaded = loadMachineCode(*supplied_->compile("", {}), testCase.resolve(target));
        !loaded)
      throw InputError(fmt::format("{}: {}", code_, loaded.error()));
    return options;
  }

  SharedFlags shared_;
  CheckOptions options_;
  ProcessLimits limits_;
  std::vector<std::string> files_, arguments_, sizes_, groupSize_, groupCount_;
  std::string code_, dynamicLds_, save_;
  std::vector<std::shared_ptr<const Llc>> llcs_; ///< The base first, or null.
  std::shared_ptr<const SuppliedCode> supplied_;
};

const Registration<Check> registration("check",
                                       "Judge kernels, with the file's launches or searched ones");

} // namespace
} // namespace addrfuzz
