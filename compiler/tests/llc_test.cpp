// The llc driver: processes, diagnostics, batches and older dialects.
#include "compiler/batch.h"
#include "compiler/diagnostics.h"
#include "compiler/dialect.h"
#include "compiler/supplied_code.h"
#include "compiler/tests/scripted_llc.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <csignal>
#include <set>
#include <sys/wait.h>

namespace addrfuzz {
namespace {

using Kind = CompileFailure::Kind;

const CompileOptions gfx900{Target::parse("gfx900")};
const std::string emptyKernel = "define amdgpu_kernel void @k() { ret void }\n";

const Llc &realLlc() {
  static const Llc llc(defaultLlc());
  return llc;
}

CompileFailure failureFrom(const std::string &log, int signal = 0) {
  using End = ProcessResult::End;
  return failureOf({signal ? End::Signalled : End::Exited, signal ? signal : 1, "", log}, "")
      .value();
}

TEST(Process, PassesInputOutputAndStatus) {
  const std::string large(1 << 20, 'x');
  const ProcessResult result =
      runProcess({"/bin/sh", "-c", "cat; echo $NAME >&2; exit 3"}, large, {}, {"NAME=value"});
  EXPECT_EQ(result.output, large);
  EXPECT_EQ(result.errors, "value\n");
  EXPECT_EQ(result.code, 3);
  EXPECT_THROW(runProcess({"/no/such/program"}), InputError);
}

TEST(Process, StopsAChildThatSpinsOrSleeps) {
  for (const char *script : {"while :; do :; done", "exec sleep 100"})
    EXPECT_EQ(runProcess({"/bin/sh", "-c", script}, "",
                         {.cpuSeconds = 1, .wallFactor = script[0] == 'w' ? 60U : 1U})
                  .end,
              ProcessResult::End::OutOfTime);
}

TEST(Process, ChildDiesWhenItsParentIsKilled) {
  // The child inherits the pipe's writing end, so the pipe closes only once the child is gone.
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const pid_t parent = fork();
  if (parent == 0) {
    dup2(ends[1], 9);
    runProcess({"/bin/sh", "-c", "printf a >&9; exec sleep 600"});
    _exit(0);
  }
  close(ends[1]);
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 1);
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
  close(ends[0]);
}

TEST(Llc, GivesTheFormThatCanBeRead) {
  EXPECT_TRUE(realLlc().compile(emptyKernel, gfx900).value().bytes.starts_with("\177ELF"));
  EXPECT_TRUE(
      realLlc().compile(emptyKernel, {Target::parse("gfx600")}).value().bytes.contains("s_endpgm"));
}

TEST(Llc, TellsWhatItLacksFromACrash) {
  Target future = gfx900.target;
  future.cpu = "gfx9999";
  EXPECT_TRUE(realLlc().supports(gfx900.target));
  EXPECT_FALSE(realLlc().supports(future));
  EXPECT_TRUE(realLlc().compile(emptyKernel, {future}).error().lacksTarget());
  EXPECT_EQ(realLlc().compile("novelty", gfx900).error().kind, Kind::Unreadable);
  EXPECT_EQ(realLlc().compile(emptyKernel, {gfx900.target, {}, {"-no-such-flag"}}).error().kind,
            Kind::Unsupported);
  EXPECT_EQ(realLlc().compile("define amdgpu_ps void @s() { ret void }", gfx900).error().kind,
            Kind::Unsupported);
  const CompileResult unknown = realLlc().compile(
      "declare void @llvm.amdgcn.novelty()\n"
      "define amdgpu_kernel void @k() { call void @llvm.amdgcn.novelty()\n ret void }",
      gfx900);
  EXPECT_EQ(unknown.error().kind, Kind::Unreadable);
}

TEST(Llc, RefusesWhatIsNoLlcForAmdGpus) {
  const TemporaryFolder folder;
  const std::string path = writeScriptedLlc(folder.path() / "llc", "");
  const Llc llc(path);
  EXPECT_FALSE(llc.wasRebuilt());
  writeFileAtomically(path,
                      "#!/bin/sh\necho 'LLVM version 22.1.0'; echo '  x86-64 - 64-bit X86'\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  EXPECT_TRUE(llc.wasRebuilt());
  for (const std::string &other :
       {path, std::string("/bin/true"), std::string("no-such-llc"), std::string()})
    EXPECT_THROW(Llc{other}, InputError) << other;
}

TEST(Diagnostics, PinsEachErrorOnItsFunction) {
  const CompileFailure failure = failureFrom(
      "error: <unknown>:0:0: in function a void (ptr addrspace(6), i32): illegal VGPR to SGPR "
      "copy\n\n"
      "error: <unknown>:0:0: in function b void (i32): unsupported dynamic alloca\n"
      "error: kernel.c:3:0: local memory (99999) exceeds limit (65536) in function 'c'\n"
      "Stack dump:\n1.\tRunning pass 'CallGraph Pass Manager' on module '<stdin>'.\n"
      "2.\tRunning pass 'Branch relaxation pass' on function '@d'\n"
      "0  libLLVM.so 0x00007f01 llvm::sys::RunSignalHandlers() + 80\n"
      "1  libLLVM.so 0x00007f02\n"
      "2  libLLVM.so 0x00007f03 llvm::SIInstrInfo::size(int) + 6\n",
      SIGSEGV);
  EXPECT_EQ(failure.function, "a");
  EXPECT_EQ(failure.kind, Kind::Crash);
  EXPECT_EQ(failure.message, "illegal VGPR to SGPR copy");
  ASSERT_EQ(failure.others.size(), 3U);
  EXPECT_EQ(failure.others[0].kind, Kind::Unsupported);
  EXPECT_EQ(failure.others[1].function, "c");
  EXPECT_TRUE(failure.others[1].message.starts_with("local memory")) << failure.others[1].message;
  EXPECT_EQ(failure.others[1].kind, Kind::Unsupported);
  const CompileFailure &fatal = failure.others[2];
  EXPECT_EQ(fatal.function, "d");
  EXPECT_EQ(fatal.message, "killed by SIGSEGV");
  EXPECT_EQ(crashedPass(fatal.log), "Branch relaxation pass");
  EXPECT_EQ(crashFrames(fatal.log), std::vector<std::string>{"llvm::SIInstrInfo::size"});
}

TEST(Diagnostics, OnlyListedMessagesAreUnsupported) {
  EXPECT_EQ(failureFrom("LLVM ERROR: unsupported novelty\n", SIGABRT).kind, Kind::Crash);
  EXPECT_EQ(failureFrom("").kind, Kind::Crash);
  EXPECT_EQ(failureFrom("", SIGKILL).kind, Kind::Unsupported);
}

/// Kernels are letters. N fails by name, X without saying where, P and Q only together. H hangs.
struct LetterCompiler final : Compiler {
  mutable size_t runs = 0, kernelsTried = 0, hangs = 0;

  std::string name() const override { return "letters"; }
  unsigned majorVersion() const override { return 22; }
  CompileResult compile(std::string_view ir, const CompileOptions &) const override {
    ++runs;
    for (size_t at = 0; at < ir.size(); at += 2) {
      ++kernelsTried;
      if (ir[at] == 'H') {
        ++hangs;
        return std::unexpected(CompileFailure{.message = "hang"});
      }

      if (ir[at] == 'N' || ir[at] == 'X')
        return std::unexpected(
            CompileFailure{.function = std::string(ir[at] == 'N' ? ir.substr(at, 2) : "")});
    }
    if (ir.contains('P') && ir.contains('Q'))
      return std::unexpected(CompileFailure{});
    return Code{};
  }

  /// The letters of each part that failed.
  std::multiset<std::string> failuresIn(std::string_view letters) const {
    std::vector<std::string> names;
    for (const char letter : letters)
      names.push_back({letter, static_cast<char>('a' + names.size())});
    const auto join = [&](std::span<const size_t> kernels) {
      std::string ir;
      for (const size_t kernel : kernels)
        ir += names[kernel];
      return ir;
    };
    std::multiset<std::string> failed;
    std::multiset<size_t> seen;
    for (const BatchPart &part : compileBatch(*this, gfx900, names, join)) {
      seen.insert(part.kernels.begin(), part.kernels.end());
      if (!part.result)
        failed.insert(join(part.kernels));
    }
    for (size_t kernel = 0; kernel < names.size(); ++kernel)
      EXPECT_EQ(seen.count(kernel), 1U);
    return failed;
  }
};

TEST(Batch, NamedFailuresCostOneRunEachAndNoKernelIsCompiledThrice) {
  const LetterCompiler compiler;
  EXPECT_EQ(compiler.failuresIn("....N...N...N..."),
            (std::multiset<std::string>{"Ne", "Ni", "Nm"}));
  EXPECT_EQ(compiler.runs, 4U);
  EXPECT_LE(compiler.kernelsTried, 32U);
}

TEST(Batch, OtherFailuresAreFoundBySplitting) {
  EXPECT_EQ(LetterCompiler().failuresIn("..X...N.X"),
            (std::multiset<std::string>{"Xc", "Ng", "Xi"}));
  EXPECT_EQ(LetterCompiler().failuresIn("PQ......"), std::multiset<std::string>{"PaQb"});
}

TEST(Batch, AHangIsWaitedForOnlyOnceMore) {
  const LetterCompiler compiler;
  EXPECT_EQ(compiler.failuresIn(".....H.........."), std::multiset<std::string>{"Hf"});
  EXPECT_EQ(compiler.hangs, 2U);
}

TEST(Batch, WhatGlobalIselCannotSelectFailsAsItWouldAloneAndTheRestHasCode) {
  const std::vector<std::string> names = {"k", "bad"};
  const std::string kernels[] = {emptyKernel, R"(
define amdgpu_kernel void @bad(ptr addrspace(1) %out, ptr addrspace(8) %rsrc, i48 %m) {
  %r = call ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8) %rsrc, i48 %m)
  store ptr addrspace(8) %r, ptr addrspace(1) %out
  ret void
})"};
  const CompileOptions options{gfx900.target, Isel::GlobalIsel};
  unsigned runs = 0;
  const std::vector<BatchPart> parts =
      compileBatch(realLlc(), options, names, [&](std::span<const size_t>) {
        ++runs;
        return kernels[0] + kernels[1];
      });
  EXPECT_EQ(runs, 1U);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].kernels, std::vector<size_t>{1});
  EXPECT_EQ(parts[0].result.error().message,
            realLlc().compile(kernels[1], options).error().message);
  EXPECT_EQ(parts[1].kernels, std::vector<size_t>{0});
  EXPECT_TRUE(parts[1].result.value().bytes.starts_with("\177ELF"));
}

