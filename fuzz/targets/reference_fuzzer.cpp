// libFuzzer target: the reference selector's code must agree with the interpreter.
#include "fuzz/generator/trial_run.h"
#include "fuzz/targets/report_failures.h"

using namespace addrfuzz;

#ifdef ADDRFUZZ_LINKS_LIBFUZZER
/// With so many counters, libFuzzer's entropic schedule takes nearly as long as the inputs do. And
/// it would start with thousands of inputs of 4 bytes, which give few distinct kernels.
/// Flags on the command line come later, and so overrule these.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  static std::string entropic = "-entropic=0", lengthControl = "-len_control=0";
  static std::vector<char *> arguments(*argv, *argv + *argc + 1);
  arguments.insert(arguments.begin() + 1, {entropic.data(), lengthControl.data()});
  *argc = static_cast<int>(arguments.size()) - 1;
  *argv = arguments.data();
  return 0;
}
#endif

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static ReferenceFuzzing fuzzing;
  return concludeInput(fuzzing.judgeInput({data, size}));
}
