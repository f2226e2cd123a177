#include "oracle/interpreter/tests/harness.h"

namespace addrfuzz::interpreter {

std::string Experiment::text() const {
  return declarations + R"(
    define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %a, i32 %b, i64 %c) {
    entry:
      %t = call i32 @llvm.amdgcn.workitem.id.x()
      %mine = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %t
    )" + body +
         "\n ret void\n}";
}

Launch Experiment::launch() const {
  Content counting;
  for (uint64_t byte = 0; byte < 64 && fill == Fill::Random; ++byte)
    counting.words.push_back({1, byte});
  return {.kernel = "k",
          .groupSize = {workItems, 1, 1},
          .groupCount = {groups, 1, 1},
          .arguments = {{{8, 0, 0}}, {{8, 0, 1}}, {{4, a}}, {{4, b}}, {{8, c}}},
          .objects = {{"out", out, 4096, Fill::Zero}, {"in", in, inBytes, fill, {counting}}},
          .dynamicLdsBytes = 256};
}

std::expected<Expectation, Rejection> Experiment::run() const {
  const Target target = Target::parse(cpu);
  const IrModule module(text(), target);
  const Kernel kernel(*module.function("k"), target);
  return kernel.interpret(makeDispatch(launch(), kernel.signature(), target), 100'000);
}

std::string Experiment::outcome() const {
  const auto result = run();
  if (!result) {
    constexpr std::array kinds = {"undefined: ", "opaque: ", "too long: ", "unmodelled: "};
    return kinds[static_cast<size_t>(result.error().kind)] + result.error().reason;
  }
  std::string found;
  for (unsigned item = 0; item < std::min(workItems, 4U); ++item) {
    const auto dword = [&](const Memory &memory) {
      return memory.load(u64(out + 16 * item), 4, bit(true)).lane(0);
    };
    found += item == 0 ? "" : " ";
    found += dword(*result->unspecified) != 0
                 ? "?"
                 : std::to_string(static_cast<int32_t>(dword(*result->memory)));
  }
  return found;
}

} // namespace addrfuzz::interpreter
