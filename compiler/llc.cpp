// Any llc executable, run as a process under a cap on CPU time and memory.
#include "compiler/llc.h"

#include "compiler/diagnostics.h"
#include "compiler/warm_program.h"
#include "isa/r600.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

namespace addrfuzz {
namespace {

using llvm::StringRef;

std::string stampOf(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status))
    return "gone";
  return fmt::format("{} {}", status.getSize(),
                     status.getLastModificationTime().time_since_epoch().count());
}

/// Older releases take these address spaces for plain pointers, and may not complain.
std::optional<CompileFailure> lackedPointers(std::string_view ir, unsigned major) {
  constexpr std::pair<std::string_view, unsigned> firstReleases[] = {
      {"addrspace(7)", 19}, {"addrspace(8)", 17}, {"addrspace(9)", 19}};
  for (const auto &[space, first] : firstReleases)
    if (major < first && ir.contains(space))
      return CompileFailure{CompileFailure::Kind::Unsupported,
                            fmt::format("releases before {} cannot compile {}", first, space)};
  return std::nullopt;
}

} // namespace

struct Llc::State {
  std::string name, path, version, stamp, identity;
  unsigned major = 0;
  std::optional<WarmProgram> program;
  std::mutex mutex;
  std::map<std::string, std::string> cpuHelp; ///< By architecture.
};

Llc::Llc(std::string path, ProcessLimits limits) : state_(std::make_unique<State>()) {
  State &state = *state_;
  state.name = std::move(path);

  if (limits.cpuSeconds == 0)
    throw InputError("llc needs a time limit of at least one second");
  const auto found =
      state.name.empty() ? std::errc::invalid_argument : llvm::sys::findProgramByName(state.name);
  if (!found)
    throw InputError(fmt::format("cannot find the llc {:?} on PATH", state.name));
  state.path = *found;
  state.stamp = stampOf(state.path);

  const auto probeWith = [&](const ProcessLimits &tried) {
    // Symbolising a stack takes far longer than the compile. Exported names are still printed.
    return state.program
        .emplace(state.path, tried, std::vector<std::string>{"LLVM_DISABLE_SYMBOLIZATION=1"})
        .run({"--version"}, "");
  };
  ProcessResult probe = probeWith(limits);
  if (probe.errors.contains("Sanitizer")) {
    // A sanitizer reserves terabytes at start-up.
    limits.memoryBytes = UINT64_MAX;
    probe = probeWith(limits);
  }
  llvm::SmallVector<StringRef> groups;
  if (!llvm::Regex("LLVM version (([0-9]+)[^ \n]*)").match(probe.output, &groups) ||
      groups[2].getAsInteger(10, state.major))
    throw InputError(
        fmt::format("{} is not an llc: its --version names no LLVM release", state.name));
  if (!probe.output.contains(" amdgcn ") && !probe.output.contains(" amdgpu "))
    throw InputError(fmt::format("{} has no AMDGPU back end", state.name));
  state.version = groups[1];
  state.identity = state.version + " " + state.stamp;
}

Llc::~Llc() = default;

std::string Llc::name() const { return state_->name; }
unsigned Llc::majorVersion() const { return state_->major; }
const std::string &Llc::version() const { return state_->version; }
const std::string &Llc::identity() const { return state_->identity; }
bool Llc::wasRebuilt() const { return stampOf(state_->path) != state_->stamp; }

bool Llc::supports(const Target &target) const {
  const std::string architecture = StringRef(target.triple()).split('-').first.str();
  const std::scoped_lock lock(state_->mutex);
  const auto [entry, isNew] = state_->cpuHelp.try_emplace(architecture);
  if (isNew)
    entry->second = run({"-mtriple=" + architecture, "-mcpu=help"}, "").errors;
  return entry->second.contains(fmt::format("  {} ", target.cpu));
}

