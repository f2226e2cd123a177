#include "oracle/emulator/program.h"

#include "oracle/emulator/transfer.h"
#include "oracle/emulator/units.h"

#include <algorithm>

namespace addrfuzz::emulator {
namespace {

constexpr unsigned destinationRole = 3;

/// For each operand, whether the modes that move registers take it as source 0, 1, 2 or as the
/// destination.
std::vector<unsigned> rolesOf(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const bool writesFirst = mnemonic.starts_with("v_")
                               ? !mnemonic.starts_with("v_cmpx_")
                               : mnemonic.starts_with("buffer_") || mnemonic.contains("load") ||
                                     mnemonic.contains("_rtn") || mnemonic.contains("permute") ||
                                     mnemonic.contains("swizzle") ||
                                     returnsOldContents(instruction);
  // A carry out stands between the destination and the sources.
  const bool hasCarry =
      mnemonic.starts_with("v_") && (mnemonic.contains("_co_") || mnemonic.contains("div_scale"));
  std::vector<unsigned> roles(writesFirst ? hasCarry ? 2 : 1 : 0, destinationRole);
  for (unsigned source = 0; roles.size() < instruction.operands.size(); ++source)
    roles.push_back(std::min(source, 2U));
  return roles;
}

/// The instruction with its vector registers moved by s_set_vgpr_msb or s_set_gpr_idx_on.
Instruction withMovedRegisters(Instruction instruction, Wave &wave) {
  const Value index = wave.indexedOperands != 0 && instruction.mnemonic.starts_with("v_")
                          ? trunc(wave.scalar(sreg::m0), 8)
                          : Value::constant(8, 0);
  if (!index.isConcrete())
    throw Unmodelled{"a symbolic register index"};
  const std::vector<unsigned> roles = rolesOf(instruction);
  for (size_t position = 0; position < roles.size(); ++position)
    if (Operand &operand = instruction.operands[position]; operand.kind == Operand::Kind::Vector) {
      if ((wave.indexedOperands >> roles[position] & 1) != 0)
        operand.first = indexedRegister(wave, operand.first, index);
      operand.first += 256 * (wave.vectorRegisterBanks >> 2 * roles[position] & 3);
    }
  for (Instruction &partner : instruction.paired)
    partner = withMovedRegisters(partner, wave);
  return instruction;
}

} // namespace

const Program::Step *Program::stepAt(uint64_t pc) {
  // The map keeps the two highest keys for itself.
  if (pc >= UINT64_MAX - 1)
    return nullptr;
  if (const auto known = steps_.find(pc); known != steps_.end())
    return &known->second;
  const Instruction *instruction = object_.instructionAt(pc);
  if (!instruction)
    return nullptr;
  if (std::ranges::any_of(object_.image().unplacedLdsUses,
                          [&](const LdsUse &use) { return use.place - pc < instruction->size; }))
    throw Unmodelled{"an LDS variable that a linker has yet to place"};
  const Action *&action = actionOf_[instruction];
  if (!action)
    action = &actions_.emplace_back(actionFor(*instruction, target_));
  return &(steps_[pc] = {instruction, action});
}

void Program::step(Wave &wave) {
  const Step *step = stepAt(wave.pc);
  if (!step) {
    if (std::ranges::count(object_.image().undefinedSymbols, wave.pc, &Symbol::address) != 0)
      throw Unmodelled{"a call to a function that the code does not have"};
    if (std::ranges::any_of(object_.segments(), [&](const Segment &segment) {
          return segment.executable && wave.pc - segment.address < segment.size;
        }))
      throw Unmodelled{"bytes that LLVM cannot disassemble"};
    wave.runAway("execution leaves the code");
    return;
  }
  wave.nextPc = wave.pc + step->instruction->size;
  if (wave.run.options.followSources)
    wave.sources = u32(0);
  if (wave.vectorRegisterBanks == 0 && wave.indexedOperands == 0) {
    (*step->action)(wave);
  } else {
    const Instruction moved = withMovedRegisters(*step->instruction, wave);
    actionFor(moved, target_)(wave);
  }
  wave.pc = wave.nextPc;
}

} // namespace addrfuzz::emulator