TEST(Dialect, EveryInstalledReleaseReadsWhatIsPrintedForIt) {
  const std::string modern = R"(
define amdgpu_kernel void @k(ptr addrspace(1) captures(none) %p, i32 range(i32 0, 9) %n) memory(readwrite) {
  %u = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %n)
  %o = or disjoint i32 %u, 16
  %t = trunc nuw nsw i32 %o to i8
  %z = zext nneg i8 %t to i64
  %q = getelementptr inbounds nuw i8, ptr addrspace(1) %p, i64 %z
  %v = load <2 x i32>, ptr addrspace(1) %q
  %c = icmp samesign ult <2 x i32> %v, splat (i32 7)
  %w = select <2 x i1> %c, <2 x i32> %v, <2 x i32> splat (i32 3)
  store <2 x i32> %w, ptr addrspace(1) %p
  ret void
})";
  const std::string withBuffer = R"(
define amdgpu_kernel void @k(ptr addrspace(1) %p, i64 %n) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 %n, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  ret void
})";
  for (const auto &installed : installedLlcs()) {
    const Llc &llc = *installed;
    for (const std::string &ir : {modern, llc.majorVersion() >= 17 ? withBuffer : emptyKernel}) {
      IrModule module(ir, gfx900.target);
      const CompileResult result =
          llc.compile(printForRelease(module.module(), llc.majorVersion()), gfx900);
      EXPECT_TRUE(result) << llc.name() << ": " << result.error().log;
    }
  }
}

TEST(SuppliedCode, KnowsItsTargetInBothForms) {
  const TemporaryFolder folder;
  const CompileOptions options{Target::parse("gfx1030:wavefrontsize64+")};
  for (const Code::Form form : {Code::Form::Object, Code::Form::Assembly}) {
    writeFileAtomically(folder.path() / "code",
                        realLlc().compile(emptyKernel, options, form).value().bytes);
    const SuppliedCode code(folder.path() / "code");
    EXPECT_EQ(code.target().value().id(), options.target.id());
    EXPECT_EQ(code.compile("", options).value().form, form);
  }
  EXPECT_THROW(SuppliedCode("/bin/true"), InputError);
}

} // namespace
} // namespace addrfuzz
