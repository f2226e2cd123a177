// Finds the pass that is at fault. Bisecting alone would blame a pass that merely exposes a later
// one's bug, so IR passes are judged by what their output means, and only machine passes by
// switching them off.
#include "triage/blame.h"

#include "compiler/diagnostics.h"
#include "oracle/ir_module.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

struct Dump {
  std::string description, pass;
  std::string ir; ///< Empty after a machine pass.
};

/// Of lines such as "*** IR Dump After Early CSE (early-cse) ***", and what follows each.
std::vector<Dump> readDumps(StringRef log) {
  constexpr StringRef marker = "*** IR Dump After ";
  std::vector<Dump> dumps;
  for (size_t at = log.find(marker); at != StringRef::npos;) {
    const size_t next = log.find(marker, at + 1);
    const auto [header, body] = log.slice(at + marker.size(), next).split('\n');
    const auto [description, pass] = header.split(") ***").first.rsplit(" (");
    // This placeholder changes nothing, and release 15 prints no whole module after it.
    const bool isIr = (at == 0 || log[at - 1] == '\n') && body.contains("target triple") &&
                      pass != "DummyCGSCCPass";
    dumps.push_back({description.str(), pass.str(), isIr ? body.rtrim("# ").str() : ""});
    at = next;
  }
  return dumps;
}

class Inquiry {
public:
  Inquiry(const Case &failing, const Suspect &suspect, const Llc &llc)
      : case_(failing), suspect_(suspect), llc_(llc) {}

  Blame run() {
    const CompileResult compiled = llc_.compile(case_.ir, case_.options());
    if (!compiled)
      return blameCrash(compiled.error());
    const std::string log =
        logWith({"-print-after-all", "-print-module-scope", "-opt-bisect-limit=100000"});
    readOptionalPasses(log);
    std::string withoutBisect;
    for (const StringRef line : llvm::split(log, '\n'))
      if (!line.starts_with("BISECT: "))
        withoutBisect.append(line).push_back('\n');
    dumps_ = readDumps(withoutBisect);
    for (std::string &pass : optional_)
      pass = shortName(pass);
    if (const auto code = loadMachineCode(*compiled, *case_.target))
      if (std::optional<Blame> found = blameIrPass(**code))
        return *found;
    return bisect();
  }

private:
  CompileOptions with(const std::vector<std::string> &flags) const {
    CompileOptions options = case_.options();
    llvm::append_range(options.flags, flags);
    return options;
  }

