// A launch in which every number is unknown, with the shape of an example: the same objects, and
// the same words of the arguments pointing into them.
#pragma once

#include "oracle/kernel.h"
#include "value/solver.h"

namespace addrfuzz::proof {

/// The objects and words that the signature suggests, for a kernel with no known valid launch.
Launch shapeOf(const Signature &signature);

class SymbolicLaunch {
public:
  /// Without `usesThreeAxes`, workgroups are one-dimensional.
  SymbolicLaunch(const Kernel &kernel, Launch example, bool usesThreeAxes);

  const Dispatch &dispatch() const { return dispatch_; }
  /// Holds if the numbers make a launch that a runtime could give this kernel.
  const Value &isWellFormed() const { return wellFormed_; }
  /// Holds if the workgroup has at most `lanes` work-items, or the fewest that the kernel allows.
  Value hasAtMost(unsigned lanes) const;

  /// `condition`, which is about the arbitrary lane, for each of the first `lanes` that exists.
  Value inFirstLanes(const Value &condition, unsigned lanes) const;

  /// The example's numbers, as one of its work-items sees them.
  std::unique_ptr<Model> exampleModel(bool lastWorkItem) const;
  /// The model's launch. Memory holds what the model has for the loads that `conditions` mention.
  Launch launchOf(Model &model, std::span<const Value> conditions) const;

private:
  Value unknown(const std::string &name, unsigned width, uint64_t inExample);
  void require(const Value &condition) { wellFormed_ = wellFormed_ & condition; }
  void addObjects();
  void addGrid(bool usesThreeAxes);

  const Kernel &kernel_;
  Launch example_;
  Dispatch dispatch_;
  Value wellFormed_ = bit(true);
  std::map<const Term *, uint64_t> exampleValues_;
};

} // namespace addrfuzz::proof
