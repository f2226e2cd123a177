// addrfuzz_llvm_coverage: how many blocks of LLVM's address selection generated kernels reach.
#include "fuzz/generator/generator.h"
#include "fuzz/targets/block_coverage.h"
#include "fuzz/targets/linked_llvm.h"
#include "oracle/ir_module.h"
#include "support/files.h"
#include "support/hash.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace addrfuzz {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory category("Options");
cl::opt<unsigned> kernelCount("kernels", cl::init(10'000), cl::desc("How many to generate"),
                              cl::cat(category));
cl::opt<uint64_t> firstSeed("first-seed", cl::desc("Of the first kernel"), cl::cat(category));
cl::opt<bool> listsBlocks("blocks",
                          cl::desc("List the offsets of the blocks that were not reached"),
                          cl::cat(category));
cl::list<std::string> files(cl::Positional, cl::desc("[IR files to compile instead]"),
                            cl::cat(category));

constexpr Isel isels[] = {Isel::SelectionDag, Isel::GlobalIsel};

/// LLVM loops for ever on some kernels, and takes more memory all the while.
constexpr unsigned kernelsPerProcess = 200, secondsPerKernel = 3, secondsPerFile = 60;

/// A crash may corrupt the heap beyond recovery. Then only the rest of this work is lost.
void inChildProcess(const std::function<void()> &work) {
  if (const pid_t child = fork(); child != 0) {
    waitpid(child, nullptr, 0);
    return;
  }

  work();
  std::_Exit(0);
}

template <typename Type>
Type *sharedWithChildren(size_t count) {
  return static_cast<Type *>(mmap(nullptr, count * sizeof(Type), PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

void compileGenerated(const LinkedLlvm &llvm, uint64_t &next, uint64_t end) {
  while (next < end) {
    const uint64_t seed = next++;
    alarm(secondsPerKernel);
    const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(mixBits(seed));
    const GeneratorOptions options{
        .target = targetChosenBy(bytes), .llvmVersion = llvm.majorVersion(), .launches = 0};
    const GeneratedKernel kernel = generateKernel(seed, options, "k");
    std::ignore = llvm.compile(joinKernels({&kernel, 1}, options),
                               {options.target, isels[seed % 2], chooseCompilePlan(seed).llcFlags});
  }
}

void compileFile(const LinkedLlvm &llvm, std::string_view ir) {
  for (const Generation generation : amdgcnGenerations())
    for (const Isel isel : isels) {
      alarm(secondsPerFile);
      std::ignore = llvm.compile(ir, {representativeOf(generation), isel});
    }
}

void report(std::span<const Block> blocks, const uint8_t *counters) {
  struct Row {
    unsigned blocks = 0;
    std::vector<uint64_t> missed;
  };
  std::map<std::string, Row> rows;
  size_t reached = 0, plumbing = 0;
  for (const Block &block : blocks) {
    Row &row = rows[block.function];
    ++row.blocks;
    if (counters[&block - blocks.data()] != 0) {
      ++reached;
    } else {
      row.missed.push_back(block.offset);
      plumbing += block.isPlumbing ? 1 : 0;
    }
  }
  for (const auto &[name, row] : rows)
    if (!row.missed.empty())
      fmt::print("{:4} of {:4} not reached in {}{}\n", row.missed.size(), row.blocks, name,
                 listsBlocks ? fmt::format(": {:#x}", fmt::join(row.missed, " ")) : "");
  fmt::print("reached {} of {} blocks ({:.1f}%) in {} functions\n", reached, blocks.size(),
             100.0 * reached / blocks.size(), rows.size());
  fmt::print(
      "{} of the others call a stack-protector or heap routine; without them it is {:.1f}%\n",
      plumbing, 100.0 * reached / (blocks.size() - plumbing));
}

void run() {
  const LinkedLlvm llvm;
  auto *const counters = sharedWithChildren<uint8_t>(maxBlocks);
  const std::span<const Block> blocks =
      watchAddressSelection(std::span<uint8_t, maxBlocks>(counters, maxBlocks));
  for (const std::string &file : files) {
    const std::string ir = readFile(file);
    const IrModule refusesBadInput(ir, representativeOf(Generation::Gfx9), file);
    inChildProcess([&] { compileFile(llvm, ir); });
  }
  const uint64_t end = firstSeed + (files.empty() ? kernelCount : 0);
  uint64_t &next = *sharedWithChildren<uint64_t>(1);
  for (next = firstSeed; next < end;)
    inChildProcess([&] { compileGenerated(llvm, next, std::min(next + kernelsPerProcess, end)); });
  report(blocks, counters);
}

} // namespace
} // namespace addrfuzz

int main(int argc, char **argv) try {
  using namespace addrfuzz;
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Block coverage of LLVM's address selection\n");
  run();
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
