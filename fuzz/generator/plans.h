// Decides where a group of related accesses goes, before any of its addresses is built.
#pragma once

#include "fuzz/generator/accesses.h"
#include "fuzz/generator/objects.h"

namespace addrfuzz::generator {

struct Member {
  uint64_t distance = 0; ///< From the group's position.
  Type type;
};

struct Group {
  Route route;
  Linear position;
  uint64_t unit = 1; ///< Of its addresses.
  std::vector<Member> members;
  /// A loop repeats all members at this distance.
  int64_t step = 0;
  unsigned trips = 1;
  bool isPlain = false; ///< A constant from a base, as a field of a struct is.
  /// If set, the members share a base. Their indices are a small constant apart, but only because
  /// they wrap. `steps` is that of the group's position.
  std::optional<GivenIndex> wrapped;
};

/// What a family asks for.
struct Wish {
  Route route;
  ObjectRequest request;
  bool perLane = true;
};

Wish wishOf(Draft &draft, Family family);
std::vector<Member> chooseMembers(Draft &draft, const Wish &wish);
/// Finds an object and claims places in it. Members that find no place are dropped.
std::optional<Group> planGroup(Draft &draft, Wish wish, std::vector<Member> members);

} // namespace addrfuzz::generator
