// For tests: finds where code would race on a GPU though an emulator runs it well. It follows the
// manuals (CDNA3 4.4 and 4.5, RDNA2 4.4, RDNA4 5.7) and shares nothing with the emitter. It knows
// only waits for a count of zero.
#pragma once

#include "isa/instruction.h"
#include "isa/target.h"

#include <algorithm>
#include <array>
#include <bitset>

namespace addrfuzz {

class WaitCheck {
public:
  /// `code` is what one path executes. Each problem is one line.
  static std::vector<std::string> problemsIn(std::span<const Instruction> code,
                                             const Target &target) {
    WaitCheck check(target);
    for (const Instruction &instruction : code)
      check.step(instruction);
    return check.problems_;
  }

private:
  using enum Generation;
  static constexpr unsigned firstVector = 256;
  using Registers = std::bitset<512>;
  static constexpr unsigned loads = 1, stores = 2, lds = 4, scalarLoads = 8, copies = 16;
  enum class Pipe : uint8_t { Salu, Valu, Smem, Vmem, Lds, Control };

  struct Issued {
    std::string text;
    Pipe pipe;
    Registers reads, writes;
    unsigned counters = 0; ///< Those that must still reach zero.
    bool changesMemory = false;
    bool aluWaited = false;
    unsigned age = 0; ///< Wait states since.
  };

  explicit WaitCheck(const Target &target) : target_(target) {}

  static Registers scalarsIn(const Registers &registers) {
    return registers << firstVector >> firstVector;
  }

  static Pipe pipeOf(std::string_view name) {
    if (name.starts_with("s_load") || name.starts_with("s_buffer_load"))
      return Pipe::Smem;
    for (const char *control : {"s_wait", "s_nop", "s_cbranch", "s_endpgm", "s_barrier"})
      if (name.starts_with(control))
        return Pipe::Control;
    return name.starts_with("s_")    ? Pipe::Salu
           : name.starts_with("v_")  ? Pipe::Valu
           : name.starts_with("ds_") ? Pipe::Lds
                                     : Pipe::Vmem;
  }

  static unsigned countersOf(Pipe pipe, std::string_view name, bool returns) {
    if (pipe != Pipe::Vmem)
      return pipe == Pipe::Smem ? scalarLoads : pipe == Pipe::Lds ? lds : 0;
    if (name.contains("async"))
      return copies;
    return (returns || name.contains("load") ? loads : stores) |
           (name.starts_with("flat") ? lds : 0);
  }

  static Issued describe(const Instruction &instruction) {
    const std::string_view name = instruction.mnemonic;
    Issued issued{instruction.text, pipeOf(name)};
    const bool viaLds = instruction.has("lds") || name.contains("_lds");
    const bool returns = !name.contains("_store") && !name.starts_with("ds_write") && !viaLds &&
                         issued.pipe != Pipe::Control;
    const bool givesCarry =
        instruction.operands.size() > 3 && (name.starts_with("v_add") || name.starts_with("v_sub"));
    for (size_t position = 0; position < instruction.operands.size(); ++position) {
      const Operand &operand = instruction.operands[position];
      const bool isVector = operand.kind == Operand::Kind::Vector;
      if (!isVector && operand.kind != Operand::Kind::Scalar)
        continue;
      const bool written = (position == 0 && returns) || (position == 1 && givesCarry);
      for (unsigned index = 0; index < operand.count; ++index)
        (written ? issued.writes : issued.reads)
            .set(operand.first + index + (isVector ? firstVector : 0));
    }
    if ((viaLds && !name.contains("async")) || instruction.has("gds") || name == "ds_append" ||
        name == "ds_consume")
      issued.reads.set(sreg::m0);
    issued.counters = countersOf(issued.pipe, name, returns);
    issued.changesMemory = viaLds || !(name.contains("load") || name.starts_with("ds_read"));
    return issued;
  }

  static bool isForZero(const Instruction &wait) {
    return !wait.operands.empty() && wait.operands.back().kind == Operand::Kind::Integer &&
           wait.operands.back().number == 0;
  }

