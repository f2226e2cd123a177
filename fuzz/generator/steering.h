// Learns which features together lead to bugs that are already found, so that most kernels can
// leave one of them out. A known crash costs its kernel and a restart of llc, and a known
// miscompile hides others that look like it.
#pragma once

#include "fuzz/generator/generator.h"

#include <deque>

namespace addrfuzz {

/// For one compiler. Not thread-safe.
class Steering {
public:
  /// `findings` name what the kernel hit, and are mostly none.
  void learn(const FeatureSet &used, std::span<const std::string> findings, bool crashed = false);
  /// For GeneratorOptions::avoided.
  std::vector<Avoidance> avoidances() const;

private:
  struct Kernel {
    FeatureSet used;
    std::vector<std::string> findings;
    bool crashed;
  };

  /// Only these count, so a bug that has been fixed is soon forgotten.
  std::deque<Kernel> recent_;
  std::array<unsigned, featureCount> uses_{};
};

} // namespace addrfuzz
