// The launches that the search tries: ordinary ones, and changes to earlier ones.
#pragma once

#include "oracle/search/draft.h"

namespace addrfuzz::search {

class Proposer {
public:
  Proposer(const Plan &plan, const Uses &uses, uint64_t seed);

  /// Sizes and grids such as people use, the likeliest first. None after the last.
  std::optional<Draft> ordinary(unsigned number);
  /// A few choices are moved to an edge.
  Draft vary(Draft draft);
  /// A change that may get rid of the rejection, if there is one.
  std::optional<Draft> repair(Draft draft, const Rejection &rejection, bool isOrdinary);
  uint64_t below(uint64_t limit);

private:
  template <typename Item>
  Item oneOf(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  void setGrid(Draft &draft, const Dim3 &count) const;
  uint64_t edgeValue(const Draft &draft, const Knob &knob);
  void varyKnob(Draft &draft, size_t index);
  void varyObject(Draft &draft);
  void varyGrid(Draft &draft);

  const Plan &plan_;
  const Uses &uses_;
  uint64_t state_;
  std::vector<size_t> freeKnobs_; ///< That steer and are not pinned.
  std::vector<Dim3> shapes_;      ///< The workgroup sizes that the kernel allows.
};

} // namespace addrfuzz::search
