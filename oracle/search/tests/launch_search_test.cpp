// Which launches the search finds.
#include "oracle/ir_module.h"
#include "oracle/search/launch_search.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace addrfuzz {
namespace {

SearchResult search(const std::string &parameters, const std::string &body,
                    const SearchOptions &options = {}) {
  const Target target = Target::parse("gfx1100");
  const IrModule module("@tile = addrspace(3) global [256 x i32] poison\n"
                        "define amdgpu_kernel void @k(ptr addrspace(1) %out, " +
                            parameters +
                            ") {\n"
                            "entry:\n%t = call i32 @llvm.amdgcn.workitem.id.x()\n" +
                            body + R"(
                          %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
                          store i32 %r, ptr addrspace(1) %mine
                          ret void
                        })",
                        target);
  return searchLaunches(Kernel(*module.function("k"), target), options);
}

uint64_t argumentOf(const Trial &trial, unsigned argument) {
  return trial.dispatch.arguments[argument][0].bits.lane(0);
}

template <typename Condition>
bool anyLaunch(const SearchResult &result, const Condition &condition) {
  return std::ranges::any_of(result.trials, condition);
}

const std::string indexed = R"(
  %sum = add i32 %i, 1000
  %wide = zext i32 %sum to i64
  %p = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %wide
  %r = load i32, ptr addrspace(1) %p)";
const std::string inAndIndex = "ptr addrspace(1) %in, i32 %i";

TEST(LaunchSearch, StartsOrdinaryAndGoesToTheEdges) {
  const SearchResult result = search(inAndIndex, indexed);
  ASSERT_FALSE(result.trials.empty());
  EXPECT_LE(argumentOf(result.trials[0], 2), 1024U);
  EXPECT_LE(result.trials[0].launch.objects[1].size, 8192U);
  EXPECT_TRUE(anyLaunch(
      result, [](const Trial &trial) { return argumentOf(trial, 2) + 1000 > UINT32_MAX; }));
  EXPECT_TRUE(anyLaunch(
      result, [](const Trial &trial) { return trial.launch.objects[1].size > UINT32_MAX; }));
  EXPECT_TRUE(anyLaunch(result, [](const Trial &trial) {
    return argumentOf(trial, 0) % (uint64_t{1} << 32) > 0xffff'0000;
  }));
}

TEST(LaunchSearch, RunsAnAtomicInOneLaneAlone) {
  const SearchResult result =
      search("ptr addrspace(1) %in", "%r = atomicrmw xchg ptr addrspace(1) %in, i32 %t monotonic");
  EXPECT_TRUE(anyLaunch(result, [](const Trial &trial) {
    return trial.launch.groupSize == Dim3{1, 1, 1} && trial.dispatch.groups.size() == 1;
  }));
}

TEST(LaunchSearch, Repeats) {
  const SearchResult first = search(inAndIndex, indexed), second = search(inAndIndex, indexed);
  EXPECT_TRUE(std::ranges::equal(first.trials, second.trials, {}, &Trial::launch, &Trial::launch));
}

TEST(LaunchSearch, MovesAPointerToWhereItsAccessIsAligned) {
  const SearchResult result = search("ptr addrspace(4) %in", R"(
    %p = getelementptr inbounds i8, ptr addrspace(4) %in, i64 -45
    %r = load i32, ptr addrspace(4) %p, align 8)");
  ASSERT_FALSE(result.trials.empty());
  EXPECT_EQ(argumentOf(result.trials[0], 1) % 8, 5U);
}

