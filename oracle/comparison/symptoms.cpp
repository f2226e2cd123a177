#include "oracle/comparison/symptoms.h"

#include "oracle/sparse_memory.h"
#include "value/lanes.h"

#include <algorithm>
#include <numeric>

namespace addrfuzz::comparison {
namespace {

/// Source sets can be as large as the input, so only a spread of the results is compared.
constexpr size_t maxSourcesCompared = 1 << 19;

bool isPlaced(uint64_t address) {
  return address >= platform::moduleVariables && address < platform::scratch;
}

class MemoryComparison {
public:
  MemoryComparison(const Expectation &expectation, const Observation &observation,
                   const AddressMap &addresses)
      : expected_(dynamic_cast<const SparseMemory &>(*expectation.memory)),
        actual_(dynamic_cast<const SparseMemory &>(*observation.memory)),
        unspecified_(*expectation.unspecified), addresses_(addresses) {}

  std::vector<WrongByte> wrongBytes() && {
    size_t shared = 0;
    for (const SparseMemory::Cell &cell : expected_.cells()) {
      const SparseMemory::Cell *other = actual_.find(cell.address);
      shared += other ? 1 : 0;
      if (!other || other->bits != cell.bits || other->written != cell.written)
        compareCell(cell.address, false);
    }
    if (shared < actual_.cells().size())
      for (const SparseMemory::Cell &cell : actual_.cells())
        if (!expected_.find(cell.address))
          compareCell(cell.address, true);
    std::ranges::sort(wrong_, {}, &WrongByte::address);
    return std::move(wrong_);
  }

private:
  void compareCell(uint64_t cell, bool ofMachine) {
    for (uint64_t at = cell; at != cell + 8; ++at) {
      const std::optional<uint64_t> address = ofMachine ? addresses_.toInterpreter(at) : at;
      const std::optional<uint64_t> machineAddress = ofMachine ? at : addresses_.toMachine(at);
      if (!address || !machineAddress)
        continue;
      const auto expected = static_cast<uint8_t>(expected_.read(*address, 1));
      const auto actual = static_cast<uint8_t>(actual_.read(*machineAddress, 1));
      if (expected != actual &&
          ((expected ^ actual) & ~unspecified_.load(u64(*address), 1, bit(true)).lane(0)) != 0)
        wrong_.push_back({*address, *machineAddress, expected, actual});
    }
  }

