// Loads, stores, and the intrinsics that copy and set memory.
#include "oracle/interpreter/reach.h"

namespace addrfuzz::interpreter {
namespace {

unsigned bytesOf(Slot slot) { return (slot.width + 7) / 8; }

/// Maths libraries index constant tables with bits of a float, and keep within them for any.
bool isTableLookup(Run &run, const Place &place) {
  const Cell &pointer = run[place.pointer];
  if (!run.followsSources || !mayHold(pointer.opaque & run.active()) ||
      mayHold(pointer.poison & run.active()))
    return false;
  const Variable *table =
      run.objects[pointer.origin.asConstant().value_or(NoObject) & ~placedBit].variable;
  return table && table->constant;
}

Value lanesOf(Run &run, const Place &place) {
  return place.enabled ? run.active() & run.definite(run[place.enabled], "mask") : run.active();
}

struct Chunk {
  Value skip, lanes;
  unsigned bytes;
};

/// Cuts a length, which may differ between lanes, into words and then single bytes.
std::vector<Chunk> chunksOf(Run &run, Slot lengthSlot) {
  const Value length = zext(run.definite(run[lengthSlot], "length"), 64);
  if (!length.isConcrete())
    run.fail(run.active(), {Rejection::Kind::TooLong, "the length is not a constant"});
  // Each float keeps its own sources, and otherwise each pointer its origin.
  const unsigned word = run.followsSources ? 4 : 8;
  const uint64_t longest = length.asConstant().value_or(run.largest(length, run.active()).lane(0));
  run.spend(longest / word);
  std::vector<Chunk> chunks;
  for (uint64_t at = 0; at + word <= longest; at += word)
    chunks.push_back({u64(at), run.active() & uge(length, at + word), word});
  const Value rest = length & (word - 1);
  for (unsigned at = 0; at + 1 < word; ++at)
    if (const Value lanes = run.active() & ugt(rest, at); mayHold(lanes))
      chunks.push_back({length - rest + at, lanes, 1});
  return chunks;
}

} // namespace

void execute(Run &run, const Load &load) {
  if (isTableLookup(run, load.place)) {
    run.expectation.reached[load.place.access] = true;
    for (const Part &part : load.parts)
      run[part.slot] = {.bits = Value::constant(part.slot.width, 0), .opaque = bit(true)};
    return;
  }
  run.spend(load.parts.size() - 1);
  Value uninitialised = lanesOf(run, load.place);
  Reach reach(run, load.place, AccessKind::Load, load.bytes, uninitialised);
  for (const Part &part : load.parts) {
    const Bytes bytes = reach.read(part.byteOffset, bytesOf(part.slot));
    uninitialised = uninitialised & bytes.uninitialised;
    Cell &cell = run[part.slot] = bytes.asCell(part.slot.width);
    cell.poison = run.inActive(cell.poison);
    cell.opaque = run.inActive(cell.opaque);
  }
  if (!mayHold(uninitialised))
    return;
  if (!run.dispatch.symbolic)
    run.fail(uninitialised,
             {Rejection::Kind::Undefined, "it reads uninitialised memory", load.place.access});
  // After a barrier, a work-item that this run does not see may have written it.
  run.forbid(uninitialised, {},
             run.wave->moment.waveEpoch == 0 ? Rejection::Kind::Undefined
                                             : Rejection::Kind::Opaque);
}

void execute(Run &run, const Store &store) {
  run.spend(store.parts.size() - 1);
  Reach reach(run, store.place, AccessKind::Store, store.bytes, lanesOf(run, store.place));
  for (const Part &part : store.parts)
    reach.write(part.byteOffset, Bytes::of(run[part.slot]));
}

void execute(Run &run, const Copy &copy) {
  const std::vector<Chunk> chunks = chunksOf(run, copy.length);
  std::vector<Bytes> moved;
  std::vector<Destination> sources;
  for (const Chunk &chunk : chunks) {
    Reach from(run, copy.from, AccessKind::Load, chunk.bytes, chunk.lanes, chunk.skip);
    moved.push_back(from.read(0, chunk.bytes));
    if (moved.size() == 1)
      sources = from.destinations();
  }
  for (size_t index = 0; index < chunks.size(); ++index) {
    const Chunk &chunk = chunks[index];
    Reach to(run, copy.to, AccessKind::Store, chunk.bytes, chunk.lanes, chunk.skip);
    to.write(0, moved[index]);
    if (index != 0 || copy.mayOverlap)
      continue;
    const Value length = zext(run[copy.length].bits, 64);
    for (const Destination &source : sources) {
      for (const Destination &destination : to.destinations()) {
        const Value distance = destination.address - source.address;
        if (source.object == destination.object)
          run.forbid(source.lanes & destination.lanes & ne(distance, 0) &
                         ult(umin(distance, -distance), length),
                     "its source and destination overlap");
      }
    }
  }
}

void execute(Run &run, const SetBytes &set) {
  for (const Chunk &chunk : chunksOf(run, set.length)) {
    Cell word{zext(run[set.byte].bits, 8 * chunk.bytes) * 0x0101'0101'0101'0101};
    word.inheritVagueness(run[set.byte]);
    Reach(run, set.to, AccessKind::Store, chunk.bytes, chunk.lanes, chunk.skip)
        .write(0, Bytes::of(word));
  }
}

} // namespace addrfuzz::interpreter
