// `addrfuzz check` on OpenCL kernels that come with no launch: llc's code agrees, and the same code
// with one offset changed does not.
#include "cli/tests/program.h"
#include "compiler/llc.h"
#include "support/files.h"

#include <gtest/gtest.h>

#include <regex>

namespace addrfuzz {
namespace {

std::string outputOf(std::vector<std::string> command, const std::string &input = "") {
  command.insert(command.begin(), "/usr/bin/env");
  const ProcessResult result = runProcess(command, input);
  EXPECT_TRUE(result.succeeded()) << result.errors;
  return result.output;
}

class EverydayKernels : public testing::TestWithParam<const char *> {
protected:
  ProcessResult check(const std::string &assembly, std::vector<std::string> words = {}) const {
    writeFileAtomically(folder.path() / "k.s", assembly);
    words.insert(words.begin(),
                 {"check", "-", "--solver-steps=0", "--code", folder.path() / "k.s"});
    return runAddrfuzz(words, ir);
  }

  TemporaryFolder folder;
  std::string ir = outputOf({"clang-22", "-target", "amdgcn-amd-amdhsa",
                             std::string("-mcpu=") + GetParam(), "-nogpulib", "-cl-std=CL2.0",
                             "-O2", "-S", "-emit-llvm", "-o-", "corpus/kernels/everyday.cl"});
  std::string code = outputOf({defaultLlc(), std::string("-mcpu=") + GetParam()}, ir);
};

TEST_P(EverydayKernels, Agree) {
  const ProcessResult result = check(code);
  EXPECT_EQ(result.code, 0) << result.output << result.errors;
}

TEST_P(EverydayKernels, ShowAChangedOffset) {
  static const std::regex plainLoad(R"(\tglobal_load_\w+ [^:\n]*(\[\d+:\d+\][^:\n]*)*\n)");
  for (const std::string kernel :
       {"tiled_product", "normalise", "sparse_product", "transpose", "histogram", "median"}) {
    const size_t start = code.find("\n" + kernel + ":");
    std::smatch load;
    const std::string body = code.substr(start, code.find(".Lfunc_end", start) - start);
    ASSERT_TRUE(std::regex_search(body, load, plainLoad)) << kernel;
    std::string changed = code;
    changed.insert(start + load.position() + load.length() - 1, " offset:8");
    const ProcessResult result = check(changed, {"--kernel", kernel});
    EXPECT_EQ(result.code, 1) << load.str() << result.output << result.errors;
  }
}

INSTANTIATE_TEST_SUITE_P(, EverydayKernels, testing::Values("gfx90a", "gfx1200"));

} // namespace
} // namespace addrfuzz
