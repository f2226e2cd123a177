#include "device-tests/conform/suite.h"

#include "compiler/reference.h"
#include "device-tests/case_run.h"
#include "device-tests/probes/probe.h"
#include "device-tests/staging.h"
#include "fuzz/generator/generator.h"
#include "support/hash.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <set>

namespace addrfuzz::device {
namespace {

namespace fs = std::filesystem;

class SuiteBuilder {
public:
  SuiteBuilder(const Target &target, const SuiteOptions &options)
      : target_(target), options_(options) {}

  std::vector<Item> build() && {
    if (options_.shard.number == 1)
      for (const Probe &probe : allProbes(target_))
        items_.push_back({.kind = Item::Kind::Probe,
                          .name = probe.name,
                          .cpu = target_.cpu,
                          .job = probeJob(probe, target_, linkProbe(probe, target_))});
    addCorpus();
    for (uint64_t index = 0; options_.llc && index < options_.count; ++index)
      if (isOurTurn())
        addGenerated(index);
    return std::move(items_);
  }

private:
  bool isOurTurn() { return turn_++ % options_.shard.count + 1 == options_.shard.number; }

  void add(std::string name, Case testCase, const Compiler &compiler) {
    Item &item = items_.emplace_back(Item{.name = std::move(name), .cpu = target_.cpu});
    std::expected<StagedCase, std::string> staged = stageCase(testCase, compiler);
    if (!staged) {
      item.whySkipped = staged.error();
    } else if (staged->verdict != Verdict::Agree) {
      item.whySkipped = fmt::format("the oracle's verdict is {}", nameOf(staged->verdict));
    } else {
      item.job = std::move(staged->job);
      item.testCase = std::move(testCase);
    }
  }

  void addCorpusFile(const fs::path &file) {
    const Case source = readCase(file);
    if (!source.fixedCpu.empty() && source.fixedCpu != target_.cpu)
      return;
    if (source.target && source.target->isIn(allAmdgcn) != target_.isIn(allAmdgcn))
      return;
    const std::string name =
        "corpus." + file.lexically_relative(options_.corpus).replace_extension().string();
    for (size_t index = 0; index < source.launches.size(); ++index) {
      const Case testCase =
          makeCase(source.ir, {target_, source.isel.value_or(Isel::SelectionDag), source.flags},
                   {source.launches[index]});
      add(fmt::format("{}.{}.reference", name, index), testCase, ReferenceCompiler());
      if (options_.llc)
        add(fmt::format("{}.{}.llc", name, index), testCase, *options_.llc);
    }
  }

  void addCorpus() {
    std::error_code error;
    std::set<fs::path> files;
    for (const fs::path &file : fs::recursive_directory_iterator(options_.corpus, error))
      if (file.extension() == ".ll")
        files.insert(file);
    if (error)
      throw InputError(
          fmt::format("cannot read {}: {}", options_.corpus.string(), error.message()));
    for (const fs::path &file : files)
      if (isOurTurn())
        addCorpusFile(file);
  }

  void addGenerated(uint64_t index) {
    const GeneratorOptions options{
        .target = target_, .llvmVersion = options_.llc->majorVersion(), .launches = 1};
    const GeneratedKernel kernel =
        generateKernel(mixBits(options_.seed) + index, options, "kernel");
    const Isel isel = index % 2 == 0 ? Isel::SelectionDag : Isel::GlobalIsel;
    if (!kernel.launches.empty())
      add(fmt::format("generated.{}.{}", options_.seed, index),
          makeCase(joinKernels({&kernel, 1}, options), {target_, isel}, {kernel.launches[0]}),
          *options_.llc);
  }

  const Target &target_;
  const SuiteOptions &options_;
  std::vector<Item> items_;
  uint64_t turn_ = 0;
};

} // namespace

Shard Shard::parse(std::string_view text) {
  Shard shard;
  const auto [number, count] = llvm::StringRef(text).split('/');
  if (number.getAsInteger(10, shard.number) || count.getAsInteger(10, shard.count) ||
      shard.number < 1 || shard.number > shard.count)
    throw InputError(fmt::format("--shard takes a part of a whole, such as 2/4, not '{}'", text));
  return shard;
}

std::vector<Item> buildSuite(const Target &target, const SuiteOptions &options) {
  if (const std::optional<std::string> reason = whyHipCannotRun(target))
    throw InputError(fmt::format("{}: {}", target.cpu, *reason));
  return SuiteBuilder(target, options).build();
}

} // namespace addrfuzz::device
