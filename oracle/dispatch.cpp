#include "oracle/dispatch.h"

#include "isa/r600.h"
#include "oracle/launch_contents.h"
#include "oracle/runtime_memory.h"
#include "support/hash.h"
#include "support/input_error.h"
#include "value/lanes.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {
namespace {

constexpr uint64_t maxGroupSize = 1024;
constexpr uint64_t maxGroupsRun = 4096;

class Leftovers final : public Background {
public:
  uint64_t cellAt(uint64_t address) const override { return mixBits(~address); }
};

class ConcreteMemories final : public MemorySource {
public:
  explicit ConcreteMemories(std::shared_ptr<const Background> contents)
      : contents_(std::move(contents)) {}

  std::unique_ptr<Memory> global() const override {
    return std::make_unique<SparseMemory>(contents_);
  }
  std::unique_ptr<Memory> zeroed() const override { return std::make_unique<SparseMemory>(); }
  std::unique_ptr<Memory> uninitialised() const override {
    return std::make_unique<SparseMemory>(leftovers_);
  }

private:
  std::shared_ptr<const Background> contents_;
  std::shared_ptr<const Background> leftovers_ = std::make_shared<Leftovers>();
};

template <typename... Arguments>
void require(bool holds, const Launch &launch, fmt::format_string<Arguments...> problem,
             Arguments &&...arguments) {
  if (!holds)
    throw InputError(fmt::format("launch of {}: {}", launch.kernel,
                                 fmt::format(problem, std::forward<Arguments>(arguments)...)));
}

uint64_t checkedBytes(const std::vector<Word> &words, const Launch &launch) {
  uint64_t bytes = 0;
  for (const Word &word : words) {
    require(word.bytes >= 1 && word.bytes <= 8, launch, "a word has {} bytes, not 1 to 8",
            word.bytes);
    require(!word.object || *word.object < launch.objects.size(), launch, "a word names no object");
    bytes += word.bytes;
  }
  return bytes;
}

void checkObjects(const Launch &launch, const Target &target) {
  // R600's pointers are offsets in one buffer, which is in use from its start.
  const uint64_t lowest = target.isIn(allR600) ? 1 : lowestObjectAddress;
  std::vector<const MemoryObject *> sorted;
  for (const MemoryObject &object : launch.objects) {
    const uint64_t limit =
        object.address >= lowestMappedAddress ? mappedAddressLimit : objectAddressLimit;
    require(object.address >= lowest && object.address < limit &&
                object.size <= limit - object.address,
            launch, "object {} must lie between {:#x} and {:#x}", object.name, lowest,
            objectAddressLimit);
    for (const Content &content : object.contents)
      require(content.offset <= object.size &&
                  checkedBytes(content.words, launch) <= object.size - content.offset,
              launch, "contents lie outside object {}", object.name);
    sorted.push_back(&object);
  }
  std::ranges::sort(sorted, {}, &MemoryObject::address);
  for (size_t index = 1; index < sorted.size(); ++index)
    require(sorted[index - 1]->address + sorted[index - 1]->size <= sorted[index]->address, launch,
            "objects {} and {} overlap", sorted[index - 1]->name, sorted[index]->name);
}

/// The product of the three, or a number over every limit.
uint64_t volume(const Dim3 &extent) {
  return std::min<uint64_t>(uint64_t{extent[0]} * extent[1], UINT32_MAX) * extent[2];
}

std::array<Value, 3> asValues(const Dim3 &extent) {
  return {u32(extent[0]), u32(extent[1]), u32(extent[2])};
}

std::vector<std::array<Value, 3>> groupsToRun(const Launch &launch) {
  const Dim3 &count = launch.groupCount;
  require(volume(count) > 0, launch, "the grid is empty");
  require((launch.groups.empty() ? volume(count) : launch.groups.size()) <= maxGroupsRun, launch,
          "at most {} workgroups can be run; list the ones that matter", maxGroupsRun);
  std::vector<std::array<Value, 3>> groups;
  for (const Dim3 &group : launch.groups) {
    require(std::ranges::equal(group, count, std::less()), launch,
            "a workgroup lies outside the grid");
    require(std::ranges::count(launch.groups, group) == 1, launch, "a workgroup is listed twice");
    groups.push_back(asValues(group));
  }
  for (uint32_t flat = 0; launch.groups.empty() && flat < volume(count); ++flat)
    groups.push_back(
        asValues({flat % count[0], flat / count[0] % count[1], flat / count[0] / count[1]}));
  return groups;
}

std::vector<WaveSlot> wavesOfGroup(const Dim3 &size, unsigned waveSize) {
  std::vector<WaveSlot> waves;
  const Value lane = laneNumbers();
  for (uint32_t first = 0; first < volume(size); first += waveSize) {
    const Value flat = lane + first;
    const Value active = Value::ofMask(lowBits(std::min<uint64_t>(waveSize, volume(size) - first)));
    WaveSlot wave{u32(waves.size()), lane, active, {flat, u32(0), u32(0)}};
    if (size[1] * size[2] > 1)
      wave.localId = {urem(flat, size[0]), urem(udiv(flat, size[0]), size[1]),
                      udiv(flat, size[0] * size[1])};
    waves.push_back(std::move(wave));
  }
  return waves;
}

std::vector<ArgumentWord> argumentOf(const Launch &launch, const Signature &signature,
                                     size_t index) {
  const Parameter &parameter = signature.parameters[index];
  const uint64_t bytes = checkedBytes(launch.arguments[index], launch);
  require(bytes == parameter.bytes, launch, "argument {} ({}) has {} bytes, not {}", index,
          parameter.name, bytes, parameter.bytes);
  std::vector<ArgumentWord> words;
  for (const Word &word : launch.arguments[index]) {
    Value bits = Value::constant(8 * word.bytes, resolve(word, launch.objects));
    if (word.laneStep != 0) {
      require(signature.kind != EntryKind::Kernel && !parameter.inRegister, launch,
              "argument {} ({}) cannot differ between lanes", index, parameter.name);
      bits = bits + zext(laneNumbers(), bits.width()) * word.laneStep;
    }
    words.push_back({std::move(bits), word.object});
  }
  return words;
}

} // namespace

