// What a user's IR says about its target: in its triple, its attributes and its RUN lines.
#include "oracle/case/stated_target.h"

#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

/// Of the dozens that clang lists, those that change how code is launched or linked.
constexpr std::array modeFeatures = {"wavefrontsize32", "wavefrontsize64", "enable-flat-scratch",
                                     "xnack", "sramecc"};

/// "9.0a" is gfx90a, "10.3" is gfx10-3-generic and "11" is gfx11-generic.
std::string cpuOfSubarchitecture(StringRef version) {
  const auto [major, minor] = version.split('.');
  if (minor.size() == 2)
    return ("gfx" + major + minor).str();
  const std::string generic =
      ("gfx" + major + (minor.empty() ? "" : "-") + minor).str() + "-generic";
  return llvm::is_contained(allCpus(), generic) ? generic : "";
}

void readAttributes(const llvm::Module &module, Case &into) {
  std::optional<std::vector<StringRef>> common;
  for (const llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (const StringRef named = function.getFnAttribute("target-cpu").getValueAsString();
        !named.empty()) {
      const std::string cpu = Target::parse(named).cpu;
      if (!into.fixedCpu.empty() && into.fixedCpu != cpu)
        throw InputError(fmt::format("the IR names two GPUs, {} and {}", into.fixedCpu, cpu));
      into.fixedCpu = cpu;
    }
    std::vector<StringRef> features;
    for (const StringRef feature :
         llvm::split(function.getFnAttribute("target-features").getValueAsString(), ','))
      if (llvm::is_contained(modeFeatures, feature.ltrim("+-")) &&
          (!common || llvm::is_contained(*common, feature)))
        features.push_back(feature);
    common = features;
  }
  if (common)
    into.fixedFeatures = llvm::join(*common, ",");
}

struct RunLine {
  std::optional<StatedTriple> triple;
  std::string cpu, features;
  Isel isel = Isel::SelectionDag;
  std::vector<std::string> flags;
};

/// Nothing unless the command runs llc for an AMD GPU and expects it to succeed.
std::optional<RunLine> readRunLine(StringRef command) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(command, words);
  const auto *llc = llvm::find(words, "llc");
  if (llc == words.end() || std::find(std::as_const(words).begin(), llc, "not") != llc)
    return std::nullopt;
  RunLine run;
  for (const auto *word = llc + 1; word != words.end() && *word != "|"; ++word) {
    auto [name, value] = word->ltrim('-').split('=');
    const bool needsValue = name == "mtriple" || name == "march" || name == "mcpu";
    if (needsValue && value.empty() && word + 1 != words.end())
      value = *++word;
    if (name == "mtriple" || (name == "march" && !run.triple))
      run.triple = parseTriple(value);
    else if (name == "mcpu")
      run.cpu = Target::parse(value).cpu;
    else if (name == "mattr")
      run.features += "," + value.trim("'\"").str();
    else if (name == "global-isel" && value != "0" && value != "false")
      run.isel = Isel::GlobalIsel;
    else if (name.size() == 2 && name[0] == 'O' && llvm::isDigit(name[1]))
      run.flags = {"-" + name.str()};
  }
  if (run.cpu.empty() && run.triple)
    run.cpu = run.triple->cpu;
  return run;
}

std::vector<RunLine> readRunLines(StringRef text) {
  std::vector<RunLine> runs;
  std::string command;
  for (const StringRef line : llvm::split(text, '\n')) {
    StringRef rest = line.ltrim("; \t");
    if (!rest.consume_front("RUN:"))
      continue;
    rest = rest.rtrim();
    const bool continues = rest.consume_back("\\");
    command += " " + rest.str();
    if (continues)
      continue;
    try {
      if (std::optional<RunLine> run = readRunLine(std::exchange(command, "")))
        runs.push_back(std::move(*run));
    } catch (const InputError &) {
      continue; // A test may also run for targets that we do not know.
    }
  }
  return runs;
}

