#include "oracle/r600/wavefront.h"

#include "oracle/sparse_memory.h"
#include "support/hash.h"
#include "value/lanes.h"

#include <algorithm>

namespace addrfuzz::r600 {
namespace {

struct Unmodelled {
  std::string what;
};

struct Dword {
  Value bits;
  Value sources = u32(0);
};

class Wavefront {
public:
  Wavefront(const Target &target, const Dispatch &dispatch, const RunOptions &options,
            unsigned group, unsigned wave, Observation &observation)
      : target_(target), dispatch_(dispatch), options_(options), group_(group), wave_(wave),
        observation_(observation), memory_(*observation.memory),
        active_(dispatch.waves[wave].active) {
    // What a register holds before it is written must not pass for a right value.
    for (unsigned at = 0; at < registers_.size(); ++at)
      registers_[at].bits = u32(mixBits(at));
    for (unsigned axis = 0; axis < 3; ++axis) {
      at(0, axis).bits = dispatch.waves[wave].localId[axis];
      at(1, axis).bits = dispatch.groups[group][axis];
    }
  }

  void operator()(const AluClause &clause) {
    // Neither the last group's results nor the index outlive a clause.
    previous_ = {};
    index_ = {};
    for (const AluGroup &group : clause.groups)
      run(clause, group);
  }

  void operator()(const Fetch &fetch) {
    pc_ = fetch.pc;
    const Value base = zext(at(fetch.address.number, fetch.address.channel).bits, 64);
    const Value offset = choose("r600-fetch-offset", {"unsigned", u64(fetch.offset)},
                                {"signed", u64(signExtend(fetch.offset, 16))});
    const bool isConstant = fetch.from == Fetch::From::ConstantBuffer;
    const Value sum = (isConstant ? base * 16 : base) + offset;
    const Value inBuffer = choose("r600-fetch-wrap", {"wraps", sum & UINT32_MAX}, {"no-wrap", sum});
    if (fetch.from == Fetch::From::Global)
      checkAllocation(inBuffer, fetch.bytes, AccessKind::Load, active_);
    else
      report(active_ & ugt(inBuffer, platform::constantBufferBytes - fetch.bytes), inBuffer,
             "load outside every allocation");
    const Value address = inBuffer + (isConstant ? constantBuffer(fetch.buffer)
                                      : fetch.from == Fetch::From::Arguments ? platform::kernarg
                                                                             : 0);
    std::array<Dword, channelCount> loaded;
    for (unsigned dword = 0; 4 * dword < fetch.bytes; ++dword)
      loaded[dword] = load(address + 4 * dword, std::min(fetch.bytes, 4U));
    record(AccessKind::Load, Space::Global, address, fetch.bytes, loaded[0].bits, active_);
    for (unsigned dword = 0; 4 * dword < fetch.bytes; ++dword)
      at(fetch.result.number, dword) = loaded[dword];
  }

  void operator()(const Store &store) {
    pc_ = store.pc;
    const Value address = zext(at(store.address.number, store.address.channel).bits, 64) * 4;
    const Dword &first = at(store.data.number, 0);
    if (store.dwords != 0) {
      checkAllocation(address, 4 * store.dwords, AccessKind::Store, active_);
      for (unsigned dword = 0; dword < store.dwords; ++dword)
        write(address + 4 * dword, at(store.data.number, dword), active_);
      record(AccessKind::Store, Space::Global, address, 4 * store.dwords, first.bits, active_);
      return;
    }
    // Byte by byte, so that lanes which share a dword all leave their mark.
    for (unsigned byte = 0; byte < 4; ++byte) {
      const Value bits = extract(first.bits, 8 * byte, 8);
      const Value mask = extract(at(store.data.number, 3).bits, 8 * byte, 8);
      const Value lanes = active_ & ne(bits | mask, 0);
      if (!mayHold(lanes))
        continue;
      const Value merged = (memory_.load(address + byte, 1, lanes) & ~mask) | bits;
      checkAllocation(address + byte, 1, AccessKind::Store, lanes);
      write(address + byte, {merged, first.sources}, lanes);
      record(AccessKind::Store, Space::Global, address + byte, 1, merged, lanes);
    }
  }

private:
  struct Outcome {
    std::string_view reading;
    Value result;
  };

  static uint64_t constantBuffer(unsigned number) {
    return number == 0 ? platform::kernarg
                       : platform::constantBuffers + number * platform::constantBufferBytes;
  }

  Dword &at(unsigned number, unsigned channel) {
    return registers_[number * channelCount + channel];
  }

  /// The first outcome is the rule's default.
  Value choose(std::string_view name, Outcome chosen, Outcome other) {
    const Value differs = active_ & ne(chosen.result, other.result);
    if (!mayHold(differs))
      return chosen.result;
    if (options_.readings)
      if (const auto fixed = options_.readings->find(name);
          fixed != options_.readings->end() && fixed->second == other.reading)
        std::swap(chosen, other);
    observation_.ruleUses.push_back(
        {findRule(name, target_.generation), pc_, differs, other.reading});
    return chosen.result;
  }

