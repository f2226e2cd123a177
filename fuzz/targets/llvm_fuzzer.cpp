// libFuzzer target: the linked LLVM back end's code must agree with the interpreter. It is guided
// by the blocks of LLVM's address selection and by the forms in the emitted code, and also by
// LLVM's own counters if it was built with sanitizer coverage.
#include "fuzz/campaign/modes.h"
#include "fuzz/targets/block_coverage.h"
#include "fuzz/targets/linked_llvm.h"
#include "fuzz/targets/report_failures.h"

using namespace addrfuzz;

namespace {

constexpr size_t formCounters = 1 << 15;

/// libFuzzer takes whatever lies in this section for coverage.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used]]
std::array<uint8_t, maxBlocks + formCounters> counters;

void noteForms(const Code &code, const CompileOptions &options) {
  const auto loaded = loadMachineCode(code, options.target);
  if (!loaded)
    return;
  for (const ListingLine &line : (*loaded)->listing("k"))
    if (const std::optional<std::string> mode = addressingModeOf(line.text, options.target)) {
      const std::string form = *mode + options.target.cpu + std::string(nameOf(options.isel));
      counters[maxBlocks + std::hash<std::string>()(form) % formCounters] = 1;
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // Here, not in LLVMFuzzerInitialize: these signal handlers must come after libFuzzer's.
  static const LinkedLlvm llvm;
  [[maybe_unused]] static const auto blocks =
      watchAddressSelection(std::span(counters).first<maxBlocks>());

  const GeneratorOptions options{.target = targetChosenBy({data, size}),
                                 .llvmVersion = llvm.majorVersion()};
  // The last byte, which the generator seldom reads, chooses the selector.
  const CompileOptions settings{
      options.target, size > 0 && data[size - 1] % 2 == 1 ? Isel::GlobalIsel : Isel::SelectionDag};
  const GeneratedKernel kernel = generateKernel({data, size}, options, "k");
  const auto compile = [&](std::string_view ir, const llvm::Module &) {
    CompileResult result = llvm.compile(ir, settings);
    if (result)
      noteForms(*result, settings);
    return result;
  };
  TrialRun run;
  runTrials({&kernel, 1}, options, settings.isel, compile, run);
  return concludeInput(run);
}
