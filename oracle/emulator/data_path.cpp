#include "oracle/emulator/data_path.h"

#include "oracle/emulator/rule.h"
#include "value/lanes.h"

namespace addrfuzz::emulator {
namespace {

const Rule scratchAllocation("scratch-allocation"), atomicAlignment("atomic-alignment");

/// A compiler may widen a load of the frame's last bytes; nothing faults there.
constexpr uint64_t scratchLoadSlack = 64;

struct Dword {
  Value bits, sources;
};
using Dwords = llvm::SmallVector<Dword, 4>;

Value liesIn(const std::vector<Region> &regions, const Place &place, const Value &length) {
  Value inside = bit(false);
  for (const Region &region : regions) {
    const Value offset = place.address - region.base;
    const Value starts = ult(offset, region.size);
    if (!mayHold(starts & place.active))
      continue;
    inside = inside | (starts & ule(length, region.size - offset));
    if (!mayHold(place.active & ~inside))
      break;
  }
  return inside;
}

/// One instruction's access to one place.
class Port {
public:
  Port(Wave &wave, Family family, AccessKind kind, unsigned bytes, Place place)
      : wave_(wave), family_(family), kind_(kind), bytes_(bytes), place_(std::move(place)),
        store_(place_.space == Space::Global ? wave.run.global
               : place_.space == Space::Lds  ? wave.group.lds
               : place_.space == Space::Gds  ? wave.run.gds
                                             : wave.scratch) {
    place_.address = place_.address.isConcrete()
                         ? place_.address
                         : wave.canonicalAddress(place_.space, place_.address, reaches(1));
    if (place_.inRange.width() != 0 &&
        !mayHold(wave.simplify(place_.active & ult(place_.inRange, bytes))))
      place_.inRange = {};
    checkAllocation();
    key_ = place_.space == Space::Private ? concat(place_.owner, trunc(place_.address, 32))
                                          : place_.address;
  }

  /// Adds what its lanes read to `loaded`, in which they are 0.
  void load(Dwords &loaded) {
    for (unsigned at = 0; at < bytes_; at += 4) {
      const unsigned size = std::min(4U, bytes_ - at);
      const Value lanes = reaches(at + size);
      Dword &dword = loaded[at / 4];
      const Value bits = zext(store_.bytes->load(key_ + at, size, lanes), 32);
      dword.bits = place_.inRange.width() == 0 && dword.bits.width() == 0
                       ? bits
                       : select(lanes, bits, dword.bits.width() == 0 ? u32(0) : dword.bits);
      if (wave_.run.options.followSources)
        dword.sources = select(place_.active, loadSources(at, size, place_.active), dword.sources);
    }
    record(loaded.front().bits);
  }

  void store(const Dwords &stored) {
    for (unsigned at = 0; at < bytes_; at += 4) {
      const unsigned size = std::min(4U, bytes_ - at);
      const Value lanes = reaches(at + size);
      store_.bytes->store(key_ + at, trunc(stored[at / 4].bits, 8 * size), lanes);
      if (wave_.run.options.followSources)
        storeSources(at, size, lanes, stored[at / 4].sources);
    }
    record(stored.front().bits);
  }

  Value update(const AtomicFunction &function, const Value &data, const Value &second) {
    atomicAlignment.forbid(wave_, family_, place_.active & ne(place_.address & (bytes_ - 1), 0),
                           place_.address);
    const Value lanes = reaches(bytes_);
    Value old = Value::constant(8 * bytes_, 0);
    const auto step = [&](const Value &active, auto view) {
      Value before = store_.bytes->load(view(key_), bytes_, active);
      store_.bytes->store(view(key_), function(before, view(data), view(second)), active);
      return before;
    };
    if (wave_.run.dispatch.symbolic) {
      old = select(lanes, step(lanes, std::identity()), old);
    } else {
      // Lanes take turns, lowest first.
      LaneArray olds{};
      for (const unsigned lane : lanesOf(lanes))
        olds[lane] = step(bit(true), [lane](const Value &value) {
                       return Value::constant(value.width(), value.lane(lane));
                     }).lane(0);
      old = Value::ofLanes(8 * bytes_, olds);
    }
    if (wave_.run.options.followSources) {
      SourceSets &sets = wave_.run.observation.sources;
      wave_.sources =
          sets.uniteLanes(sets.unite(wave_.sources, loadSources(0, bytes_, lanes)), lanes);
      storeSources(0, bytes_, lanes, wave_.sources);
    }
    record(old);
    return old;
  }

private:
  Value reaches(unsigned end) const {
    return place_.inRange.width() == 0 ? place_.active : place_.active & uge(place_.inRange, end);
  }

