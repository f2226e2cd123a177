// Sets of the places that a value was loaded from. Floating-point results cannot be compared, but
// their sources can: what the IR's result must depend on, the machine's has to depend on too.
#pragma once

#include "value/value.h"

#include <vector>

namespace addrfuzz {

/// Names a set within its SourceSets. 0 is the empty set. In a Value it is 32 bits wide.
using SourceSet = uint32_t;

struct Source {
  uint64_t address; ///< In global memory.
  uint32_t bytes;
  uint32_t event; ///< The load's position in its run's trace.
};

/// Concrete runs only.
class SourceSets {
public:
  /// In each active lane, the set of that lane's one source.
  Value single(const Value &address, unsigned bytes, uint32_t event, const Value &active);
  Value unite(const Value &left, const Value &right);
  /// In every lane, the union over the active lanes.
  Value uniteLanes(const Value &sets, const Value &active);
  SourceSet unite(SourceSet left, SourceSet right);

  /// In no order.
  std::vector<Source> members(SourceSet set) const;

private:
  struct Union {
    SourceSet left, right;
  };
  std::vector<Source> sources_;
  std::vector<Union> unions_;
};

} // namespace addrfuzz
