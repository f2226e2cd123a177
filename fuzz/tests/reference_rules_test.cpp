// Each legality rule is needed: with it the reference is right on a kernel and a launch made for
// the rule, and without it the oracle or the assembler objects.
#include "fuzz/tests/reference_samples.h"
#include "selector/rules.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace addrfuzz {
namespace {

struct Pointer {
  std::string_view type, start;
};

constexpr Pointer global{"ptr addrspace(1)", "%global"}, constant{"ptr addrspace(4)", "%constant"},
    flat{"ptr", "%flat"}, flatLds{"ptr", "addrspacecast (ptr addrspace(3) @lds to ptr)"},
    lds{"ptr addrspace(3)", "@lds"}, frame{"ptr addrspace(5)", "%frame"},
    fat{"ptr addrspace(7)", "%fat"};

/// %u is uniform. %v equals it in the only lane, but the compiler cannot know that.
Sample kernelWith(std::string_view body, const Target &target, uint32_t u, unsigned skew) {
  const std::string text = fmt::format(R"(
@lds = internal addrspace(3) global [16384 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) %global, i32 %u) {{
  %frame = alloca [16384 x i8], align 16, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v = xor i32 %u, %id
  %wideU = zext i32 %u to i64
  %wideV = zext i32 %v to i64
  %smallU = and i32 %u, 255
  %smallV = and i32 %v, 255
  %constant = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %flat = addrspacecast ptr addrspace(1) %global to ptr
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %global, i16 0, i64 16384, i32 {})
  %fat = addrspacecast ptr addrspace(8) %rsrc to ptr addrspace(7)
  %bits = ptrtoint ptr addrspace(8) %rsrc to i128
  %words = bitcast i128 %bits to <4 x i32>
  {}
  ret void
}})",
                                       target.generation == Generation::Gfx1250  ? 0
                                       : target.generation < Generation::Gfx10_1 ? 0x27000
                                                                                 : 0x31027000,
                                       body);
  constexpr uint64_t half = uint64_t{1} << 33;
  const Launch launch{.kernel = "k",
                      .arguments = {{{8, 0, 0}}, {{8, half + skew, 1}}, {{4, u}}},
                      .objects = {{"out", 1 << 20, 64}, {"in", 8 * half, 2 * half}}};
  return {GeneratedKernel{.name = "k", .text = text, .launches = {launch}}, {target}};
}

/// %p is the pointer plus `index` elements plus `offset` bytes.
std::string address(Pointer from, std::string_view index, int64_t offset,
                    std::string_view element = "i8", std::string_view flags = "") {
  return fmt::format(
      "%a = getelementptr {5} {4}, {0} {1}, {2}\n%p = getelementptr {5} i8, {0} %a, i64 {3}\n",
      from.type, from.start, index, offset, element, flags);
}

std::string load(Pointer from, std::string_view type = "i32", unsigned alignment = 4,
                 std::string_view name = "%p") {
  return fmt::format("%r = load {0}, {1} {3}, align {2}\nstore {0} %r, ptr addrspace(1) %out\n",
                     type, from.type, alignment, name);
}

std::string loadAt(Pointer from, std::string_view index, int64_t offset = 0,
                   std::string_view element = "i8", std::string_view flags = "") {
  return address(from, index, offset, element, flags) + load(from);
}

/// Stores through %p, and reads its first byte back by the plain address that it should have.
std::string roundTrip(Pointer object, unsigned at, unsigned bits = 32, unsigned alignment = 4) {
  return fmt::format(
             "store volatile i{3} 90, {0} %p, align {4}\n%q = getelementptr i8, {0} {1}, i32 {2}\n",
             object.type, object.start, at, bits, alignment) +
         load(object, "i8", 1, "%q");
}

std::string scalarBufferLoad(std::string_view offset) {
  return fmt::format(
      "%o = {}\n%r = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %words, i32 %o, i32 0)\n"
      "store i32 %r, ptr addrspace(1) %out",
      offset);
}

