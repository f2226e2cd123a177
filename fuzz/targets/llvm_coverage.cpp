// addrfuzz_llvm_coverage: how many blocks of LLVM's address selection generated kernels reach.
#include "fuzz/generator/generator.h"
#include "fuzz/targets/block_coverage.h"
#include "fuzz/targets/linked_llvm.h"
#include "support/files.h"
#include "support/hash.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>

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

void compileGenerated(const LinkedLlvm &llvm) {
  for (uint64_t seed = firstSeed; seed < firstSeed + kernelCount; ++seed) {
    const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(mixBits(seed));
    const GeneratorOptions options{
        .target = targetChosenBy(bytes), .llvmVersion = llvm.majorVersion(), .launches = 0};
    const GeneratedKernel kernel = generateKernel(seed, options, "k");
    std::ignore = llvm.compile(joinKernels({&kernel, 1}, options),
                               {options.target, isels[seed % 2], chooseCompilePlan(seed).llcFlags});
  }
}

void compileFiles(const LinkedLlvm &llvm) {
  for (const std::string &file : files)
    for (const Generation generation : amdgcnGenerations())
      for (const Isel isel : isels)
        std::ignore = llvm.compile(readFile(file), {representativeOf(generation), isel});
}

void report(std::span<const Block> blocks) {
  struct Row {
    unsigned blocks = 0;
    std::vector<uint64_t> missed;
  };
  std::map<std::string, Row> rows;
  size_t reached = 0;
  for (const Block &block : blocks) {
    Row &row = rows[block.function];
    ++row.blocks;
    reached += block.reached ? 1 : 0;
    if (!block.reached)
      row.missed.push_back(block.offset);
  }
  for (const auto &[name, row] : rows)
    if (!row.missed.empty())
      fmt::print("{:4} of {:4} not reached in {}{}\n", row.missed.size(), row.blocks, name,
                 listsBlocks ? fmt::format(": {:#x}", fmt::join(row.missed, " ")) : "");
  fmt::print("reached {} of {} blocks ({:.1f}%) in {} functions\n", reached, blocks.size(),
             100.0 * reached / blocks.size(), rows.size());
}

} // namespace
} // namespace addrfuzz

int main(int argc, char **argv) try {
  using namespace addrfuzz;
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Block coverage of LLVM's address selection\n");
  const LinkedLlvm llvm;
  const std::span<const Block> blocks = watchAddressSelection();
  if (files.empty())
    compileGenerated(llvm);
  else
    compileFiles(llvm);
  report(blocks);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
