// Branches, calls, barriers, hardware registers, and the instructions that only affect timing.
#include "oracle/emulator/units.h"

#include <llvm/ADT/StringExtras.h>

namespace addrfuzz::emulator {
namespace {

bool hasNoEffectOnValues(llvm::StringRef mnemonic) {
  constexpr llvm::StringLiteral prefixes[] = {"s_nop",
                                              "s_wait",
                                              "s_delay_alu",
                                              "s_clause",
                                              "s_sleep",
                                              "s_setprio",
                                              "s_sendmsg",
                                              "s_inst_prefetch",
                                              "s_set_inst_prefetch",
                                              "s_prefetch",
                                              "s_buffer_prefetch",
                                              "s_dcache",
                                              "s_icache",
                                              "s_gl1_inv",
                                              "s_barrier_signal",
                                              "s_denorm_mode",
                                              "s_round_mode",
                                              "s_incperflevel",
                                              "s_decperflevel",
                                              "s_singleuse",
                                              "s_version",
                                              "s_ttracedata",
                                              "v_nop",
                                              "v_pipeflush",
                                              "ds_nop",
                                              "buffer_wb",
                                              "buffer_inv",
                                              "buffer_gl",
                                              "global_wb",
                                              "global_inv",
                                              "global_prefetch",
                                              "flat_prefetch"};
  return !mnemonic.starts_with("s_sendmsg_rtn") &&
         !mnemonic.starts_with("s_barrier_signal_isfirst") &&
         llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
           return mnemonic.front() == prefix.front() && mnemonic.starts_with(prefix);
         });
}

Action branchAction(llvm::StringRef condition, const Operand &distance) {
  const auto taken = [&]() -> std::function<Value(Wave &)> {
    if (condition.empty())
      return [](Wave &) { return bit(true); };
    if (condition == "scc0" || condition == "scc1")
      return [wanted = condition == "scc1"](Wave &wave) { return eq(wave.scc, bit(wanted)); };
    const Operand *mask = condition.consume_front("exec")  ? &Wave::execRegister
                          : condition.consume_front("vcc") ? &Wave::vccRegister
                                                           : nullptr;
    if (!mask)
      return nullptr;
    return [mask, wanted = condition == "nz"](Wave &wave) {
      return eq(wave.anyLane(wave.read(*mask, wave.size())), bit(wanted));
    };
  }();
  if (!taken)
    return nullptr;
  return [taken, bytes = 4 * signExtend(distance.number, 16)](Wave &wave) {
    if (wave.decide(taken(wave)))
      wave.nextPc += bytes;
  };
}

uint64_t codeAddress(const Value &address) {
  if (!address.isConcrete())
    throw Unmodelled{"a jump to a symbolic address"};
  return address.lane(0);
}

Action jumpAction(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const std::vector<Operand> &operands = instruction.operands;
  if (operands.size() == 1 && (mnemonic == "s_getpc_b64" || mnemonic == "s_get_pc_i64"))
    return [&](Wave &wave) { wave.write(operands[0], u64(wave.nextPc)); };
  if (operands.size() == 1 && (mnemonic == "s_setpc_b64" || mnemonic == "s_set_pc_i64"))
    return [&](Wave &wave) { wave.nextPc = codeAddress(wave.read(operands[0], 64)); };
  if (operands.size() == 1 && mnemonic == "s_add_pc_i64")
    return
        [&](Wave &wave) { wave.nextPc += codeAddress(wave.read(operands[0], 64, Number::Signed)); };
  if (operands.size() == 2 && (mnemonic == "s_swappc_b64" || mnemonic == "s_swap_pc_i64"))
    return [&](Wave &wave) {
      const uint64_t callee = codeAddress(wave.read(operands[1], 64));
      wave.write(operands[0], u64(std::exchange(wave.nextPc, callee)));
      if (wave.stackIsDynamic)
        wave.scratchBytes = u64(unboundedScratchBytes);
    };
  return nullptr;
}

