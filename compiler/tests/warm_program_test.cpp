#include "compiler/llc.h"
#include "compiler/warm_program.h"

#include <gtest/gtest.h>

#include <csignal>
#include <set>

namespace addrfuzz {
namespace {

/// Runs it until this thread keeps a copy.
void warmUp(const WarmProgram &shell) {
  for (int run = 0; run < 5; ++run)
    shell.run({"-c", "true"}, "");
}

/// A fork keeps the command line of the copy, which has no arguments.
bool isForked(const WarmProgram &shell) {
  return shell.run({"-c", "cat /proc/$$/cmdline; true"}, "").output == std::string("/bin/sh\0", 8);
}

TEST(WarmProgram, ForksWhatIsRunOften) {
  const WarmProgram shell("/bin/sh", {}, {});
  EXPECT_FALSE(isForked(shell));
  warmUp(shell);
  EXPECT_TRUE(isForked(shell));
}

TEST(WarmProgram, GivesEachRunItsOwnArgumentsAndStreams) {
  const WarmProgram shell("/bin/sh", {}, {"GREETING=hello"});
  for (int run = 8; run >= 0; --run) {
    const std::string input(100 * run, 'x');
    const ProcessResult result =
        shell.run({"-c", R"(cat; echo "$GREETING[$0][$1]$LD_PRELOAD" >&2; exit $2)", "", "a b",
                   std::to_string(run)},
                  input);
    EXPECT_EQ(result.output, input);
    EXPECT_EQ(result.errors, "hello[][a b]\n");
    EXPECT_EQ(result.code, run);
  }
}

TEST(WarmProgram, KeepsTheLimits) {
  const WarmProgram shell("/bin/sh", {.cpuSeconds = 1, .wallFactor = 2}, {});
  warmUp(shell);
  for (const char *endless : {"while :; do :; done", "exec sleep 100"})
    EXPECT_EQ(shell.run({"-c", endless}, "").end, ProcessResult::End::OutOfTime) << endless;
  EXPECT_EQ(shell.run({"-c", "kill -SEGV $$"}, "").code, SIGSEGV);
  EXPECT_TRUE(isForked(shell));
}

TEST(WarmProgram, OutlivesItsCopy) {
  const WarmProgram shell("/bin/sh", {}, {});
  warmUp(shell);
  // The copy is this thread's only other child.
  EXPECT_EQ(shell
                .run({"-c", "for p in $(cat /proc/$PPID/task/$PPID/children); do "
                            "[ $p = $$ ] || { kill -KILL $p; echo killed; }; done"},
                     "")
                .output,
            "killed\n");
  EXPECT_EQ(shell.run({"-c", "echo next"}, "").output, "next\n");
  EXPECT_TRUE(isForked(shell));
}

TEST(WarmProgram, RunsAStaticallyLinkedProgram) {
  const WarmProgram linker("/sbin/ldconfig", {}, {});
  for (int run = 0; run < 6; ++run)
    EXPECT_TRUE(linker.run({"--version"}, "").output.starts_with("ldconfig"));
}

TEST(WarmProgram, LetsLlcGiveTheSameCode) {
  const Llc llc("llc-22");
  std::set<std::string> objects;
  for (int run = 0; run < 6; ++run)
    objects.insert(
        llc.compile("define amdgpu_kernel void @k() { ret void }", {Target::parse("gfx900")})
            .value()
            .bytes);
  EXPECT_EQ(objects.size(), 1U);
}

} // namespace
} // namespace addrfuzz
