#include "oracle/tests/compiled_kernel.h"

#include "support/files.h"

#include <gtest/gtest.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

namespace addrfuzz {
namespace {

std::string compile(const std::string &ir, const Target &target) {
  const TemporaryFolder folder;
  const std::string input = folder.path() / "k.ll", output = folder.path() / "k.s";
  writeFileAtomically(input, ir);
  const auto llc = llvm::sys::findProgramByName("llc-22");
  if (!llc ||
      llvm::sys::ExecuteAndWait(*llc, {*llc, "-mtriple=" + target.triple(), "-mcpu=" + target.cpu,
                                       "-mattr=" + target.features, input, "-o", output}) != 0)
    throw std::runtime_error("llc-22 failed");
  return readFile(output);
}

Target targetOf(const char *cpu, std::optional<Os> os) {
  Target target = Target::parse(cpu);
  target.os = os.value_or(target.os);
  return target;
}

} // namespace

CompiledKernel::CompiledKernel(const std::string &ir, const char *cpu, std::optional<Os> os)
    : target_(targetOf(cpu, os)), module_(ir, target_), kernel_(*module_.function("k"), target_),
      assembly_(compile(ir, target_)), trials_(searchLaunches(kernel_).trials) {}

std::string CompiledKernel::edited(const std::string &pattern,
                                   const std::string &replacement) const {
  std::string result = llvm::Regex(pattern, llvm::Regex::Newline).sub(replacement, assembly_);
  EXPECT_NE(result, assembly_) << "nothing matches " << pattern;
  return result;
}

std::unique_ptr<MachineCode> CompiledKernel::load(const std::string &assembly) const {
  auto code = loadMachineCode({Code::Form::Assembly, assembly}, target_);
  if (!code)
    throw std::runtime_error(code.error());
  return *std::move(code);
}

Judgement CompiledKernel::judgeOnLaunches(const std::string &assembly,
                                          const Readings &profile) const {
  const std::unique_ptr<MachineCode> code = load(assembly);
  Judgement gravest = judge(kernel_, trials_.at(0), *code, profile);
  for (const Trial &trial : trials_)
    if (Judgement next = judge(kernel_, trial, *code, profile); next.verdict > gravest.verdict)
      gravest = std::move(next);
  return gravest;
}

} // namespace addrfuzz
