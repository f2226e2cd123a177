// Compiles one kernel for gfx1100, and prints the mode of each access and then the assembly.
#include "selector/selector.h"

#include <fmt/format.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

constexpr const char *ir = R"(
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr %in, i64 16
  %value = load i32, ptr %from
  %to = getelementptr [16 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
})";

int main() try {
  using namespace addrfuzz;
  const Target target = Target::parse("gfx1100");
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, diagnostic, context);
  module->setDataLayout(llvm::Triple(target.triple()).computeDataLayout());

  const Selection selection = selectKernel(*module->getFunction("copy"), target).value();
  for (const AccessSelection &access : selection.accesses) {
    fmt::print("{}, offset {}\n", nameOf(access.mode), access.folds.immediate);
    for (const Refusal &refusal : access.refused)
      fmt::print("  not offset {}: {}\n", refusal.folds.immediate, refusal.rule->condition);
  }
  fmt::print("\n{}", selection.assembly);
} catch (const std::exception &error) {
  std::puts(error.what());
  return 1;
}
