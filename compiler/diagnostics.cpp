// Reads what llc printed: what went wrong, in which function, and whether it is llc's fault.
#include "compiler/diagnostics.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <cstring>

namespace addrfuzz {
namespace {

using llvm::StringRef;
using Kind = CompileFailure::Kind;

/// All the ways in which llc says that the GPU, the runtime or the release lacks something.
constexpr std::array unsupportedPhrases = {
    "unsupported dynamic alloca",
    "unsupported call",
    "unsupported indirect call",
    "unsupported required tail call",
    "unsupported initializer for address space",
    "unsupported non-compute shaders with HSA",
    "unsupported hsa intrinsic without hsa target",
    "unsupported use of local memory",
    "local memory global used by non-kernel function",
    "non-hsa intrinsic with hsa target",
    "not supported on",
    "intrinsic not supported",
    "is not implemented",
    "requires target feature",
    "invalid addrspacecast",
    "exceeds limit",
    "code object version",
    "Code Object Version",
    "does not support the 'xnack'",
    "inline assembly requires more registers than available",
    "for constraint '",
    "Cannot select: intrinsic %llvm.",
};

constexpr size_t maxMessageBytes = 300;

Kind kindOf(StringRef message) {
  const bool listed =
      llvm::any_of(unsupportedPhrases, [&](StringRef phrase) { return message.contains(phrase); });
  return listed ? Kind::Unsupported : Kind::Crash;
}

/// The rest of the first line that holds `marker`.
StringRef after(StringRef log, StringRef marker) {
  return log.split(marker).second.split('\n').first;
}

StringRef lineWith(StringRef log, StringRef marker) {
  const size_t at = log.find(marker);
  return at == StringRef::npos ? "" : log.substr(log.rfind('\n', at) + 1).split('\n').first;
}

/// An error after which llc goes on, so that one run may print one for each of many functions.
std::optional<CompileFailure> readErrorLine(StringRef line) {
  static const llvm::Regex withType("error: .*in function (.+) [^ ]+ \\(.*\\): (.*)$");
  static const llvm::Regex quoted("error: ([^ ]+:[0-9]+:[0-9]+: )?(.*) in function '(.*)'");
  llvm::SmallVector<StringRef> groups;
  StringRef function, message = after(line, "error: ");
  if (withType.match(line, &groups))
    std::tie(function, message) = std::pair(groups[1].split(' ').first, groups[2]);
  else if (quoted.match(line, &groups))
    std::tie(function, message) = std::pair(groups[3], groups[2]);
  if (message.empty())
    return std::nullopt;
  message.consume_front("<unknown>:0:0: ");
  return CompileFailure{kindOf(message), message.take_front(maxMessageBytes).str(),
                        line.str() + "\n", function.str()};
}

constexpr llvm::StringLiteral fallbackWarning =
    "warning: Instruction selection used fallback path for ";

/// GlobalISel's complaint, as it would have worded it in aborting.
CompileFailure readFallback(StringRef remark, StringRef warning) {
  const std::string function = after(warning, fallbackWarning).str();
  const StringRef complaint =
      after(remark, "remark: ").split(": ").second.split(" (in function").first;
  const std::string message = fmt::format(
      "{} (in function: {})", complaint.empty() ? "GlobalISel failed" : complaint.str(), function);
  return {kindOf(message), message.substr(0, maxMessageBytes), "LLVM ERROR: " + message + "\n",
          function};
}

std::string fatalMessage(const ProcessResult &run, StringRef log) {
  if (run.end == ProcessResult::End::OutOfTime)
    return "hang: it did not finish within its time limit";
  if (run.end == ProcessResult::End::OutOfMemory)
    return "hang: it outgrew its memory limit";
  const StringRef fatal = after(log, "LLVM ERROR: ");
  if (fatal.starts_with("Broken "))
    return "broken IR: " + log.ltrim().split('\n').first.str();
  if (log.contains("*** Bad machine code: "))
    return "bad machine code: " + after(log, "*** Bad machine code: ").rtrim("* ").str();
  if (!fatal.empty())
    return fatal.str();
  if (log.contains("Assertion `"))
    return "assertion `" + after(log, "Assertion `").str();
  if (log.contains("UNREACHABLE executed"))
    return "unreachable: " + log.split("UNREACHABLE executed")
                                 .first.rtrim()
                                 .take_back(maxMessageBytes)
                                 .split('\n')
                                 .first.str();
  if (run.end == ProcessResult::End::Signalled || log.contains("Stack dump:"))
    return fmt::format("killed by SIG{}", sigabbrev_np(run.code & 0x7f) ?: "NAL");
  return "";
}

std::string crashedFunction(StringRef log) {
  if (log.contains("on function '@"))
    return after(log, "on function '@").rsplit('\'').first.trim('"').str();
  if (log.contains("(in function: "))
    return after(log, "(in function: ").rsplit(')').first.str();
  return after(log, "In function: ").str();
}

/// A release that does not know an intrinsic compiles it as a call to an undefined function.
std::string unknownIntrinsic(StringRef code, StringRef ir) {
  for (size_t at = code.find("llvm."); at != StringRef::npos; at = code.find("llvm.", at + 1)) {
    const StringRef name = code.substr(at).take_while([](char character) {
      return llvm::isAlnum(character) || character == '.' || character == '_';
    });
    if (ir.contains(("@" + name + "(").str()))
      return name.str();
  }
  return "";
}

/// Failures that are about the whole run, whatever else the log holds.
std::optional<CompileFailure> refusalOf(const ProcessResult &run, StringRef ir) {
  const StringRef log = run.errors;
  const auto refusal = [&](Kind kind, const llvm::Twine &message) {
    return CompileFailure{kind, message.str().substr(0, maxMessageBytes), run.errors};
  };
  for (const StringRef marker : {"is not a recognized processor", "is not a recognized feature"})
    if (log.contains(marker))
      return refusal(Kind::Unsupported, lineWith(log, marker).split(" (ignoring").first);
  if (run.succeeded()) {
    if (const std::string name = unknownIntrinsic(run.output, ir); !name.empty())
      return refusal(Kind::Unreadable, "it does not know the intrinsic " + name);
    return std::nullopt;
  }
  for (const StringRef marker : {"Unknown command line argument", "for the -"})
    if (run.end == ProcessResult::End::Exited && log.split('\n').first.contains(marker))
      return refusal(Kind::Unsupported,
                     log.split('\n').first.split(": ").second.split("  Try").first);
  static const llvm::Regex parseError("<stdin>:([0-9]+):[0-9]+: (error: )?(.*)$",
                                      llvm::Regex::Newline);
  if (llvm::SmallVector<StringRef> groups; parseError.match(log.take_front(1 << 12), &groups))
    return refusal(Kind::Unreadable,
                   "it cannot read line " + groups[1] + " of the IR: " + groups[3]);
  if (log.contains("input module is broken") || log.contains("input module cannot be verified"))
    return refusal(Kind::Unreadable, "its verifier refuses the IR: " + log.split('\n').first);
  if (run.end == ProcessResult::End::Signalled &&
      llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP}, run.code))
    return refusal(Kind::Unsupported, "it was stopped from outside");
  return std::nullopt;
}

} // namespace

