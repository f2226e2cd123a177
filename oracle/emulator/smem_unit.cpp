// Addresses of scalar loads: s_load and s_buffer_load.
#include "oracle/buffer_descriptor.h"
#include "oracle/emulator/data_path.h"
#include "oracle/emulator/rule.h"
#include "oracle/emulator/units.h"

namespace addrfuzz::emulator {
namespace {

const Rule lowBitsRule("smem-low-bits"), offsetSum("smem-offset-sum"),
    negativeOffset("smem-negative-offset"), scaleWidth("smem-scale-width"),
    bufferLowBits("sbuffer-low-bits"), bufferNegativeImmediate("sbuffer-negative-immediate"),
    bufferOffsetWrap("sbuffer-offset-wrap"), bufferBound("sbuffer-bound");

/// The parts of an offset, 64 bits wide.
struct Offset {
  Value scalar, immediate;
  uint64_t aligned; ///< The address bits that count.
};

Offset offsetOf(Wave &wave, const Instruction &instruction, unsigned bytes) {
  const Operand &operand = instruction.operands[2];
  const uint64_t aligned = -uint64_t{std::min(bytes, 4U)};
  if (operand.kind == Operand::Kind::Integer)
    return {
        u64(0),
        wave.immediate(operand.number * (wave.isIn({Generation::Gfx6, Generation::Gfx7}) ? 4 : 1)),
        aligned};
  const Value unscaled = wave.read(operand, 32);
  Offset offset{zext(unscaled, 64), wave.immediate(instruction.numberOf("offset")), aligned};
  if (instruction.has("scale_offset"))
    offset.scalar = scaleWidth.choose(
        wave, {{"64-bit", offset.scalar * bytes}, {"32-bit", zext(unscaled * bytes, 64)}},
        "64-bit");
  return offset;
}

Place pointerPlace(Wave &wave, const Instruction &instruction, const Offset &offset) {
  const Value base = wave.read(instruction.operands[1], 64);
  const auto &[scalar, immediate, aligned] = offset;
  Value address = lowBitsRule.choose(
      wave, {{"per-component", (base & aligned) + (scalar & aligned) + (immediate & aligned)},
             {"after-sum", (base + scalar + immediate) & aligned}});
  if (!scalar.is(0) && !immediate.is(0)) {
    const Value carry = ule(scalar, UINT32_MAX) & sgt(scalar + immediate, UINT32_MAX);
    address = offsetSum.choose(
        wave, {{"64-bit", address}, {"wraps", address - shl(zext(carry, 64), 32)}});
  }
  negativeOffset.forbid(wave, Family::Smem, isNegative(immediate) & isNegative(scalar + immediate),
                        address);
  return {.address = address, .active = bit(true)};
}

Place bufferPlace(Wave &wave, const Instruction &instruction, const Offset &parts) {
  const BufferDescriptor buffer = readDescriptor(wave, instruction.operands[1]);
  const auto &[scalar, immediate, aligned] = parts;
  Value offset =
      bufferLowBits.choose(wave, {{"per-component", (scalar & aligned) + (immediate & aligned)},
                                  {"after-sum", (scalar + immediate) & aligned}});
  offset = bufferOffsetWrap.choose(wave, {{"out-of-range", offset}, {"wraps", offset & UINT32_MAX}},
                                   "out-of-range");
  const Value size =
      bufferBound.choose(wave, {{"stride-times-records", umax(buffer.stride, 1) * buffer.records},
                                {"records", buffer.records}});
  const Value address = (buffer.base & aligned) + offset;
  bufferNegativeImmediate.forbid(wave, Family::Smem, isNegative(immediate), address);
  // Up to gfx11 a dword is in range if it starts there.
  const Value limit =
      wave.isIn(GenerationSet::from(Generation::Gfx12)) ? size & aligned : (size + 3) & aligned;
  return {.address = address, .active = bit(true), .inRange = bytesUpTo(offset, limit)};
}

} // namespace

Action smemAction(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const std::optional<Transfer> transfer =
      transferNamed(std::string_view(mnemonic).substr(mnemonic.find("load_")));
  if (!transfer || instruction.operands.size() != 3)
    return nullptr;
  return [&instruction, transfer,
          place = mnemonic.starts_with("s_buffer") ? bufferPlace : pointerPlace](Wave &wave) {
    moveData(wave, Family::Smem, *transfer,
             {place(wave, instruction, offsetOf(wave, instruction, transfer->bytes))},
             {.result = instruction.operands.data()});
  };
}

} // namespace addrfuzz::emulator