void takeRunLines(Case &into) {
  const std::vector<RunLine> runs = readRunLines(into.ir);
  if (runs.empty())
    return;
  auto chosen = llvm::find_if(runs, [](const RunLine &run) { return !run.cpu.empty(); });
  if (chosen == runs.end())
    chosen = runs.begin();
  if (chosen->triple && !into.os)
    into.os = chosen->triple->os;
  if (into.target || chosen->cpu.empty())
    return;
  into.target = Target::parse(chosen->cpu).withFeatures(chosen->features);
  if (into.flags.empty())
    into.flags = chosen->flags;
  const auto sameSelector = [&](const RunLine &run) { return run.isel == chosen->isel; };
  if (!into.isel && llvm::all_of(runs, sameSelector))
    into.isel = chosen->isel;
}

bool isShader(const llvm::Function &function) {
  using namespace llvm::CallingConv;
  return llvm::is_contained(
      {AMDGPU_VS, AMDGPU_GS, AMDGPU_PS, AMDGPU_CS, AMDGPU_HS, AMDGPU_LS, AMDGPU_ES},
      function.getCallingConv());
}

} // namespace

StatedTriple parseTriple(std::string_view triple) {
  const std::string lowered = StringRef(triple).lower();
  auto [architecture, rest] = StringRef(lowered).split('-');
  StatedTriple stated{.isR600 = architecture == "r600"};
  if (architecture.consume_front("amdgpu"))
    stated.cpu = cpuOfSubarchitecture(architecture);
  else if (architecture != "amdgcn" && !stated.isR600)
    throw InputError(fmt::format("the triple {:?} is not an AMD GPU's", triple));
  stated.os = rest.contains("amdhsa")   ? Os::AmdHsa
              : rest.contains("amdpal") ? Os::AmdPal
              : rest.contains("mesa3d") ? Os::Mesa3d
                                        : Os::Unknown;
  return stated;
}

void readStatedTarget(const IrModule &module, Case &into) {
  std::optional<StatedTriple> triple;
  if (!module.writtenTriple().empty()) {
    triple = parseTriple(module.writtenTriple());
    into.os = into.os.value_or(triple->os);
    if (!triple->cpu.empty() && !triple->cpu.ends_with("generic"))
      into.fixedCpu = Target::parse(triple->cpu).cpu;
  }
  readAttributes(module.module(), into);
  if (!into.target && !into.fixedCpu.empty())
    into.target = Target::parse(into.fixedCpu);
  takeRunLines(into);
  if (!into.target && triple && (triple->isR600 || !triple->cpu.empty()))
    into.target =
        triple->isR600 ? representativeOf(Generation::Evergreen) : Target::parse(triple->cpu);
  // llc refuses shaders under HSA, which is our default.
  if (!into.os && llvm::any_of(module.module(), isShader))
    into.os = Os::AmdPal;
}

Target Case::resolve(Target wanted) const {
  if (!fixedCpu.empty() && fixedCpu != wanted.cpu)
    throw InputError(
        fmt::format("{}: the IR is for {}, which conflicts with {}", name, fixedCpu, wanted.cpu));
  const unsigned askedWaveSize = wanted.waveSize;
  const bool askedForWaveSize =
      wanted.feature("wavefrontsize32") || wanted.feature("wavefrontsize64");
  bool conflicts = false;
  for (const StringRef feature : llvm::split(fixedFeatures, ','))
    conflicts |= !feature.empty() && wanted.feature(feature.drop_front()) == (feature[0] == '-');
  const Target fixed = Target::parse(wanted.cpu).withFeatures(fixedFeatures);
  if (conflicts || (askedForWaveSize && fixedFeatures.contains("wavefrontsize") &&
                    fixed.waveSize != askedWaveSize))
    throw InputError(fmt::format("{}: the IR has the features {}, which conflict with {}", name,
                                 fixedFeatures, wanted.id()));
  // clang names the wave size even where it is the GPU's own, which would only clutter the id.
  for (const StringRef feature : llvm::split(fixedFeatures, ','))
    if (!feature.contains("wavefrontsize") || fixed.waveSize != askedWaveSize)
      wanted = wanted.withFeatures(feature);
  const bool lacksHsa = wanted.generation == Generation::Gfx6;
  if (os && wanted.isIn(allAmdgcn) && !(lacksHsa && os == Os::AmdHsa))
    wanted.os = *os;
  return wanted;
}

} // namespace addrfuzz