TEST(LaunchSearch, FindsPointersInStructsIntegersAndMemory) {
  const std::string load = "\n%r = load i32, ptr addrspace(1) %p";
  for (const auto &[parameters, body] : std::to_array<std::pair<std::string, std::string>>(
           {{"{i8, ptr addrspace(1)} %s", "%p = extractvalue {i8, ptr addrspace(1)} %s, 1" + load},
            {"i64 %n", "%m = add i64 %n, 8\n%p = inttoptr i64 %m to ptr addrspace(1)" + load},
            {"ptr addrspace(4) byref(i64) %s",
             "%p = load ptr addrspace(1), ptr addrspace(4) %s" + load},
            {"ptr addrspace(1) %table", R"(%q = getelementptr ptr, ptr addrspace(1) %table, i32 %t
                                         %row = load ptr, ptr addrspace(1) %q
                                         %p = load ptr addrspace(1), ptr %row)" +
                                            load},
            {"<4 x i32> %d", "%r = call i32 @llvm.amdgcn.struct.buffer.load.i32(<4 x i32> %d, i32 "
                             "%t, i32 4, i32 0, i32 0)"},
            {"ptr addrspace(4) %s", R"(%d = load <4 x i32>, ptr addrspace(4) %s
                                     %r = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %d, i32 8, i32 0))"},
            {"ptr addrspace(7) %p", "%r = load i32, ptr addrspace(7) %p"},
            {"ptr addrspace(6) %p", "%r = load i32, ptr addrspace(6) %p"}})) {
    const SearchResult result = search(parameters, body, {.maxSteps = 20'000});
    EXPECT_FALSE(result.trials.empty()) << body << "\n" << result.rejection->reason;
  }
}

TEST(LaunchSearch, FindsTheWorkgroupThatAKernelIsWrittenFor) {
  const SearchResult result = search("i32 %unused", R"(
    %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
    store i32 %t, ptr addrspace(3) %p
    call void @llvm.amdgcn.s.barrier()
    %mirror = sub i32 255, %t
    %q = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
    %r = load i32, ptr addrspace(3) %q)");
  ASSERT_FALSE(result.trials.empty());
  EXPECT_EQ(result.trials[0].launch.groupSize, (Dim3{256, 1, 1}));
}

TEST(LaunchSearch, NamesWhatNoLaunchReachedOrWhatIsNotModelled) {
  const auto guarded = [](const std::string &condition, const std::string &guardedCode) {
    return search("i32 %n", "%r = add i32 %t, 1\n%z = " + condition +
                                "\nbr i1 %z, label %rare, label %end\nrare:\n" + guardedCode +
                                "\nbr label %end\nend:");
  };
  const std::string store = "store i32 1, ptr addrspace(3) @tile";
  EXPECT_TRUE(guarded("icmp eq i32 %n, 123457", store).unreached.empty());
  EXPECT_EQ(guarded("icmp ugt i32 %t, 5000", store).unreached, std::vector<unsigned>{0});
  EXPECT_TRUE(guarded("icmp eq i32 %n, 123457", "call void asm \"s_nop 0\", \"\"()").unmodelled);
}

TEST(LaunchSearch, KeepsPinsAndBlamesTheIrForAnUndefinedOne) {
  const auto pinned = [](const char *index) {
    return search(inAndIndex, indexed,
                  {.pins = {.arguments = {{"i", index}},
                            .objectSizes = {{"1", 400}},
                            .groupSize = Dim3{3, 1, 1}}});
  };
  const SearchResult valid = pinned("-901");
  ASSERT_FALSE(valid.trials.empty());
  for (const Trial &trial : valid.trials) {
    EXPECT_EQ(argumentOf(trial, 2), static_cast<uint32_t>(-901));
    EXPECT_EQ(trial.launch.objects[1].size, 400U);
    EXPECT_EQ(trial.launch.groupSize[0], 3U);
  }
  const SearchResult undefined = pinned("-900");
  ASSERT_TRUE(undefined.rejection);
  EXPECT_TRUE(undefined.rejection->reason.contains("%r = load i32")) << undefined.rejection->reason;
  EXPECT_TRUE(undefined.rejection->reason.contains("offset 400 is outside the 400 bytes"));
  for (const char *bad : {"", "x", "1,2", "0x100000000", "-2147483649"})
    EXPECT_THROW(pinned(bad), InputError) << bad;
  EXPECT_THROW(search(inAndIndex, indexed, {.pins = {.arguments = {{"j", "1"}}}}), InputError);
  EXPECT_THROW(search(inAndIndex, indexed, {.pins = {.objectSizes = {{"i", 4}}}}), InputError);
}

} // namespace
} // namespace addrfuzz