Value Dispatch::argumentBits(unsigned argument, unsigned bitOffset, unsigned bits) const {
  Value found;
  unsigned start = 0;
  for (const ArgumentWord &word : arguments[argument]) {
    const unsigned from = std::max(start, bitOffset);
    const unsigned to = std::min(start + word.bits.width(), bitOffset + bits);
    if (from < to) {
      const Value part = extract(word.bits, from - start, to - from);
      found = found.width() == 0 ? part : concat(part, found);
    }
    start += word.bits.width();
  }
  return found.width() == 0 ? Value::constant(bits, 0) : zext(found, bits);
}

std::optional<unsigned> Dispatch::argumentObject(unsigned argument, unsigned byteOffset) const {
  for (const ArgumentWord &word : arguments[argument]) {
    if (byteOffset < word.bits.width() / 8)
      return word.object;
    byteOffset -= word.bits.width() / 8;
  }
  return std::nullopt;
}

Dispatch makeDispatch(const Launch &launch, const Signature &signature, const Target &target) {
  require(launch.arguments.size() == signature.parameters.size(), launch,
          "it gives {} arguments for {} parameters", launch.arguments.size(),
          signature.parameters.size());
  require(volume(launch.groupSize) >= 1 && volume(launch.groupSize) <= maxGroupSize, launch,
          "a workgroup must have 1 to {} work-items", maxGroupSize);
  checkObjects(launch, target);

  Dispatch dispatch{.groupSize = asValues(launch.groupSize),
                    .groupCount = asValues(launch.groupCount),
                    .groups = groupsToRun(launch),
                    .waves = wavesOfGroup(launch.groupSize, target.waveSize),
                    .dynamicLdsBytes = u32(launch.dynamicLdsBytes),
                    .dynamicStackBytes = u32(launch.dynamicStackBytes)};
  for (size_t index = 0; index < launch.arguments.size(); ++index)
    dispatch.arguments.push_back(argumentOf(launch, signature, index));
  for (const MemoryObject &object : launch.objects)
    dispatch.objects.push_back({u64(object.address), u64(object.size)});

  auto contents = std::make_shared<LaunchContents>(launch);
  writeRuntimeMemory(dispatch, signature, target, contents->runtime());
  dispatch.memories = std::make_shared<ConcreteMemories>(std::move(contents));
  return dispatch;
}

} // namespace addrfuzz
