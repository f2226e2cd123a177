#include "oracle/interpreter/reach.h"

#include "oracle/buffer_descriptor.h"

namespace addrfuzz::interpreter {
namespace {

/// The compiler merges neighbouring buffer accesses, and a merged one does not wrap to offset 0.
constexpr uint64_t lastUnmergedOffset = (uint64_t{1} << 32) - 64;

/// What all readings of a buffer's range check say. If neither holds, they disagree.
struct RangeCheck {
  Value inside, outside;
};

struct BufferOperands {
  Value index, offset, scalarOffset; ///< 64 bits wide.
  unsigned bytes;
};

RangeCheck checkRange(const Target &target, Place::Buffer kind, const BufferDescriptor &descriptor,
                      const BufferOperands &at) {
  const Value &records = descriptor.records, &stride = descriptor.stride;
  const Value end = at.offset + at.scalarOffset + at.bytes;
  const Value linearEnd = at.index * stride + end;
  const RangeCheck raw{ule(linearEnd, records), uge(at.offset, records)};
  const Value inRecord = ult(at.index, records) & ule(end, stride);
  const Value pastRecords = uge(at.index, records);
  const Generation generation = target.generation;
  const auto mode = [&](uint64_t number) { return eq(descriptor.rangeMode, number); };
  const Value unstrided = eq(stride, 0);

  if (generation == Generation::Gfx1250)
    return {raw.inside & (mode(0) | inRecord) & (unstrided | bit(kind != Place::Buffer::Scalar)),
            raw.outside & unstrided};
  const Value byBytes = unstrided & (generation < Generation::Gfx10_1 ? bit(true) : mode(3));
  if (kind == Place::Buffer::Scalar || kind == Place::Buffer::Fat)
    return {raw.inside & unstrided & (byBytes | mode(2)), raw.outside & byBytes};
  if (generation >= Generation::Gfx10_1)
    return {(mode(0) & inRecord) | (mode(1) & ~pastRecords) | (mode(2) & ne(records, 0)) |
                (mode(3) & raw.inside),
            select(mode(3), raw.outside, select(mode(2), eq(records, 0), pastRecords))};
  if (kind == Place::Buffer::Raw)
    return {raw.inside & (unstrided | inRecord), raw.outside & unstrided};
  // Whether gfx8 counts bytes or records is not known.
  return {select(unstrided, raw.inside & ~pastRecords,
                 inRecord & (raw.inside | bit(generation != Generation::Gfx8))),
          pastRecords & (raw.outside | ~unstrided)};
}

bool mayPointTo(AddressSpace addressSpace, Space space) {
  switch (addressSpace) {
  case Flat: return space != Space::Gds;
  case Gds: return space == Space::Gds;
  case Lds: return space == Space::Lds;
  case Private: return space == Space::Private;
  default: return space == Space::Global;
  }
}

} // namespace

Reach::Reach(Run &run, const Place &place, AccessKind kind, unsigned bytes, const Value &lanes,
             const Value &skip)
    : run_(run), place_(place), kind_(kind), bytes_(bytes), bytesInRange_(u64(bytes)) {
  if (mayHold(lanes))
    run.expectation.reached[place.access] = true;
  Cell pointer;
  Value reaching = lanes;
  if (place.buffer == Place::Buffer::None) {
    pointer = run[place.pointer];
    // A proof assumes that no address depends on placement or on a choice, as sampling demands.
    if (run.dispatch.symbolic)
      run.forbid(pointer.opaque & lanes, {});
    run.requireUntainted({.poison = pointer.poison & lanes, .opaque = pointer.opaque & lanes},
                         "address");
    pointer.bits = pointer.bits + trunc(skip, pointer.bits.width());
  } else {
    pointer = bufferPointer(skip, lanes);
    reaching = lanes & ne(bytesInRange_, 0);
  }
  const Value origin = run.resolve(pointer, place.addressSpace, reaching);
  Value lost = eq(origin, NoObject);
  run.forEachObject(origin, reaching, [&](Object &object, const Value &there) {
    if (mayPointTo(place.addressSpace, object.space))
      arrive(object, pointer.bits, there, skip.is(0));
    else
      lost = lost | there;
  });
  if (lost = lost & reaching; mayHold(lost) && !run.dispatch.symbolic)
    run.fail(lost, {Rejection::Kind::Undefined, "the address is in no object", place.access});
  run.forbid(lost, {});
}

Cell Reach::bufferPointer(const Value &skip, const Value &lanes) {
  const auto operand = [&](Slot slot, const char *role) {
    return slot ? zext(run_.definite(run_[slot], role), 64) : u64(0);
  };
  const Target &target = run_.program.target;
  const BufferDescriptor descriptor =
      BufferDescriptor::decode(target, operand(place_.descriptorLow, "descriptor"),
                               operand(place_.descriptorHigh, "descriptor"));
  const Value start = operand(place_.pointer, "offset");
  const BufferOperands at{operand(place_.index, "index"), start + skip,
                          operand(place_.scalarOffset, "scalar offset"), bytes_};
  run_.forbid(lanes & (descriptor.swizzled | descriptor.addsLane | ne(descriptor.strideScale, 1) |
                       ~(descriptor.isBuffer & descriptor.hasFormat)),
              "the descriptor is not that of a plain, bound buffer");
  const Value inBuffer = at.index * descriptor.stride + at.offset;
  const Value components = descriptor.base | start | at.scalarOffset | at.index * descriptor.stride;
  if (place_.buffer == Place::Buffer::Fat || place_.buffer == Place::Buffer::Scalar ||
      kind_ == AccessKind::Atomic)
    run_.forbid(lanes & ne(components & (place_.align - 1), 0),
                "the buffer's base or an offset is misaligned");

  RangeCheck check = checkRange(target, place_.buffer, descriptor, at);
  check.inside = check.inside & ule(inBuffer + bytes_, uint64_t{1} << 32);
  check.outside = check.outside & ule(at.offset + bytes_, lastUnmergedOffset) &
                  ule(inBuffer + at.scalarOffset + bytes_, uint64_t{1} << 32) &
                  bit(!place_.mustBeInRange);
  // A scalar load rounds the buffer's size down.
  if (place_.buffer == Place::Buffer::Scalar)
    check.inside = check.inside & ule(at.offset + bytes_, descriptor.records & ~uint64_t{3});
  bytesInRange_ = select(check.inside, u64(bytes_), 0);
  Value agreed = check.inside | check.outside;
  // Whole dwords of a raw access are checked one by one.
  if (bytes_ > 4 && kind_ != AccessKind::Atomic && !place_.mustBeInRange &&
      place_.buffer != Place::Buffer::Structured && mayHold(lanes & ~agreed)) {
    const RangeCheck first =
        checkRange(target, place_.buffer, descriptor, {at.index, at.offset, at.scalarOffset, 4});
    const RangeCheck atEnd = checkRange(target, place_.buffer, descriptor,
                                        {at.index, descriptor.records, at.scalarOffset, 4});
    const Value split = ~agreed & first.inside & atEnd.outside & eq(at.scalarOffset, 0) &
                        eq(descriptor.stride, 0) & ule(at.offset + bytes_, lastUnmergedOffset) &
                        eq((components | at.offset | descriptor.records) & 3, 0);
    bytesInRange_ = select(split, descriptor.records - at.offset, bytesInRange_);
    agreed = agreed | split;
  }
  run_.forbid(lanes & ~agreed, "readings of the buffer's range check disagree");
  return {.bits = descriptor.base + inBuffer + at.scalarOffset,
          .origin = run_[place_.descriptorLow].origin};
}

void Reach::arrive(Object &object, const Value &pointer, const Value &lanes, bool checkAlignment) {
  const Value offset = run_.offsetIn(object, pointer);
  const Value outside =
      bytesInRange_.asConstant() && object.size.asConstant() && object.size.lane(0) >= bytes_
          ? ugt(offset, object.size - bytesInRange_)
          : ugt(offset, object.size) | ult(object.size - offset, bytesInRange_);
  const Value misalignment = pointer & (checkAlignment ? place_.align - 1 : 0);
  if (const Value wrong = lanes & either(outside, ne(misalignment, 0)); mayHold(wrong))
    refuse(object, offset, wrong, misalignment);
  if (object.placed() && place_.align > object.align)
    run_.forbid(lanes, "it is more aligned than its object need be");
  // No object wraps around its address space, so the compiler may split an access in 32 bits.
  if (place_.addressSpace == Constant32)
    run_.forbid(lanes & ne(lshr(object.base, 32), lshr(object.base + object.size, 32)),
                "its object does not fit the 4 GiB that 32-bit constant pointers reach");
  if (object.space == Space::Private) {
    run_.forbid(lanes & ~(object.live & bit(object.wave == run_.wave->moment.wave)),
                "its alloca is not alive");
  }
  if ((place_.excludedSpaces >> static_cast<unsigned>(object.space) & 1) != 0)
    run_.forbid(lanes, "it reaches an address space against its metadata");
  if (kind_ != AccessKind::Load)
    object.written = either(object.written, run_.inAnyLane(lanes));
  if (place_.invariant)
    object.assumedConstant = either(object.assumedConstant, run_.inAnyLane(lanes));

  run_.storageOf(object);
  const bool global = object.space == Space::Global;
  const Value address = !global                 ? zext(trunc(pointer, 32), 64)
                        : pointer.width() == 64 ? pointer
                                                : object.base + offset;
  auto &events = run_.expectation.trace;
  destinations_.push_back({&object, lanes,
                           object.space == Space::Private ? offset + object.storageOffset : address,
                           events.size()});
  if (events.size() < maxTraceEvents)
    events.push_back({place_.access, run_.wave->moment.group, run_.wave->moment.wave, kind_,
                      object.space, bytes_, lanes, address, u32(0)});
  if (kind_ == AccessKind::Load && !object.assumedConstant.is(1))
    for (unsigned at = 0; at < bytes_; at += bytesInRange_.is(bytes_) || bytes_ <= 4 ? bytes_ : 4)
      run_.log(object, {.kind = kind_,
                        .bytes = bytesInRange_.is(bytes_) ? bytes_ : std::min(4U, bytes_ - at),
                        .address = destinations_.back().address + at,
                        .lanes = lanes & ugt(bytesInRange_, at),
                        .access = place_.access});
}

void Reach::refuse(const Object &object, const Value &offset, const Value &wrong,
                   const Value &misalignment) {
  if (run_.dispatch.symbolic) {
    run_.forbid(wrong, {});
    return;
  }
  const unsigned width = object.space == Space::Global || place_.addressSpace == Flat ? 64 : 32;
  const Miss miss{object.inLaunch, misalignment.lane(*lanesOf(wrong))};
  const unsigned first = *lanesOf(wrong);
  const std::string where = "offset " + std::to_string(signExtend(offset.lane(first), width));
  run_.fail(wrong, {Rejection::Kind::Undefined,
                    miss.misalignment != 0
                        ? "the address is not aligned to " + std::to_string(place_.align)
                        : where + " is outside the " + std::to_string(object.size.lane(first)) +
                              " bytes of " + std::string(object.name),
                    place_.access, miss});
}

Value Reach::lanesInRange(const Destination &destination, unsigned at, unsigned bytes) {
  if (bytesInRange_.is(bytes_))
    return destination.lanes;
  const Value inside = uge(bytesInRange_, at + bytes);
  run_.forbid(destination.lanes & ~inside & ugt(bytesInRange_, at),
              "an element straddles the end of its buffer");
  return destination.lanes & inside;
}

void Reach::trace(const Destination &destination, const Value &data) {
  if (destination.event < run_.expectation.trace.size())
    run_.expectation.trace[destination.event].data = trunc(data, std::min(32U, data.width()));
}

Bytes Reach::read(unsigned at, unsigned bytes) {
  Bytes all = Bytes::plain(Value::constant(8 * bytes, 0));
  for (const Destination &destination : destinations_) {
    const Value lanes = lanesInRange(destination, at, bytes), address = destination.address + at;
    Bytes found = destination.object->storage->read(address, bytes, lanes);
    if (const Value fresh = found.fresh & lanes; mayHold(fresh) && destination.object->inLaunch)
      found.sources = select(
          found.fresh, run_.expectation.sources.single(address, bytes, destination.event, fresh),
          found.sources);
    if (at == 0)
      trace(destination, found.data);
    const bool only = &destination == destinations_.data() && bytesInRange_.is(bytes_);
    all = only ? std::move(found) : select(lanes, found, all);
  }
  return all;
}

void Reach::write(unsigned at, Bytes bytes) {
  const unsigned size = bytes.data.width() / 8;
  if (mayHold(run_.frame->doubtful))
    bytes =
        select(run_.frame->doubtful, Bytes::of({.bits = bytes.data, .opaque = bit(true)}), bytes);
  for (const Destination &destination : destinations_) {
    const Value lanes = lanesInRange(destination, at, size), address = destination.address + at;
    destination.object->storage->write(address, bytes, lanes);
    if (at == 0)
      trace(destination, bytes.data);
    run_.log(*destination.object,
             {.kind = kind_,
              .bytes = size,
              .address = address,
              .lanes = lanes,
              .data = bytes.data,
              .vague = select(ne(bytes.tags, 0), Value::constant(8 * size, 0), bytes.vague),
              .access = place_.access});
  }
}

} // namespace addrfuzz::interpreter