  const SparseMemory &expected_, &actual_;
  const Memory &unspecified_;
  const AddressMap &addresses_;
  std::vector<WrongByte> wrong_;
};

bool overlapsAny(const std::vector<Source> &sorted, const Source &source) {
  constexpr uint64_t longestSource = 64;
  auto next = std::ranges::lower_bound(
      sorted, source.address - std::min(source.address, longestSource), {}, &Source::address);
  for (; next != sorted.end() && next->address < source.address + source.bytes; ++next)
    if (next->address + next->bytes > source.address)
      return true;
  return false;
}

/// A load that the IR's result must depend on and the machine's cannot.
std::optional<Source> missingSource(std::vector<Source> needed, std::vector<Source> used,
                                    bool mayCancel) {
  // The compiler may fold loads of the module's constants, and pass arguments in registers.
  const auto isOutsideObjects = [](const Source &source) {
    return source.address < lowestObjectAddress ||
           (source.address >= objectAddressLimit && source.address < lowestMappedAddress);
  };
  for (std::vector<Source> *sources : {&needed, &used}) {
    std::erase_if(*sources, isOutsideObjects);
    std::ranges::sort(*sources, {}, &Source::address);
  }
  const auto missing = std::ranges::find_if(
      needed, [&](const Source &source) { return !overlapsAny(used, source); });
  const auto isForeign = [&](const Source &source) { return !overlapsAny(needed, source); };
  if (missing == needed.end() || (mayCancel && std::ranges::none_of(used, isForeign)))
    return std::nullopt;
  return *missing;
}

void compareSources(const Expectation &expectation, const Observation &observation,
                    const AddressMap &addresses, std::vector<WrongByte> &wrong) {
  const std::vector<std::pair<uint64_t, SourceSet>> results(expectation.opaqueResults.begin(),
                                                            expectation.opaqueResults.end());
  size_t stride = results.size() * 5 / 13 + 1, compared = 0;
  while (std::gcd(stride, results.size()) > 1)
    ++stride;
  for (size_t count = 0; count < results.size() && compared < maxSourcesCompared; ++count) {
    const auto [address, set] = results[count * stride % results.size()];
    const std::optional<uint64_t> machineAddress = addresses.toMachine(address);
    if (!machineAddress)
      continue;
    const auto stored = observation.storedSources.find(*machineAddress);
    std::vector<Source> needed = expectation.sources.members(set);
    // A byte that was never stored to still depends on itself.
    std::vector<Source> used = stored == observation.storedSources.end()
                                   ? std::vector<Source>{{address, 1, 0}}
                                   : observation.sources.members(stored->second);
    compared += needed.size() + used.size();
    if (const auto missing =
            missingSource(std::move(needed), std::move(used), expectation.sourcesMayCancel))
      wrong.push_back(
          {.address = address, .machineAddress = *machineAddress, .missingSource = missing});
  }
  std::ranges::sort(wrong, {}, &WrongByte::address);
}

void compareRounded(const Expectation &expectation, const Observation &observation,
                    const AddressMap &addresses, std::vector<WrongByte> &wrong) {
  for (const auto &[address, range] : expectation.roundedResults) {
    const std::optional<uint64_t> machineAddress = addresses.toMachine(address);
    if (!machineAddress)
      continue;
    const auto read = [&](const Memory &memory, uint64_t at) {
      return memory.load(u64(at), range.width / 8, bit(true)).lane(0);
    };
    const auto rank = [&](uint64_t bits) {
      const auto magnitude = static_cast<int64_t>(bits & lowBits(range.width - 1));
      return bits >> (range.width - 1) != 0 ? -magnitude : magnitude;
    };
    const uint64_t expected = read(*expectation.memory, address),
                   actual = read(*observation.memory, *machineAddress);
    if (rank(actual) >= rank(range.lowest) && rank(actual) <= rank(range.highest))
      continue;
    const unsigned byte = (std::bit_width(expected ^ actual) - 1) / 8;
    wrong.push_back({address + byte, *machineAddress + byte,
                     static_cast<uint8_t>(expected >> 8 * byte),
                     static_cast<uint8_t>(actual >> 8 * byte)});
  }
  std::ranges::sort(wrong, {}, &WrongByte::address);
}

std::vector<WrongResult> compareResults(const Signature &signature, const Dispatch &dispatch,
                                        const Expectation &expectation,
                                        const Observation &observation) {
  std::vector<WrongResult> wrong;
  for (unsigned wave = 0; wave < std::min(expectation.returned.size(), observation.returned.size());
       ++wave) {
    const Value &active = dispatch.waves[wave % dispatch.waves.size()].active;
    for (unsigned part = 0; part < expectation.returned[wave].size(); ++part) {
      const ReturnedBits &expected = expectation.returned[wave][part];
      const Value &actual = observation.returned[wave][part];
      const Value differs = active & returnDiffers(expected, actual);
      // A shader returns integers in scalar registers, which have the value of one lane.
      const bool isScalar = signature.kind == EntryKind::Shader && actual.asConstant();
      if (mayHold(differs) && !(isScalar && mayHold(active & ~differs))) {
        const unsigned lane = *lanesOf(differs);
        wrong.push_back({wave, lane, part, expected.bits.lane(lane), actual.lane(lane)});
      }
    }
  }
  return wrong;
}

} // namespace

AddressMap::AddressMap(const Expectation &expectation, const MachineCode &code) {
  for (const PlacedObject &object : expectation.placed)
    if (const auto machineAddress =
            object.space == Space::Global ? code.addressOf(object.name) : std::nullopt)
      variables_.push_back({object.address, *machineAddress, object.size});
}

std::optional<uint64_t> AddressMap::translate(uint64_t address, bool fromMachine) const {
  if (!isPlaced(address))
    return address;
  for (const Variable &variable : variables_)
    if (const uint64_t offset =
            address - (fromMachine ? variable.machineAddress : variable.address);
        offset < variable.size)
      return (fromMachine ? variable.address : variable.machineAddress) + offset;
  return std::nullopt;
}

Value returnDiffers(const ReturnedBits &expected, const Value &actual) {
  const unsigned width = expected.bits.width();
  const Value defined =
      expected.defined.width() == 1 ? sext(expected.defined, width) : expected.defined;
  return ne((expected.bits ^ zext(actual, width)) & defined, 0);
}

Symptoms compare(const Signature &signature, const Dispatch &dispatch,
                 const Expectation &expectation, const Observation &observation,
                 const AddressMap &addresses) {
  Symptoms symptoms{.incidents = observation.incidents};
  // After a run that was cut short, everything is wrong.
  if (std::ranges::count(symptoms.incidents, Incident::Kind::Runaway, &Incident::kind) != 0)
    return symptoms;
  symptoms.bytes = MemoryComparison(expectation, observation, addresses).wrongBytes();
  if (!expectation.opaqueResults.empty())
    compareSources(expectation, observation, addresses, symptoms.bytes);
  if (!observation.guessed)
    compareRounded(expectation, observation, addresses, symptoms.bytes);
  symptoms.results = compareResults(signature, dispatch, expectation, observation);
  return symptoms;
}

} // namespace addrfuzz::comparison
