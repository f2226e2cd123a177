#include "fuzz/generator/plans.h"

#include "fuzz/generator/free_index.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::generator {
namespace {

using Kind = Object::Kind;

Wish smemWish(Draft &draft) {
  Choices &choices = draft.choices;
  if (draft.tries(Feature::ScalarBuffers))
    return {{.via = Via::ScalarBuffer},
            {.kind = Kind::Buffer},
            choices.chance(policy::perLaneScalarBuffer)};
  Wish wish{{.space = AddressSpace::Constant}, {}, choices.chance(policy::perLaneSmem)};
  if (draft.tries(Feature::Constant32)) {
    wish.request.kind = Kind::Constant32;
    if (!draft.tries(Feature::Casts))
      wish.route.space = AddressSpace::Constant32;
  } else if (choices.chance(policy::smemFromGlobal)) {
    wish.route.space = AddressSpace::Global;
  }
  return wish;
}

/// Lanes that share an object and write to it need places of their own.
bool needsOwnPlaces(const ObjectRequest &request) {
  return request.writable && request.kind != Kind::Private;
}

int64_t chooseSlope(Draft &draft, uint64_t bytes, uint64_t unit, bool apart) {
  Choices &choices = draft.choices;
  const uint64_t least = apart || choices.below(4) != 0 ? std::bit_ceil(bytes) : unit;
  uint64_t slope = least << (choices.coin() ? 0 : choices.between(1, policy::maxSlopeShift));
  if (choices.chance(policy::oddSlope))
    slope += unit * choices.between(1, 3);
  return choices.chance(policy::negativeSlope) && draft.tries(Feature::NegativeTerms) ? -slope
                                                                                      : slope;
}

Term chooseTerm(Draft &draft, const Wish &wish, Object &object, int64_t slope) {
  if (object.recordBytes != 0 && draft.choices.below(4) != 0)
    slope = object.recordBytes;
  if (needsOwnPlaces(wish.request)) {
    if (!object.laneTerm)
      object.laneTerm = wish.perLane ? Term{&lanePermutation(draft), slope} : Term{};
    return *object.laneTerm;
  }
  const uint64_t room =
      std::min(object.size / 2, policy::maxFreeSpan) / Term{nullptr, slope}.steepness();
  if (room > 0 && (wish.request.isTiny || draft.tries(Feature::FreeIndices)))
    return {&freeIndex(draft, wish.perLane, room), slope};
  return wish.perLane ? Term{&lanePermutation(draft), slope} : Term{};
}

uint64_t chooseGap(Draft &draft, const Group &group, uint64_t bytes, uint64_t row, uint64_t room) {
  Choices &choices = draft.choices;
  const uint64_t element = (bytes + group.unit - 1) / group.unit * group.unit;
  switch (choices.weighted<policy::Distance>(policy::distanceWeights)) {
  case policy::Distance::Adjacent: return element;
  case policy::Distance::Elements: return element * (1 + choices.magnitude(300));
  case policy::Distance::Rows:
    return std::max(row, 64 * element) * (1 + choices.magnitude(300) * choices.below(2));
  case policy::Distance::NearLimit: return std::max(element, choices.magnitude(room, group.unit));
  }
  std::unreachable();
}

/// Spreads the members out, drops those that do not fit, and gives the bytes that the rest span.
uint64_t spread(Draft &draft, Group &group, uint64_t row, uint64_t room) {
  uint64_t end = 0;
  std::vector<Member> kept;
  for (Member &member : group.members) {
    for (int attempt = 0; attempt < 3; ++attempt) {
      member.distance = kept.empty()
                            ? 0
                            : kept.back().distance +
                                  chooseGap(draft, group, kept.back().type.bytes, row, room - end);
      if (member.distance + member.type.bytes <= room) {
        end = member.distance + member.type.bytes;
        kept.push_back(std::move(member));
        break;
      }
    }
  }
  if (draft.choices.chance(policy::descending))
    std::ranges::reverse(kept);
  group.members = std::move(kept);
  return end;
}

/// Makes the group a loop if there is room, and gives the bytes that it then spans.
uint64_t repeat(Draft &draft, Group &group, uint64_t extent, uint64_t row, uint64_t room) {
  const unsigned trips = draft.choices.between(policy::minTrips, policy::maxTrips);
  const uint64_t step =
      chooseGap(draft, group, extent, row + extent / group.unit * group.unit, room / trips);
  if (extent + (trips - 1) * step > room || step > INT32_MAX ||
      group.route.object->recordBytes != 0 || !draft.tries(Feature::Loops))
    return extent;
  group.trips = trips;
  group.step = step;
  if (draft.choices.chance(policy::descending)) {
    group.step = -group.step;
    for (Member &member : group.members)
      member.distance += (trips - 1) * step;
  }
  return extent + (trips - 1) * step;
}

/// Keeps two members, at the two ends of a narrow index. Gives the bytes that they span, if they
/// fit.
std::optional<uint64_t> wrapAround(Draft &draft, Group &group, uint64_t room) {
  Choices &choices = draft.choices;
  if (group.members.size() < 2 || group.route.via != Via::Pointer ||
      !draft.may(Feature::WrappedIndices))
    return std::nullopt;
  GivenIndex index{choices.pick(policy::narrowWidths), choices.coin(), group.unit};
  const uint64_t apart = 1 + choices.magnitude(std::min<uint64_t>(lowBits(index.width - 2), 300));
  const uint64_t gap = index.stride * ((uint64_t{1} << index.width) - apart);
  const uint64_t extent = gap + group.members[1].type.bytes;
  if (extent > std::min(room, policy::maxWrappedSpan) || !draft.tries(Feature::WrappedIndices))
    return std::nullopt;
  const uint64_t lowest = index.isSigned ? ~lowBits(index.width - 1) : 0;
  index.steps.base = perLaunch([&](unsigned) { return lowest + choices.below(apart); });
  group.wrapped = index;
  group.members.resize(2);
  group.members[1].distance = gap;
  if (choices.coin())
    std::ranges::reverse(group.members);
  return extent;
}

Window chooseWindow(Draft &draft, const Group &group) {
  const Object &object = *group.route.object;
  const auto isPlain = [](const Member &member) {
    return member.type.elementBits == 32 && member.type.kind != Type::Kind::Pointer;
  };
  if (object.kind != Kind::Buffer || object.recordBytes != 0 || group.unit < 4 ||
      group.route.via == Via::Pointer || !std::ranges::all_of(group.members, isPlain) ||
      !draft.tries(Feature::OutOfRange))
    return {0, object.size};
  // Across the end, or wholly below zero.
  const uint64_t reach = policy::smallObjectBytes, back = std::min(object.size, reach / 4) & -64;
  if (draft.choices.coin() && object.size < UINT32_MAX - 2 * reach)
    return {(object.size & -64) - back, reach};
  return {std::max(object.size + 63, (uint64_t{1} << 32) - reach) & -64, reach / 2};
}

} // namespace

