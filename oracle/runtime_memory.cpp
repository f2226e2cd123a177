#include "oracle/runtime_memory.h"

namespace addrfuzz {
namespace {

void put(Memory &memory, uint64_t address, const Value &data) {
  memory.store(u64(address), data, bit(true));
}

Value dimensions(const Dispatch &dispatch) {
  const auto used = [&](unsigned axis) {
    return ugt(dispatch.groupSize[axis], 1) | ugt(dispatch.groupCount[axis], 1);
  };
  return select(used(2), Value::constant(16, 3), select(used(1), Value::constant(16, 2), 1));
}

/// The layout of code object version 5 and later. Version 4 has only global offsets, which are 0.
void writeHiddenArguments(const Dispatch &dispatch, uint64_t at, Memory &memory) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    put(memory, at + 4 * axis, dispatch.groupCount[axis]);
    put(memory, at + 12 + 2 * axis, trunc(dispatch.groupSize[axis], 16));
  }
  put(memory, at + 64, dimensions(dispatch));
  put(memory, at + 120, dispatch.dynamicLdsBytes);
  put(memory, at + 192, u32(platform::privateAperture >> 32));
  put(memory, at + 196, u32(platform::sharedAperture >> 32));
  put(memory, at + 200, u64(platform::queue));
}

void writePackets(const Dispatch &dispatch, Memory &memory) {
  put(memory, platform::dispatchPacket + 2, dimensions(dispatch));
  for (unsigned axis = 0; axis < 3; ++axis) {
    put(memory, platform::dispatchPacket + 4 + 2 * axis, trunc(dispatch.groupSize[axis], 16));
    put(memory, platform::dispatchPacket + 12 + 4 * axis,
        dispatch.groupSize[axis] * dispatch.groupCount[axis]);
  }
  put(memory, platform::dispatchPacket + 40, u64(platform::kernarg));
  put(memory, platform::queue + 0x40, u32(platform::sharedAperture >> 32));
  put(memory, platform::queue + 0x44, u32(platform::privateAperture >> 32));
}

/// With no OS in the triple, nine dwords that describe the grid come before the arguments.
void writeGridPrefix(const Dispatch &dispatch, Memory &memory) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    put(memory, platform::kernarg + 4 * axis, dispatch.groupCount[axis]);
    put(memory, platform::kernarg + 12 + 4 * axis,
        dispatch.groupSize[axis] * dispatch.groupCount[axis]);
    put(memory, platform::kernarg + 24 + 4 * axis, dispatch.groupSize[axis]);
  }
}

} // namespace

uint64_t kernargBytes(const Signature &signature) {
  return uint64_t{signature.hiddenArgumentOffset} + platform::hiddenArgumentBytes;
}

void writeRuntimeMemory(const Dispatch &dispatch, const Signature &signature, const Target &target,
                        Memory &memory) {
  writePackets(dispatch, memory);
  if (signature.codeObjectVersion >= 5)
    writeHiddenArguments(dispatch, platform::kernarg + signature.hiddenArgumentOffset, memory);
  if (signature.kind != EntryKind::Kernel)
    return;
  if (target.os == Os::Unknown)
    writeGridPrefix(dispatch, memory);
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    uint64_t address = platform::kernarg + signature.parameters[index].kernargOffset;
    for (const ArgumentWord &word : dispatch.arguments[index]) {
      put(memory, address, word.bits);
      address += word.bits.width() / 8;
    }
  }
}

} // namespace addrfuzz
