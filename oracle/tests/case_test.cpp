// Case files, and users' IR read as one.
#include "oracle/case.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <random>
#include <regex>

namespace addrfuzz {
namespace {

const std::string kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n"
                           "  store i32 %n, ptr addrspace(1) %out\n"
                           "  ret void\n"
                           "}\n";
const std::string header = ";> addrfuzz case 1\n";
const std::string sample = header +
                           ";> mtriple amdgcn-amd-amdpal\n"
                           ";> mcpu gfx1030:wavefrontsize64+\n"
                           ";> isel gisel\n"
                           ";> flag -O0\n"
                           ";> launch @k\n"
                           ";>   group-size 64 1 1\n"
                           ";>   group-count 2 1 1\n"
                           ";>   object out at 0x10000 size 256 fill zero\n"
                           ";>   memory out+8 = i8 -1, i64 &out-4\n"
                           ";>   argument 0 = i64 &out+16\n"
                           ";>   argument 1 = i32 -24 step 4\n" +
                           kernel;

std::string refusalOf(const std::string &text) {
  try {
    parseCase(text, "f.ll");
  } catch (const InputError &error) {
    return error.what();
  }
  return "accepted";
}

std::string withAttributes(const std::string &attributes) {
  return "define amdgpu_kernel void @k() " + attributes + " { ret void }\n";
}

TEST(Case, ReadsEveryPart) {
  const Case read = parseCase(sample);
  EXPECT_EQ(read.ir, kernel);
  EXPECT_EQ(read.target->waveSize, 64U);
  EXPECT_EQ(read.target->os, Os::AmdPal);
  EXPECT_EQ(read.isel, Isel::GlobalIsel);
  EXPECT_EQ(read.flags, std::vector<std::string>{"-O0"});
  const Launch expected{
      .kernel = "k",
      .groupSize = {64, 1, 1},
      .groupCount = {2, 1, 1},
      .arguments = {{{8, 16, 0}}, {{4, 0xffffffe8, std::nullopt, 4}}},
      .objects = {{"out", 0x10000, 256, Fill::Zero, {{8, {{1, 0xff}, {8, 0 - uint64_t{4}, 0}}}}}}};
  EXPECT_TRUE(read.launches == std::vector{expected});
  EXPECT_EQ(printCase(read), sample);
}

Launch randomLaunch(std::mt19937_64 &random) {
  const std::array<std::string, 8> names = {"a", "a", "", "7", "x y", "q\"\\\n", "größe", "step"};
  const auto number = [&] {
    return (random() >> (random() % 64)) * (random() % 2 ? 1 : ~uint64_t{0});
  };
  const auto small = [&] { return static_cast<uint32_t>(number()); };
  Launch launch{"k", {small(), small(), small()}, {small(), 1, 2}};
  launch.groups.resize(random() % 3, {small(), 0, small()});
  launch.objects.resize(random() % 4);
  const auto words = [&] {
    std::vector<Word> made(random() % 4);
    for (Word &word : made) {
      word.bytes = 1 + random() % 8;
      word.bits = number() >> (64 - 8 * word.bytes);
      word.laneStep = random() % 4 ? 0 : number();
      if (!launch.objects.empty() && random() % 2)
        word.object = random() % launch.objects.size();
    }
    return made;
  };
  for (MemoryObject &object : launch.objects)
    object = {names[random() % names.size()],
              number(),
              number(),
              static_cast<Fill>(random() % 10),
              {{number(), words()}}};
  launch.arguments = {words(), words()};
  launch.dynamicLdsBytes = small();
  launch.dynamicStackBytes = small();
  launch.seed = number();
  return launch;
}

TEST(Case, AnyLaunchSurvivesTheRoundTrip) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    const Case written =
        makeCase(kernel, {Target::parse("gfx90a:xnack+"), Isel::SelectionDag, {"-a=b c"}},
                 {randomLaunch(random), randomLaunch(random)});
    const Case read = parseCase(printCase(written));
    ASSERT_TRUE(read.launches == written.launches) << printCase(written);
    ASSERT_TRUE(read.options() == written.options());
  }
}

TEST(Case, DamagedLinesAreReadOrRefusedInOneLine) {
  std::mt19937_64 random(2);
  unsigned refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = sample;
    for (int edit = 0; edit < 2; ++edit)
      text.replace(random() % (text.size() - kernel.size()), random() % 3, random() % 2,
                   " \"\\&+-=,09ix\n"[random() % 13]);
    const std::string refusal = refusalOf(text);
    ASSERT_FALSE(refusal.contains('\n')) << text;
    refused += refusal != "accepted";
  }
  EXPECT_GT(refused, 1000U);
}

