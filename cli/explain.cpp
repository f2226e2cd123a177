// addrfuzz explain: the reference selector's mode and reasons for each access, beside llc's.
#include "triage/explain.h"

#include "cli/json_output.h"
#include "cli/shared_flags.h"
#include "support/markup.h"
#include "triage/check.h"

#include <fmt/format.h>

namespace addrfuzz {
namespace {

namespace json = llvm::json;

json::Value textOrNull(const std::string &text) {
  return text.empty() ? json::Value(nullptr) : validUtf8(text);
}

json::Object toJson(Mode mode, const Folds &folds) {
  return json::Object{{"mode", std::string(nameOf(mode))},
                      {"offset", folds.immediate},
                      {"two_registers", folds.twoRegisters},
                      {"scaled", folds.scaled}};
}

json::Value toJson(const ExplainedAccess &access) {
  const AccessSelection &selection = access.selection;
  json::Array fired, refused;
  for (const SelectionRule *rule : selection.fired)
    fired.push_back(std::string(rule->name));
  for (const Refusal &refusal : selection.refused) {
    json::Object entry = toJson(refusal.mode, refusal.folds);
    entry["rule"] = std::string(refusal.rule->name);
    entry["reason"] = std::string(refusal.rule->condition);
    refused.push_back(std::move(entry));
  }
  json::Object reference = toJson(selection.mode, selection.folds);
  reference["instructions"] = selection.instructions;
  reference["fired"] = std::move(fired);
  reference["refused"] = std::move(refused);
  return json::Object{{"access", validUtf8(access.text)},
                      {"family", std::string(nameOf(selection.family))},
                      {"reference", std::move(reference)},
                      {"instruction", textOrNull(access.instruction)},
                      {"made_refused_fold", access.madeRefusedFold},
                      {"missed_fold", textOrNull(access.needlessAdd)}};
}

class Explain final : public Command {
public:
  std::vector<Flag> flags() override {
    using enum SharedFlags::Name;
    return shared_.add(
        {{"FILE", &file_, "", "A case, or IR as text or bitcode; - is standard input", true},
         {"--kernel", &functions_, "NAME", "Explain only this function; repeatable"}},
        {LlcPath, Mcpu, Selector, LlcFlag, Json});
  }

  int run() override {
    const Case testCase = readCase(file_);
    for (std::string &function : functions_)
      function = llvm::StringRef(function).ltrim('@').str();
    std::vector<Target> targets = shared_.targets();
    if (targets.empty())
      targets = {testCase.target.value_or(representativeOf(Generation::Gfx11))};
    std::vector<Isel> isels = shared_.isels();
    if (isels.empty())
      isels = {testCase.isel.value_or(Isel::SelectionDag)};
    const std::vector<std::string> flags = flagsFor(testCase, shared_.llcFlags());

    for (const auto &llc : shared_.llcs())
      for (const Target &target : targets)
        for (const Isel isel : isels)
          show(testCase, *llc, {testCase.resolve(target), isel, flags});
    if (shared_.json())
      printJson(json::Object{{"results", std::move(results_)}});
    return exitOk;
  }

private:
  void show(const Case &testCase, const Compiler &llc, const CompileOptions &options) {
    const std::vector<Explanation> explanations = explain(testCase, llc, options, functions_);
    if (!shared_.json()) {
      fmt::print("{}, {}, {}{}\n", options.target.id(), llc.name(), nameOf(options.isel),
                 explanations.empty() ? ": no memory accesses" : "");
      for (const Explanation &explanation : explanations)
        fmt::print("{}", describe(explanation, "llc"));
      return;
    }
    for (const Explanation &explanation : explanations) {
      json::Array accesses;
      for (const ExplainedAccess &access : explanation.accesses)
        accesses.push_back(toJson(access));
      results_.push_back(json::Object{{"kernel", validUtf8(explanation.function)},
                                      {"llc", validUtf8(llc.name())},
                                      {"mcpu", options.target.id()},
                                      {"isel", std::string(nameOf(options.isel))},
                                      {"problem", textOrNull(explanation.problem)},
                                      {"accesses", std::move(accesses)}});
    }
  }

  SharedFlags shared_;
  std::string file_;
  std::vector<std::string> functions_;
  json::Array results_;
};

const Registration<Explain>
    registration("explain", "Show the reference selector's mode and reasons beside llc's");

} // namespace
} // namespace addrfuzz
