// Chooses what to generate next, from what earlier batches gave.
#pragma once

#include "fuzz/campaign/batch.h"
#include "fuzz/campaign/settings.h"
#include "fuzz/generator/steering.h"
#include "oracle/verdict.h"

namespace addrfuzz {

/// What became of one kernel of a batch.
struct Outcome {
  Verdict verdict = Verdict::Inconclusive;
  std::vector<std::string> findings; ///< The ids of those that it hit.
  bool changed = false;              ///< Its code differs from the base compiler's.
};

/// May be used from several threads. With one, the same calls always give the same batches.
class Planner {
public:
  /// A crash wastes the compile of the kernels before it, and a small batch the start of llc.
  static constexpr size_t batchSize = 16;

  Planner(const FuzzOptions &options, std::vector<Setting> settings, const Corpus &corpus);

  /// Batch `number` of this seed, with `size` kernels.
  Batch generate(uint64_t number, size_t size) const;
  /// `outcomes` has one for each kernel.
  void learn(const Batch &batch, std::span<const Outcome> outcomes);

private:
  /// How often kernels of some kind had code that differs from the base compiler's.
  struct Yield {
    double kernels = 0, changed = 0;

    double rate() const { return (changed + 0.1) / (kernels + 10); }
  };

  Batch choose(uint64_t seed) const;

  const FuzzOptions &options_;
  const Corpus &corpus_;
  std::vector<Setting> settings_;
  mutable std::mutex mutex_;
  Yield overall_;
  std::vector<Yield> bySetting_;
  std::array<Yield, featureCount> byFeature_{};
  /// A bug mostly belongs to one llc and one selector.
  std::map<std::pair<const Llc *, Isel>, Steering> steering_;
};

} // namespace addrfuzz