struct Witness {
  std::string_view rule, gpu;
  std::string body;
  uint32_t u = 0;
  unsigned skew = 0; ///< Added to %global.
};

std::vector<Witness> witnessesInGlobalMemory() {
  const std::string farAndBack = "%x = shl i64 %wideU, 50\n%y = mul i64 %wideV, -1125899906842624\n"
                                 "%far = getelementptr i8, ptr addrspace(1) %global, i64 %x\n";
  return {
      {"or-is-add", "gfx1100", "%i = or i32 %v, 4\n" + loadAt(fat, "i32 %i"), 4},
      {"unsigned-sum", "gfx1100",
       "%i = add i32 %v, 8\n%w = zext i32 %i to i64\n" + loadAt(global, "i64 %w"), -4U},
      {"signed-sum", "gfx1100", "%i = add i32 %v, 8\n" + loadAt(global, "i32 %i"), 0x7ffffffc},
      {"smem-size", "gfx900", address(constant, "i32 0", 0) + load(constant, "<3 x i32>")},
      {"smem-offset-range", "gfx900", loadAt(constant, "i32 0", 1 << 21)},
      {"smem-literal-range", "gfx700", loadAt(constant, "i32 0", -4096)},
      {"smem-negative-offset", "gfx900", loadAt(constant, "i32 0", -16)},
      {"smem-immediate-aligned", "gfx1200", loadAt(constant, "i32 0", 2), 0, 2},
      {"smem-register-aligned", "gfx1200", loadAt(constant, "i64 %wideU"), 2, 2},
      {"smem-register-unsigned", "gfx900", loadAt(constant, "i32 %u", 0, "i32"), -4U},
      {"smem-scaled-fits", "gfx1250", loadAt(constant, "i64 %wideU", 0, "i32"), 0x40000001},
      {"sbuffer-offset-range", "gfx900", scalarBufferLoad("add i32 0, 2097152")},
      {"sbuffer-no-wrap", "gfx900", scalarBufferLoad("add i32 %u, 8"), -4U},
      {"global-offset-range", "gfx900", loadAt(global, "i32 %v", 8192)},
      {"global-voffset-positive", "gfx900", loadAt(global, "i64 %wideV"), 0x80000000},
      {"global-voffset-unsigned", "gfx1100", loadAt(global, "i32 %v"), -4U},
      {"global-voffset-signed", "gfx1250", loadAt(global, "i64 %wideV"), 0x80000000},
      {"global-scaled-fits", "gfx1250", loadAt(global, "i32 %v", 0, "i32"), 0x40000000},
      {"global-descriptor-base", "gfx700", farAndBack + loadAt({global.type, "%far"}, "i64 %y"),
       1 << 13},
      {"global-soffset-unsigned", "gfx700", loadAt(global, "i32 %v", int64_t{1} << 32)},
      {"global-aligned", "gfx600", address(global, "i32 %v", 0) + load(global, "i32", 1), 1},
      {"flat-offset-range", "gfx900", loadAt(flat, "i32 %v", 8192, "i8", "inbounds")},
      {"flat-offset-ignored", "gfx1010", loadAt(flat, "i32 %v", 16, "i8", "inbounds")},
      {"buffer-size", "gfx600", address(global, "i32 %v", 0) + load(global, "<3 x i32>")},
      {"buffer-aligned", "gfx600", address(fat, "i32 %v", 0) + load(fat, "i32", 1), 1},
      {"buffer-offset-range", "gfx900", loadAt(fat, "i32 %smallV", 4100)},
      {"buffer-no-wrap", "gfx1250", loadAt(fat, "i32 %v", 8), -4U},
      {"buffer-soffset-no-wrap", "gfx1100", loadAt(fat, "i32 %v", 8192), -4096U},
      {"buffer-soffset-unchecked", "gfx900", loadAt(fat, "i32 %smallV", 20480)},
      {"buffer-atomic-aligned", "gfx900",
       address(fat, "i32 %smallV", 3) + "atomicrmw add ptr addrspace(7) %p, i32 1 monotonic", 1},
  };
}

