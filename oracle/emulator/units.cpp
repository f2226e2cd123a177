#include "oracle/emulator/units.h"

#include <algorithm>

namespace addrfuzz::emulator {
namespace {

Action singleAction(const Instruction &instruction, const Target &target) {
  const std::string &mnemonic = instruction.mnemonic;
  Action action = controlAction(instruction);
  if (!action)
    action = crossLaneAction(instruction);
  if (action)
    return action;
  if (mnemonic.starts_with("s_load_") || mnemonic.starts_with("s_buffer_load_"))
    return smemAction(instruction);
  if (mnemonic.starts_with("s_"))
    return scalarAction(instruction);
  if (mnemonic.starts_with("v_"))
    return vectorAction(instruction, target);
  if (mnemonic.starts_with("buffer_"))
    return bufferAction(instruction);
  return mnemonic.starts_with("ds_") ? dsAction(instruction) : flatAction(instruction);
}

/// Both halves of a pair read their sources before either writes.
Action pairAction(const Instruction &pair, const Target &target) {
  auto halves = std::make_shared<std::array<Instruction, 2>>(std::array{pair, pair.paired.front()});
  for (Instruction &half : *halves) {
    half.mnemonic.replace(0, std::string_view("v_dual_").size(), "v_");
    if (half.operands.empty())
      return nullptr;
  }
  const Action first = singleAction((*halves)[0], target),
               second = singleAction((*halves)[1], target);
  if (!first || !second)
    return nullptr;
  return [=](Wave &wave) {
    struct Held {
      Value bits, sources;
    };
    const Operand &written = (*halves)[0].operands[0];
    const auto exchange = [&](std::array<Held, 2> &held) {
      for (unsigned dword = 0; dword < std::min(written.count, 2U); ++dword) {
        wave.sources = u32(0);
        const Value bits = wave.readDword(written, dword);
        const Held replaced = std::exchange(held[dword], {bits, wave.sources});
        wave.sources = replaced.sources;
        if (replaced.bits.width() != 0)
          wave.writeDword(written, dword, replaced.bits);
      }
      wave.sources = u32(0);
    };
    std::array<Held, 2> held;
    exchange(held);
    first(wave);
    exchange(held);
    second(wave);
    exchange(held);
  };
}

} // namespace

Action actionFor(const Instruction &instruction, const Target &target) {
  const bool isPair = !instruction.paired.empty() && instruction.mnemonic.starts_with("v_dual_") &&
                      instruction.paired.front().mnemonic.starts_with("v_dual_");
  if (Action action = isPair ? pairAction(instruction, target) : singleAction(instruction, target))
    return action;
  return [&instruction](Wave &) {
    throw Unmodelled{
        "the instruction " + instruction.mnemonic +
        (instruction.paired.empty() ? "" : " with " + instruction.paired.front().mnemonic)};
  };
}

} // namespace addrfuzz::emulator