std::optional<CompileFailure> failureOf(const ProcessResult &run, std::string_view ir) {
  if (std::optional<CompileFailure> refusal = refusalOf(run, ir);
      refusal || (run.succeeded() && !run.errors.contains(fallbackWarning)))
    return refusal;

  std::vector<CompileFailure> failures;
  const auto add = [&](CompileFailure failure) {
    // The first complaint about a function is the cause of the later ones.
    if (llvm::none_of(failures, [&](const CompileFailure &earlier) {
          return earlier.function == failure.function;
        }))
      failures.push_back(std::move(failure));
  };
  std::string rest;
  StringRef remark;
  for (const StringRef line : llvm::split(run.errors, '\n')) {
    if (line.contains("remark: "))
      remark = line;
    else if (line.contains(fallbackWarning))
      add(readFallback(std::exchange(remark, ""), line));
    else if (std::optional<CompileFailure> failure =
                 line.contains("error: ") ? readErrorLine(line) : std::nullopt)
      add(std::move(*failure));
    else
      rest += line.str() + "\n";
  }
  if (const std::string message = fatalMessage(run, rest); !message.empty())
    add({kindOf(message), message.substr(0, maxMessageBytes), rest, crashedFunction(rest)});
  if (failures.empty())
    add({Kind::Crash, fmt::format("it exited with status {}", run.code), run.errors});

  CompileFailure first = std::move(failures.front());
  first.others.assign(failures.begin() + 1, failures.end());
  return first;
}

std::string crashedPass(std::string_view log) {
  const StringRef last =
      StringRef(log).rsplit("Running pass ").second.drop_while([](char character) {
        return character == '\'' || character == '"';
      });
  return last.substr(0, last.find_first_of("'\"")).str();
}

std::vector<std::string> crashFrames(std::string_view log) {
  static const llvm::Regex frame("^ *#?[0-9]+ .*0x[0-9a-f]+ ([^(]*[^( ])(\\(| \\+ )");
  constexpr std::array plumbing = {
      "llvm::sys::", "SignalHandler", "report_fatal", "reportFatal", "llvm_unreachable",
      "signal",      "raise",         "abort",        "__",          "pthread_"};
  std::vector<std::string> frames;
  for (const StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> groups;
    if (frame.match(line, &groups) &&
        llvm::none_of(plumbing, [&](StringRef part) { return groups[1].contains(part); }))
      frames.push_back(groups[1].str());
  }
  return frames;
}

} // namespace addrfuzz
