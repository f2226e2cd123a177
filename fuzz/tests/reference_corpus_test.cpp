// The seed corpus reaches all of the reference selector.
#include "fuzz/tests/reference_samples.h"
#include "support/files.h"

#include <gmock/gmock.h>

#include <set>

namespace addrfuzz {
namespace {

void strikeFired(std::span<const AccessSelection> accesses, std::set<std::string_view> &rules) {
  for (const AccessSelection &access : accesses) {
    for (const SelectionRule *rule : access.fired)
      rules.erase(rule->name);
    // This one forbids its mode outright, so it can only refuse.
    for (const Refusal &refusal : access.refused)
      if (refusal.rule->name == "buffer-soffset-unchecked")
        rules.erase(refusal.rule->name);
  }
}

TEST(ReferenceCorpus, FiresEachRuleOnEachGenerationWhereItApplies) {
  std::set<std::string> seeds;
  for (const auto &entry : std::filesystem::directory_iterator("corpus/seeds"))
    seeds.insert(readFile(entry.path()));
  for (const Generation generation : amdgcnGenerations()) {
    std::set<std::string_view> unfired;
    for (const SelectionRule *rule : selectionRules())
      if (rule->generations.contains(generation))
        unfired.insert(rule->name);
    const std::vector<Target> targets = variantsOf(generation);
    for (const Target &target : targets) {
      const IrModule module(readFile("corpus/selector-seeds.ll"), target);
      strikeFired(selectModule(module.module(), target).value().accesses, unfired);
    }
    for (auto seed = seeds.begin(); seed != seeds.end() && !unfired.empty(); ++seed) {
      const std::span bytes(reinterpret_cast<const uint8_t *>(seed->data()), seed->size());
      for (const Target &target : targets) {
        const GeneratorOptions options = Sample::optionsFor(target, 1);
        const Sample sample(generateKernel(bytes, options, "k"), options);
        strikeFired(selectKernel(sample.function(), target).value().accesses, unfired);
      }
    }
    EXPECT_THAT(unfired, testing::IsEmpty()) << nameOf(generation);
  }
}

} // namespace
} // namespace addrfuzz