  void report(const Value &lanes, const Value &address, const char *what,
              std::string_view rule = {}) {
    if (mayHold(lanes))
      observation_.incidents.push_back({Incident::Kind::Stray, pc_, group_, wave_, Family::R600,
                                        lanes, address, findRule(rule, target_.generation), what});
  }

  /// A load may stray within the pages of an object, and a store not at all.
  void checkAllocation(const Value &address, unsigned bytes, AccessKind kind, Value lanes) {
    const bool loads = kind == AccessKind::Load;
    const uint64_t unit = loads ? pageBytes : 1;
    for (const Region &object : dispatch_.objects) {
      const Value first = object.base & -unit,
                  end = (object.base + object.size + (unit - 1)) & -unit;
      lanes = lanes & ~(uge(address, first) & ult(address, end) & ule(address + bytes, end));
    }
    report(lanes, address,
           loads ? "load outside every allocation" : "store outside every allocation");
  }

  void record(AccessKind kind, Space space, const Value &address, unsigned bytes, const Value &data,
              const Value &lanes) {
    if (observation_.trace.size() < maxTraceEvents)
      observation_.trace.push_back({pc_, group_, wave_, kind, space, Family::R600, bytes, lanes,
                                    address, trunc(data, 8 * std::min(bytes, 4U))});
  }

  Value unite(const Value &left, const Value &right) {
    return options_.followSources ? observation_.sources.unite(left, right) : left;
  }

  Value simplified(const Value &address, const Value &lanes) const {
    return options_.explorer ? options_.explorer->canonicalAddress(Space::Global, address, lanes)
                             : address;
  }

  /// Its source is the next event of the trace.
  Dword load(const Value &address, unsigned bytes) {
    Dword loaded{zext(memory_.load(simplified(address, active_), bytes, active_), 32)};
    if (!options_.followSources)
      return loaded;
    LaneArray stored{};
    for (const unsigned lane : lanesOf(active_))
      for (unsigned byte = 0; byte < bytes; ++byte)
        if (const auto found = observation_.storedSources.find(address.lane(lane) + byte);
            found != observation_.storedSources.end())
          stored[lane] = observation_.sources.unite(stored[lane], found->second);
    loaded.sources =
        unite(Value::ofLanes(32, stored),
              observation_.sources.single(address, bytes, observation_.trace.size(), active_));
    return loaded;
  }

  void write(const Value &address, const Dword &data, const Value &lanes) {
    memory_.store(simplified(address, lanes), data.bits, lanes);
    if (options_.followSources)
      for (const unsigned lane : lanesOf(lanes))
        for (unsigned byte = 0; byte < data.bits.width() / 8; ++byte)
          observation_.storedSources[address.lane(lane) + byte] = data.sources.lane(lane);
  }

  /// Calls `visit` with each register that some lanes index, and those lanes. Gives its byte
  /// offset.
  Value forEachIndexed(const Register &base, auto visit) {
    if (index_.width() == 0)
      throw Unmodelled{"an indexed register in a clause that has not set the index"};
    if (!index_.isConcrete())
      throw Unmodelled{"a register index that depends on the inputs"};
    const Value number = index_ + base.number, offset = sext(number, 64) * 4;
    const Value outside = active_ & uge(number, registerCount);
    report(outside, offset, "index outside the registers", "r600-register-index");
    for (Value left = active_ & ~outside; mayHold(left);) {
      const uint64_t next = number.lane(*lanesOf(left));
      const Value lanes = left & eq(number, next);
      visit(at(next, base.channel), lanes);
      left = left & ~lanes;
    }
    return offset;
  }

  Dword read(const Register &source) {
    if (!source.indexed)
      return at(source.number, source.channel);
    Dword found{u32(0)};
    const Value offset = forEachIndexed(source, [&](const Dword &each, const Value &lanes) {
      found = {select(lanes, each.bits, found.bits), select(lanes, each.sources, found.sources)};
    });
    if (options_.followSources)
      found.sources =
          unite(found.sources,
                observation_.sources.single(u64(0), 4, observation_.trace.size(), active_));
    record(AccessKind::Load, Space::Private, offset, 4, found.bits, active_);
    return found;
  }

  void write(const Register &result, const Dword &data) {
    if (!result.indexed) {
      at(result.number, result.channel) = data;
      return;
    }
    const Value offset = forEachIndexed(result, [&](Dword &each, const Value &lanes) {
      each = {select(lanes, data.bits, each.bits), select(lanes, data.sources, each.sources)};
    });
    record(AccessKind::Store, Space::Private, offset, 4, data.bits, active_);
  }

  Dword readCache(const CacheWindow &window, const Register &where) {
    const unsigned vector = window.first + where.number;
    const Value address = u64(constantBuffer(window.buffer) + 16 * vector + 4 * where.channel);
    if (vector >= window.end)
      report(active_, address, "constant outside the locked cache lines", "r600-constant-cache");
    if (window.buffer == 0)
      return {memory_.load(address, 4, active_)};
    Dword loaded = load(address, 4);
    record(AccessKind::Load, Space::Global, address, 4, loaded.bits, active_);
    return loaded;
  }

