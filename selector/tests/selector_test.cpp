// The modes that the selector chooses, and the file that it writes.
#include "isa/code.h"
#include "selector/selector.h"
#include "selector/tests/wait_check.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace addrfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Kernel {
public:
  Kernel(std::string_view gpu, std::string_view body) : target(Target::parse(gpu)) {
    llvm::SMDiagnostic diagnostic;
    module_ = llvm::parseAssemblyString(
        fmt::format(R"(
      target datalayout = "{}"
      @gds = addrspace(2) global [16 x i32] poison
      declare i32 @external()
      define amdgpu_kernel void @k(ptr addrspace(1) %global, ptr addrspace(4) %constant, ptr addrspace(6) %short,
                                   ptr %flat, ptr addrspace(3) %lds, ptr addrspace(8) %rsrc, i32 %n) {{
      entry:
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        {}
        ret void
      }})",
                    llvm::Triple(target.triple()).computeDataLayout(), body),
        diagnostic, context_);
    if (!module_)
      throw std::runtime_error(diagnostic.getMessage().str());
  }

  const llvm::Function &function() const { return *module_->getFunction("k"); }

  std::vector<std::string> modes() const {
    std::vector<std::string> all;
    for (const AccessSelection &access : selectAccesses(function(), target))
      all.push_back(fmt::format("{} {}", nameOf(access.mode), access.folds.immediate));
    return all;
  }

  const Target target;

private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

std::string loadFrom(std::string_view type, std::string_view start, std::string_view index,
                     int64_t offset, std::string_view flags = "") {
  return fmt::format("%a = getelementptr {4} i32, {0} {1}, {2}\n%p = getelementptr {4} i8, {0} %a, "
                     "i64 {3}\n%r = load i32, {0} %p\n",
                     type, start, index, offset, flags);
}

TEST(Selector, ChoosesTheModeThatTheGenerationHas) {
  const std::string global = loadFrom("ptr addrspace(1)", "%global", "i32 %id", 64, "inbounds");
  const std::string frame = "%f = alloca [256 x i32], align 16, addrspace(5)\n";
  const std::string fat = "%f = addrspacecast ptr addrspace(8) %rsrc to ptr addrspace(7)\n";
  const std::array<std::string, 3> cases[] = {
      {"gfx600", loadFrom("ptr addrspace(4)", "%constant", "i32 0", 1020), "smem imm 1020"},
      {"gfx600", loadFrom("ptr addrspace(4)", "%constant", "i32 0", 1024), "smem sgpr 0"},
      {"gfx700", loadFrom("ptr addrspace(4)", "%constant", "i32 0", 1024), "smem literal 1024"},
      {"gfx900", loadFrom("ptr addrspace(6)", "%short", "i32 0", 16, "inbounds"), "smem imm 16"},
      {"gfx900", loadFrom("ptr addrspace(6)", "%short", "i32 0", 16), "smem imm 0"},
      {"gfx900", "%m = and i32 %n, 255\n" + loadFrom("ptr addrspace(4)", "%constant", "i32 %m", 16),
       "smem sgpr+imm 16"},
      {"gfx1250",
       "%m = and i32 %n, 255\n" + loadFrom("ptr addrspace(4)", "%constant", "i32 %m", -16),
       "smem scaled -16"},
      {"gfx600", global, "global addr64 64"},
      {"gfx803", global, "global flat 0"},
      {"gfx900", global, "global saddr 64"},
      {"gfx1250", global, "global scaled 64"},
      {"gfx1100", loadFrom("ptr addrspace(1)", "%global", "i32 %id", 4100), "global saddr 4"},
      {"gfx1100", loadFrom("ptr", "%flat", "i32 %id", 64, "inbounds"), "flat vaddr 64"},
      {"gfx1100", loadFrom("ptr", "%flat", "i32 %id", 64), "flat vaddr 0"},
      {"gfx900", frame + loadFrom("ptr addrspace(5)", "%f", "i32 %id", 8), "scratch offen 24"},
      {"gfx1100", frame + loadFrom("ptr addrspace(5)", "%f", "i32 1", 8), "scratch st 28"},
      {"gfx1100", fat + loadFrom("ptr addrspace(7)", "%f", "i32 %id", 4100),
       "buffer offen+soffset 4"},
      {"gfx900", fat + loadFrom("ptr addrspace(7)", "%f", "i32 %id", 4100), "buffer offen 4"},
      {"gfx900",
       "%i = sub i32 100, %id\n%z = inttoptr i32 %i to ptr addrspace(3)\n%r = load i8, ptr "
       "addrspace(3) %z",
       "ds 100"},
      {"gfx900", loadFrom("ptr addrspace(2)", "@gds", "i32 %id", 8), "ds 8"},
      {"gfx1100",
       "%bits = ptrtoint ptr addrspace(1) %global to i64\n%halves = bitcast i64 %bits to <2 x "
       "i32>\n"
       "%low = shl i32 %id, 4\n%odd = or i32 %low, 8\n%new = insertelement <2 x i32> %halves, i32 "
       "%odd, i32 0\n"
       "%sum = bitcast <2 x i32> %new to i64\n%p = inttoptr i64 %sum to ptr addrspace(1)\n%r = "
       "load i32, ptr addrspace(1) %p",
       "global vaddr 8"},
  };
  for (const auto &[gpu, body, mode] : cases) {
    const Kernel kernel(gpu, body);
    EXPECT_THAT(kernel.modes(), ElementsAre(mode)) << gpu << "\n" << body;
    const auto object =
        assemble(selectKernel(kernel.function(), kernel.target).value().assembly, kernel.target);
    EXPECT_EQ(object ? "" : object.error(), "") << gpu << "\n" << body;
  }
}

