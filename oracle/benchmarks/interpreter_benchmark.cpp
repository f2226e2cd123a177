// The interpreter's time for each access of a full wave, by address space.
#include "oracle/ir_module.h"
#include "oracle/kernel.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

namespace addrfuzz {
namespace {

constexpr unsigned pairs = 16;

/// Each work-item stores to addresses of its own and loads them back.
std::string kernelFor(int64_t addressSpace) {
  std::string text = R"(
    @lds = addrspace(3) global [4096 x i32] poison
    define amdgpu_kernel void @k(ptr addrspace(1) %global, i32 %a) {
      %private = alloca [4096 x i32], addrspace(5)
      %t = call i32 @llvm.amdgcn.workitem.id.x()
      %v0 = add i32 %t, %a
  )";
  for (unsigned pair = 0; pair < pairs; ++pair)
    text += fmt::format(R"(
      %i{0} = add nuw nsw i32 %t, {1}
      %p{0} = getelementptr inbounds i32, ptr addrspace({2}) {3}, i32 %i{0}
      store i32 %v{0}, ptr addrspace({2}) %p{0}
      %v{4} = load i32, ptr addrspace({2}) %p{0})",
                        pair, 64 * pair, addressSpace,
                        addressSpace == 1   ? "%global"
                        : addressSpace == 3 ? "@lds"
                                            : "%private",
                        pair + 1);
  return text + "\nret void\n}";
}

void interpretAccesses(benchmark::State &state) {
  const Target target = Target::parse("gfx900");
  const IrModule module(kernelFor(state.range(0)), target);
  const Kernel kernel(*module.function("k"), target);
  const Dispatch dispatch = makeDispatch({.kernel = "k",
                                          .groupSize = {64, 1, 1},
                                          .arguments = {{{8, 0, 0}}, {{4, 7}}},
                                          .objects = {{"global", 1 << 20, 1 << 14}}},
                                         kernel.signature(), target);
  for ([[maybe_unused]] const auto iteration : state)
    if (!kernel.interpret(dispatch))
      state.SkipWithError("the launch was rejected");
  state.counters["each access"] = benchmark::Counter(
      2 * pairs, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}
BENCHMARK(interpretAccesses)->ArgName("addrspace")->Arg(1)->Arg(3)->Arg(5);

} // namespace
} // namespace addrfuzz
