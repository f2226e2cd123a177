// Where a run's objects lie, and which one an address belongs to.
#include "oracle/interpreter/run.h"
#include "oracle/r600/constant_buffers.h"
#include "oracle/runtime_memory.h"

namespace addrfuzz::interpreter {
namespace {

/// No flat pointer reaches GDS, so any unused range serves.
constexpr uint64_t gdsAperture = 0x3000'0000'0000'0000;
constexpr uint64_t dispatchPacketBytes = 64;

} // namespace

Object &Run::addObject(Object object, bool placed) {
  if (objects.size() == placedBit)
    fail(bit(false), {Rejection::Kind::TooLong, "the IR makes too many allocas"});
  object.origin = objects.size() | (placed ? placedBit : 0);
  return objects.emplace_back(std::move(object));
}

void Run::addObjects() {
  addObject({}, false);
  addObject({.name = "the kernel arguments",
             .base = u64(platform::kernarg),
             .size = u64(kernargBytes(program.signature)),
             .assumedConstant = bit(true)},
            false);
  addObject({.name = "the dispatch packet",
             .base = u64(platform::dispatchPacket),
             .size = u64(dispatchPacketBytes),
             .assumedConstant = bit(true)},
            false);
  addObject({.name = "the constant buffers",
             .base = u64(platform::constantBuffers),
             .size = u64(platform::constantBufferCount * platform::constantBufferBytes),
             .assumedConstant = bit(true)},
            false);
  addObject({.name = "dynamic LDS", .space = Space::Lds, .isDynamicLds = true}, false);
  addVariables();
  firstLaunchObject_ = objects.size();
  for (unsigned index = 0; index < dispatch.objects.size(); ++index)
    addObject({.name = "its object",
               .base = dispatch.objects[index].base,
               .size = dispatch.objects[index].size,
               .inLaunch = index},
              false);
  claimArgumentObjects();
  splitAbsoluteLds();
}

void Run::addVariables() {
  uint64_t global = platform::moduleVariables, lds = 0, gds = 0;
  const auto place = [](uint64_t &top, const Variable &variable) {
    const uint64_t start = (top + variable.align - 1) & -variable.align;
    top = start + variable.size;
    return start;
  };
  for (const Variable &variable : program.variables) {
    const uint64_t base = variable.space == Space::Global ? place(global, variable)
                          : variable.space == Space::Gds
                              ? gdsAperture + place(gds, variable)
                              : platform::sharedAperture + place(lds, variable);
    addObject({.name = variable.name,
               .space = variable.space,
               .base = u64(base),
               .size = u64(variable.size),
               .align = variable.align,
               .variable = &variable,
               .isDynamicLds = variable.dynamicLds,
               .assumedConstant = bit(variable.constant)},
              true);
  }
  const Value dynamicBytes = zext(dispatch.dynamicLdsBytes, 64);
  for (Object &object : objects) {
    if (object.variable && object.isDynamicLds) {
      object.base = u64(platform::sharedAperture + ((lds + object.align - 1) & -object.align));
      object.size = dynamicBytes;
    }
  }
  // Absolute offsets are safe above all static LDS and below the end of what the launch adds.
  const uint64_t staticLdsAtMost = program.staticLdsAtMost;
  objects[AbsoluteLds].base = u64(platform::sharedAperture + staticLdsAtMost);
  objects[AbsoluteLds].size = umax(dynamicBytes, staticLdsAtMost) - staticLdsAtMost;
}

/// LDS arguments of which one is noalias each own the bytes up to the next.
void Run::splitAbsoluteLds() {
  std::vector<std::pair<size_t, Value>> starts;
  bool noAlias = false;
  for (size_t index = 0; index < program.inputs.size(); ++index) {
    if (const Input &part = program.inputs[index]; part.isLdsPointer) {
      starts.emplace_back(index,
                          zext(dispatch.argumentBits(part.argument, part.bitOffset, 32), 64));
      noAlias |= part.noAlias;
    }
  }
  // With no LDS argument, the compiler is free to move allocas there.
  if (starts.empty() && program.hasAllocas && program.signature.kind == EntryKind::Kernel)
    objects[AbsoluteLds].size = u64(0);
  if (!noAlias || starts.size() < 2)
    return;
  ldsArgumentOrigins_.resize(program.inputs.size());
  const Value lowest = objects[AbsoluteLds].base - platform::sharedAperture;
  for (const auto &[index, start] : starts) {
    Value end = lowest + objects[AbsoluteLds].size;
    for (const auto &[otherIndex, other] : starts)
      if (otherIndex != index)
        end = select(uge(other, start), umin(other, end), end);
    ldsArgumentOrigins_[index] =
        addObject({.name = "its part of dynamic LDS",
                   .space = Space::Lds,
                   .base = start + platform::sharedAperture,
                   .size = select(ule(lowest, start) & ule(start, end), end - start, 0),
                   .isDynamicLds = true},
                  false)
            .origin;
  }
  objects[AbsoluteLds].size = u64(0);
}

Value Run::resolve(const Cell &pointer, AddressSpace addressSpace, const Value &lanes) {
  if (!mayHold(lanes & eq(pointer.origin, NoObject)))
    return pointer.origin;
  Value found = originNumber(addressSpace == Lds ? AbsoluteLds : NoObject);
  if (addressSpace != Lds && addressSpace != Gds && addressSpace != Private) {
    // An object's end counts as in it, unless another starts there.
    for (size_t index = 0; index < dispatch.objects.size(); ++index) {
      const Object &object = objects[firstLaunchObject_ + index];
      if (object.noAlias)
        continue;
      const Value offset = offsetIn(object, pointer.bits);
      found = select(ult(offset, object.size) | (eq(offset, object.size) & eq(found, NoObject)),
                     originNumber(object.origin), found);
    }
  }
  return select(eq(pointer.origin, NoObject), found, pointer.origin);
}

Value Run::offsetIn(const Object &object, const Value &pointer) const {
  if (pointer.width() == 64)
    return pointer - object.base;
  if (object.space == Space::Global)
    return concat(u32(frame->function->constant32HighBits), zext(pointer, 32)) - object.base;
  return zext(zext(pointer, 32) - trunc(object.base, 32), 64);
}

Storage &Run::storageOf(Object &object) {
  if (object.storage)
    return *object.storage;
  if (object.variable && !object.variable->unmodelled.empty())
    fail(active(), {Rejection::Kind::Unmodelled, object.variable->unmodelled});
  const bool filled =
      object.isDynamicLds && !object.placed() && program.signature.kind != EntryKind::Kernel;
  object.storage = object.space == Space::Global
                       ? global_
                       : std::make_shared<Storage>(
                             *dispatch.memories,
                             filled ? Storage::Kind::Filled : Storage::Kind::Empty, followsSources);
  if (object.placed() && !object.accessed && (!object.variable || object.size.asConstant()))
    expectation.placed.push_back(
        {std::string(object.name), object.space,
         object.base.lane(0) & lowBits(object.space == Space::Global ? 64 : 32),
         object.size.asConstant().value_or(0)});
  object.accessed = true;
  if (object.variable && object.space == Space::Global)
    initialise(object);
  return *object.storage;
}

void Run::initialise(Object &object) {
  const Variable &variable = *object.variable;
  spend(variable.size / 256);
  for (uint64_t at = 0; at < variable.size; at += 8) {
    const unsigned bytes = std::min<uint64_t>(8, variable.size - at);
    uint64_t data = 0, undefined = 0;
    for (unsigned index = 0; index < bytes; ++index) {
      data |= uint64_t{variable.bytes[at + index]} << 8 * index;
      undefined |= uint64_t{variable.undefined[at + index]} << 8 * index;
    }
    Bytes word = Bytes::plain(Value::constant(8 * bytes, data));
    word.vague = Value::constant(8 * bytes, undefined);
    global_->write(object.base + at, word, bit(true));
  }
  for (const Variable::Pointer &pointer : variable.pointers) {
    const Object &target = objects[pointer.object];
    global_->write(object.base + pointer.at,
                   Bytes::of({.bits = trunc(target.base + pointer.offset, 8 * pointer.bytes),
                              .origin = originNumber(target.origin)}),
                   bit(true));
  }
}

} // namespace addrfuzz::interpreter
