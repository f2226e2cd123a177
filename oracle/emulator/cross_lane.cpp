// Instructions that move data between lanes, or between registers chosen at run time.
#include "oracle/emulator/dpp.h"
#include "oracle/emulator/rule.h"
#include "oracle/emulator/units.h"
#include "oracle/lane_permutations.h"
#include "value/lanes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace addrfuzz::emulator {
namespace {

using Operands = const std::vector<Operand> &;

/// `value` as each lane reads it from `source`. The sources of what was read so far move with it.
Value gather(Wave &wave, const Value &value, const Value &source) {
  if (wave.run.options.followSources)
    wave.sources = wave.run.observation.sources.unite(wave.sources, readLane(wave.sources, source));
  return readLane(value, source);
}

Value isActive(Wave &wave, const Value &lane) {
  return trunc(lshr(wave.exec(), zext(lane, wave.size())), 1);
}

Value gatherActive(Wave &wave, const Value &value, const Value &source) {
  return select(isActive(wave, source), gather(wave, value, source), 0);
}

Value laneOperand(Wave &wave, const Operand &operand) {
  return wave.read(operand, 32) & (wave.size() - 1);
}

void readOneLane(Wave &wave, Operands operands, const Value &lane) {
  const Value value = readLane(wave.read(operands[1], 32), lane);
  wave.sources = readLane(wave.sources, lane);
  wave.write(operands[0], value);
}

void readFirstLane(Wave &wave, const Instruction &instruction) {
  // With no lane active the count is the wave size, which makes this lane 0.
  readOneLane(wave, instruction.operands,
              zext(countTrailingZeros(wave.exec()), 32) & (wave.size() - 1));
}

void writeLane(Wave &wave, const Instruction &instruction) {
  Operands operands = instruction.operands;
  wave.writeDword(operands[0], 0, wave.read(operands[1], 32),
                  eq(wave.lane(), laneOperand(wave, operands[2])));
}

void permuteRows(Wave &wave, const Instruction &instruction) {
  Operands operands = instruction.operands;
  const Value selectors = concat(wave.read(operands[3], 32), wave.read(operands[2], 32));
  const Value source =
      permlane16Source(selectors, instruction.mnemonic.contains("lanex"), wave.lane());
  const int64_t flags = instruction.numberOf("op_sel");
  const Value readable = bit((flags & 1) != 0) | isActive(wave, source);
  const Value value = select(readable, gather(wave, wave.read(operands[1], 32), source), 0);
  wave.writeDword(operands[0], 0, value, wave.active() & (readable | bit((flags & 2) != 0)));
}

void swapHalves(Wave &wave, const Instruction &instruction) {
  if (wave.size() == 64)
    wave.write(instruction.operands[0],
               gather(wave, wave.read(instruction.operands[1], 32), wave.lane() ^ 32));
}

/// The odd rows of the first register change places with the even rows of the second.
void swapRows(Wave &wave, const Instruction &instruction) {
  Operands operands = instruction.operands;
  const unsigned row = instruction.mnemonic.contains("lane16") ? 16 : 32;
  const Value first = wave.read(operands[0], 32), second = wave.read(operands[1], 32);
  const Value odd = ne(wave.lane() & row, 0), partner = wave.lane() ^ row;
  const Value newFirst = select(odd, gather(wave, second, partner), first);
  wave.write(operands[1], select(odd, second, readLane(first, partner)));
  wave.write(operands[0], newFirst);
}

void swapRegisters(Wave &wave, const Instruction &instruction) {
  Operands operands = instruction.operands;
  const uint64_t mask = instruction.mnemonic == "v_swap_b16" ? 0xffff : UINT32_MAX;
  const auto shift = [&](unsigned position) {
    return operands[position].half == Operand::Half::High ? 16 : 0;
  };
  const Value difference =
      (lshr(wave.read(operands[0], 32), shift(0)) ^ lshr(wave.read(operands[1], 32), shift(1))) &
      mask;
  for (const unsigned position : {0, 1})
    wave.write(operands[position],
               wave.read(operands[position], 32) ^ shl(difference, shift(position)));
}

/// On gfx10 and gfx11, each half of a wave64 permutes by itself.
Value permuteLane(Wave &wave, const Instruction &instruction) {
  const bool byHalves = wave.isIn(GenerationSet::between(Generation::Gfx10_1, Generation::Gfx11));
  const unsigned lanes = byHalves ? 32 : wave.size();
  const Value address = wave.read(instruction.operands[1], 32) + instruction.numberOf("offset");
  return (lshr(address, 2) & (lanes - 1)) | (wave.lane() & -lanes);
}

void permuteBackward(Wave &wave, const Instruction &instruction) {
  const Value source = permuteLane(wave, instruction);
  wave.write(instruction.operands[0],
             gatherActive(wave, wave.read(instruction.operands[2], 32), source));
}

void permuteForward(Wave &wave, const Instruction &instruction) {
  if (wave.run.dispatch.symbolic)
    throw Unmodelled{"ds_permute_b32 in a proof"};
  const Value destination = permuteLane(wave, instruction);
  LaneArray senders{};
  uint64_t received = 0;
  for (const unsigned lane : lanesOf(wave.active())) {
    senders[destination.lane(lane)] = lane;
    received |= uint64_t{1} << destination.lane(lane);
  }
  const Value value =
      gather(wave, wave.read(instruction.operands[2], 32), Value::ofLanes(32, senders));
  wave.write(instruction.operands[0], select(Value::ofMask(received), value, 0));
}

/// The offset field again, from the macro that LLVM prints for it.
unsigned swizzlePattern(const Modifier *offset) {
  llvm::StringRef text = offset ? llvm::StringRef(offset->text) : "";
  if (!text.consume_front("swizzle("))
    return offset ? offset->number : 0;
  llvm::SmallVector<llvm::StringRef> parts;
  text.rtrim(')').split(parts, ',');
  parts.resize(5);
  const auto number = [&](unsigned position) {
    unsigned parsed = 0;
    llvm::to_integer(parts[position], parsed);
    return parsed;
  };
  if (parts[0] == "QUAD_PERM")
    return 0x8000 | number(1) | number(2) << 2 | number(3) << 4 | number(4) << 6;
  if (parts[0] == "SWAP" || parts[0] == "REVERSE")
    return 31 | (number(1) - (parts[0] == "SWAP" ? 0 : 1)) << 10;
  if (parts[0] == "BROADCAST")
    return (32 - number(1)) | number(2) << 5;
  if (parts[0] == "ROTATE")
    return 0xc000 | number(1) << 10 | number(2) << 5;
  if (parts[0] != "BITMASK_PERM")
    return 0xe000;
  unsigned pattern = 0;
  for (const char action : parts[1].trim('"').take_front(5))
    pattern = pattern << 1 | (action == '1'   ? 1 << 5
                              : action == 'p' ? 1
                              : action == 'i' ? 1 << 10 | 1
                                              : 0);
  return pattern;
}

void swizzle(Wave &wave, const Instruction &instruction) {
  const std::optional<Value> source =
      swizzleSource(swizzlePattern(instruction.modifier("offset")), wave.lane());
  if (!source)
    throw Unmodelled{"the FFT mode of ds_swizzle_b32"};
  wave.write(instruction.operands[0],
             gatherActive(wave, wave.read(instruction.operands[1], 32), *source));
}

void moveRelative(Wave &wave, const Instruction &instruction) {
  const Value index = wave.scalar(sreg::m0);
  if (!index.isConcrete())
    throw Unmodelled{"a symbolic register index"};
  const std::string_view indexed = std::string_view(instruction.mnemonic).substr(8, 2);
  Operand destination = instruction.operands[0], source = instruction.operands[1];
  const uint64_t registers = destination.kind == Operand::Kind::Scalar ? sreg::vcc : 1024;
  if (indexed.contains('s')) {
    const uint64_t number = indexedRegister(wave, source.first, index);
    source.first = number < registers ? number : 0;
  }
  if (indexed.contains('d')) {
    const uint64_t number = indexedRegister(wave, destination.first, index);
    if (number >= registers)
      return;
    destination.first = number;
  }
  wave.write(destination, wave.read(source, instruction.mnemonic.ends_with("64") ? 64 : 32));
}

} // namespace

