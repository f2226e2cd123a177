#include "fuzz/generator/groups.h"

#include "fuzz/generator/control.h"
#include "fuzz/generator/plans.h"
#include "fuzz/generator/pointers.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::generator {
namespace {

using Kind = Object::Kind;

/// Builds an address for each member, and has `access` use it.
void visit(Draft &draft, const Group &group, bool hidesConstants,
           const std::function<void(const Site &)> &access) {
  Choices &choices = draft.choices;
  // A read that shared its address with the write would be answered from a register.
  const bool shares = choices.chance(policy::sharesWithOthers) && !group.route.object->writable;
  const unsigned since = shares ? 0 : draft.serial();
  const auto fresh = [&] {
    Recipe recipe = newRecipe(draft, group.unit);
    if (group.isPlain)
      recipe.depth = 0;
    recipe.sharesSince = since;
    recipe.hidesConstants = hidesConstants;
    recipe.sharedDepth = choices.below(recipe.depth + 2);
    recipe.sharesPointers = choices.chance(policy::sharesPointers);
    return recipe;
  };
  Recipe first = fresh();
  const auto all = [&](const Linear &iteration) {
    for (const Member &member : group.members) {
      Site site{group.route, group.position + member.distance + iteration * group.step, member.type,
                choices.chance(policy::sameRecipe) ? first : fresh()};
      site.recipe.distance = member.distance - group.members[0].distance;
      std::optional<GivenIndex> index = group.wrapped;
      if (index) {
        index->steps = index->steps + member.distance / index->stride;
        site.recipe.distance = 0;
        site.recipe.index = &*index;
      }
      access(site);
    }
  };
  if (group.trips == 1)
    return underPressure(draft, [&] { all({}); });
  Induction induction{.step = group.step};
  if (group.route.via == Via::Pointer && choices.chance(policy::pointerInduction)) {
    induction.start = &pointerAt(draft, *group.route.object, group.route.space,
                                 group.position + splitConstant(draft, first, INT32_MAX), fresh());
    first.sharesPointers = true;
    first.sharedDepth = first.depth;
  }
  inLoop(draft, group.trips, induction, all);
}

/// Updates the place, if the kernel has atomics and the place suits them.
bool updates(Draft &draft, const Site &site) {
  if (!suitsAtomics(draft, site))
    return false;
  const bool exchanges = draft.tries(Feature::CompareExchanges);
  if (!exchanges && !draft.tries(Feature::Atomics))
    return false;
  update(draft, site, exchanges);
  return true;
}

void readBack(Draft &draft, Group group, bool hidesConstants) {
  for (Member &member : group.members) {
    // Any part of what was written will do.
    Type other = chooseType(draft, group.route.via);
    if (draft.choices.chance(policy::sameType) || other.bytes > member.type.bytes ||
        member.type.hasPadding())
      continue;
    member.distance +=
        draft.choices.below((member.type.bytes - other.bytes) / other.alignment + 1) *
        other.alignment;
    member.type = std::move(other);
  }
  visit(draft, group, hidesConstants, [&](const Site &site) {
    if (!updates(draft, site))
      load(draft, site);
  });
}

void readBackSometime(Draft &draft, Group group, bool hidesConstants) {
  if (draft.choices.chance(policy::readsBackNow))
    return readBack(draft, std::move(group), hidesConstants);
  // The reads are counted now, so that the kernel does not outgrow its size.
  const unsigned reads = group.members.size();
  draft.accesses += reads;
  draft.debts.readsBack.emplace_back([&draft, group = std::move(group), hidesConstants, reads] {
    draft.accesses -= reads;
    readBack(draft, group, hidesConstants);
  });
}

void writeAndReadBack(Draft &draft, Group group) {
  // With both addresses in plain sight, llc would forward the value and drop the load.
  const bool hides = draft.choices.chance(policy::hidesConstants),
             hidesWrites = draft.choices.coin();
  visit(draft, group, hides && hidesWrites, [&](const Site &site) { store(draft, site); });
  readBackSometime(draft, std::move(group), hides && !hidesWrites);
}

void writeCounter(Draft &draft) {
  const Wish wish{{.space = AddressSpace::Lds}, {.kind = Kind::Lds, .writable = true}, false};
  const InnerScope keepsItsObject(draft);
  const std::optional<Group> group = planGroup(draft, wish, {{0, integers(32)}});
  if (!group || group->position.hasTerms() || group->position.alignment(4) < 4 || group->unit < 4)
    return;
  visit(draft, *group, false, [&](const Site &site) { store(draft, site); });
  visit(draft, *group, draft.choices.coin(), [&](const Site &site) { count(draft, site); });
}

/// llc reaches GDS only with atomics.
void writeGds(Draft &draft) {
  const Wish wish{{.space = AddressSpace::Gds}, {.kind = Kind::Gds, .writable = true}};
  const Member word{0, integers(32)};
  const std::optional<Group> group =
      planGroup(draft, wish, std::vector(draft.options.singleAccess ? 1 : 2, word));
  if (!group || group->unit < 4 || !group->position.hasTerms())
    return;
  visit(draft, *group, false, [&](const Site &site) { store(draft, site); });
  visit(draft, *group, true,
        [&](const Site &site) { update(draft, site, draft.tries(Feature::CompareExchanges)); });
}

Type typeToCopy(Draft &draft, bool isAsync) {
  Choices &choices = draft.choices;
  if (!draft.tries(Feature::OtherCopies))
    return integers(32, isAsync ? choices.pick(std::array{1U, 1U, 2U, 4U}) : 1);
  if (draft.isOn({Generation::Gfx950}) && choices.coin())
    return integers(32, choices.between(3, 4));
  return integers(isAsync || choices.coin() ? 8 : 16);
}

/// Between a group in memory and rows in LDS. A group that may be written gets what LDS holds.
void writeCopies(Draft &draft, const Wish &wish, std::vector<Member> members, bool isAsync) {
  const Type type = typeToCopy(draft, isAsync);
  for (Member &member : members)
    member.type = type;
  const std::optional<Group> memory = planGroup(draft, wish, std::move(members));
  if (!memory || memory->trips > 1 || (wish.request.writable && !memory->position.hasTerms()) ||
      memory->unit < type.alignment || !memory->position.liesIn(0, memory->route.object->size))
    return;
  // But for async copies, each lane has one dword or four.
  const Type inLds = isAsync || type.bytes >= 4 ? type : integers(32);
  const uint64_t pitch = inLds.allocationBytes(), row = pitch * draft.groupSize,
                 extent = row * memory->members.size();
  Object *lds = newObject(draft, {.kind = Kind::Lds, .minimumBytes = extent});
  if (!lds || lds->alignment < pitch)
    return;
  lds->laneTerm = {draft.lane, static_cast<int64_t>(pitch)};
  Group rows{.route = {lds, Via::Pointer, AddressSpace::Lds}, .unit = pitch};
  rows.position = choosePosition(draft, *lds, {0, lds->size}, {.terms = {*lds->laneTerm}},
                                 extent - row + pitch, pitch);
  for (uint64_t distance = 0; distance < extent; distance += row) {
    rows.members.emplace_back(distance, inLds);
    claim(draft, *lds, {rows.position + distance, pitch, true});
  }
  if (wish.request.writable)
    visit(draft, rows, false, [&](const Site &site) { store(draft, site); });
  auto next = rows.members.begin();
  visit(draft, *memory, false, [&](const Site &site) {
    copyWithLds(draft, site, *lds, rows.position + next++->distance);
  });
  if (isAsync)
    draft.call("void", "amdgcn.s.wait.asynccnt", {{"i16", "0"}});
  if (!wish.request.writable)
    readBackSometime(draft, std::move(rows), false);
}

} // namespace

