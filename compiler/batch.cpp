// Compiles many kernels at once, and pins a failure on its kernel so that the rest still get code.
#include "compiler/batch.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace addrfuzz {
namespace {

constexpr size_t maxRetried = 64;

struct Batch {
  const Compiler &compiler;
  const CompileOptions &options;
  std::span<const std::string> names;
  const ModuleMaker &makeModule;
  std::vector<BatchPart> parts;

  /// Gives each kernel that the failure names a part of its own, and the others one if they have
  /// code all the same. False if it names none.
  bool removeNamed(std::vector<size_t> &kernels, CompileFailure failure) {
    std::optional<Code> rest = std::exchange(failure.rest, {});
    std::vector<CompileFailure> failures = std::exchange(failure.others, {});
    failures.insert(failures.begin(), std::move(failure));
    const size_t before = kernels.size();
    for (CompileFailure &one : failures) {
      const auto named = std::ranges::find_if(
          kernels, [&](size_t kernel) { return names[kernel] == one.function; });
      if (named == kernels.end())
        continue;
      parts.push_back({{*named}, std::unexpected(std::move(one))});
      // llc works through a module in order. With the kernels that it has not tried in front, the
      // next crash comes before those that passed are compiled again.
      std::rotate(kernels.begin(), named + 1, kernels.end());
      kernels.pop_back();
    }
    if (rest && !kernels.empty() && before - kernels.size() == failures.size())
      parts.push_back({std::exchange(kernels, {}), *std::move(rest)});
    return kernels.size() < before;
  }

  void compile(std::vector<size_t> kernels) {
    while (!kernels.empty()) {
      const std::string module = makeModule(kernels);
      CompileResult result = kernels.size() == 1 ? compiler.compile(module, options)
                                                 : compiler.compileMany(module, options);
      if (result || kernels.size() == 1 || result.error().lacksTarget()) {
        parts.push_back({std::move(kernels), std::move(result)});
        return;
      }
      if (!removeNamed(kernels, result.error()))
        return split(kernels, std::move(result.error()));
      // Otherwise llc would read all of a large module again for each crash in it.
      if (kernels.size() > maxRetried)
        return compileHalves(kernels);
    }
  }

  void compileHalves(const std::vector<size_t> &kernels) {
    const auto middle = kernels.begin() + std::ssize(kernels) / 2;
    compile({kernels.begin(), middle});
    compile({middle, kernels.end()});
  }

  void split(const std::vector<size_t> &kernels, CompileFailure failure) {
    // Halving would wait for the same hang again at each level.
    if (failure.isHang()) {
      for (const size_t kernel : kernels)
        compile({kernel});
      return;
    }
    const auto first = std::ssize(parts);
    compileHalves(kernels);
    const bool halvesPass =
        std::all_of(parts.begin() + first, parts.end(),
                    [](const BatchPart &part) { return part.result.has_value(); });
    // Kernels that together exceed a limit are no finding, and their halves have code.
    if (halvesPass && failure.kind == CompileFailure::Kind::Crash) {
      parts.erase(parts.begin() + first, parts.end());
      parts.push_back({kernels, std::unexpected(std::move(failure))});
    }
  }
};

} // namespace

std::vector<BatchPart> compileBatch(const Compiler &compiler, const CompileOptions &options,
                                    std::span<const std::string> names,
                                    const ModuleMaker &makeModule) {
  std::vector<size_t> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  Batch batch{compiler, options, names, makeModule};
  batch.compile(std::move(all));
  return std::move(batch.parts);
}

} // namespace addrfuzz