  void checkAllocation() {
    const bool loads = kind_ == AccessKind::Load;
    Incident stray{.family = family_, .lanes = bit(false), .address = place_.address};
    if (place_.space == Space::Global) {
      // A narrow atomic works on the whole dword around it, so only plain stores must be exact.
      const Value length = place_.inRange.width() == 0 ? u64(bytes_) : umin(place_.inRange, bytes_);
      stray.lanes = reaches(std::min(4U, bytes_)) &
                    ~liesIn(kind_ == AccessKind::Store ? wave_.run.writable : wave_.run.readable,
                            place_, length);
    } else if (place_.space == Space::Private) {
      const Value limit = wave_.scratchBytes + (loads ? scratchLoadSlack : 0);
      stray.lanes = reaches(1) & ult(bytesUpTo(place_.address, limit), bytes_);
      if (wave_.stackIsDynamic)
        scratchAllocation.note(wave_, stray.lanes & ult(place_.address, unboundedScratchBytes));
    } else if (!loads) {
      stray.lanes = place_.active & ~reaches(bytes_);
    }
    if (mayHold(stray.lanes)) {
      stray.what = loads ? "load outside every allocation" : "store outside every allocation";
      wave_.report(std::move(stray));
    }
  }

  Value loadSources(unsigned at, unsigned size, const Value &lanes) const {
    Observation &observation = wave_.run.observation;
    LaneArray sets{};
    for (const unsigned lane : lanesOf(lanes))
      for (unsigned byte = 0; byte < size; ++byte)
        sets[lane] = observation.sources.unite(
            sets[lane], store_.sources.read((key_.lane(lane) + at + byte) * 4, 4));
    // Loads from LDS and scratch are sources too, so that a wrong value can be traced to them.
    const Value address = place_.space == Space::Global ? key_ + at : u64(0);
    return observation.sources.unite(
        Value::ofLanes(32, sets),
        observation.sources.single(address, size, observation.trace.size(), lanes));
  }

  void storeSources(unsigned at, unsigned size, const Value &lanes, const Value &sources) {
    for (const unsigned lane : lanesOf(lanes)) {
      for (unsigned byte = 0; byte < size; ++byte) {
        const uint64_t address = key_.lane(lane) + at + byte;
        store_.sources.write(address * 4, 4, sources.lane(lane));
        if (place_.space == Space::Global)
          wave_.run.observation.storedSources[address] = sources.lane(lane);
      }
    }
  }

  void record(const Value &data) {
    std::vector<MachineEvent> &trace = wave_.run.observation.trace;
    if (trace.size() < maxTraceEvents)
      trace.push_back({wave_.pc, wave_.group.index, wave_.index, kind_, place_.space, family_,
                       bytes_, place_.active, place_.address,
                       trunc(data, 8 * std::min(4U, bytes_))});
  }