  Dword read(const AluClause &clause, const AluGroup &group, const Operand &operand) {
    const unsigned slot = operand.where.channel;
    switch (operand.kind) {
    case Operand::Kind::Register: return read(operand.where);
    case Operand::Kind::Constant: return {u32(operand.bits)};
    case Operand::Kind::Cache: return readCache(clause.windows[operand.bits], operand.where);
    case Operand::Kind::LdsQueue:
      if (ldsResult_.bits.width() == 0)
        throw Unmodelled{"a read of the LDS queue while it is empty"};
      return std::exchange(ldsResult_, {});
    case Operand::Kind::Literal:
      if (slot >= group.literals.size())
        throw Unmodelled{"a literal that its group lacks"};
      return {u32(group.literals[slot])};
    case Operand::Kind::Previous:
      if (previous_[slot].bits.width() == 0)
        throw Unmodelled{"the previous result of a slot that was idle"};
      return previous_[slot];
    }
    std::unreachable();
  }

  /// llc moves small private arrays to LDS. With no barrier modelled, each wavefront has its own.
  void accessLds(const AluInstruction &alu, const Value &address, Dword data) {
    const unsigned bytes = alu.op->ldsBytes;
    const bool writes = alu.effect == AluInstruction::Effect::WriteLds;
    if (!lds_)
      lds_ = dispatch_.memories->uninitialised();
    if (!writes && ldsResult_.bits.width() != 0)
      throw Unmodelled{"more than one result in the LDS queue"};
    if (writes)
      lds_->store(address, trunc(data.bits, 8 * bytes), active_);
    else
      data = {alu.op->compute(lds_->load(address, bytes, active_), {}, {})};
    for (unsigned byte = 0; options_.followSources && byte < bytes; ++byte) {
      if (writes)
        ldsSources_.store((address + byte) * 4, data.sources, active_);
      else
        data.sources = unite(data.sources, ldsSources_.load((address + byte) * 4, 4, active_));
    }
    record(writes ? AccessKind::Store : AccessKind::Load, Space::Lds, address, bytes, data.bits,
           active_);
    if (!writes)
      ldsResult_ = std::move(data);
  }

  void run(const AluClause &clause, const AluGroup &group) {
    const bool hasFifthSlot = target_.isIn({Generation::Evergreen});
    std::array<Dword, transcendentalSlot + 1> results;
    std::array<const AluInstruction *, transcendentalSlot + 1> inSlot{};
    for (const AluInstruction &alu : group.instructions) {
      pc_ = alu.pc;
      unsigned slot = alu.result.channel;
      if (hasFifthSlot && (alu.op->transcendental || inSlot[slot]))
        slot = transcendentalSlot;
      if (std::exchange(inSlot[slot], &alu))
        throw Unmodelled{"two instructions in one slot"};
      std::array<Value, 3> operands;
      for (size_t position = 0; position < alu.operands.size(); ++position) {
        Dword operand = read(clause, group, alu.operands[position]);
        operands[position] = std::move(operand.bits);
        results[slot].sources = unite(results[slot].sources, operand.sources);
      }
      if (alu.op->ldsBytes != 0)
        accessLds(alu, zext(operands[0], 64), {operands[1], results[slot].sources});
      else
        results[slot].bits = alu.op->compute(operands[0], operands[1], operands[2]);
    }
    Value index = index_;
    for (unsigned slot = 0; slot < inSlot.size(); ++slot) {
      if (!inSlot[slot])
        continue;
      pc_ = inSlot[slot]->pc;
      if (inSlot[slot]->effect == AluInstruction::Effect::Write)
        write(inSlot[slot]->result, results[slot]);
      else if (inSlot[slot]->effect == AluInstruction::Effect::SetIndex)
        index = results[slot].bits;
    }
    index_ = index;
    previous_ = std::move(results);
  }

  const Target &target_;
  const Dispatch &dispatch_;
  const RunOptions &options_;
  unsigned group_, wave_;
  Observation &observation_;
  Memory &memory_;
  const Value &active_;
  uint64_t pc_ = 0;
  std::array<Dword, registerCount * channelCount> registers_;
  std::array<Dword, transcendentalSlot + 1> previous_; ///< PV and PS.
  Value index_;                                        ///< AR.x.
  std::unique_ptr<Memory> lds_;
  SparseMemory ldsSources_;
  Dword ldsResult_; ///< OQAP.
};

} // namespace

void runWavefront(std::span<const Step> program, const Target &target, const Dispatch &dispatch,
                  const RunOptions &options, unsigned group, unsigned wave,
                  Observation &observation) try {
  Wavefront wavefront(target, dispatch, options, group, wave, observation);
  for (const Step &step : program)
    std::visit(wavefront, step);
} catch (const Unmodelled &gap) {
  observation.unmodelled = gap.what;
}

} // namespace addrfuzz::r600