std::vector<std::string> Llc::arguments(const CompileOptions &options) {
  std::vector<std::string> result = {"-mtriple=" + options.target.triple(),
                                     "-mcpu=" + options.target.cpu};
  if (!options.target.features.empty())
    result.push_back("-mattr=" + options.target.features);
  // Without the second flag, a build may fall back to SelectionDAG and say nothing.
  if (options.isel == Isel::GlobalIsel)
    result.insert(result.end(), {"-global-isel", "-global-isel-abort=1"});
  else
    result.emplace_back("-global-isel=0");
  llvm::append_range(result, options.flags);
  return result;
}

ProcessResult Llc::run(const std::vector<std::string> &arguments, std::string_view input) const {
  return state_->program->run(arguments, input);
}

CompileResult Llc::compile(std::string_view ir, const CompileOptions &options) const {
  return compile(ir, options, preferredForm(options.target));
}

CompileResult Llc::compile(std::string_view ir, const CompileOptions &options,
                           Code::Form form) const {
  return compileWith(arguments(options), ir, options, form);
}

CompileResult Llc::compileMany(std::string_view ir, const CompileOptions &options) const {
  // GlobalISel fails often. If it hands those functions to SelectionDAG and names them, the others
  // need not be compiled again.
  std::vector<std::string> flags = arguments(options);
  if (const auto abort = llvm::find(flags, "-global-isel-abort=1"); abort != flags.end()) {
    *abort = "-global-isel-abort=2";
    flags.emplace_back("-pass-remarks-missed=^gisel-");
  }
  return compileWith(std::move(flags), ir, options, preferredForm(options.target));
}

CompileResult Llc::compileWith(std::vector<std::string> flags, std::string_view ir,
                               const CompileOptions &options, Code::Form form) const {
  if (options.isel == Isel::GlobalIsel && !options.target.isIn(allAmdgcn))
    return std::unexpected(
        CompileFailure{CompileFailure::Kind::Unsupported, "there is no GlobalISel for R600"});
  if (auto failure = lackedPointers(ir, state_->major); failure && options.target.isIn(allAmdgcn))
    return std::unexpected(std::move(*failure));
  flags.insert(flags.end(),
               {form == Code::Form::Object ? "-filetype=obj" : "-filetype=asm", "-o", "-"});
  // Only the encoding says which constant buffer a fetch reads, and how wide a store is.
  if (options.target.isIn(allR600))
    flags.emplace_back("-show-mc-encoding");
  ProcessResult result = run(flags, ir);
  if (std::optional<CompileFailure> failure = failureOf(result, ir)) {
    // A half-written executable or library fails in any way at all.
    if (wasRebuilt())
      return std::unexpected(
          CompileFailure{CompileFailure::Kind::Unsupported, "it was rebuilt during the run"});
    if (result.succeeded() && !failure->function.empty())
      failure->rest = Code{form, std::move(result.output)};
    return std::unexpected(std::move(*failure));
  }
  return Code{form, std::move(result.output)};
}

std::string defaultLlc() {
  for (const char *name : {"llc-22", "llc"})
    if (llvm::sys::findProgramByName(name))
      return name;
  throw InputError("neither llc-22 nor llc is on PATH; name one with --llc");
}

std::vector<std::shared_ptr<const Llc>> installedLlcs(ProcessLimits limits) {
  constexpr unsigned oldest = 15, newest = 40;
  std::vector<std::shared_ptr<const Llc>> found;
  std::set<std::filesystem::path> files;
  for (unsigned major = oldest; major <= newest + 1; ++major) {
    const std::string name = major <= newest ? fmt::format("llc-{}", major) : "llc";
    const auto path = llvm::sys::findProgramByName(name);
    if (!path || !files.insert(std::filesystem::weakly_canonical(*path)).second)
      continue;
    try {
      if (auto llc = std::make_shared<Llc>(name, limits); llc->majorVersion() >= oldest)
        found.push_back(std::move(llc));
    } catch (const InputError &) {
      continue; // Nobody asked for this one.
    }
  }
  return found;
}

} // namespace addrfuzz