std::vector<Witness> witnessesInLdsAndScratch() {
  const auto twoRegisters = [](std::string_view scalar, std::string_view vector) {
    return fmt::format("%s = getelementptr i8, ptr addrspace(5) %frame, i32 {}\n", scalar) +
           address({frame.type, "%s"}, vector, 0);
  };
  const std::string unalignedPair = address(lds, "i32 %smallV", 2052) + roundTrip(lds, 2052, 64);
  return {
      {"transfer-offset", "gfx900",
       address(global, "i32 %v", 16) +
           "call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) @lds, i32 "
           "4, i32 0, i32 0)\n" +
           load(lds, "i32", 4, "@lds")},
      {"flat-same-aperture", "gfx1100", address(flatLds, "i32 %v", 128) + roundTrip(flatLds, 64),
       -64U},
      {"scratch-one-element", "gfx900", address(frame, "i32 %v", 0) + roundTrip(frame, 0, 64)},
      {"scratch-offset-range", "gfx1100",
       address(frame, "i32 %smallV", 8192) + roundTrip(frame, 8192)},
      {"scratch-base-unsigned", "gfx1100", address(frame, "i32 %v", 128) + roundTrip(frame, 64),
       -64U},
      {"scratch-registers-no-wrap", "gfx942",
       "%n = sub i32 0, %v\n" + twoRegisters("%u", "i32 %n") + roundTrip(frame, 0), 64},
      {"scratch-registers-signed", "gfx1200", twoRegisters("%u", "i32 %v") + roundTrip(frame, 0),
       0x80000000},
      {"scratch-scaled-fits", "gfx1250", address(frame, "i32 %v", 0, "i32") + roundTrip(frame, 0),
       0x40000000},
      {"scratch-negative-offset", "gfx942", address(frame, "i32 %u", -64) + roundTrip(frame, 64),
       128},
      {"scratch-negative-unaligned", "gfx1010:enable-flat-scratch+",
       address(frame, "i32 %v", -63) + roundTrip(frame, 65, 8, 1), 128},
      {"scratch-svs-carry", "gfx1100",
       twoRegisters("%smallU", "i32 %smallV") + roundTrip(frame, 6, 8, 1), 3},
      {"scratch-ss-aligned", "gfx1100", address(frame, "i32 %smallU", 4) + roundTrip(frame, 4, 64)},
      {"scratch-st-aligned", "gfx1200", address(frame, "i32 0", 4) + roundTrip(frame, 4, 64)},
      {"ds-size", "gfx600", address(lds, "i32 %v", 0) + roundTrip(lds, 0, 128, 16)},
      {"ds-aligned", "gfx700", address(lds, "i32 %v", 0) + roundTrip(lds, 1, 32, 1), 1},
      {"lds-misaligned", "gfx1010", address(lds, "i32 %v", 0) + roundTrip(lds, 2, 64, 2), 2},
      {"ds-offset-range", "gfx900", address(lds, "i32 %v", -64) + roundTrip(lds, 64), 128},
      {"ds-base-unsigned", "gfx600", address(lds, "i32 %v", 128) + roundTrip(lds, 64), -64U},
      {"ds-pair-offsets", "gfx900", unalignedPair},
      {"ds-pair-st64-offsets", "gfx900", unalignedPair},
      {"ds-counter-m0", "gfx942",
       address(lds, "i32 %u", 0) +
           "store i32 7, ptr addrspace(3) %p\n"
           "%old = call i32 @llvm.amdgcn.ds.append(ptr addrspace(3) %p, i1 false)\n" +
           load(lds),
       64},
  };
}