uint64_t indexedRegister(Wave &wave, unsigned first, const Value &index) {
  static const Rule rule("register-index");
  return rule
      .choose(wave, {{"unsigned", zext(index, 64) + first}, {"wraps", zext(index + first, 64)}})
      .lane(0);
}

std::optional<Dpp> Dpp::of(const Instruction &instruction) {
  static const std::map<std::string_view, unsigned> controls = {
      {"dpp8", 0},           {"quad_perm", 0},           {"row_shl", 0x100},
      {"row_shr", 0x110},    {"row_ror", 0x120},         {"wave_shl", 0x12f},
      {"wave_rol", 0x133},   {"wave_shr", 0x137},        {"wave_ror", 0x13b},
      {"row_mirror", 0x13f}, {"row_half_mirror", 0x140}, {"row_bcast", 0x142},
      {"row_share", 0x150},  {"row_newbcast", 0x150},    {"row_xmask", 0x160}};
  for (const Modifier &modifier : instruction.modifiers) {
    const auto base = controls.find(modifier.name);
    if (base == controls.end())
      continue;
    const bool isDpp8 = modifier.name == "dpp8";
    const auto number = static_cast<unsigned>(modifier.name == "row_bcast" ? modifier.number / 31
                                                                           : modifier.number);
    return Dpp{base->second + number,
               isDpp8,
               static_cast<unsigned>(instruction.numberOf("row_mask", 15)),
               static_cast<unsigned>(instruction.numberOf("bank_mask", 15)),
               isDpp8 || instruction.has("bound_ctrl"),
               instruction.numberOf("fi") != 0};
  }
  return std::nullopt;
}