  Wave &wave_;
  Family family_;
  AccessKind kind_;
  unsigned bytes_;
  Place place_;
  Store &store_;
  Value key_;
};

Dwords loadFrom(Wave &wave, Family family, const Transfer &transfer, Places &places) {
  Dwords loaded((transfer.bytes + 3) / 4, {{}, u32(0)});
  for (Place &place : places)
    if (mayHold(place.active))
      Port(wave, family, AccessKind::Load, transfer.bytes, std::move(place)).load(loaded);
  for (Dword &dword : loaded)
    if (dword.bits.width() == 0)
      dword.bits = u32(0);
  if (transfer.signExtends && transfer.bytes < 4)
    loaded[0].bits = sext(trunc(loaded[0].bits, 8 * transfer.bytes), 32);
  return loaded;
}

void storeTo(Wave &wave, Family family, unsigned bytes, Places &places, const Dwords &stored) {
  for (Place &place : places)
    if (mayHold(place.active))
      Port(wave, family, AccessKind::Store, bytes, std::move(place)).store(stored);
}

void load(Wave &wave, Family family, const Transfer &transfer, Places &places,
          const DataOperands &operands) {
  unsigned position = operands.firstResultDword;
  for (Dword &dword : loadFrom(wave, family, transfer, places)) {
    wave.sources = dword.sources;
    if (transfer.half != Operand::Half::Whole) {
      const Value old = wave.read(*operands.result, 32), part = trunc(dword.bits, 16);
      dword.bits = transfer.half == Operand::Half::High ? concat(part, trunc(old, 16))
                                                        : concat(extract(old, 16, 16), part);
    }
    wave.writeDword(*operands.result, position++, dword.bits);
  }
}

void store(Wave &wave, Family family, const Transfer &transfer, Places &places,
           const Operand &data) {
  Dwords stored;
  for (unsigned at = 0; at < transfer.bytes; at += 4) {
    wave.sources = u32(0);
    const Value bits =
        lshr(wave.readDword(data, at / 4), transfer.half == Operand::Half::High ? 16 : 0);
    stored.push_back({bits, wave.sources});
  }
  storeTo(wave, family, transfer.bytes, places, stored);
}

void atomic(Wave &wave, Family family, const Transfer &transfer, Places &places,
            const DataOperands &operands) {
  const unsigned width = 8 * transfer.bytes;
  Operand following = *operands.data;
  following.first += transfer.bytes / 4;
  wave.sources = u32(0);
  const Value data = wave.read(*operands.data, width);
  const Value second =
      !transfer.hasSecondData
          ? data
          : wave.read(operands.secondData ? *operands.secondData : following, width);
  Value old = Value::constant(width, 0);
  for (const Place &place : places)
    if (mayHold(place.active))
      old = select(place.active, applyAtomic(wave, family, transfer, place, data, second), old);
  if (operands.result)
    wave.write(*operands.result, old);
}

} // namespace

Value bytesUpTo(const Value &offset, const Value &limit) {
  return select(ult(offset, limit), limit - offset, 0);
}

void moveData(Wave &wave, Family family, const Transfer &transfer, Places places,
              const DataOperands &operands) {
  switch (transfer.kind) {
  case AccessKind::Load: return load(wave, family, transfer, places, operands);
  case AccessKind::Store: return store(wave, family, transfer, places, *operands.data);
  case AccessKind::Atomic: return atomic(wave, family, transfer, places, operands);
  }
}

void copyData(Wave &wave, Family family, const Transfer &transfer, Places memory,
              const Place &lds) {
  Places shared{lds};
  const bool toLds = transfer.kind == AccessKind::Load;
  const Dwords data = loadFrom(wave, family, transfer, toLds ? memory : shared);
  // Before gfx1250 a narrow load is widened to a dword on its way.
  const unsigned bytes =
      wave.isIn({Generation::Gfx1250}) ? transfer.bytes : std::max(4U, transfer.bytes);
  storeTo(wave, family, bytes, toLds ? shared : memory, data);
}

Value applyAtomic(Wave &wave, Family family, const Transfer &transfer, Place place,
                  const Value &data, const Value &second) {
  return Port(wave, family, AccessKind::Atomic, transfer.bytes, std::move(place))
      .update(transfer.atomic, data, second);
}

BufferDescriptor readDescriptor(Wave &wave, const Operand &registers) {
  const auto half = [&](unsigned first) {
    return concat(wave.readDword(registers, first + 1), wave.readDword(registers, first));
  };
  return BufferDescriptor::decode(wave.run.target, half(0), half(2));
}

} // namespace addrfuzz::emulator
