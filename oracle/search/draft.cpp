#include "oracle/search/draft.h"

#include "oracle/buffer_descriptor.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <bit>

namespace addrfuzz::search {
namespace {

using interpreter::AddressSpace;

/// Pointers lie this far apart, on 4 GiB lines.
constexpr uint64_t spacing = uint64_t{1} << 38;
constexpr uint64_t nearSpacing = 1 << 27, nearObjects = 30;
constexpr size_t maxObjects = 256, maxLinks = 1024;
/// Pointers that one load gives to different lanes lie this far apart in one object.
constexpr uint64_t loadedPointerSpacing = 1 << 12;
constexpr uint64_t defaultStride = 64;

unsigned parameterNamed(const Signature &signature, const std::string &name) {
  const auto &all = signature.parameters;
  size_t index = std::ranges::find(all, name, &Parameter::name) - all.begin();
  if (index == all.size() && (!llvm::to_integer(name, index, 10) || index >= all.size()))
    throw InputError(fmt::format("{} has no parameter {}", signature.name, name));
  return index;
}

uint64_t parsePin(llvm::StringRef text, const Knob &knob, const std::string &name) {
  text = text.trim();
  if (double real = 0; knob.kind == Knob::Kind::Float || knob.kind == Knob::Kind::BFloat) {
    if (llvm::to_float(text, real))
      return floatBits(knob, real);
  } else {
    const bool negative = text.starts_with("-");
    llvm::StringRef digits = text.drop_front(negative ? 1 : 0);
    const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
    if (uint64_t magnitude = 0;
        llvm::to_integer(digits, magnitude, radix) &&
        magnitude <= (negative ? uint64_t{1} << (knob.bits - 1) : lowBits(knob.bits)))
      return (negative ? -magnitude : magnitude) & lowBits(knob.bits);
  }
  throw InputError(
      fmt::format("argument {}: '{}' is not a number of {} bits", name, text.str(), knob.bits));
}

Fill smallIntegers(unsigned width) {
  return width <= 8    ? Fill::SmallI8
         : width <= 16 ? Fill::SmallI16
         : width <= 32 ? Fill::SmallI32
                       : Fill::SmallI64;
}

} // namespace

uint64_t floatBits(const Knob &knob, double number) {
  return interpreter::FloatFormat{static_cast<uint8_t>(knob.bits), knob.kind == Knob::Kind::BFloat}
      .encode(number);
}

Plan::Plan(const Kernel &searched, const Uses &uses, const Pins &given)
    : kernel(searched), pins(given) {
  for (unsigned index = 0; index < kernel.signature().parameters.size(); ++index)
    addKnobs(index, uses);
  applyPins();
  planLds();
}

void Plan::addKnobs(unsigned argument, const Uses &uses) {
  const interpreter::Program &program = kernel.program();
  const Parameter &parameter = program.signature.parameters[argument];
  // What a kernel does with the fields of a byref argument shows only when it loads them.
  const auto usesAt = [&](unsigned bitOffset) -> uint16_t {
    for (size_t index = 0; index < program.inputs.size(); ++index)
      if (const auto &input = program.inputs[index];
          input.argument == argument && (input.byReference || input.bitOffset == bitOffset))
        return input.byReference ? uint16_t{Steers}
                                 : uses.of(0, program.functions[0].parameters[index]);
    return 0;
  };
  const bool perLane = program.signature.kind != EntryKind::Kernel && !parameter.inRegister;
  unsigned coveredUpTo = 0;
  std::vector<Field> fields;
  for (const Field &field : parameter.fields) {
    if (field.addressSpace != AddressSpace::FatPointer) {
      fields.push_back(field);
      continue;
    }
    fields.push_back({Field::Kind::Integer, field.bitOffset, 32});
    fields.push_back({Field::Kind::Pointer, field.bitOffset + 32, 128, AddressSpace::Resource});
  }
  for (const Field &field : fields) {
    const bool isPointer = field.kind == Field::Kind::Pointer;
    const uint16_t used = usesAt(field.bitOffset);
    const bool described = (isPointer && field.addressSpace == AddressSpace::Resource) ||
                           ((used & AsAddress) != 0 &&
                            (usesAt(field.bitOffset + 64) & AsDescriptorHigh) != 0 && !isPointer);
    const bool near = isPointer && field.bits == 32 &&
                      (field.addressSpace == AddressSpace::Constant32 ||
                       field.addressSpace == AddressSpace::Global ||
                       field.addressSpace == AddressSpace::Constant);
    const bool links64 =
        isPointer ? field.bits == 64
                  : (used & AsAddress) != 0 && field.bitOffset / 8 + 8 <= parameter.bytes;
    const bool linked = field.bitOffset >= coveredUpTo && (described || near || links64);
    if (linked) {
      const unsigned bytes = described ? 16 : near ? 4 : 8;
      link({true, argument, field.bitOffset / 8}, bytes,
           field.bitOffset == 0 ? parameter.name
                                : fmt::format("{}.{}", parameter.name, field.bitOffset / 8),
           used);
      coveredUpTo = field.bitOffset + 8 * bytes;
    }
    Knob::Kind kind = Knob::Kind::Integer;
    if (field.bitOffset < coveredUpTo)
      kind = Knob::Kind::Pointer;
    else if (isPointer && field.addressSpace == AddressSpace::Lds)
      kind = Knob::Kind::LdsPointer;
    else if (field.kind == Field::Kind::BFloat ||
             (field.kind == Field::Kind::Float && field.bits <= 64))
      kind = field.kind == Field::Kind::BFloat ? Knob::Kind::BFloat : Knob::Kind::Float;
    // Of a vector of bits, the first in each byte stands for the rest.
    for (unsigned low = 0; low < field.bits && field.bitOffset % 8 == 0; low += 64)
      knobs.push_back({kind, argument, (field.bitOffset + low) / 8, std::min(64U, field.bits - low),
                       (used & (Steers | Decides)) != 0, perLane && field.bits >= 8});
  }
}

void Plan::applyPins() {
  const Signature &signature = kernel.signature();
  for (const auto &[name, text] : pins.arguments) {
    const unsigned argument = parameterNamed(signature, name);
    llvm::SmallVector<llvm::StringRef> numbers;
    llvm::StringRef(text).split(numbers, ',');
    const size_t wanted = std::ranges::count(knobs, argument, &Knob::argument);
    if (numbers.size() != wanted)
      throw InputError(
          fmt::format("argument {} takes {} numbers, not {}", name, wanted, numbers.size()));
    auto knob = std::ranges::find(knobs, argument, &Knob::argument);
    for (const llvm::StringRef number : numbers) {
      knob->pinned = parsePin(number, *knob, name);
      // A pinned pointer says where its object starts; a pinned descriptor or null is just bits.
      if (const auto found = links.find({true, argument, knob->byteOffset}); found != links.end()) {
        if (found->second.bytes == 8 && knob->bits == 64 && knob->pinned != 0)
          objects[found->second.object].pinnedAddress = knob->pinned;
        else
          links.erase(found);
      }
      ++knob;
    }
  }
  for (const auto &[name, size] : pins.objectSizes) {
    const auto found = links.find({true, parameterNamed(signature, name), 0});
    if (found == links.end())
      throw InputError(fmt::format("argument {} does not point to global memory", name));
    if (size > spacing / 2)
      throw InputError(
          fmt::format("the object of {} may have at most {} bytes", name, spacing / 2));
    objects[found->second.object].pinnedSize = size;
  }
}

void Plan::planLds() {
  const interpreter::Program &program = kernel.program();
  const auto windows = std::ranges::count(knobs, Knob::Kind::LdsPointer, &Knob::kind);
  if (windows == 0 && !pins.dynamicLdsBytes && program.signature.kind == EntryKind::Kernel &&
      !std::ranges::any_of(program.variables, &interpreter::Variable::dynamicLds))
    return;
  // The most that every GPU of the generation can give.
  const uint64_t capacity = program.target.generation == Generation::Gfx6 ? 1 << 15 : 1 << 16;
  firstLdsWindow = std::min(capacity, (program.staticLdsAtMost + 255) & ~uint64_t{255});
  dynamicLdsBytes = pins.dynamicLdsBytes.value_or(capacity - firstLdsWindow);
  if (windows != 0 && dynamicLdsBytes > firstLdsWindow)
    ldsWindowBytes = (dynamicLdsBytes - firstLdsWindow) / windows & ~15U;
}

bool Plan::link(const Holder &holder, unsigned bytes, const std::string &name, uint16_t uses) {
  const size_t object = std::ranges::find(objects, name, &ObjectPlan::name) - objects.begin();
  if (links.contains(holder) || links.size() == maxLinks || object == maxObjects)
    return false;
  if (object == objects.size())
    objects.push_back({.name = name,
                       .structured = (uses & AsStructuredBuffer) != 0,
                       .isDescribed = bytes == 16,
                       .near = bytes == 4});
  const auto earlier = std::ranges::count_if(
      links, [&](const auto &other) { return other.second.object == object; });
  links[holder] = {static_cast<unsigned>(object), bytes, earlier * loadedPointerSpacing};
  return true;
}

bool Plan::noteContents(unsigned object, unsigned width, uint16_t uses) {
  ObjectPlan &plan = objects[object];
  const Fill before = plan.fill;
  // Wider small numbers are made of narrower ones that are small too.
  plan.smallFill = std::max(plan.smallFill, smallIntegers(width));
  const Fill floats = (uses & AsDouble) != 0   ? Fill::SmallF64
                      : (uses & AsFloat) != 0  ? Fill::SmallF32
                      : (uses & AsBFloat) != 0 ? Fill::SmallBf16
                      : (uses & AsHalf) != 0   ? Fill::SmallF16
                                               : Fill::Random;
  if (floats == Fill::Random && (uses & Steers) != 0) {
    plan.fill = plan.smallFill;
    plan.holdsIndices = true;
  } else if (plan.fill == Fill::Random) {
    plan.fill = floats;
  }
  return plan.fill != before;
}

uint64_t Plan::pointerTo(unsigned object, const Draft &draft) const {
  const ObjectPlan &plan = objects[object];
  if (plan.pinnedAddress)
    return *plan.pinnedAddress;
  const int64_t shift = object < draft.objects.size() ? draft.objects[object].shift : 0;
  if (!plan.near)
    return (object + 1) * spacing + shift;
  const auto rank =
      std::ranges::count(objects.begin(), objects.begin() + object, true, &ObjectPlan::near);
  // Steps of 17 slots put them on both sides of 2^31.
  return (uint64_t{kernel.program().functions[0].constant32HighBits} << 32) +
         (rank * 17 % nearObjects + 1) * nearSpacing + shift % (1 << 16);
}

std::vector<Extent> Plan::roomyExtents() const {
  std::vector<Extent> extents;
  for (const ObjectPlan &plan : objects) {
    uint64_t room = (plan.near ? nearSpacing : spacing) / 4;
    for (const ObjectPlan &other : objects)
      if (plan.pinnedAddress && other.pinnedAddress > plan.pinnedAddress)
        room = std::min(room, *other.pinnedAddress - *plan.pinnedAddress);
    extents.push_back(
        {plan.pinnedSize || plan.pinnedAddress ? 0 : room, plan.pinnedSize.value_or(room)});
  }
  return extents;
}

std::vector<Word> Plan::wordsOf(const Link &link, const Draft &draft,
                                const std::vector<Extent> &extents) const {
  const uint64_t offset = extents[link.object].below + link.skip;
  if (link.bytes != 16)
    return {{link.bytes, offset, link.object}};
  const ObjectChoice choice =
      link.object < draft.objects.size() ? draft.objects[link.object] : ObjectChoice();
  const ObjectPlan &plan = objects[link.object];
  const uint64_t stride = choice.stride.value_or(plan.structured ? defaultStride : 0);
  const uint64_t records =
      plan.pinnedSize ? *plan.pinnedSize / std::max<uint64_t>(stride, 1) : choice.records;
  const auto [low, high] = BufferDescriptor::encode(kernel.target(), offset, stride, records);
  return {{8, low, link.object}, {8, high}};
}

std::vector<Word> Plan::argument(unsigned index, const Draft &draft,
                                 const std::vector<Extent> &extents) const {
  std::vector<Word> words;
  unsigned end = 0;
  const auto padTo = [&](unsigned next) {
    for (; end < next; end += words.back().bytes)
      words.push_back({std::min(8U, next - end), 0});
  };
  for (size_t at = 0; at < knobs.size(); ++at) {
    const Knob &knob = knobs[at];
    if (knob.argument != index || knob.byteOffset < end)
      continue;
    padTo(knob.byteOffset);
    const uint64_t step = knob.pinned ? 0 : draft.laneSteps[at];
    if (const auto found = links.find({true, index, knob.byteOffset}); found != links.end()) {
      for (Word word : wordsOf(found->second, draft, extents)) {
        word.laneStep = found->second.bytes == 16 ? 0 : step;
        words.push_back(word);
      }
      end += found->second.bytes;
    } else {
      words.push_back({(knob.bits + 7) / 8,
                       knob.pinned.value_or(draft.values[at]) & lowBits(knob.bits), std::nullopt,
                       step});
      end += words.back().bytes;
    }
  }
  padTo(kernel.signature().parameters[index].bytes);
  return words;
}

Launch Plan::launch(const Draft &draft, const std::vector<Extent> &extents) const {
  Launch launch{.kernel = kernel.signature().name,
                .groupSize = draft.groupSize,
                .groupCount = draft.groupCount,
                .groups = draft.groups,
                .dynamicLdsBytes = dynamicLdsBytes,
                .seed = draft.seed};
  for (unsigned index = 0; index < kernel.signature().parameters.size(); ++index)
    launch.arguments.push_back(argument(index, draft, extents));
  for (unsigned index = 0; index < objects.size(); ++index) {
    const ObjectPlan &plan = objects[index];
    const Fill usual = draft.smallData && plan.fill == Fill::Random ? plan.smallFill : plan.fill;
    const std::optional<Fill> chosen =
        index < draft.objects.size() ? draft.objects[index].fill : std::nullopt;
    launch.objects.push_back({plan.name, pointerTo(index, draft) - extents[index].below,
                              extents[index].below + extents[index].above, chosen.value_or(usual)});
  }
  for (const auto &[holder, link] : links) {
    if (holder.inArgument)
      continue;
    MemoryObject &object = launch.objects[holder.owner];
    if (const uint64_t at = extents[holder.owner].below + holder.offset;
        at < object.size && link.bytes <= object.size - at)
      object.contents.push_back({at, wordsOf(link, draft, extents)});
  }
  return launch;
}

} // namespace addrfuzz::search