Value Dpp::apply(Wave &wave, const Value &source) const {
  const std::optional<LaneSource> from =
      isDpp8 ? LaneSource{dpp8Source(control, wave.lane()), bit(true)}
             : dppSource(control, wave.lane(), wave.size());
  if (!from)
    throw Unmodelled{"a reserved DPP control"};
  const Value readable = from->exists & (bit(readsInactive) | isActive(wave, from->lane));
  Value permuted = select(readable, gather(wave, source, from->lane), 0);
  wave.restrictActive(dppEnables(rowMask, bankMask, wave.lane()) &
                      (readable | bit(readsZeroOutside)));
  return permuted;
}

Action crossLaneAction(const Instruction &instruction) {
  struct Row {
    size_t operands;
    void (*execute)(Wave &, const Instruction &);
  };
  constexpr auto readChosenLane = [](Wave &wave, const Instruction &reading) {
    readOneLane(wave, reading.operands, laneOperand(wave, reading.operands[2]));
  };
  static const llvm::StringMap<Row> rows = {{"v_readfirstlane_b32", {2, readFirstLane}},
                                            {"v_readlane_b32", {3, readChosenLane}},
                                            {"v_writelane_b32", {3, writeLane}},
                                            {"v_permlane16_b32", {4, permuteRows}},
                                            {"v_permlanex16_b32", {4, permuteRows}},
                                            {"v_permlane64_b32", {2, swapHalves}},
                                            {"v_permlane16_swap_b32", {2, swapRows}},
                                            {"v_permlane32_swap_b32", {2, swapRows}},
                                            {"v_swap_b32", {2, swapRegisters}},
                                            {"v_swap_b16", {2, swapRegisters}},
                                            {"ds_bpermute_b32", {3, permuteBackward}},
                                            {"ds_permute_b32", {3, permuteForward}},
                                            {"ds_swizzle_b32", {2, swizzle}},
                                            {"v_movrels_b32", {2, moveRelative}},
                                            {"v_movreld_b32", {2, moveRelative}},
                                            {"v_movrelsd_b32", {2, moveRelative}},
                                            {"s_movrels_b32", {2, moveRelative}},
                                            {"s_movreld_b32", {2, moveRelative}},
                                            {"s_movrels_b64", {2, moveRelative}},
                                            {"s_movreld_b64", {2, moveRelative}}};
  const auto found = rows.find(instruction.mnemonic);
  if (found == rows.end() || found->second.operands != instruction.operands.size())
    return nullptr;
  return
      [&instruction, execute = found->second.execute](Wave &wave) { execute(wave, instruction); };
}

} // namespace addrfuzz::emulator
