#include "device-tests/staging.h"

#include "compiler/process.h"
#include "oracle/sparse_memory.h"
#include "support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

namespace addrfuzz::device {
namespace {

/// Around each access, the case's own contents reach this far, and patterned memory this far.
constexpr int64_t contentMargin = 32, patternMargin = 4096;
/// A slip of sign or carry lands within this of its object.
constexpr int64_t farthestStray = int64_t{9} << 30;

uint8_t byteAt(const Memory &memory, uint64_t address) {
  return memory.load(u64(address), 1, bit(true)).lane(0);
}

std::string bytesAt(const Memory &memory, uint64_t address, uint64_t size) {
  std::string bytes(size, '\0');
  for (char &byte : bytes)
    byte = static_cast<char>(byteAt(memory, address++));
  return bytes;
}

void forEachAddress(const Value &address, const Value &active, auto visit) {
  for (uint64_t lanes = active.mask(); lanes != 0; lanes &= lanes - 1)
    visit(address.lane(std::countr_zero(lanes)));
}

/// Each range grown by `margin` on both sides, and those that then meet joined.
std::vector<std::pair<int64_t, int64_t>> widened(const std::multimap<int64_t, int64_t> &ranges,
                                                 int64_t margin) {
  std::vector<std::pair<int64_t, int64_t>> joined;
  for (const auto &[first, end] : ranges) {
    if (!joined.empty() && first - margin <= joined.back().second)
      joined.back().second = std::max(joined.back().second, end + margin);
    else
      joined.emplace_back(first - margin, end + margin);
  }
  return joined;
}

/// Gives the end of the words.
int64_t addPointers(std::vector<Pointer> &pointers, const std::vector<Word> &words, size_t object,
                    int64_t offset) {
  for (const Word &word : words) {
    if (word.object)
      pointers.push_back({object, offset, word.bytes, *word.object});
    offset += word.bytes;
  }
  return offset;
}

} // namespace

std::optional<std::string> whyHipCannotRun(const Target &target) {
  if (!target.isIn(GenerationSet::from(Generation::Gfx8)))
    return fmt::format("HIP does not run {} GPUs", nameOf(target.generation));
  if (target.os != Os::AmdHsa)
    return fmt::format("HIP does not load code for {}", target.triple());
  return std::nullopt;
}

std::expected<std::string, std::string> link(const std::string &objectFile) {
  const TemporaryFolder folder;
  const std::filesystem::path input = folder.path() / "code.o";
  writeFileAtomically(input, objectFile);
  ProcessResult linker = runProcess(
      {ADDRFUZZ_LLD, "-shared", "--no-undefined", "--threads=1", input.string(), "-o", "-"});
  if (!linker.succeeded())
    return std::unexpected("it does not link: " +
                           linker.errors.substr(0, linker.errors.find('\n')));
  return std::move(linker.output);
}

Launch relocated(Launch launch, std::span<const uint64_t> addresses) {
  for (size_t object = 0; object < launch.objects.size(); ++object)
    launch.objects[object].address = addresses[object];
  return launch;
}

std::vector<Prediction> predict(const MachineCode &code, const Signature &signature,
                                const Dispatch &dispatch, const RunOptions &options) {
  std::vector<Prediction> predictions;
  std::vector<Readings> open(1);
  while (!open.empty()) {
    const Readings readings = std::move(open.back());
    open.pop_back();
    RunOptions fixed = options;
    fixed.readings = &readings;
    Observation observation = code.run(signature, dispatch, fixed);
    const auto unfixed = std::ranges::find_if(observation.ruleUses, [&](const RuleUse &use) {
      return use.rule->readings.size() > 1 && !readings.contains(use.rule->name);
    });
    if (unfixed == observation.ruleUses.end()) {
      predictions.push_back({readings, std::move(observation)});
      continue;
    }
    for (const std::string_view reading : unfixed->rule->readings)
      open.emplace_back(readings).emplace(unfixed->rule->name, reading);
  }
  return predictions;
}

JobBuilder::JobBuilder(const Launch &launch, const Dispatch &dispatch)
    : launch_(launch), dispatch_(dispatch), touched_(launch.objects.size()) {}

void JobBuilder::touch(const Value &address, unsigned bytes, const Value &active) {
  forEachAddress(address, active, [&](uint64_t at) {
    const auto distance = [&](const MemoryObject &object) {
      return at - object.address < object.size
                 ? 0
                 : std::min(object.address - at, at - object.address - object.size + 1);
    };
    const auto nearest = std::ranges::min_element(launch_.objects, {}, distance);
    if (nearest == launch_.objects.end() || distance(*nearest) > farthestStray)
      return;
    const auto offset = static_cast<int64_t>(at - nearest->address);
    touched_[nearest - launch_.objects.begin()].emplace(offset, offset + bytes);
  });
}

void JobBuilder::addMemory(Job &job, size_t object) const {
  const MemoryObject &source = launch_.objects[object];
  Ranges ranges = touched_[object];
  for (const Content &content : source.contents) {
    const auto offset = static_cast<int64_t>(content.offset);
    ranges.emplace(offset, addPointers(job.pointers, content.words, object, offset));
  }
  // With both its ends backed, no other object can be placed within this one.
  if (ranges.empty() || launch_.objects.size() > 1)
    for (const int64_t end : {uint64_t{0}, source.size})
      ranges.emplace(end, end);
  for (const auto &[first, end] : widened(ranges, patternMargin))
    job.spans.push_back({object, first, static_cast<uint64_t>(end - first)});

  const std::unique_ptr<Memory> memory = dispatch_.memories->global();
  for (auto [first, end] : widened(ranges, contentMargin)) {
    first = std::max<int64_t>(first, 0);
    end = std::min(end, static_cast<int64_t>(source.size));
    if (first < end)
      job.contents.push_back(
          {object, first, bytesAt(*memory, source.address + first, end - first)});
  }
}

Job JobBuilder::build(const Signature &signature, const Target &target, std::string linkedCode,
                      std::span<const unsigned> keptBits) const {
  Job job{.cpu = target.cpu,
          .kernel = signature.name,
          .code = std::move(linkedCode),
          .groupSize = launch_.groupSize,
          .groupCount = launch_.groupCount,
          .dynamicLdsBytes = launch_.dynamicLdsBytes,
          .dynamicStackBytes = launch_.dynamicStackBytes};
  int64_t argumentBytes = 0;
  for (size_t index = 0; index < signature.parameters.size(); ++index)
    argumentBytes = addPointers(job.argumentPointers, launch_.arguments[index], 0,
                                signature.parameters[index].kernargOffset);
  job.arguments = bytesAt(*dispatch_.memories->global(), platform::kernarg, argumentBytes);
  for (size_t object = 0; object < launch_.objects.size(); ++object) {
    job.objects.push_back({launch_.objects[object].address, keptBits[object]});
    addMemory(job, object);
  }
  return job;
}

std::optional<Place> PlacedJob::placeOf(uint64_t address) const {
  for (const Span &span : job_.spans) {
    const auto offset = static_cast<int64_t>(address - launch_.objects[span.object].address);
    if (static_cast<uint64_t>(offset) - span.offset < span.size)
      return Place{span.object, offset};
  }
  return std::nullopt;
}

uint64_t PlacedJob::addressOf(const Place &place) const {
  return launch_.objects[place.first].address + place.second;
}

Changes PlacedJob::changesIn(const Memory &after) const {
  Changes changes;
  for (const SparseMemory::Cell &cell : dynamic_cast<const SparseMemory &>(after).cells())
    for (uint64_t address = cell.address; address < cell.address + 8; ++address)
      if (const uint8_t byte = byteAt(after, address); byte != byteAt(*before_, address))
        if (const std::optional<Place> place = placeOf(address))
          changes[*place] = byte;
  return changes;
}

bool PlacedJob::mayFault(const Observation &observation) const {
  return std::ranges::any_of(observation.incidents, [&](const Incident &incident) {
    bool unbacked = incident.kind != Incident::Kind::Stray;
    if (!unbacked && !isDropped(incident))
      forEachAddress(incident.address, incident.lanes,
                     [&](uint64_t address) { unbacked |= !placeOf(address); });
    return unbacked;
  });
}

std::optional<std::string> PlacedJob::difference(const Changes &wanted, const Changes &actual,
                                                 const Memory *unspecified) const {
  const auto byteIn = [&](const Changes &changes, const Place &place) {
    const auto found = changes.find(place);
    return found == changes.end() ? byteAt(*before_, addressOf(place)) : found->second;
  };
  std::set<Place> differing;
  for (const Changes *changes : {&wanted, &actual}) {
    for (const auto &[place, byte] : *changes) {
      const uint8_t free = unspecified ? byteAt(*unspecified, addressOf(place)) : 0;
      if (((byteIn(wanted, place) ^ byteIn(actual, place)) & ~free) != 0)
        differing.insert(place);
    }
  }
  if (differing.empty())
    return std::nullopt;
  const auto [object, first] = *differing.begin();
  const auto dwordIn = [&](const Changes &changes) {
    uint32_t dword = 0;
    for (int byte = 3; byte >= 0; --byte)
      dword = dword << 8 | byteIn(changes, {object, (first & ~3) + byte});
    return dword;
  };
  return fmt::format("{}{:+#x} holds {:#010x}, not {:#010x}; {} wrong bytes in all",
                     launch_.objects[object].name, first & ~3, dwordIn(actual), dwordIn(wanted),
                     differing.size());
}

Changes changesOf(const std::vector<Bytes> &reported) {
  Changes changes;
  for (const Bytes &bytes : reported)
    for (int64_t at = 0; at < std::ssize(bytes.data); ++at)
      changes[{bytes.object, bytes.offset + at}] = bytes.data[at];
  return changes;
}

std::vector<Bytes> reportOf(const Changes &changes) {
  std::vector<Bytes> runs;
  for (const auto &[place, byte] : changes) {
    if (!changes.contains({place.first, place.second - 1}))
      runs.push_back({place.first, place.second, {}});
    runs.back().data += static_cast<char>(byte);
  }
  return runs;
}

} // namespace addrfuzz::device
