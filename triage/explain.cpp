#include "triage/explain.h"

#include "oracle/search/launch_search.h"
#include "support/input_error.h"
#include "triage/compile_kernels.h"
#include "triage/explain_pairing.h"
#include "triage/module_parts.h"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

#include <deque>

namespace addrfuzz {
namespace {

using Loaded = std::expected<std::unique_ptr<MachineCode>, std::string>;

/// What the oracle saw of one access of the IR.
struct Seen {
  std::string text;
  std::optional<MachineEvent> served;
  const Loaded *code; ///< Of the kernel through which it was seen.
};

std::vector<Trial> trialsOf(const Kernel &kernel, const Case &testCase) {
  std::vector<Trial> trials;
  for (const Launch &launch : testCase.launchesOf(kernel.signature().name))
    if (std::expected<Trial, Rejection> trial = prepareTrial(kernel, launch))
      trials.push_back(std::move(*trial));
  return trials.empty() ? searchLaunches(kernel, {.maxLaunches = 8}).trials : std::move(trials);
}

/// The last instruction before `pc` that adds `constant` and does nothing else.
std::string addOf(int64_t constant, uint64_t pc, std::span<const ListingLine> listing) {
  for (const ListingLine &line : llvm::reverse(listing)) {
    const std::string_view name = std::string_view(line.text).substr(2);
    const bool adds =
        name.starts_with("add_") || name.starts_with("addk_") || name.starts_with("or_b32");
    const auto instruction = line.pc < pc && adds ? parseInstruction(line.text) : std::nullopt;
    if (instruction && llvm::any_of(instruction->operands, [&](const Operand &operand) {
          return operand.kind == Operand::Kind::Integer &&
                 static_cast<int32_t>(operand.number) == constant;
        }))
      return line.text;
  }
  return "";
}

void compare(ExplainedAccess &access, uint64_t pc, const MachineCode &code, const Target &target,
             std::span<const ListingLine> listing) {
  access.instruction = code.instructionText(pc);
  const std::optional<Folds> made = foldsOfLine(access.instruction, target);
  if (!made)
    return;
  const AccessSelection &selection = access.selection;
  access.madeRefusedFold = wasRefused(*made, selection);
  const int64_t constant = selection.folds.immediate - selection.placement;
  if (made->immediate == 0 && selection.foldsWholeConstant && selection.folds.immediate != 0 &&
      constant != 0)
    access.needlessAdd = addOf(constant, pc, listing);
}

class Explainer {
public:
  Explainer(const Case &testCase, const Compiler &compiler, const CompileOptions &options)
      : case_(testCase), target_(options.target), module_(testCase.ir, target_, testCase.name) {
    // A function that is called is seen through the kernels that call it.
    const std::vector<std::string> names = entryPoints(module_.module());
    std::vector<const Loaded *> codeOfKernel(names.size());
    for (const auto &[kernels, compiled] : compileKernels(testCase, names, compiler, options)) {
      codes_.push_back(compiled ? loadMachineCode(*compiled, target_)
                                : std::unexpected(compiled.error().message));
      for (const size_t kernel : kernels)
        codeOfKernel[kernel] = &codes_.back();
    }
    for (const auto &[name, code] : llvm::zip_equal(names, codeOfKernel))
      observe(*module_.function(name), *code);
  }

  const IrModule &module() const { return module_; }