TEST(Case, IsTheSameHoweverAnEditorSavesIt) {
  const auto replaced = [](const char *from, const char *to) {
    return std::regex_replace(sample, std::regex(from), to);
  };
  std::string utf16 = "\xff\xfe";
  for (const char character : sample)
    utf16 += {character, '\0'};
  const Case clean = parseCase(sample);
  for (const std::string &saved :
       {replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" +", "\t"),
        replaced("\n", " \n\n  "), replaced("gfx1030", "GFX1030"), replaced("launch", "Launch"),
        "\xef\xbb\xbf" + sample, utf16, sample.substr(0, sample.size() - 1)}) {
    const Case read = parseCase(saved);
    EXPECT_TRUE(read.launches == clean.launches) << saved;
    EXPECT_TRUE(read.options() == clean.options()) << saved;
  }
}

TEST(Case, RefusalsNameTheirCause) {
  const std::string launch = header + ";> launch k\n";
  const std::pair<std::string, std::string> table[] = {
      {";> addrfuzz case 2\n;> novelty\n" + kernel, "f.ll:1: the case has format 2"},
      {";> mcpu gfx900\n" + kernel, "f.ll:1: the first"},
      {header + ";> mcpu gfx1\n" + kernel, "f.ll:2: unknown GPU"},
      {header + ";> flag -load=x.so\n" + kernel, "name no file"},
      {header + ";> launch other\n" + kernel, "does not define"},
      {launch + ";> argument 0 = i8 256\n" + kernel, "f.ll:3: expected a number up to 255"},
      {launch + ";> argument 0 = i64 &in\n" + kernel, "named in"},
      {launch + ";> argument 1 = i8 0\n" + kernel, "argument 0 must come next"},
      {header + "define void @f() {\n nonsense\n}\n", "f.ll:3: expected instruction opcode"},
      {"target triple = \"x86_64-linux\"\n" + kernel, "not an AMD GPU's"},
      {"--- |\n  define void @f() { ret void }\n...\n---\nname: f\nbody: |\n", "this is MIR"},
      {"\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n", "--code"},
      {"novelty\n!0 = !{!\"clang version 23.0.0git\"}\n", "the IR is too new"},
      {"define void @f() {\n %a = add i32 %a, 1\n ret void\n}\n!llvm.module.flags = !{!0}\n"
       "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n",
       "invalid IR"},
      {"target triple = \"amdgpu9.00-amd-amdhsa\"\n" + withAttributes(R"("target-cpu"="gfx942")"),
       "two GPUs"},
      {header + ";> mcpu gfx900\n" + withAttributes(R"("target-cpu"="gfx942")"),
       "conflicts with gfx900"},
      {header + ";> mcpu gfx1100:wavefrontsize64+\n" +
           withAttributes(R"("target-features"="+wavefrontsize32")"),
       "conflict with"}};
  for (const auto &[text, expected] : table)
    EXPECT_TRUE(refusalOf(text).contains(expected)) << refusalOf(text) << "\nlacks: " << expected;
}

TEST(Case, TakesTheTargetFromTheFile) {
  const std::pair<std::string, std::string> table[] = {
      {withAttributes(R"("target-cpu"="gfx1100" "target-features"="+dl-insts,+wavefrontsize64")"),
       "amdgcn-amd-amdhsa gfx1100:wavefrontsize64+"},
      {"target triple = \"amdgpu9.0a-amd-amdhsa\"\n" + kernel, "amdgcn-amd-amdhsa gfx90a"},
      {"target triple = \"amdgpu10.3-amd-amdpal\"\n" + kernel, "amdgcn-amd-amdpal gfx10-3-generic"},
      {"; RUN: not llc -mtriple=amdgcn -mcpu=gfx900 < %s\n"
       "; RUN: llc -mtriple=amdgcn-mesa-mesa3d \\\n; RUN: -mcpu tonga -mattr=-xnack < %s | "
       "FileCheck %s\n" +
           kernel,
       "amdgcn-mesa-mesa3d gfx802:xnack-"},
      {"; RUN: llc -mcpu=gfx900\n" + withAttributes(R"("target-cpu"="gfx942")"),
       "amdgcn-amd-amdhsa gfx942"},
      {"; RUN: llc -mcpu=gfx900\ndefine amdgpu_ps void @s() { ret void }",
       "amdgcn-amd-amdpal gfx900"}};
  for (const auto &[text, expected] : table) {
    const Target target = parseCase(text).target.value();
    EXPECT_EQ(target.triple() + " " + target.id(), expected);
  }
  EXPECT_FALSE(parseCase(kernel).target);
}

TEST(Case, EndlessInputIsRefusedAtTheLimit) { EXPECT_THROW(readCase("/dev/zero"), InputError); }

} // namespace
} // namespace addrfuzz