TEST(Selector, PairsNeighbouringLdsAccesses) {
  const auto second = [](int offset, std::string_view how) {
    return Kernel("gfx900", loadFrom("ptr addrspace(3)", "%lds", "i32 %id", 0) +
                                fmt::format("%q = getelementptr i8, ptr addrspace(3) %a, i32 "
                                            "{}\n%s = load {} i32, ptr addrspace(3) %q",
                                            offset, how))
        .modes()
        .back();
  };
  EXPECT_EQ(second(1020, ""), "ds pair 1020");
  EXPECT_EQ(second(1024, ""), "ds pair st64 1024");
  EXPECT_EQ(second(1028, ""), "ds 1028");
  EXPECT_EQ(second(8, "volatile"), "ds 8");
}

TEST(Selector, KeepsScalarLoadsFromMemoryThatWasWritten) {
  const std::string load = "%r = load i32, ptr addrspace(1) %global\n";
  EXPECT_EQ(Kernel("gfx900", load + "store i32 0, ptr %flat").modes().front(), "smem imm 0");
  EXPECT_EQ(Kernel("gfx900", "store i32 0, ptr %flat\n" + load).modes().back(), "global saddr 0");
}

TEST(Selector, ExplainsWhatItCannotCompile) {
  const Kernel kernel("gfx1100", R"(
      br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %loop]
      %inside = getelementptr [4 x i32], ptr addrspace(4) %constant, i32 %i, i32 2
      %x = load float, ptr addrspace(4) %inside
      %y = fadd float %x, 1.0
      %c = call i32 @external()
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %id
      br i1 %more, label %loop, label %done
    done:
      %after = getelementptr [4 x i32], ptr addrspace(4) %constant, i32 %i, i32 3
      %z = load float, ptr addrspace(4) %after)");
  // The lanes leave the loop at different times, so %i is uniform only inside it.
  EXPECT_THAT(kernel.modes(), ElementsAre("smem imm 8", "global vaddr 12"));
  EXPECT_THAT(selectKernel(kernel.function(), kernel.target).error(), HasSubstr("control flow"));
  for (const auto &[body, what] :
       {std::pair("%c = call i32 @external()", "a call of external"),
        std::pair("%y = sitofp i32 %n to float", "the instruction sitofp")}) {
    const Kernel other("gfx900", body);
    EXPECT_THAT(selectKernel(other.function(), other.target).error(), HasSubstr(what));
  }
}

