#include "fuzz/generator/objects.h"

#include "fuzz/generator/control.h"
#include "fuzz/generator/solve.h"

#include <algorithm>
#include <cassert>

namespace addrfuzz::generator {
namespace {

using enum Generation;
using Kind = Object::Kind;

/// Each global object has a slot of its own, so large that nothing needs to move.
constexpr uint64_t slotBytes = uint64_t{1} << 39, fourGiB = uint64_t{1} << 32;
constexpr uint64_t globalBytes = slotBytes / 2;
/// With 32-bit pointers the slots lie on both sides of 2^31, and leave the lowest addresses free.
constexpr uint64_t narrowSlotBytes = fourGiB / 16, narrowSlots = 15;
/// The widest access, so that any can be aligned.
constexpr uint64_t globalAlignment = 64;
static_assert((policy::maxObjects + 4) * slotBytes < objectAddressLimit);

uint64_t roundUp(uint64_t bytes, uint64_t unit) { return (bytes + unit - 1) / unit * unit; }

uint64_t ldsLimit(const Draft &draft) {
  return draft.isOn({Gfx6})                               ? 32 << 10
         : draft.isOn({Gfx950})                           ? 160 << 10
         : draft.isOn({Gfx1250}) && draft.release() >= 22 ? 320 << 10
                                                          : 64 << 10;
}

Object &addObject(Draft &draft, Object object) {
  if (object.isInLaunch()) {
    object.number = draft.globalObjects++;
    if (object.kind != Kind::Absolute)
      object.address +=
          (object.number + 1) * (object.kind == Kind::Global32 ? narrowSlotBytes : slotBytes);
  }
  if (!object.isPlaced())
    object.alignment = globalAlignment;
  if (object.takesArguments())
    object.usedFrom.fill(UINT64_MAX);
  return draft.objects.emplace_back(std::move(object));
}

/// From the request's minimum to `room`.
uint64_t chooseSize(Draft &draft, const ObjectRequest &request, uint64_t room) {
  const uint64_t least = roundUp(request.minimumBytes, 16);
  if (request.isTiny)
    return least +
           draft.choices.magnitude(std::min<uint64_t>(room - least, policy::tinyAllocaBytes), 16);
  if (!draft.tries(Feature::LargeObjects))
    return least + draft.choices.magnitude(std::min(room - least, policy::smallObjectBytes), 16);
  const uint64_t spare = room - least;
  return least + (draft.choices.coin() ? draft.choices.magnitude(spare, 16)
                                       : draft.choices.below(spare / 16 + 1) * 16);
}

/// The type of an array of this many bytes.
std::string arrayType(Draft &draft, uint64_t bytes) {
  const unsigned element = draft.choices.pick(std::array{1U, 2U, 4U, 4U, 4U, 8U});
  return fmt::format("[{} x i{}]", bytes / element, 8 * element);
}

/// Takes a size and an alignment out of a budget.
std::optional<Object> placedObject(Draft &draft, const ObjectRequest &request, uint64_t &taken,
                                   uint64_t budget) {
  Object object{.kind = request.kind, .writable = true, .isDynamic = request.isDynamic};
  object.alignment = draft.tries(Feature::OverAligned)
                         ? uint64_t{1} << draft.choices.between(5, policy::maxAlignmentBits)
                         : draft.choices.pick(std::array{4U, 8U, 16U, 16U});
  const uint64_t overhead = 2 * object.alignment + 16;
  if (taken + overhead + request.minimumBytes > budget)
    return std::nullopt;
  object.size = chooseSize(draft, request, budget - taken - 2 * object.alignment);
  taken += object.size + 2 * object.alignment;
  return object;
}

Object *newShared(Draft &draft, const ObjectRequest &request) {
  const bool inGds = request.kind == Kind::Gds;
  std::optional<Object> object =
      inGds ? placedObject(draft, request, draft.gdsBytes, policy::gdsBytes)
            : placedObject(draft, request, draft.ldsBytes, ldsLimit(draft));
  if (!object)
    return nullptr;
  object->root = draft.newName(pointerType(object->homeSpace()), "@" + draft.name + ".lds");
  draft.symbols.back().function = 0;
  if (!inGds && draft.dynamicLdsBytes == 0 && draft.tries(Feature::DynamicLds)) {
    draft.dynamicLdsBytes = object->size;
    draft.globals += fmt::format("{} = external addrspace(3) global [0 x i8], align {}\n",
                                 object->root, object->alignment);
  } else {
    draft.globals += fmt::format("{} = internal addrspace({}) global {} undef, align {}\n",
                                 object->root, static_cast<int>(object->homeSpace()),
                                 arrayType(draft, object->size), object->alignment);
  }
  return &addObject(draft, *object);
}

std::string dynamicAlloca(Draft &draft, const Object &object) {
  Choices &choices = draft.choices;
  const unsigned element = choices.pick(std::array{1U, 4U, 4U, 16U});
  Linear count = Linear::constant(object.size / element);
  Recipe recipe{.choices = choices.fork()};
  if (draft.tries(Feature::VariableAllocas) ||
      (draft.options.referenceOnly && draft.may(Feature::VariableAllocas))) {
    count = count + Linear{perLaunch([&](unsigned) { return choices.below(3); })};
    if (draft.tries(Feature::LaneSizedAllocas))
      count.terms[0] = {draft.lane, 1};
    recipe = newRecipe(draft, 1).forIndex(1);
    recipe.hidesConstants = true;
  } else if (draft.function.block == "%entry" && !draft.options.referenceOnly) {
    // An alloca of constant size is dynamic only outside the entry block.
    leaveEntryBlock(draft);
  }
  return draft.emit(pointerType(AddressSpace::Private), "alloca {}, i32 {}, align {}, addrspace(5)",
                    element == 16 ? "<4 x i32>" : integerType(8 * element),
                    solve(draft, 32, count, recipe).text, object.alignment);
}

Object *newPrivate(Draft &draft, const ObjectRequest &request) {

  std::optional<Object> object =
      request.isDynamic
          ? placedObject(draft, request, draft.dynamicStackBytes, policy::dynamicStackBytes)
          : placedObject(draft, request, draft.frameBytes,
                         draft.isOn(allR600) ? policy::registerFrameBytes
                                             : policy::frameBytes - 2 * policy::dynamicStackBytes);
  if (!object)
    return nullptr;
  object->root = request.isDynamic
                     ? dynamicAlloca(draft, *object)
                     : newAlloca(draft, arrayType(draft, object->size), object->alignment);
  return &addObject(draft, *object);
}

/// The last word of a descriptor: bound, untyped, and checked by offset or by index.
uint32_t descriptorFlags(const Draft &draft, bool isStructured) {
  constexpr uint32_t format = 0x27000, gfx10Level = 1 << 24, checksRawOffsets = 3 << 28;
  if (draft.isOn({Gfx1250}))
    return 0;
  return format | (draft.isOn({Gfx10_1, Gfx10_3}) ? gfx10Level : 0) |
         (draft.isOn(GenerationSet::from(Gfx10_1)) && !isStructured ? checksRawOffsets : 0);
}

std::string describeBuffer(Draft &draft, const Object &buffer) {
  const uint64_t stride = buffer.recordBytes, flags = descriptorFlags(draft, stride != 0);
  const auto word = [](unsigned bytes, uint64_t bits, const Object *object = nullptr) {
    return InputWord{bytes, Linear::constant(bits).base, object};
  };
  const std::string resource = pointerType(AddressSpace::Resource);
  if (buffer.rootIsPointer && draft.tries(Feature::MadeResources)) {
    const std::string global = pointerType(AddressSpace::Global);
    const std::string base = draft.addArgument(global, {word(8, 0, &buffer)});
    const unsigned width = draft.release() >= 22 ? 64 : 32;
    const Integer &size = draft.choices.coin()
                              ? constant(draft, width, buffer.size)
                              : input(draft, width, Linear::constant(buffer.size).base);
    return draft.call(resource,
                      draft.release() >= 21 ? "amdgcn.make.buffer.rsrc.p8.p1"
                                            : "amdgcn.make.buffer.rsrc.p1",
                      {{global, base},
                       {"i16", std::to_string(stride)},
                       {integerType(width), size.text},
                       {"i32", std::to_string(flags)}});
  }
  // The size in bytes also serves as a count of records: no structured access is out of range.
  std::vector<InputWord> words =
      draft.isOn({Gfx1250})
          ? std::vector{word(8, buffer.size << 57, &buffer), word(4, buffer.size >> 7),
                        word(4, stride << 12)}
          : std::vector{word(8, stride << 48, &buffer), word(4, buffer.size), word(4, flags)};
  return draft.addArgument(buffer.rootIsPointer ? resource : "<4 x i32>", std::move(words));
}

Object &newBuffer(Draft &draft, const ObjectRequest &request) {
  Choices &choices = draft.choices;
  Object made{.kind = Kind::Buffer, .writable = request.writable};
  made.size = chooseSize(draft, request, choices.coin() ? 1 << policy::fieldBits : fourGiB - 16);
  made.address = fourGiB - choices.magnitude(fourGiB, globalAlignment);
  made.recordBytes = request.isStructured ? choices.pick(policy::recordBytes) : 0;
  made.rootIsPointer = request.needsPointer;
  // Memory goes on past the buffer's end, so that a missed range check shows in a value.
  made.usedTo.fill(made.size + policy::smallObjectBytes);
  Object &buffer = addObject(draft, made);
  buffer.root = describeBuffer(draft, buffer);
  if (buffer.rootIsPointer && draft.tries(Feature::MaskedResources)) {
    const std::string type = pointerType(AddressSpace::Resource);
    const PerLaunch mask = Linear::constant(-globalAlignment).base;
    const Integer &bits = choices.coin() ? constant(draft, 48, mask[0]) : input(draft, 48, mask);
    buffer.root = draft.call(type, "ptrmask.p8.i48", {{type, buffer.root}, {"i48", bits.text}});
  }
  return buffer;
}

Object *newConstant32(Draft &draft) {
  // One attribute gives the high half of all such pointers, so there is one such object.
  for (Object &object : draft.objects)
    if (object.kind == Kind::Constant32)
      return &object;
  Object &object = addObject(draft, {.kind = Kind::Constant32, .size = fourGiB / 2 - 4096});
  if (draft.choices.chance(policy::defaultHighBits))
    object.address = 0;
  draft.highBits = object.address >> 32;
  object.address += draft.choices.pick(std::array{lowestObjectAddress, fourGiB / 4, fourGiB / 2});
  return &object;
}

/// What R600 reaches by a constant: its first constant buffer, or the start of global memory.
/// There is one of each, and the second reaches past what the offset of a fetch can hold.
Object *newAtConstantAddress(Draft &draft, const ObjectRequest &request) {
  if (std::ranges::count(draft.objects, request.kind, &Object::kind) != 0)
    return nullptr;
  Object object{
      .kind = request.kind, .writable = request.writable, .size = 1 << 16, .root = "null"};
  if (request.kind == Kind::Absolute) {
    object.address = globalAlignment + draft.choices.magnitude(object.size / 8, globalAlignment);
    object.root =
        fmt::format("inttoptr (i32 {} to {})", object.address, pointerType(object.homeSpace()));
    object.usedTo.fill(object.size);
  }
  return request.minimumBytes <= object.size ? &addObject(draft, object) : nullptr;
}

bool suits(const Object &object, const ObjectRequest &request) {
  return object.kind == request.kind && object.size >= request.minimumBytes &&
         (object.isPlaced() || object.writable == request.writable) &&
         object.isDynamic == request.isDynamic &&
         (object.recordBytes != 0) == request.isStructured &&
         (object.kind != Kind::Buffer || object.rootIsPointer == request.needsPointer);
}

/// Whether two different lanes meet, if all spread out by `pitch`.
bool lanesMeet(const Draft &draft, uint64_t pitch, int64_t distance, uint64_t firstBytes,
               uint64_t secondBytes) {
  // Lanes k apart meet if distance + k * pitch lies strictly between these.
  const int64_t low = -static_cast<int64_t>(secondBytes), high = firstBytes, step = pitch;
  if (step == 0)
    return low < distance && distance < high;
  const int64_t last = draft.groupSize - 1;
  for (int64_t k = std::max(-last, (low - distance) / step);
       k <= last && distance + k * step < high; ++k)
    if (k != 0 && distance + k * step > low)
      return true;
  return false;
}

Word wordOf(const InputWord &word, unsigned launch) {
  if (!word.object)
    return {word.bytes, word.bits[launch] & lowBits(8 * word.bytes)};
  return {word.bytes, (word.bits[launch] - word.object->usedFrom[launch]) & lowBits(8 * word.bytes),
          word.object->number};
}

} // namespace

std::string newAlloca(Draft &draft, std::string_view type, uint64_t alignment) {
  std::string name = draft.newName(pointerType(AddressSpace::Private));
  draft.function.entry +=
      fmt::format("  {} = alloca {}, align {}, addrspace(5)\n", name, type, alignment);
  return name;
}

Object *newObject(Draft &draft, const ObjectRequest &request) {
  if (draft.objects.size() >= policy::maxObjects)
    return nullptr;
  Object *object = nullptr;
  switch (request.kind) {
  case Kind::Global:
    object = &addObject(draft, {.writable = request.writable, .size = globalBytes});
    break;
  case Kind::Constant32: object = newConstant32(draft); break;
  case Kind::Buffer: object = &newBuffer(draft, request); break;
  case Kind::Lds:
  case Kind::Gds: object = newShared(draft, request); break;
  case Kind::Private: object = newPrivate(draft, request); break;
  case Kind::Global32:
    if (draft.globalObjects < narrowSlots)
      object = &addObject(
          draft, {.kind = request.kind, .writable = request.writable, .size = narrowSlotBytes / 2});
    break;
  case Kind::Absolute:
  case Kind::ConstantBuffer: object = newAtConstantAddress(draft, request); break;
  }
  if (object)
    draft.scope.objects.push_back(object);
  return object;
}

Object *findObject(Draft &draft, const ObjectRequest &request) {
  std::vector<Object *> fitting;
  std::ranges::copy_if(draft.scope.objects, std::back_inserter(fitting),
                       [&](const Object *object) { return suits(*object, request); });
  Object *old = fitting.empty() ? nullptr : draft.choices.pick(fitting);
  if (draft.choices.chance(policy::reusesObject) && old)
    return old;
  Object *made = newObject(draft, request);
  return made ? made : old;
}

const Pointer &newArgumentObject(Draft &draft, AddressSpace space) {
  Object &object =
      addObject(draft, space == AddressSpace::Global32
                           ? Object{.kind = Kind::Global32, .size = narrowSlotBytes / 2}
                           : Object{.size = globalBytes});
  const Linear start = Linear::constant(object.size / 2);
  object.cover(start, 0);
  return draft.pointers.emplace_back(
      draft.addArgument(pointerType(space), {{indexWidth(space) / 8, start.base, &object}}), space,
      &object, start);
}

Linear choosePosition(Draft &draft, const Object &object, Window window, const Linear &terms,
                      uint64_t extent, uint64_t unit, bool isPlain) {
  const uint64_t needed = terms.widestSpan() + extent;
  assert(needed <= window.size);
  Choices choices = draft.choices.fork();
  const uint64_t room = window.size - needed;
  const auto anywhere = [&] {
    // In the vast global objects, what matters is a carry into the high half.
    if (object.kind == Kind::Global)
      return (globalBytes / 2 + signExtend(choices.hostile(32), 32)) & -unit;
    const uint64_t inset = choices.below(3) == 0 ? 0 : choices.magnitude(room, unit);
    return (choices.below(3) == 0 ? room - inset : inset) / unit * unit;
  };

  // At a constant distance from the object's start or from an earlier pointer, no input is needed.
  if (choices.chance(policy::constantPosition) || isPlain) {
    Linear fixed = terms + (window.start + anywhere() - terms.least(0));
    for (const Pointer *pointer : draft.scope.pointers)
      if (pointer->object == &object && object.takesArguments() && !pointer->offset.hasTerms())
        fixed = terms + pointer->offset + choices.magnitude(fourGiB, unit);
    if (fixed.liesIn(window.start, window.size, extent) && fixed.alignment(unit) == unit)
      return fixed;
  }
  // Low bits that are the same in all launches let an `or` stand for a sum.
  const uint64_t shared =
      choices.chance(policy::sharedLowBits) ? lowBits(choices.between(4, 12)) : 0;
  const uint64_t lowPart = anywhere() & shared;
  return terms.startingAt(perLaunch([&](unsigned) {
    const uint64_t own = anywhere(), alike = (own & ~shared) | lowPart;
    return window.start + (alike <= room ? alike : own);
  }));
}

bool claim(Draft &draft, Object &object, const Footprint &footprint) {
  const Linear &offset = footprint.offset;
  if (const uint64_t record = object.recordBytes; record != 0) {
    const uint64_t across = offset.slopesDivideBy(record) ? 0 : offset.widestSpan();
    for (unsigned launch = 0; launch < launchCount; ++launch)
      if (offset.least(launch) % record + across + footprint.bytes > record)
        return false;
  }
  if (object.laneTerm) {
    const auto races = [&](const Footprint &other) {
      for (unsigned launch = 0; (other.writes || footprint.writes) && launch < launchCount;
           ++launch)
        if (lanesMeet(draft, object.laneTerm->steepness(),
                      other.offset.base[launch] - offset.base[launch], footprint.bytes,
                      other.bytes))
          return true;
      return false;
    };
    // Lanes may all store one value in one place.
    if ((offset.hasTerms() && races(footprint)) || std::ranges::any_of(object.footprints, races))
      return false;
    object.footprints.push_back(footprint);
  }
  object.cover(offset, footprint.bytes);
  return true;
}

std::vector<Launch> makeLaunches(Draft &draft) {
  for (Object &object : draft.objects)
    for (unsigned launch = 0; launch < launchCount; ++launch) {
      object.usedFrom[launch] = std::min(object.usedFrom[launch], object.usedTo[launch]) & -16;
      object.usedTo[launch] = std::max(object.usedTo[launch], object.usedFrom[launch] + 16);
    }

  std::vector<Launch> launches(std::min(draft.options.launches, launchCount));
  for (unsigned index = 0; index < launches.size(); ++index) {
    Launch &launch = launches[index];
    launch = {.kernel = draft.name,
              .groupSize = {draft.groupSize, 1, 1},
              .dynamicLdsBytes = draft.dynamicLdsBytes,
              .seed = index};
    launch.arguments.reserve(draft.arguments.size());
    for (const std::vector<InputWord> &words : draft.arguments) {
      std::vector<Word> &argument = launch.arguments.emplace_back();
      for (const InputWord &word : words)
        argument.push_back(wordOf(word, index));
    }
    launch.objects.reserve(draft.globalObjects);
    for (const Object &object : draft.objects)
      if (object.isInLaunch())
        launch.objects.push_back({draft.output && &object == draft.output->object
                                      ? "out"
                                      : "o" + std::to_string(object.number),
                                  object.address + object.usedFrom[index],
                                  object.usedTo[index] - object.usedFrom[index]});
    for (size_t slot = 0; slot < draft.table.size(); ++slot)
      launch.objects[draft.tablePointer->object->number].contents.push_back(
          {8 * slot, {wordOf(draft.table[slot], index)}});
  }
  return launches;
}

} // namespace addrfuzz::generator
