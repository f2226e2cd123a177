#include "oracle/sources.h"

#include "value/lanes.h"

#include <unordered_set>

namespace addrfuzz {

// Odd names are single sources and even ones are unions, so a set costs one entry however large.

Value SourceSets::single(const Value &address, unsigned bytes, uint32_t event,
                         const Value &active) {
  const auto add = [&](uint64_t at) {
    sources_.push_back({at, bytes, event});
    return 2 * sources_.size() - 1;
  };
  if (const auto uniform = address.asConstant())
    return u32(add(*uniform));
  LaneArray sets{};
  for (const unsigned lane : lanesOf(active))
    sets[lane] = add(address.lane(lane));
  return Value::ofLanes(32, sets);
}

SourceSet SourceSets::unite(SourceSet left, SourceSet right) {
  if (left == 0 || left == right)
    return right;
  if (right == 0)
    return left;
  if (unions_.empty() || unions_.back().left != left || unions_.back().right != right)
    unions_.push_back({left, right});
  return 2 * unions_.size();
}

Value SourceSets::unite(const Value &left, const Value &right) {
  if (left.is(0) || left.isIdenticalTo(right))
    return right;
  if (right.is(0))
    return left;
  if (left.asConstant() && right.asConstant())
    return u32(unite(left.lane(0), right.lane(0)));
  LaneArray sets;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    sets[lane] = unite(left.lane(lane), right.lane(lane));
  return Value::ofLanes(32, sets);
}

Value SourceSets::uniteLanes(const Value &sets, const Value &active) {
  SourceSet all = 0, previous = 0;
  for (const unsigned lane : lanesOf(active))
    if (sets.lane(lane) != previous)
      all = unite(all, previous = sets.lane(lane));
  return u32(all);
}

std::vector<Source> SourceSets::members(SourceSet set) const {
  std::vector<Source> found;
  std::unordered_set<SourceSet> seen{0};
  std::vector<SourceSet> pending{set};
  while (!pending.empty()) {
    const SourceSet next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second)
      continue;
    if (next % 2 == 1) {
      found.push_back(sources_[next / 2]);
    } else {
      pending.push_back(unions_[next / 2 - 1].left);
      pending.push_back(unions_[next / 2 - 1].right);
    }
  }
  return found;
}

} // namespace addrfuzz