TEST(ReferenceRules, BreakingAnyOneIsCaught) {
  std::vector<Witness> witnesses = witnessesInGlobalMemory();
  std::ranges::move(witnessesInLdsAndScratch(), std::back_inserter(witnesses));
  for (const SelectionRule *rule : selectionRules()) {
    // A precaution: no manual says what these GPUs do, so the emulator has no rule to break.
    if (rule->name == "flat-one-dword")
      continue;
    // These have a test of their own.
    if (rule->name.starts_with("r600-"))
      continue;
    SCOPED_TRACE(rule->name);
    const auto witness = std::ranges::find(witnesses, rule->name, &Witness::rule);
    ASSERT_NE(witness, witnesses.end());
    const Sample sample =
        kernelWith(witness->body, Target::parse(witness->gpu), witness->u, witness->skew);
    const auto verdictWithout = [&](const SelectionRule *broken) {
      const CompileResult code =
          ReferenceCompiler({false, broken}).compile(sample.function(), sample.target);
      if (!code)
        return code.error().kind == CompileFailure::Kind::Crash ? Verdict::Crash
                                                                : Verdict::Inconclusive;
      return sample.judgeUnderEveryReading(*code).verdict;
    };
    EXPECT_EQ(nameOf(verdictWithout(nullptr)), "agree");
    EXPECT_TRUE(isFinding(verdictWithout(rule)));
  }
}

/// The offsets in the code for a load of each pointer plus `offset`, in a way that any rule allows.
std::vector<int64_t> encodedOffsets(Pointer pointer, std::string_view index, int64_t offset,
                                    const Target &target) {
  const std::string flags = offset < 0 ? "inbounds" : "inbounds nuw";
  const std::string body = pointer.type.empty()
                               ? scalarBufferLoad(fmt::format("add i32 0, {}", offset))
                               : loadAt(pointer, index, offset, "i8", flags);
  const Sample sample = kernelWith(body, target, 0, 0);
  const Code code = ReferenceCompiler({false}).compile(sample.function(), target).value();
  std::vector<int64_t> offsets;
  for (const ListingLine &line : loadMachineCode(code, target).value()->listing("k"))
    if (const std::optional<Folds> folds = foldsOf(parseInstruction(line.text).value(), target))
      offsets.push_back(folds->immediate);
  return offsets;
}

TEST(ReferenceRules, TheEndsOfEachRangeAreEncoded) {
  using enum Generation;
  for (const Generation generation : amdgcnGenerations()) {
    const Target target =
        representativeOf(generation).withFeatures(generation >= Gfx9 ? "+enable-flat-scratch" : "");
    const Limits &limits = limitsOf(generation);
    const auto expectEncoded = [&](Pointer pointer, std::string_view index, int64_t offset) {
      EXPECT_THAT(encodedOffsets(pointer, index, offset & -4, target),
                  testing::Contains(offset & -4))
          << target.cpu << ", " << pointer.type;
    };
    expectEncoded(constant, "i32 0", limits.smem.max);
    expectEncoded(constant, "i32 0", generation == Gfx1250 ? limits.smem.min : 0);
    expectEncoded({}, "", limits.sbuffer.max);
    expectEncoded(fat, "i32 %smallV", limits.buffer.max);
    expectEncoded(lds, "i32 %smallV", limits.ds.max);
    if (generation == Gfx7)
      expectEncoded(constant, "i32 0", (int64_t{1} << 34) - 1);
    if (generation < Gfx9)
      continue;
    for (const int64_t end : {limits.segment.min, limits.segment.max}) {
      expectEncoded(global, "i32 %v", end);
      // The frame begins at 16.
      EXPECT_THAT(encodedOffsets(frame, "i32 %smallV", (end & -4) - 16, target),
                  testing::Contains(end & -4))
          << target.cpu;
    }
    if (generation != Gfx10_1)
      for (const int64_t end : {limits.flat.min, limits.flat.max})
        expectEncoded(flat, "i32 %v", end);
  }
}

} // namespace
} // namespace addrfuzz
