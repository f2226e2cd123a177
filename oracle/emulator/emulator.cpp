#include "oracle/emulator/emulator.h"

#include "oracle/buffer_descriptor.h"
#include "oracle/emulator/calling_convention.h"
#include "oracle/emulator/program.h"

#include <algorithm>
#include <cstring>
#include <deque>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

Region pagesOf(const Region &region) {
  const Value first = region.base & -pageBytes;
  return {first, ((region.base + region.size + (pageBytes - 1)) & -pageBytes) - first};
}

uint64_t ldsGranule(Generation generation) {
  switch (generation) {
  case Gfx6: return 256;
  case Gfx950: return 1280;
  case Gfx10_3:
  case Gfx11:
  case Gfx12: return 1024;
  case Gfx1250: return 2048;
  default: return 512;
  }
}

class AmdgcnCode final : public MachineCode {
public:
  AmdgcnCode(CodeObject object, Target target)
      : object_(std::move(object)), target_(std::move(target)), program_(object_, target_) {
    for (const Segment &segment : object_.segments())
      if (!segment.executable)
        collectData(segment);
  }

  Observation run(const Signature &signature, const Dispatch &dispatch,
                  const RunOptions &options) const override {
    Observation observation;
    observation.trace.reserve(64);
    Run run{target_,
            dispatch,
            options,
            observation,
            {dispatch.memories->global()},
            {dispatch.memories->uninitialised()}};
    mapMemory(run);
    try {
      const Entry entry = entryOf(object_, signature, target_);
      uint64_t stepsLeft = options.maxSteps;
      for (unsigned group = 0; group < dispatch.groups.size() && stepsLeft > 0; ++group)
        runGroup(run, group, entry, signature, stepsLeft);
    } catch (const Unmodelled &gap) {
      observation.unmodelled = gap.what;
    }
    observation.memory = std::move(run.global.bytes);
    return observation;
  }

  std::vector<ListingLine> listing(std::string_view function) const override {
    std::vector<ListingLine> lines;
    for (const auto &[offset, instruction] : object_.listing(function))
      lines.push_back({object_.symbol(function)->address + offset, instruction->text});
    return lines;
  }

  std::string instructionText(uint64_t pc) const override {
    const Instruction *instruction = object_.instructionAt(pc);
    return instruction ? instruction->text : "";
  }

  std::optional<uint64_t> addressOf(std::string_view variable) const override {
    if (const Symbol *symbol = object_.symbol(variable))
      return symbol->address;
    const std::vector<Symbol> &undefined = object_.image().undefinedSymbols;
    const auto found = std::ranges::find(undefined, variable, &Symbol::name);
    return found == undefined.end() ? std::nullopt : std::optional(found->address);
  }

private:
  struct DataWord {
    uint64_t address, bits;
  };

  /// Kernel descriptors are left out: no code reads them, and a batch has hundreds.
  void collectData(const Segment &segment) {
    std::string bytes = segment.bytes;
    bytes.resize((bytes.size() + 7) & ~size_t{7});
    uint64_t descriptorBytes = 0;
    for (const Symbol &symbol : object_.symbols()) {
      const uint64_t offset = symbol.address - segment.address;
      if (symbol.name.ends_with(".kd") && offset < bytes.size() &&
          symbol.size <= bytes.size() - offset) {
        std::memset(&bytes[offset], 0, symbol.size);
        descriptorBytes += symbol.size;
      }
    }
    for (size_t offset = 0; offset < bytes.size(); offset += 8) {
      DataWord word{segment.address + offset, 0};
      std::memcpy(&word.bits, &bytes[offset], 8);
      if (word.bits != 0)
        data_.push_back(word);
    }
    if (descriptorBytes < segment.size)
      dataSegments_.push_back(&segment);
  }

  void mapMemory(Run &run) const {
    run.writable = run.dispatch.objects;
    run.readable.reserve(run.writable.size() + 1);
    for (const Region &object : run.dispatch.objects)
      run.readable.push_back(pagesOf(object));
    run.readable.push_back(
        {u64(platform::dispatchPacket), u64(platform::runtimeEnd - platform::dispatchPacket)});
    for (const Segment *segment : dataSegments_) {
      const Region region{u64(segment->address), u64(segment->size)};
      run.readable.push_back(pagesOf(region));
      if (segment->writable)
        run.writable.push_back(region);
    }
    for (const DataWord &word : data_)
      run.global.bytes->store(u64(word.address), u64(word.bits), bit(true));
  }

  void runGroup(Run &run, unsigned index, const Entry &entry, const Signature &signature,
                uint64_t &stepsLeft) const {
    const uint64_t granule = ldsGranule(target_.generation);
    const Value ldsBytes =
        udiv(run.dispatch.dynamicLdsBytes + entry.ldsBytes + (granule - 1), granule) * granule;
    Workgroup group{
        index, {run.dispatch.memories->uninitialised()}, zext(ldsBytes, 64), entry.spansTwoUnits};
    std::deque<Wave> waves;
    for (unsigned position = 0; position < run.dispatch.waves.size(); ++position)
      startWave(waves.emplace_back(run, group, position), entry, signature);

    // A shader runs on into an epilogue that the driver appends.
    const uint64_t exit = signature.kind == EntryKind::Shader ? entry.end : returnAddress;
    const auto isDone = [](const Wave &wave) { return wave.state == Wave::State::Done; };
    while (!std::ranges::all_of(waves, isDone)) {
      for (Wave &wave : waves) {
        if (wave.state == Wave::State::AtBarrier)
          wave.state = Wave::State::Running;
        for (; wave.state == Wave::State::Running && wave.pc != exit; --stepsLeft) {
          if (stepsLeft == 0) {
            wave.runAway("the code does not end");
            return;
          }
          program_.step(wave);
        }
        if (wave.pc == exit)
          wave.state = Wave::State::Done;
      }
    }
    if (!signature.result.fields.empty())
      for (Wave &wave : waves)
        run.observation.returned.push_back(returnedValues(wave, signature));
  }

  CodeObject object_;
  Target target_;
  mutable Program program_;
  std::vector<DataWord> data_;
  std::vector<const Segment *> dataSegments_;
};

} // namespace

std::expected<std::unique_ptr<MachineCode>, std::string> loadAmdgcn(const Code &code,
                                                                    const Target &target) {
  const std::array<uint32_t, 4> scratch = BufferDescriptor::forScratch(target, platform::scratch);
  auto object =
      CodeObject::load(code, target, platform::codeObject,
                       {{"SCRATCH_RSRC_DWORD0", scratch[0]}, {"SCRATCH_RSRC_DWORD1", scratch[1]}});
  if (!object)
    return std::unexpected(object.error());
  return std::make_unique<AmdgcnCode>(*std::move(object), target);
}

} // namespace addrfuzz::emulator