TEST(Selector, TellsWhichFoldsItRefused) {
  const Kernel kernel("gfx1100", loadFrom("ptr", "%flat", "i32 %id", 64));
  const AccessSelection selection = selectAccesses(kernel.function(), kernel.target).front();
  ASSERT_EQ(selection.refused.size(), 1U);
  EXPECT_EQ(selection.refused[0].rule->name, "flat-same-aperture");
  const auto refused = [&](std::string_view text) {
    return wasRefused(foldsOf(parseInstruction(text).value(), kernel.target).value(), selection);
  };
  EXPECT_TRUE(refused("flat_load_b32 v0, v[0:1] offset:64"));
  EXPECT_FALSE(refused("flat_load_b32 v0, v[0:1]"));
  EXPECT_FALSE(foldsOf(parseInstruction("v_mov_b32 v0, 64").value(), kernel.target));
}

TEST(Selector, WritesMetadataThatTheAssemblerChecks) {
  const Kernel kernel("gfx90a:xnack+", "store i32 %n, ptr addrspace(1) %global");
  const std::string assembly = selectKernel(kernel.function(), kernel.target)->assembly;
  EXPECT_THAT(assembly, HasSubstr("amdgcn-amd-amdhsa--gfx90a:xnack+"));
  EXPECT_THAT(assembly, HasSubstr("{.offset: 64, .size: 4, .value_kind: by_value}"));
  EXPECT_THAT(assemble(assembly, kernel.target).value(), HasSubstr("amdhsa.kernels"));
}

TEST(WaitCheck, FindsEachKindOfMissingWait) {
  // The second instruction is the wait that the third needs.
  const std::array<std::string_view, 4> cases[] = {
      {"gfx900", "s_load_dword s0, s[2:3], 0", "s_waitcnt lgkmcnt(0)", "v_mov_b32 v0, s0"},
      {"gfx900", "flat_load_dword v0, v[2:3]", "s_waitcnt vmcnt(0) lgkmcnt(0)", "v_mov_b32 v1, v0"},
      {"gfx1030", "global_store_dword v[2:3], v0, off", "s_waitcnt_vscnt null, 0",
       "ds_read_b32 v1, v4"},
      {"gfx900", "v_readfirstlane_b32 s0, v0", "s_nop 4", "global_load_dword v1, v0, s[0:1]"},
      {"gfx600", "v_readfirstlane_b32 s0, v0", "s_nop 3", "s_load_dword s4, s[0:1], 0"},
      {"gfx900", "s_mov_b32 m0, 0", "s_nop 0", "global_load_dword v[0:1], off lds"},
      {"gfx942", "v_mov_b32 v0, 1", "s_nop 0", "v_readfirstlane_b32 s0, v0"},
      {"gfx1200", "v_cmp_eq_u32 vcc_lo, vcc_hi, v0", "s_wait_alu 0",
       "v_cndmask_b32 v0, 0, 1, vcc_lo"},
  };
  for (const auto &[gpu, first, wait, second] : cases) {
    std::vector code = {*parseInstruction(first), *parseInstruction(wait),
                        *parseInstruction(second)};
    EXPECT_THAT(WaitCheck::problemsIn(code, Target::parse(gpu)), testing::IsEmpty());
    code[1] = *parseInstruction("s_waitcnt expcnt(0)");
    code.erase(code.begin() + 1, code.begin() + (wait == "s_nop 0" ? 2 : 1));
    EXPECT_EQ(WaitCheck::problemsIn(code, Target::parse(gpu)).size(), 1U) << second;
  }
}

} // namespace
} // namespace addrfuzz
