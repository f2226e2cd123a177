// libFuzzer target: the reference selector's code must agree with the interpreter.
#include "fuzz/generator/trial_run.h"
#include "fuzz/targets/report_failures.h"

using namespace addrfuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const GeneratorOptions options{.target = targetChosenBy({data, size}), .referenceOnly = true};
  const GeneratedKernel kernel = generateKernel({data, size}, options, "k");
  TrialRun run;
  runReferenceTrials({&kernel, 1}, options, run);
  return concludeInput(run);
}