  Explanation explain(const llvm::Function &function) const {
    Explanation explanation{function.getName().str()};
    std::string problem = "no valid launch was found on which it runs these accesses";
    std::vector<ListingLine> listing;
    const Loaded *listed = nullptr;
    bool anyPaired = false;
    const llvm::Instruction *previous = nullptr;
    for (AccessSelection &selection : selectAccesses(function, target_)) {
      const llvm::Instruction *instruction = std::exchange(selection.access, nullptr);
      const bool reads = std::exchange(previous, instruction) != instruction;
      ExplainedAccess access{.selection = std::move(selection)};
      const auto [first, last] = seen_.equal_range(instruction);
      if (first == last) {
        llvm::raw_string_ostream(access.text) << *instruction;
        access.text = llvm::StringRef(access.text).trim();
      } else {
        // A copy is two accesses, in the same order on both sides.
        const Seen &seen = (reads ? first : std::prev(last))->second;
        access.text = seen.text;
        const Loaded &code = *seen.code;
        if (!code)
          problem = code.error();
        else if (std::exchange(listed, &code) != &code)
          listing = (*code)->listing(explanation.function);
        if (seen.served)
          compare(access, seen.served->pc, **code, target_, listing);
      }
      anyPaired = anyPaired || !access.instruction.empty();
      explanation.accesses.push_back(std::move(access));
    }
    if (!anyPaired && !explanation.accesses.empty())
      explanation.problem = problem;
    return explanation;
  }

private:
  void observe(const llvm::Function &function, const Loaded &code) {
    const Kernel kernel(function, target_);
    std::vector<std::optional<MachineEvent>> paired(kernel.accesses().size());
    if (code && !(*code)->listing(kernel.signature().name).empty())
      paired = pairAccesses(kernel, trialsOf(kernel, case_), **code);
    std::multimap<const llvm::Instruction *, Seen> fresh;
    for (unsigned access = 0; access < paired.size(); ++access)
      if (const llvm::Instruction *instruction = &kernel.instructionOf(access);
          !seen_.contains(instruction))
        fresh.emplace(instruction, Seen{kernel.describeAccess(access), paired[access], &code});
    seen_.merge(fresh);
  }

  const Case &case_;
  const Target &target_;
  IrModule module_;
  std::deque<Loaded> codes_;
  std::multimap<const llvm::Instruction *, Seen> seen_;
};

} // namespace

std::vector<Explanation> explain(const Case &testCase, const Compiler &compiler,
                                 const CompileOptions &options,
                                 std::span<const std::string> functions) {
  const Explainer explainer(testCase, compiler, options);
  std::vector<Explanation> explanations;
  for (const std::string &name : functions) {
    const llvm::Function *function = explainer.module().function(name);
    if (!function)
      throw InputError(fmt::format("{}: there is no function {:?}", testCase.name, name));
    explanations.push_back(explainer.explain(*function));
  }
  if (!functions.empty())
    return explanations;
  for (const llvm::Function &function : explainer.module().module())
    if (Explanation explanation = explainer.explain(function); !explanation.accesses.empty())
      explanations.push_back(std::move(explanation));
  return explanations;
}

std::string describeMode(Mode mode, const Folds &folds) {
  return folds.immediate == 0 ? std::string(nameOf(mode))
                              : fmt::format("{}, offset {}", nameOf(mode), folds.immediate);
}

std::string describe(const Explanation &explanation, std::string_view compiler) {
  std::string text = fmt::format("@{}\n", explanation.function);
  const auto line = [&](std::string_view label, std::string_view what) {
    text += fmt::format("    {:<10} {}\n", std::string(label) + ":", what);
  };
  if (!explanation.problem.empty())
    text += fmt::format("  no instructions of {}: {}\n", compiler, explanation.problem);
  if (explanation.accesses.empty())
    text += "  no memory accesses\n";
  for (const ExplainedAccess &access : explanation.accesses) {
    const AccessSelection &selection = access.selection;
    text += fmt::format("  {}\n", access.text);
    line("reference",
         describeMode(selection.mode, selection.folds) +
             (selection.instructions > 1
                  ? fmt::format(" (the first of {} instructions)", selection.instructions)
                  : ""));
    for (const Refusal &refusal : selection.refused)
      line("refused", fmt::format("{}: {} [{}]", describeMode(refusal.mode, refusal.folds),
                                  refusal.rule->condition, refusal.rule->name));
    if (explanation.problem.empty())
      line(compiler, access.instruction.empty()
                         ? "not reached, done without an access to memory, or at a wrong address"
                         : access.instruction);
    if (access.madeRefusedFold)
      line("note",
           fmt::format("{} made a fold that the reference refused; `addrfuzz check` judges it",
                       compiler));
    if (!access.needlessAdd.empty())
      line("note",
           fmt::format("missed fold: the offset could hold what `{}` adds", access.needlessAdd));
  }
  return text;
}

} // namespace addrfuzz
