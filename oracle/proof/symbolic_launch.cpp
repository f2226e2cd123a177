#include "oracle/proof/symbolic_launch.h"

#include "oracle/launch_contents.h"
#include "oracle/proof/symbolic_memory.h"
#include "oracle/runtime_memory.h"
#include "support/hash.h"
#include "value/term.h"

#include <algorithm>
#include <bit>
#include <set>

namespace addrfuzz::proof {
namespace {

constexpr std::string_view globalContents = "global";
/// Objects lie anywhere below 2^46, with up to 1 TiB each, on the boundaries that allocators give.
constexpr unsigned addressBits = 46, sizeBits = 40, objectAlignmentBits = 4;
constexpr unsigned groupSizeBits = 11, localIdBits = 10;
/// A dynamic LDS size is rounded up to granules, which needs a division: keep it narrow.
constexpr unsigned ldsBits = 16;

class SymbolicMemories final : public MemorySource {
public:
  std::unique_ptr<Memory> global() const override {
    return std::make_unique<SymbolicMemory>(initial);
  }
  std::unique_ptr<Memory> zeroed() const override { return std::make_unique<SymbolicMemory>(); }
  std::unique_ptr<Memory> uninitialised() const override {
    return std::make_unique<SymbolicMemory>("leftovers" + std::to_string(++made_));
  }

  SymbolicMemory initial{std::string(globalContents), platform::dispatchPacket};

private:
  mutable unsigned made_ = 0;
};

class ExampleModel final : public Model {
public:
  ExampleModel(std::map<const Term *, uint64_t> values, const Launch &example)
      : values_(std::move(values)), contents_(std::make_shared<LaunchContents>(example)) {}

  uint64_t evaluate(const Value &value) override {
    return substitute_(terms::inSymbolicLane(value)).lane(0);
  }

private:
  std::optional<Value> leaf(const Term &term) {
    if (term.op == Op::Ballot)
      return u64(-evaluate(term.operands[0]));
    if (term.op == Op::Unknown && terms::nameOf(term) == globalContents)
      return Value::constant(8, contents_.read(evaluate(term.operands[0]), 1));
    if (term.op != Op::Variable && term.op != Op::Unknown)
      return std::nullopt;
    const auto known = values_.find(&term);
    return Value::constant(term.width, known == values_.end() ? mixBits(term.id) : known->second);
  }

