#include "compiler/tests/scripted_llc.h"
#include "fuzz/campaign/batch.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

/// Whether llc would get `body`, if the opt of release 16 wrote it.
bool takesFromOpt(const std::string &body) {
  const TemporaryFolder folder;
  const std::string ir =
      "@g = addrspace(3) global i32 undef\n"
      "define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(8) %r) {\n" +
      body + "\nret void\n}\n";
  const ModuleRecipe recipe{{.target = Target::parse("gfx900"), .llvmVersion = 16},
                            writeScriptedLlc(folder.path() / "opt", "cat <<'END'\n" + ir + "END"),
                            "instcombine"};
  return recipe.moduleOf({}) == ir;
}

TEST(ModuleRecipe, LeavesOutWhatOptHasSpoilt) {
  EXPECT_TRUE(takesFromOpt("store ptr addrspace(8) %r, ptr addrspace(1) %p"));
  EXPECT_FALSE(takesFromOpt("store i32 1, ptr addrspace(8) %r"));
  EXPECT_FALSE(takesFromOpt(
      "store i32 or (i32 ptrtoint (ptr addrspace(3) @g to i32), i32 1), ptr addrspace(1) %p"));
}

} // namespace
} // namespace addrfuzz