Wish wishOf(Draft &draft, Family family) {
  if (family == Family::Smem)
    return smemWish(draft);
  Wish wish{.request = {.writable = draft.choices.chance(policy::writesGlobal)},
            .perLane = !draft.tries(Feature::UniformAddresses)};
  auto &[route, request, perLane] = wish;
  switch (family) {
  case Family::Flat:
    route.space = AddressSpace::Flat;
    request.kind = draft.tries(Feature::FlatToLds)       ? Kind::Lds
                   : draft.tries(Feature::FlatToPrivate) ? Kind::Private
                                                         : Kind::Global;
    break;
  case Family::Scratch:
  case Family::Stack:
    route.space = AddressSpace::Private;
    request.kind = Kind::Private;
    request.isDynamic = family == Family::Stack;
    break;
  case Family::Ds:
    route.space = AddressSpace::Lds;
    request.kind = Kind::Lds;
    break;
  case Family::Buffer:
    route.via = Via::Buffer;
    request.kind = Kind::Buffer;
    request.needsPointer = draft.tries(Feature::ResourcePointers);
    request.isStructured = draft.tries(Feature::StructBuffers);
    break;
  case Family::FatPtr:
    route.space = AddressSpace::Fat;
    request.kind = Kind::Buffer;
    request.needsPointer = true;
    break;
  case Family::R600:
    request.kind = draft.tries(Feature::IndexedRegisters)    ? Kind::Private
                   : draft.tries(Feature::ConstantBuffers)   ? Kind::ConstantBuffer
                   : draft.tries(Feature::AbsoluteAddresses) ? Kind::Absolute
                                                             : Kind::Global32;
    request.writable = request.writable && request.kind != Kind::ConstantBuffer;
    // Only an address that all lanes share can be a constant.
    if (request.kind == Kind::ConstantBuffer || request.kind == Kind::Absolute)
      perLane = perLane && !draft.choices.chance(policy::sharesConstantAddress);
    route.space = Object{.kind = request.kind}.homeSpace();
    break;
  default: break;
  }
  request.writable = request.writable || Object::isPlaced(request.kind);
  return wish;
}