  std::map<const Term *, uint64_t> values_;
  SparseMemory contents_;
  terms::Substitution substitute_{[this](const Term &term) { return leaf(term); }};
};

/// The variable that `value` is made of by widening.
const Term *variableIn(const Value &value) {
  const Term *widened = terms::match(value, Op::Concat);
  return widened ? widened->operands[1].term() : value.term();
}

std::vector<const Term *> globalReadsIn(std::span<const Value> conditions) {
  std::vector<const Term *> reads;
  for (const Term *term : terms::nodesOf(conditions))
    if (term->op == Op::Unknown && terms::nameOf(*term) == globalContents)
      reads.push_back(term);
  std::ranges::sort(reads, {}, &Term::id);
  return reads;
}

std::vector<Content> asContents(const std::map<uint64_t, uint8_t> &bytes) {
  std::vector<Content> contents;
  uint64_t end = UINT64_MAX;
  for (const auto &[offset, byte] : bytes) {
    if (offset != end)
      contents.push_back({offset, {}});
    if (offset != end || offset % 4 == 0)
      contents.back().words.push_back({.bytes = 0});
    Word &word = contents.back().words.back();
    word.bits |= uint64_t{byte} << 8 * word.bytes++;
    end = offset + 1;
  }
  return contents;
}

} // namespace

Launch shapeOf(const Signature &signature) {
  Launch launch{.kernel = signature.name};
  for (const Parameter &parameter : signature.parameters) {
    std::set<unsigned> pointers;
    for (const Field &field : parameter.fields)
      if (field.kind == Field::Kind::Pointer && field.bits >= 64)
        pointers.insert(field.bitOffset / 8 + (field.bits == 160 ? 4 : 0));
    if (parameter.type == "<4 x i32>")
      pointers.insert(0);
    std::vector<Word> &words = launch.arguments.emplace_back();
    for (unsigned at = 0; at < parameter.bytes; at += words.back().bytes) {
      words.push_back({.bytes = pointers.contains(at) ? 8 : std::min(4U, parameter.bytes - at)});
      if (!pointers.contains(at))
        continue;
      words.back().object = launch.objects.size();
      launch.objects.push_back({.name = "object" + std::to_string(launch.objects.size())});
    }
  }
  return launch;
}

SymbolicLaunch::SymbolicLaunch(const Kernel &kernel, Launch example, bool usesThreeAxes)
    : kernel_(kernel), example_(std::move(example)) {
  const Signature &signature = kernel.signature();
  dispatch_.symbolic = true;
  addObjects();
  addGrid(usesThreeAxes);
  for (size_t index = 0; index < example_.arguments.size(); ++index) {
    std::vector<ArgumentWord> &words = dispatch_.arguments.emplace_back();
    for (const Word &word : example_.arguments[index]) {
      const std::string name =
          "argument" + std::to_string(index) + "." + std::to_string(words.size());
      Value bits = unknown(name, 8 * word.bytes, resolve(word, example_.objects));
      if (signature.kind != EntryKind::Kernel && !signature.parameters[index].inRegister) {
        bits = freshVariable(8 * word.bytes);
        exampleValues_[bits.term()] = resolve(word, example_.objects);
      }
      words.push_back({bits, word.object});
    }
  }
  dispatch_.dynamicLdsBytes = example_.dynamicLdsBytes == 0
                                  ? u32(0)
                                  : zext(unknown("lds", ldsBits, example_.dynamicLdsBytes), 32);
  if (example_.dynamicLdsBytes > lowBits(ldsBits))
    dispatch_.dynamicLdsBytes = u32(example_.dynamicLdsBytes);
  dispatch_.dynamicStackBytes = u32(0);
  auto memories = std::make_shared<SymbolicMemories>();
  writeRuntimeMemory(dispatch_, signature, kernel.target(), memories->initial);
  dispatch_.memories = std::move(memories);
}

Value SymbolicLaunch::unknown(const std::string &name, unsigned width, uint64_t inExample) {
  Value made = variable(name, width);
  exampleValues_[made.term()] = inExample;
  return made;
}

void SymbolicLaunch::addObjects() {
  for (const MemoryObject &object : example_.objects) {
    const std::string name = "object" + std::to_string(dispatch_.objects.size());
    const Value blocks =
        unknown(name, addressBits - objectAlignmentBits, object.address >> objectAlignmentBits);
    const Region region{shl(zext(blocks, 64), objectAlignmentBits),
                        zext(unknown(name + ".size", sizeBits, object.size), 64)};
    require(uge(region.base, lowestObjectAddress));
    for (const Region &earlier : dispatch_.objects)
      require(ule(earlier.base + earlier.size, region.base) |
              ule(region.base + region.size, earlier.base));
    dispatch_.objects.push_back(region);
  }
}

void SymbolicLaunch::addGrid(bool usesThreeAxes) {
  const Signature &signature = kernel_.signature();
  const unsigned laneBits = std::countr_zero(kernel_.target().waveSize);
  WaveSlot wave{zext(unknown("wave", localIdBits - laneBits, 0), 32),
                symbolicLane(),
                bit(true),
                {u32(0), u32(0), u32(0)}};
  exampleValues_[variableIn(wave.lane)] = 0;
  wave.localId[0] =
      zext(concat(trunc(wave.index, localIdBits - laneBits), trunc(wave.lane, laneBits)), 32);
  const std::optional<Dim3> &required = signature.requiredGroupSize;
  const bool isFlat = required ? (*required)[1] * (*required)[2] == 1 : !usesThreeAxes;
  std::array<Value, 3> &group = dispatch_.groups.emplace_back();
  Value workItems = u32(1);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    Value &size = dispatch_.groupSize[axis], &count = dispatch_.groupCount[axis];
    size = required ? u32((*required)[axis])
           : axis > 0 && isFlat
               ? u32(1)
               : zext(unknown("size." + name, groupSizeBits, example_.groupSize[axis]), 32);
    // The grid's size in work-items must fit 32 bits, and later axes have 16-bit ids.
    const unsigned countBits = axis == 0 ? 32 - localIdBits : 16;
    count = zext(unknown("count." + name, countBits, example_.groupCount[axis]), 32);
    group[axis] = zext(
        unknown("group." + name, countBits, example_.groups.empty() ? 0 : example_.groups[0][axis]),
        32);
    if (!isFlat) {
      wave.localId[axis] = zext(freshVariable(localIdBits), 32);
      exampleValues_[variableIn(wave.localId[axis])] = 0;
    }
    require(ult(wave.localId[axis], size) & ult(group[axis], count) &
            ule(size, signature.maxGroupSize));
    workItems = workItems * size;
  }
  require(uge(workItems, signature.minGroupSize) & ule(workItems, signature.maxGroupSize));
  dispatch_.waves.push_back(std::move(wave));
}