  std::string logWith(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"-filetype=null", "-o", "-"});
    return llc_.run(Llc::arguments(with(flags)), case_.ir).errors;
  }

  Attempt attemptWith(const std::string &flag) const {
    return suspect_.inResult(case_, llc_.compile(case_.ir, with({flag})), false);
  }

  static std::string limit(size_t passes) { return fmt::format("-opt-bisect-limit={}", passes); }

  void readOptionalPasses(StringRef log) {
    for (StringRef line : llvm::split(log, '\n'))
      if (line.consume_front("BISECT: running pass ("))
        optional_.push_back(line.split(") ").second.rsplit(" on ").first.str());
  }

  /// Crash logs, and the bisect lines of older releases, name a pass by its description.
  std::string shortName(const std::string &name) const {
    const auto found = std::ranges::find(dumps_, name, &Dump::description);
    return found == dumps_.end() || found->pass.empty() ? name : found->pass;
  }

  bool isIrPass(const std::string &pass) const {
    return llvm::any_of(dumps_,
                        [&](const Dump &dump) { return dump.pass == pass && !dump.ir.empty(); });
  }

  Blame blameCrash(const CompileFailure &failure) {
    const std::string crashed = crashedPass(failure.log);
    if (failure.message.starts_with("broken IR")) {
      dumps_ = readDumps(logWith({"-print-after-all", "-print-module-scope"}));
      // The last dump runs on into the crash log.
      bool wasReadable = false;
      for (const Dump &dump : llvm::ArrayRef(dumps_).drop_back(dumps_.empty() ? 0 : 1)) {
        const auto [module, isInvalid] = parse(dump);
        // The parser itself refuses some of what the verifier does, such as an invalid cast.
        if (isInvalid || (module ? module->hadBrokenDebugInfo() : wasReadable && !dump.ir.empty()))
          return {dump.pass, "the IR is valid before this pass and invalid after it", true};
        wasReadable |= module.has_value();
      }
    }
    constexpr std::pair<std::string_view, std::string_view> globalIselComplaints[] = {
        {"unable to translate", "irtranslator"},
        {"unable to legalize", "legalizer"},
        {"unable to map", "regbankselect"},
        {"cannot select", "instruction-select"}};
    for (const auto &[complaint, pass] : globalIselComplaints)
      if (failure.message.starts_with(complaint))
        return {std::string(pass), "the message is this pass's"};
    if (crashed.empty())
      return {std::string(selectionOrLater), "llc names no pass"};
    if (!failure.isHang()) {
      // The same passes run on an empty kernel, and print both their names.
      dumps_ = readDumps(llc_.run(Llc::arguments(with({"-print-after-all", "-print-module-scope",
                                                       "-filetype=null"})),
                                  "define amdgpu_kernel void @k() { ret void }")
                             .errors);
    }
    const std::string pass = shortName(crashed);
    return {pass, "llc was in this pass when it failed; an earlier one may have set it up",
            isIrPass(pass)};
  }

  struct Parsed {
    std::optional<IrModule> module;
    bool isInvalid = false; ///< By the verifier. What cannot even be read proves nothing.
  };

  Parsed parse(const Dump &dump) const {
    try {
      IrModule module(dump.ir, *case_.target);
      // The interpreter places LDS itself, so the addresses that llc has chosen are set aside.
      for (llvm::GlobalVariable &variable : module.module().globals())
        variable.eraseMetadata(llvm::LLVMContext::MD_absolute_symbol);
      return {std::move(module)};
    } catch (const InputError &error) {
      return {std::nullopt, llc_.majorVersion() <= LLVM_VERSION_MAJOR &&
                                StringRef(error.what()).contains("invalid IR")};
    }
  }

  /// The code is wrong for the input. The first pass for whose output it is not wrong has changed
  /// what the IR means.
  std::optional<Blame> blameIrPass(const MachineCode &code) {
    const std::string *previous = nullptr;
    std::string doubt;
    for (const Dump &dump : dumps_) {
      if (dump.ir.empty() || (previous && StringRef(*previous).trim() == StringRef(dump.ir).trim()))
        continue;
      previous = &dump.ir;
      const auto [module, isInvalid] = parse(dump);
      judgedLastDump_ = false;
      if (isInvalid)
        return Blame{dump.pass, "the IR is valid before this pass and invalid after it" + doubt,
                     true};
      const std::string change = module ? changeOfMeaning(*module, dump.pass, code) : "";
      if (!change.empty())
        return Blame{dump.pass, change + doubt, true, avoidingFlags(dump.pass)};
      if (judgedLastDump_)
        doubt.clear();
      else if (doubt.empty())
        doubt = fmt::format(" (but from {} on, the IR before it could not be judged)", dump.pass);
    }
    return std::nullopt;
  }

  std::string changeOfMeaning(const IrModule &module, const std::string &pass,
                              const MachineCode &code) {
    const llvm::Function *function = module.function(suspect_.kernel);
    if (!function)
      return "";
    const Kernel kernel(*function, *case_.target);
    try {
      const auto trial = prepareTrial(kernel, case_.launches.at(0));
      if (!trial)
        return trial.error().kind == Rejection::Kind::Undefined && isToBlameForUndefined(pass)
                   ? "the launch is valid before this pass and undefined after it: " +
                         trial.error().reason
                   : "";
      // Lowering a fat pointer moves an access to another family.
      Suspect inAnyFamily = suspect_;
      inAnyFamily.kind.family.reset();
      const Attempt attempt = inAnyFamily.inCode(kernel, {&*trial, 1}, code);
      judgedLastDump_ = attempt.verdict != Verdict::Inconclusive;
      if (attempt.verdict == Verdict::Agree)
        return "the code is wrong for the IR before this pass, and right for the IR after it";
      const bool leavesOnlyRules = judgedLastDump_ && !attempt.isSame && attempt.discrepancy.rule;
      return leavesOnlyRules && suspect_.kind.rule.empty()
                 ? fmt::format("the code is wrong by arithmetic for the IR before this pass; for "
                               "the IR after it, it breaks the rule {}, which is another matter",
                               attempt.discrepancy.rule->name)
                 : "";
    } catch (const InputError &) {
      return ""; // The pass changed the kernel's parameters.
    }
  }

  /// Passes that know the target may rely on its layouts, or widen a load past its object.
  bool isToBlameForUndefined(const std::string &pass) {
    if (std::exchange(sawUndefined_, true) || pass.contains("lds") ||
        pass.contains("kernel-arguments"))
      return false;
    const size_t position = llvm::find(optional_, pass) - optional_.begin();
    if (position == optional_.size())
      return suspect_.kind.rule.empty();
    // Without this pass, a later one may make the same mistake.
    return !attemptWith(flagAgainst(pass)).isSame ||
           (attemptWith(limit(position + 1)).isSame && !attemptWith(limit(position)).isSame);
  }

  /// Before release 22, all later optional passes go with it.
  std::string flagAgainst(const std::string &pass) const {
    return llc_.majorVersion() >= 22 ? "-opt-disable=" + pass
                                     : limit(llvm::find(optional_, pass) - optional_.begin());
  }

  std::vector<std::string> avoidingFlags(const std::string &pass) const {
    if (llvm::is_contained(optional_, pass) &&
        attemptWith(flagAgainst(pass)).verdict == Verdict::Agree)
      return {flagAgainst(pass)};
    return {};
  }

  Blame bisect() const {
    const std::string irIsRight = judgedLastDump_
                                      ? "the IR keeps its meaning up to instruction selection"
                                      : "no IR pass could be shown to change the meaning";
    const auto unknown = [&](const std::string &more, std::vector<std::string> flags = {}) {
      return Blame{std::string(selectionOrLater), irIsRight + ", and " + more, false,
                   std::move(flags)};
    };
    if (optional_.empty() || attemptWith(limit(0)).isSame)
      return unknown("it fails with every optional pass switched off");
    size_t good = 0, bad = optional_.size();
    while (bad - good > 1) {
      const size_t middle = (good + bad) / 2;
      (attemptWith(limit(middle)).isSame ? bad : good) = middle;
    }
    const std::string &pass = optional_[bad - 1];
    if (attemptWith(limit(good)).verdict != Verdict::Agree)
      return unknown(fmt::format("with {} it fails in another way", limit(good)));
    const bool selects =
        pass.contains("isel") || pass == "instruction-select" || pass == "irtranslator";
    if (selects || isIrPass(pass))
      return unknown(fmt::format("it shows only once {} optimises", pass), {limit(good)});
    // Private addresses are finished only when the frame is laid out, which cannot be switched off.
    const auto frameLowering = std::ranges::find(dumps_, "prologepilog", &Dump::pass);
    if (llvm::is_contained({Family::Scratch, Family::Stack},
                           suspect_.kind.family.value_or(Family::Global)) &&
        std::ranges::find(dumps_, pass, &Dump::pass) < frameLowering)
      return unknown(
          fmt::format("it needs {}, which may only expose a fault in frame lowering", pass),
          {limit(good)});
    std::vector<std::string> flags =
        llc_.majorVersion() >= 22 ? avoidingFlags(pass) : std::vector{limit(good)};
    if (flags.empty())
      return unknown(fmt::format("it first shows with {}, but also without it", pass),
                     {limit(good)});
    return {pass,
            fmt::format(
                "{}, and the code is right with {}; a later pass may only be exposed by this one",
                irIsRight, flags[0]),
            false, flags};
  }

  const Case &case_;
  const Suspect &suspect_;
  const Llc &llc_;
  std::vector<Dump> dumps_;
  std::vector<std::string> optional_; ///< What -opt-bisect-limit counts, in order.
  bool judgedLastDump_ = false, sawUndefined_ = false;
};

} // namespace

Blame blame(const Case &failing, const Suspect &suspect, const Llc &llc) {
  return Inquiry(failing, suspect, llc).run();
}

} // namespace addrfuzz