void writeGroup(Draft &draft, Family family) {
  const bool isOneWave = draft.groupSize <= draft.options.target.waveSize;
  const bool hasRoom = !draft.options.singleAccess;
  if (family == Family::Ds && isOneWave && hasRoom && draft.nesting == 0 &&
      draft.tries(Feature::Counters))
    return writeCounter(draft);
  if (family == Family::Ds && draft.tries(Feature::Gds))
    return writeGds(draft);
  const Wish wish = wishOf(draft, family);
  std::vector<Member> members = chooseMembers(draft, wish);
  if ((family == Family::Global || family == Family::Buffer) && !wish.request.writable && hasRoom) {
    const bool isAsync = family == Family::Global && draft.tries(Feature::AsyncCopies);
    if (isAsync || (isOneWave && draft.tries(Feature::LdsCopies)))
      return writeCopies(draft, wish, std::move(members), isAsync);
  } else if (family == Family::Global && wish.perLane && hasRoom &&
             draft.may(Feature::OtherCopies) && draft.tries(Feature::AsyncCopies)) {
    return writeCopies(draft, wish, std::move(members), true);
  }

  std::optional<Group> group = planGroup(draft, wish, std::move(members));
  if (!group)
    return;
  if (group->route.object->isPlaced())
    return writeAndReadBack(draft, std::move(*group));
  visit(draft, *group, false, [&](const Site &site) {
    if (!site.route.object->writable || draft.choices.chance(policy::loadsAmongStores))
      load(draft, site);
    else if (!updates(draft, site))
      store(draft, site);
  });
  if (wish.request.writable && hasRoom && group->position.hasTerms() &&
      draft.choices.chance(policy::readsBackGlobal))
    readBackSometime(draft, std::move(*group), false);
}

} // namespace addrfuzz::generator