Value SymbolicLaunch::hasAtMost(unsigned lanes) const {
  const auto &[x, y, z] = dispatch_.groupSize;
  return ule(x * y * z, std::max(lanes, kernel_.signature().minGroupSize));
}

Value SymbolicLaunch::inFirstLanes(const Value &condition, unsigned lanes) const {
  Value all = bit(true);
  for (unsigned lane = 0; lane < std::min(lanes, kernel_.target().waveSize); ++lane)
    all = all & (ule(dispatch_.groupSize[0], lane) | readLane(condition, u32(lane)));
  return all;
}

std::unique_ptr<Model> SymbolicLaunch::exampleModel(bool lastWorkItem) const {
  std::map<const Term *, uint64_t> values = exampleValues_;
  const unsigned waveSize = kernel_.target().waveSize,
                 position = lastWorkItem ? example_.groupSize[0] - 1 : 0;
  values[variableIn(dispatch_.waves[0].index)] = position / waveSize;
  values[variableIn(dispatch_.waves[0].lane)] = position % waveSize;
  return std::make_unique<ExampleModel>(std::move(values), example_);
}

Launch SymbolicLaunch::launchOf(Model &model, std::span<const Value> conditions) const {
  Launch launch = example_;
  launch.groups = {Dim3{}};
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.groupSize[axis] = model.evaluate(dispatch_.groupSize[axis]);
    launch.groupCount[axis] = model.evaluate(dispatch_.groupCount[axis]);
    launch.groups[0][axis] = model.evaluate(dispatch_.groups[0][axis]);
  }
  launch.dynamicLdsBytes = model.evaluate(dispatch_.dynamicLdsBytes);
  launch.dynamicStackBytes = 0;
  const std::vector<const Term *> reads = globalReadsIn(conditions);
  for (size_t index = 0; index < launch.objects.size(); ++index) {
    MemoryObject &object = launch.objects[index];
    object.address = model.evaluate(dispatch_.objects[index].base);
    object.size = model.evaluate(dispatch_.objects[index].size);
    std::map<uint64_t, uint8_t> bytes;
    for (const Term *read : reads)
      if (const uint64_t offset = model.evaluate(read->operands[0]) - object.address;
          offset < object.size)
        bytes.emplace(offset, model.evaluate(Value::ofTerm(read)));
    object.contents = asContents(bytes);
    object.fill = Fill::Random;
  }
  for (size_t index = 0; index < launch.arguments.size(); ++index) {
    for (size_t position = 0; position < launch.arguments[index].size(); ++position) {
      Word &word = launch.arguments[index][position];
      const uint64_t base = word.object ? launch.objects[*word.object].address : 0;
      word.bits = (model.evaluate(dispatch_.arguments[index][position].bits) - base) &
                  lowBits(8 * word.bytes);
      word.laneStep = 0;
    }
  }
  return launch;
}

} // namespace addrfuzz::proof
