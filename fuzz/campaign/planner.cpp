#include "fuzz/campaign/planner.h"

#include "support/hash.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace addrfuzz {
namespace {

constexpr unsigned corpusPercent = 10;
/// Kernels of one access cost llc most for each access, but they are what the solver can decide.
constexpr unsigned singleAccessPercent = 5;
constexpr unsigned maxMutations = 4;

GeneratedKernel generateFromCorpus(std::string entry, std::mt19937_64 &random,
                                   const GeneratorOptions &options, std::string name) {
  for (uint64_t left = random() % (maxMutations + 1); left > 0; --left) {
    const size_t position = random() % entry.size();
    entry[position] = static_cast<char>(random());
  }
  return generateKernel({reinterpret_cast<const uint8_t *>(entry.data()), entry.size()}, options,
                        std::move(name));
}

} // namespace

Planner::Planner(const FuzzOptions &options, std::vector<Setting> settings, const Corpus &corpus)
    : options_(options), corpus_(corpus), settings_(std::move(settings)),
      bySetting_(settings_.size()) {}

Batch Planner::choose(uint64_t seed) const {
  const std::scoped_lock lock(mutex_);
  // With --base, go where the two compilers' code differs, but leave nothing out for good.
  const auto boost = [&](const Yield &yield) {
    return overall_.changed == 0 ? 1 : std::clamp(yield.rate() / overall_.rate(), 0.2, 5.0);
  };
  std::vector<double> weights;
  weights.reserve(settings_.size());
  for (size_t index = 0; index < settings_.size(); ++index)
    weights.push_back(settings_[index].weight * boost(bySetting_[index]));
  std::mt19937_64 random(seed);
  const size_t index = std::discrete_distribution<size_t>(weights.begin(), weights.end())(random);
  const Setting &setting = settings_[index];

  Batch batch{.setting = index,
              .llc = setting.llc,
              .compile = {setting.generator.target, setting.isel, options_.flags},
              .recipe = {setting.generator, setting.opt}};
  GeneratorOptions &generator = batch.recipe.generator;
  generator.singleAccess = random() % 100 < singleAccessPercent;
  for (size_t feature = 0; feature < featureCount; ++feature)
    generator.weights[feature] *= static_cast<float>(boost(byFeature_[feature]));

  if (const auto steering = steering_.find({setting.llc.get(), setting.isel});
      steering != steering_.end())
    generator.avoided = steering->second.avoidances();

  CompilePlan plan = chooseCompilePlan(random());
  batch.recipe.optPipeline = std::move(plan.optPipeline);
  // llc refuses a second optimisation level.
  if (std::ranges::none_of(options_.flags, [](auto &flag) { return flag.starts_with("-O"); }))
    batch.compile.flags.insert(batch.compile.flags.begin(), plan.llcFlags.begin(),
                               plan.llcFlags.end());
  return batch;
}

Batch Planner::generate(uint64_t number, size_t size) const {
  std::mt19937_64 random(mixBits(mixBits(options_.seed) + number));
  Batch batch = choose(random());
  const GeneratorOptions &generator = batch.recipe.generator;
  for (size_t index = 0; index < size; ++index) {
    std::string name = fmt::format("k{:02}", index);
    std::string entry = random() % 100 < corpusPercent ? corpus_.entry(random()) : "";
    batch.kernels.push_back(
        entry.empty() ? generateKernel(random(), generator, std::move(name))
                      : generateFromCorpus(std::move(entry), random, generator, std::move(name)));
  }
  return batch;
}

void Planner::learn(const Batch &batch, std::span<const Outcome> outcomes) {
  const std::scoped_lock lock(mutex_);
  for (size_t index = 0; index < outcomes.size(); ++index) {
    const auto count = [&](Yield &yield) {
      ++yield.kernels;
      yield.changed += outcomes[index].changed ? 1 : 0;
    };
    if (!options_.noSteering)
      steering_[{batch.llc.get(), batch.compile.isel}].learn(
          batch.kernels[index].features, outcomes[index].findings,
          outcomes[index].verdict == Verdict::Crash);
    count(overall_);
    count(bySetting_[batch.setting]);
    for (size_t feature = 0; feature < featureCount; ++feature)
      if (batch.kernels[index].features[feature])
        count(byFeature_[feature]);
  }
}

} // namespace addrfuzz