Action hardwareRegisterAction(const Instruction &instruction, bool reads) {
  llvm::StringRef text = instruction.operands[reads ? 1 : 0].name;
  const Operand &other = instruction.operands[reads ? 0 : 1];
  text.consume_front("hwreg(");
  llvm::SmallVector<llvm::StringRef, 3> parts;
  text.rtrim(')').split(parts, ',');
  unsigned lowBit = 0, bits = 32;
  if (parts.size() == 3 && (parts[1].trim().getAsInteger(10, lowBit) ||
                            parts[2].trim().getAsInteger(10, bits) || lowBit > 31))
    return nullptr;
  const llvm::StringRef name = parts[0];

  if (!reads && name.ends_with("MODE"))
    return [](Wave &) {};
  if (!reads && name.starts_with("HW_REG_FLAT_SCR_"))
    return [&other, half = name.ends_with("HI") ? 1 : 0](Wave &wave) {
      wave.setScalar(sreg::flatScratch + half, wave.read(other, 32));
    };
  // A zero in IB_STS2 says that workgroups are not launched in clusters.
  const std::optional<uint64_t> contents =
      name.ends_with("SH_MEM_BASES") || name == "15"
          ? platform::sharedAperture >> 32 | platform::privateAperture >> 48
      : name.ends_with("IB_STS2") ? 0
      : name.ends_with("MODE")    ? std::optional<uint64_t>(0x3f0)
                                  : std::nullopt;
  if (!reads || !contents)
    return nullptr;
  return [&other, field = *contents >> lowBit & lowBits(bits)](Wave &wave) {
    wave.write(other, u32(field));
  };
}

uint64_t indexModeOf(const Operand &mode) {
  uint64_t operands = mode.number;
  unsigned position = 0;
  for (const char *name : {"SRC0", "SRC1", "SRC2", "DST"})
    operands |= (mode.name.contains(name) ? 1U : 0U) << position++;
  return operands;
}

Action modeAction(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const std::vector<Operand> &operands = instruction.operands;
  if (mnemonic == "s_set_vgpr_msb" && operands.size() == 1)
    return [&](Wave &wave) { wave.vectorRegisterBanks = operands[0].number & 0xff; };
  if (mnemonic == "s_set_gpr_idx_off")
    return [](Wave &wave) { wave.indexedOperands = 0; };
  if (mnemonic == "s_set_gpr_idx_on" && operands.size() == 2)
    return [&, mode = indexModeOf(operands[1])](Wave &wave) {
      wave.indexedOperands = mode;
      wave.setScalar(sreg::m0, (wave.scalar(sreg::m0) & 0xffff0f00) |
                                   (wave.read(operands[0], 32) & 0xff) | mode << 12);
    };
  if (operands.size() == 2 &&
      (mnemonic.starts_with("s_getreg") || mnemonic.starts_with("s_setreg")))
    return hardwareRegisterAction(instruction, mnemonic.starts_with("s_getreg"));
  return nullptr;
}

} // namespace

Action controlAction(const Instruction &instruction) {
  llvm::StringRef mnemonic = instruction.mnemonic;
  if (hasNoEffectOnValues(mnemonic))
    return [](Wave &) {};
  if (!mnemonic.starts_with("s_"))
    return nullptr;
  if (mnemonic == "s_endpgm")
    return [](Wave &wave) { wave.state = Wave::State::Done; };
  if (mnemonic == "s_barrier" || mnemonic == "s_barrier_wait")
    return [](Wave &wave) { wave.state = Wave::State::AtBarrier; };
  if (mnemonic == "s_trap" || mnemonic == "s_sethalt" || mnemonic == "s_code_end")
    return [](Wave &wave) { wave.runAway("the code traps"); };
  if (instruction.operands.size() == 1 &&
      (mnemonic.consume_front("s_cbranch_") || mnemonic.consume_front("s_branch")))
    return branchAction(mnemonic, instruction.operands[0]);
  const Action jump = jumpAction(instruction);
  return jump ? jump : modeAction(instruction);
}

} // namespace addrfuzz::emulator
