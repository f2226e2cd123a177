// addrfuzz gen: prints a module of generated kernels, with their launches, as a case.
#include "cli/shared_flags.h"
#include "fuzz/generator/generator.h"
#include "oracle/case.h"
#include "support/hash.h"
#include "support/input_error.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {
namespace {

constexpr uint64_t maxKernels = 2000;

class Gen final : public Command {
public:
  std::vector<Flag> flags() override {
    return shared_.add({{"--seed", &seed_, "N", "The same seed gives the same kernels"},
                        {"--count", &count_, "N", "How many kernels"},
                        {"--single-access", &options_.singleAccess, "",
                         "One access a kernel, or one write and its read"},
                        {"--reference-only", &options_.referenceOnly, "",
                         "Only what the reference selector compiles"}},
                       {SharedFlags::Mcpu, SharedFlags::Families, SharedFlags::LlcPath});
  }

  int run() override {
    if (count_ < 1 || count_ > maxKernels)
      throw InputError(fmt::format("--count needs a number from 1 to {}", maxKernels));
    const std::vector<Target> targets = shared_.targets();
    if (targets.size() > 1)
      throw InputError("a module is for one GPU, so give --mcpu just one");
    options_.target = targets.empty() ? representativeOf(Generation::Gfx11) : targets.front();
    options_.families = shared_.families();
    if (shared_.namesLlc())
      for (const auto &llc : shared_.llcs())
        options_.llvmVersion = std::min(options_.llvmVersion, llc->majorVersion());

    std::vector<GeneratedKernel> kernels;
    Case generated{.target = options_.target};
    for (uint64_t index = 0; index < count_; ++index) {
      kernels.push_back(
          generateKernel(mixBits(seed_) + index, options_, fmt::format("k{}", index)));
      std::ranges::move(kernels.back().launches, std::back_inserter(generated.launches));
    }
    generated.ir = joinKernels(kernels, options_);
    fmt::print("{}", printCase(generated));
    return exitOk;
  }

private:
  SharedFlags shared_;
  GeneratorOptions options_;
  uint64_t seed_ = 0, count_ = 1;
};

const Registration<Gen> registration("gen", "Print a module of generated kernels for one GPU");

} // namespace
} // namespace addrfuzz
