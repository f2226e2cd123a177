// What small kernels mean, and which launches are rejected.
#include "oracle/interpreter/tests/harness.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

namespace addrfuzz::interpreter {
namespace {

/// In the IR, `pN` stands for `ptr addrspace(N)`, a semicolon ends a line, and %r is the result.
/// In an outcome with a colon, what follows it may stand anywhere in the reason.
void expect(const std::string &outcome, Experiment experiment) {
  static const std::regex pointer(R"(\bp([1-8])\b(?!\.|\())"), lineEnd(";");
  if (experiment.body.contains("%r ="))
    experiment.body += "; store i32 %r, p1 %mine";
  for (std::string *text : {&experiment.body, &experiment.declarations})
    *text =
        std::regex_replace(std::regex_replace(*text, pointer, "ptr addrspace($1)"), lineEnd, "\n");
  const std::string actual = experiment.outcome();
  const size_t colon = outcome.find(':');
  if (colon == std::string::npos)
    EXPECT_EQ(actual, outcome) << experiment.body;
  else
    EXPECT_TRUE(actual.starts_with(outcome.substr(0, colon)) &&
                actual.contains(outcome.substr(colon + 2)))
        << actual << "\nshould be " << outcome << "\n"
        << experiment.body;
}

constexpr uint32_t minusOne = UINT32_MAX, lowest = 1U << 31;

TEST(Interpreter, MetadataExcludesOnlyTheAddressSpacesThatItNames) {
  const auto outcome = [](const char *ranges) {
    return Experiment{.body = R"(
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %unused = addrspacecast ptr addrspace(5) %slot to ptr addrspace(3)
  store i32 7, ptr %flat, !noalias.addrspace !7
  %v = load i32, ptr addrspace(5) %slot
  store i32 %v, ptr addrspace(1) %mine)",
                      .declarations = std::string("!7 = ") + ranges}
        .outcome();
  };
  EXPECT_EQ(outcome("!{i32 1, i32 5, i32 6, i32 10}"), "7");
  EXPECT_TRUE(outcome("!{i32 5, i32 6}").contains("against its metadata"));
}

TEST(Interpreter, FlagsGivePoison) {
  struct Row {
    const char *operation;
    uint32_t a, goodB, badB;
    const char *result;
  };
  for (const Row &row : std::to_array<Row>({{"add nuw", minusOne, 0, 1, "-1"},
                                            {"add nsw", lowest - 2, 1, 2, "2147483647"},
                                            {"sub nuw", 3, 3, 4, "0"},
                                            {"sub nsw", lowest, minusOne, 1, "-2147483647"},
                                            {"mul nuw", 1 << 16, 1 << 15, 1 << 16, "-2147483648"},
                                            {"mul nsw", 1 << 16, 1 << 14, 1 << 15, "1073741824"},
                                            {"shl", 1, 31, 32, "-2147483648"},
                                            {"shl nuw", 2, 30, 31, "-2147483648"},
                                            {"shl nsw", 1, 30, 31, "1073741824"},
                                            {"lshr exact", 12, 2, 3, "3"},
                                            {"sdiv exact", 12, 4, 5, "3"},
                                            {"or disjoint", 12, 3, 4, "15"}})) {
    const std::string body = std::string("%r = ") + row.operation + " i32 %a, %b";
    expect(row.result, {.body = body, .a = row.a, .b = row.goodB});
    expect("?", {.body = body, .a = row.a, .b = row.badB});
  }
  expect("?", {.body = "%n = trunc nuw i32 %a to i8; %r = zext i8 %n to i32", .a = 256});
  expect("?", {.body = "%n = trunc i32 %a to i8; %r = zext nneg i8 %n to i32", .a = 128});
  expect("?", {.body = "%n = icmp samesign ult i32 %a, 0; %r = zext i1 %n to i32", .a = lowest});
  expect("5", {.body = "%r = select i1 true, i32 5, i32 poison"});
  expect("?", {.body = "%r = freeze i32 poison"});
  expect("undefined: divides by zero", {.body = "%r = udiv i32 1, %a"});
  expect("undefined: overflows", {.body = "%r = srem i32 %a, -1", .a = lowest});
}

TEST(Interpreter, Intrinsics) {
  const auto call = [](const std::string &outcome, const std::string &text) {
    expect(outcome, {.body = "%r = call i32 @llvm." + text});
  };
  call("-2147483648", "sadd.sat.i32(i32 -2147483640, i32 -100)");
  call("0", "usub.sat.i32(i32 3, i32 4)");
  call("-1", "ushl.sat.i32(i32 3, i32 31)");
  call("591751049", "fshl.i32(i32 u0x01234567, i32 u0x89abcdef, i32 40)");
  call("7", "fshr.i32(i32 5, i32 7, i32 32)");
  call("67305985", "bswap.i32(i32 u0x01020304)");
  call("?", "ctlz.i32(i32 0, i1 true)");
  call("?", "abs.i32(i32 -2147483648, i1 true)");
  call("-1", "scmp.i32.i32(i32 -5, i32 2)");
  call("-2", "amdgcn.sbfe.i32(i32 u0xe0, i32 4, i32 4)");
  call("-3", "amdgcn.mul.i24(i32 u0xffffff, i32 3)");
  call("-16772096", "amdgcn.perm(i32 u0x14, i32 u0x8000, i32 u0x080c040c)");
  call("9", "vector.reduce.add.v3i32(<3 x i32> <i32 2, i32 3, i32 4>)");
  call("unmodelled: intrinsic", "amdgcn.s.getreg(i32 1)");
}

TEST(Interpreter, VectorsAndAggregates) {
  expect(
      "84148994",
      {.body =
           "%v = load <7 x i8>, p1 %in, align 1; %s = shufflevector <7 x i8> %v, <7 x i8> poison,"
           " <4 x i32> <i32 2, i32 3, i32 4, i32 5>; %r = bitcast <4 x i8> %s to i32"});
  expect("4 5 6 ?",
         {.body = "%r = extractelement <3 x i32> <i32 4, i32 5, i32 6>, i32 %t", .workItems = 4});
  expect("4368",
         {.body = "%v = load [3 x <3 x i16>], p1 %in; %w = extractvalue [3 x <3 x i16>] %v, 2;"
                  "%e = extractelement <3 x i16> %w, i32 0; %r = zext i16 %e to i32"});
  expect("0 1 9 9",
         {.body =
              "%z = icmp ult i32 %t, 2; %m = insertelement <2 x i1> zeroinitializer, i1 %z, i32 1;"
              "%v = insertelement <2 x i32> poison, i32 %t, i32 1; %p = getelementptr i32, p1 "
              "%mine, i32 -1;"
              "store i32 9, p1 %mine; call void @llvm.masked.store.v2i32.p1(<2 x i32> %v, p1 align "
              "4 %p, <2 x i1> %m)",
          .workItems = 4});
  expect("?", {.body = "store {i8, i16} {i8 1, i16 2}, p1 %mine"});
  expect("5",
         {.body = "store <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0>, p1 %mine"});
}

TEST(Interpreter, BoundsAlignmentAndProvenance) {
  const std::string load = "%p = getelementptr i8, p1 %in, i64 %c; %r = load i32, p1 %p";
  expect("117835012", {.body = load, .c = 4});
  expect("undefined: not aligned", {.body = load, .c = 2});
  expect("undefined: offset 4096 is outside", {.body = load, .c = 4096});
  expect("undefined: outside", {.body = load, .c = Experiment::out - Experiment::in});
  const std::string detour =
      " i8, p1 %in, i64 -8; %p = getelementptr i8, p1 %q, i64 8; %r = load i32, p1 %p";
  expect("50462976", {.body = "%q = getelementptr" + detour});
  expect("undefined: poison", {.body = "%q = getelementptr inbounds" + detour});
  expect("undefined: poison", {.body = "%q = getelementptr nuw" + detour});
  expect("50462976",
         {.body = "%p = inttoptr i64 %c to p1; %r = load i32, p1 %p", .c = Experiment::in});
  expect("undefined: constant", {.body = "%k = addrspacecast p1 %out to p4; %r = load i32, p4 %k"});
}

TEST(Interpreter, AnObjectOfA32BitPointerDoesNotWrapAroundItsAddressSpace) {
  Experiment experiment{.body = R"(%near = addrspacecast ptr addrspace(1) %in to ptr addrspace(6)
                                   %v = load i32, ptr addrspace(6) %near)"};
  EXPECT_TRUE(experiment.run());
  experiment.inBytes = uint64_t{1} << 32;
  EXPECT_TRUE(experiment.outcome().contains("does not fit the 4 GiB")) << experiment.outcome();
}

TEST(Interpreter, PlacedPointers) {
  const auto with = [](const std::string &outcome, const std::string &body) {
    expect(
        outcome,
        {.body =
             "%s = alloca [8 x i32], align 16, addrspace(5); %e = getelementptr i8, p5 %s, i32 4;" +
             body,
         .declarations = "@lds = addrspace(3) global [8 x i32] poison"});
  };
  with("?", "%r = ptrtoint p5 %s to i32");
  with("4", "%i = ptrtoint p5 %e to i32; %r = and i32 %i, 15");
  with("?", "%i = ptrtoint p5 %e to i32; %r = and i32 %i, 31");
  with("4", "%i = ptrtoint p5 %e to i32; %j = ptrtoint p5 %s to i32; %r = sub i32 %i, %j");
  with("?", "%z = icmp eq p3 @lds, null; %r = zext i1 %z to i32");
  with("0", "%f = addrspacecast p3 @lds to ptr; %z = icmp eq ptr %f, null; %r = zext i1 %z to i32");
  with("1", "%z = icmp ult p5 %s, %e; %r = zext i1 %z to i32");
  with("undefined: uninitialised", "%r = load i32, p5 %e");
  with("undefined: more aligned", "store i32 1, p5 %s, align 32");
  with("undefined: poison", "%p = getelementptr nusw i8, p5 %e, i32 -8; %q = getelementptr i8, p5 "
                            "%p, i32 8; store i32 1, p5 %q");
  with("7",
       "store i32 7, p5 %e; store p5 %e, p3 @lds; %p = load p5, p3 @lds; %r = load i32, p5 %p");
  with("7", "store i32 7, p3 @lds; %f = addrspacecast p3 @lds to ptr; store ptr %f, p5 %s;"
            "%p = load ptr, p5 %s; %r = load i32, ptr %p");
  with("undefined: not alive", "call void @llvm.lifetime.end.p5(p5 %s); store i32 1, p5 %s");
}

TEST(Interpreter, Races) {
  const std::string lds = "@lds = addrspace(3) global [128 x i32] poison";
  const std::string put = "%p = getelementptr i32, p3 @lds, i32 %t; store i32 %t, p3 %p;";
  const std::string get =
      "%o = xor i32 %t, %a; %q = getelementptr i32, p3 @lds, i32 %o; %r = load i32, p3 %q";
  expect("undefined: races", {put + get, lds, 1, 0, 0, 4});
  expect("1 0 3 2", {put + "call void @llvm.amdgcn.wave.barrier();" + get, lds, 1, 0, 0, 4});
  expect("64 65 66 67", {put + "call void @llvm.amdgcn.s.barrier();" + get, lds, 64, 0, 0, 128});
  expect("undefined: races", {.body = "store i32 %t, p1 %out", .workItems = 2});
  expect("9 9",
         {.body = "store i32 9, p1 %in; %r = load i32, p1 %in", .workItems = 2, .groups = 2});
  expect("undefined: races",
         {.body = "%v = load i32, p1 %in; %w = add i32 %v, 1; store i32 %w, p1 %in", .groups = 2});
}

TEST(Interpreter, Atomics) {
  expect("50462976", {.body = "%r = atomicrmw add p1 %in, i32 1 monotonic"});
  expect("? ?", {.body = "%r = atomicrmw add p1 %in, i32 1 monotonic", .workItems = 2});
  expect("12 0 0", {.body = "atomicrmw add p1 %out, i32 2 monotonic", .workItems = 3, .groups = 2});
  expect("? 0", {.body = "atomicrmw xchg p1 %out, i32 %t monotonic", .workItems = 2});
  const std::string weak = "%x = cmpxchg weak p1 %in, i32 %a, i32 9 monotonic monotonic;"
                           "%ok = extractvalue {i32, i1} %x, 1; %r = zext i1 %ok to i32";
  expect("0", {.body = weak});
  expect("?", {.body = weak, .a = 0x03020100});
  expect("4 4 4", {.body = "store i32 7, p3 @n; call void @llvm.amdgcn.s.barrier(); call i32 "
                           "@llvm.amdgcn.ds.consume.p3(p3 @n, i1 0);"
                           "call void @llvm.amdgcn.s.barrier(); %r = load i32, p3 @n",
                   .declarations = "@n = addrspace(3) global i32 poison",
                   .workItems = 3});
}

TEST(Interpreter, ControlFlow) {
  const std::string loop =
      "br label %l; l: %i = phi i32 [0, %entry], [%n, %l]; %x = phi i32 [1, %entry], [%y, %l];"
      "%y = shl i32 %x, 1; %n = add i32 %i, %a; %m = icmp ule i32 %n, %t; br i1 %m, label %l, "
      "label %e;"
      "e: %r = add i32 %y, 0";
  expect("2 4 8 16", {.body = loop, .a = 1, .workItems = 4});
  expect("too long: steps", {.body = loop});
  expect("5 6 7 6", {.body = "switch i32 %t, label %j [i32 0, label %x i32 2, label %y]; x: br "
                             "label %j; y: br label %j;"
                             "j: %r = phi i32 [5, %x], [7, %y], [6, %entry]",
                     .workItems = 4});
  expect("3 3 4 5",
         {.body = "%r = call i32 @f(i32 %t)",
          .declarations =
              "define i32 @f(i32 %x) { %z = icmp eq i32 %x, 0; br i1 %z, label %a, label %b;"
              "a: ret i32 3; b: %y = add i32 %x, 2; ret i32 %y }",
          .workItems = 4});
  expect("3 2",
         {.body =
              "%z = icmp eq i32 %t, 0; br i1 %z, label %x, label %y;"
              "x: %i = phi i32 [0, %entry], [%n, %y]; %m = add i32 %i, 1; br label %y;"
              "y: %j = phi i32 [1, %entry], [%m, %x]; %n = add i32 %j, 1; %k = icmp ult i32 %n, %a;"
              "br i1 %k, label %x, label %e; e: %s = sub i32 %n, %t; %r = sub i32 %s, 1",
          .a = 3,
          .workItems = 2});
}

TEST(Interpreter, Buffers) {
  const auto with = [](const std::string &outcome, const std::string &access, uint32_t offset,
                       const char *cpu = "gfx900") {
    expect(outcome, {.body = "%d = call p8 @llvm.amdgcn.make.buffer.rsrc.p8.p1(p1 %in, i16 0, i64 "
                             "16, i32 u0x31027000);" +
                             access,
                     .a = offset,
                     .cpu = cpu});
  };
  const std::string load = "%r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(p8 %d, i32 %a, i32 ";
  for (const char *cpu : {"gfx900", "gfx1030", "gfx1200"}) {
    with("117835012", load + "0, i32 0)", 4, cpu);
    with("0", load + "0, i32 0)", 16, cpu);
    with("undefined: disagree", load + "16, i32 0)", 4, cpu);
  }
  const std::string fat =
      "%f = addrspacecast p8 %d to p7; %p = getelementptr i8, p7 %f, i32 %a;"
      "%v = load <2 x i32>, p7 %p, align 4; %r = extractelement <2 x i32> %v, i32 ";
  with("252579084", fat + "0", 12);
  with("0", fat + "1", 12);
  with("undefined: disagree", fat + "1", -4);
}

TEST(Interpreter, CopiesVariablesAndStack) {
  expect(
      "0 0 256 131328",
      {.body = "call void @llvm.memcpy.p1.p1.i32(p1 %mine, p1 %in, i32 %t, i1 0)", .workItems = 4});
  expect("undefined: overlap", {.body = "%p = getelementptr i8, p1 %in, i32 4; call void "
                                        "@llvm.memcpy.p1.p1.i32(p1 %p, p1 %in, i32 8, i1 0)"});
  expect("16843009", {.body = "call void @llvm.memset.p1.i32(p1 %mine, i8 1, i32 13, i1 0)"});
  expect("8", {"%p = load p4, p4 @pointer; %r = load i32, p4 %p",
               "@table = addrspace(4) constant [2 x i32] [i32 7, i32 8];"
               "@pointer = addrspace(4) constant p4 getelementptr (i32, p4 @table, i32 1)"});
  const std::string dynamic =
      "%k = call p5 @llvm.stacksave.p5(); %s = alloca i32, i32 %a, addrspace(5);"
      "%p = getelementptr i32, p5 %s, i32 2; store i32 %t, p5 %p;";
  expect("0 1", {.body = dynamic + "%r = load i32, p5 %p", .a = 3, .workItems = 2});
  expect("undefined: outside", {.body = dynamic, .a = 2});
  expect(
      "undefined: not alive",
      {.body = dynamic + "call void @llvm.stackrestore.p5(p5 %k); %r = load i32, p5 %p", .a = 3});
}

TEST(Interpreter, AcrossLanes) {
  expect("9 0 1 2", {.body = "%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 9, i32 %t, i32 u0x111, "
                             "i32 15, i32 15, i1 0)",
                     .workItems = 4});
  expect("1 2 0", {.body = "%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 9, i32 %t, i32 u0x101, "
                           "i32 15, i32 15, i1 1)",
                   .workItems = 3});
  expect("1 0 3 2",
         {.body = "%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %t, i32 u0x041f)", .workItems = 4});
  expect("2 2 2",
         {.body = "%r = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 2)", .workItems = 3});
  expect("? ?", {.body = "%r = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 2)", .workItems = 2});
  expect("undefined: uniform",
         {.body = "%r = call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 %t)", .workItems = 2});
  expect("0 1 1 2", {.body = "%r = call i32 @llvm.amdgcn.mbcnt.lo(i32 5, i32 0)", .workItems = 4});
  expect("1 1", {.body = "%r = call i32 @llvm.amdgcn.ds.bpermute(i32 4, i32 %t)", .workItems = 2});
}

TEST(Interpreter, FloatsAreDefiniteOnlyIfExact) {
  const auto with = [](const std::string &outcome, const std::string &operation) {
    expect(outcome, {.body = "%x = sitofp i32 %a to float; %y = " + operation +
                             "; %r = fptosi float %y to i32",
                     .a = 3});
  };
  with("7", "fmul float %x, 2.5");
  with("?", "fadd float %x, 0x4180000000000000");
  with("?", "fadd reassoc float %x, 1.0");
  with("0", "fsub float %x, 3.0");
  expect("?", {.body = "%y = fsub nsz float 3.0, 3.0; %r = bitcast float %y to i32"});
  with("?", "fdiv float %x, 1.0");
  with("1", "fdiv float %x, 2.0");
  with("20", "call float @llvm.exp.f32(float %x)");
  with("?", "fdiv reassoc float %x, 2.0");
  expect("opaque: address", {.body = "%x = fdiv float 4.0, 2.0; %i = fptosi float %x to i32; %p = "
                                     "getelementptr i8, p1 %in, i32 %i;"
                                     "store i8 0, p1 %p"});
}

TEST(Interpreter, BranchesThatRoundingDecidesGoBothWays) {
  const std::string fork =
      "%x = fdiv float 1.0, 2.0; %z = fcmp olt float %x, 0.5; br i1 %z, label %y, label %n;";
  const std::string join = "y: br label %j; n: br label %j; j: %r = phi i32 [%a, %y], [%b, %n]";
  expect("5", {.body = fork + join, .a = 5, .b = 5});
  expect("?", {.body = fork + join, .a = 5, .b = 6});
  expect("?", {.body = fork + "y: store i32 1, p1 %mine; br label %n; n:"});
  expect("?", {.body = fork + "y: ret void; n: store i32 1, p1 %mine"});
  expect("opaque: rounding decides", {.body = fork + "y: unreachable; n:"});
  expect("?", {.body = "%x = fdiv float 1.0, 2.0; %z = fcmp olt float %x, 0.5; br label %l;"
                       "l: %i = phi i32 [0, %entry], [%n, %m]; br i1 %z, label %e, label %m;"
                       "m: %n = add i32 %i, 1; %k = icmp ult i32 %n, 3; br i1 %k, label %l, label "
                       "%e; e: %r = add i32 %i, 0"});
}

TEST(Interpreter, RoundedResultsHaveARange) {
  const auto result = Experiment{.body = R"(
    %s = alloca float, addrspace(5)
    %third = fdiv float 1.0, 3.0
    store float %third, ptr addrspace(5) %s
    %back = load float, ptr addrspace(5) %s
    %sum = fadd float %back, 2.0
    store float %sum, ptr addrspace(1) %out)"}
                          .run();
  ASSERT_TRUE(result);
  const FloatRange range = result->roundedResults.at(Experiment::out);
  const double low = std::bit_cast<float>(static_cast<uint32_t>(range.lowest));
  const double high = std::bit_cast<float>(static_cast<uint32_t>(range.highest));
  EXPECT_LT(low, 7.0 / 3 - 5e-7);
  EXPECT_GT(high, 7.0 / 3 + 5e-7);
  EXPECT_LT(high - low, 1e-5);
}

TEST(Interpreter, OpaqueResultsNameTheirSources) {
  const Experiment experiment{.body = R"(
    %s = alloca float, addrspace(5)
    %x = load float, ptr addrspace(1) %in
    store float %x, ptr addrspace(5) %s
    %p = getelementptr float, ptr addrspace(1) %in, i32 5
    %y = load float, ptr addrspace(1) %p
    %z = load float, ptr addrspace(5) %s
    %q = fdiv float %z, %y
    store float %q, ptr addrspace(1) %out)",
                              .fill = Fill::SmallF32};
  const auto result = experiment.run();
  ASSERT_TRUE(result);
  std::vector<uint64_t> addresses;
  for (const Source &source : result->sources.members(result->opaqueResults.at(Experiment::out)))
    addresses.push_back(source.address - Experiment::in);
  std::ranges::sort(addresses);
  EXPECT_EQ(addresses, (std::vector<uint64_t>{0, 20}));
}

} // namespace
} // namespace addrfuzz::interpreter