std::vector<Member> chooseMembers(Draft &draft, const Wish &wish) {
  const bool isPlaced = Object::isPlaced(wish.request.kind);
  const unsigned wanted =
      (draft.wantedAccesses - std::min(draft.accesses, draft.wantedAccesses)) / (isPlaced ? 2 : 1);
  const unsigned count = wanted > 1 && draft.tries(Feature::Related)
                             ? std::min(draft.choices.pick(policy::groupSizes), wanted)
                             : 1;
  std::vector<Member> members;
  for (unsigned index = 0; index < count; ++index) {
    const bool same = index > 0 && draft.choices.chance(policy::sameType);
    members.push_back({0, same ? members[0].type : chooseType(draft, wish.route.via)});
  }
  return members;
}

std::optional<Group> planGroup(Draft &draft, Wish wish, std::vector<Member> members) {
  Group group{.route = wish.route,
              .members = std::move(members),
              .isPlain = draft.tries(Feature::PlainAddresses)};
  // An address that holds no register is the one for which llc must find a register late.
  if (draft.may(Feature::RegisterPressure) && draft.choices.coin())
    group.isPlain = true;
  wish.perLane = wish.perLane && !group.isPlain;
  uint64_t widest = 0;
  for (const Member &member : group.members) {
    widest = std::max<uint64_t>(widest, member.type.bytes);
    group.unit = std::max<uint64_t>(group.unit, std::min(member.type.alignment, 16U));
  }
  if (draft.choices.chance(policy::lowerAlignment))
    group.unit = std::min<uint64_t>(group.unit, 4);
  if (wish.route.via == Via::Pointer && draft.tries(Feature::Unaligned))
    group.unit = std::min<uint64_t>(group.unit, draft.choices.between(1, 2));

  const int64_t slope = chooseSlope(draft, widest, group.unit, needsOwnPlaces(wish.request));
  const uint64_t row = wish.perLane ? Term{nullptr, slope}.steepness() * draft.groupSize : 0;
  // The reference promotes nothing.
  wish.request.isTiny = wish.request.kind == Kind::Private && draft.isOn(allAmdgcn) &&
                        !draft.options.referenceOnly && draft.choices.chance(policy::tinyAlloca);
  wish.request.minimumBytes = (wish.request.isTiny ? widest : row) + widest * group.members.size();
  group.route.object = findObject(draft, wish.request);
  if (!group.route.object)
    return std::nullopt;
  Object &object = *group.route.object;

  const bool hasTerm = !group.isPlain || needsOwnPlaces(wish.request);
  const Linear terms{.terms = {hasTerm ? chooseTerm(draft, wish, object, slope) : Term{}}};
  group.unit = terms.alignment(group.unit);
  const Window window = chooseWindow(draft, group);
  if (terms.widestSpan() + widest > window.size ||
      (wish.route.via != Via::Pointer && group.unit < std::min<uint64_t>(widest, 4)))
    return std::nullopt;
  const uint64_t room = std::min(window.size - terms.widestSpan(), policy::maxFreeSpan);
  const uint64_t ownRow = terms.terms[0].steepness() * draft.groupSize;
  const std::optional<uint64_t> wrapped =
      wrapAround(draft, group, window.size - terms.widestSpan());
  const uint64_t extent =
      wrapped ? *wrapped : repeat(draft, group, spread(draft, group, ownRow, room), ownRow, room);
  group.position = choosePosition(draft, object, window, terms, extent, group.unit, group.isPlain);

  std::erase_if(group.members, [&](const Member &member) {
    for (unsigned trip = 0; trip < group.trips; ++trip)
      if (!claim(draft, object,
                 {group.position + member.distance + trip * group.step, member.type.bytes,
                  object.writable}))
        return true;
    return false;
  });
  return group.members.empty() ? std::nullopt : std::optional(std::move(group));
}

} // namespace addrfuzz::generator