  unsigned countersAwaitedBy(const Instruction &wait) const {
    const std::string_view name = wait.mnemonic;
    const auto when = [](bool named, unsigned counters) { return named ? counters : 0; };
    if (name == "s_waitcnt")
      return when(isForZero(wait) || wait.text.contains("vmcnt(0)"),
                  loads | when(target_.generation < Gfx10_1, stores)) |
             when(isForZero(wait) || wait.text.contains("lgkmcnt(0)"), lds | scalarLoads);
    return when(name.starts_with("s_wait") && isForZero(wait),
                when(name.contains("loadcnt"), loads) |
                    when(name.contains("storecnt") || name.contains("vscnt"), stores) |
                    when(name.contains("dscnt"), lds) | when(name.contains("kmcnt"), scalarLoads) |
                    when(name.contains("asynccnt"), copies));
  }

  static bool waitsForAlu(const Instruction &wait) {
    const auto isNamed = [&](const char *field) { return wait.text.contains(field); };
    return (wait.mnemonic == "s_wait_alu" || wait.mnemonic == "s_waitcnt_depctr") &&
           (isForZero(wait) ||
            std::ranges::all_of(std::array{"sa_sdst(0)", "va_sdst(0)", "va_vcc(0)"}, isNamed));
  }

  unsigned waitStatesBetween(const Issued &first, const Issued &second) const {
    if (target_.generation > Gfx950 || first.pipe > Pipe::Valu)
      return 0;
    const Registers passed = first.writes & second.reads;
    const bool scalar = scalarsIn(passed).any();
    const bool isCdna3 = target_.isIn({Gfx942, Gfx950});
    if (first.pipe == Pipe::Valu && scalar && second.pipe == Pipe::Vmem)
      return 5;
    if (scalar && second.pipe == Pipe::Smem && target_.generation == Gfx6)
      return 4;
    if (first.pipe == Pipe::Valu && scalar && second.pipe == Pipe::Valu && isCdna3)
      return 2;
    if (first.pipe == Pipe::Valu && passed.any() && second.text.starts_with("v_readfirstlane") &&
        isCdna3)
      return 1;
    return first.pipe == Pipe::Salu && passed[sreg::m0] && second.pipe != Pipe::Salu ? 1 : 0;
  }

  bool needsAluWait(const Issued &first, const Issued &second) const {
    const bool guarded = (first.pipe == Pipe::Valu && second.pipe == Pipe::Valu) ||
                         (first.pipe == Pipe::Salu && second.pipe <= Pipe::Valu);
    return target_.generation == Gfx12 && guarded && !first.aluWaited &&
           (first.writes & second.reads & pairsReadByValu_).any();
  }

  void check(const Issued &first, const Issued &second) {
    const auto report = [&](std::string_view what) {
      problems_.push_back(second.text + ": " + std::string(what) + " " + first.text);
    };
    // A replayed access reads its operands again, so those may not change either.
    if (first.counters != 0 &&
        ((first.writes & second.reads) | ((first.writes | first.reads) & second.writes)).any())
      report("uses a register before the end of");
    if (first.counters != 0 && second.counters != 0 &&
        (first.changesMemory || second.changesMemory))
      report("may overtake");
    if (first.age < waitStatesBetween(first, second))
      report("needs wait states after");
    if (needsAluWait(first, second))
      report("needs s_wait_alu after");
  }

  void step(const Instruction &instruction) {
    const Issued issued = describe(instruction);
    const unsigned awaited = countersAwaitedBy(instruction);
    const bool aluWaited = waitsForAlu(instruction);
    for (Issued &earlier : issued_) {
      check(earlier, issued);
      earlier.counters &= ~awaited;
      earlier.aluWaited = earlier.aluWaited || aluWaited;
      earlier.age += instruction.mnemonic == "s_nop" ? instruction.operands[0].number + 1 : 1;
      earlier.writes &= ~issued.writes;
    }
    std::erase_if(issued_, [&](const Issued &earlier) {
      const bool awaitsAlu =
          target_.generation == Gfx12 && !earlier.aluWaited && scalarsIn(earlier.writes).any();
      return earlier.counters == 0 &&
             (earlier.pipe > Pipe::Valu || (earlier.age > 5 && !awaitsAlu));
    });
    for (unsigned scalar = 0; issued.pipe == Pipe::Valu && scalar < sreg::count; ++scalar)
      if (issued.reads[scalar])
        pairsReadByValu_.set(scalar).set(scalar ^ 1);
    issued_.push_back(issued);
  }

  const Target &target_;
  std::vector<Issued> issued_;
  Registers pairsReadByValu_;
  std::vector<std::string> problems_;
};

} // namespace addrfuzz
