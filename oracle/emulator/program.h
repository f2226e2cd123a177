// The instructions of a code object, each bound to its action when it is first reached.
#pragma once

#include "isa/code_object.h"
#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

class Program {
public:
  Program(const CodeObject &object, const Target &target) : object_(object), target_(target) {}

  /// Executes the instruction at the wave's pc. Throws Unmodelled.
  void step(Wave &wave);

private:
  struct Step {
    const Instruction *instruction;
    const Action *action;
  };

  /// Null if there is no instruction.
  const Step *stepAt(uint64_t pc);

  const CodeObject &object_;
  const Target &target_;
  std::unordered_map<uint64_t, Step> steps_;
  /// Equal bytes decode to one instruction, so a module's kernels share most actions.
  std::unordered_map<const Instruction *, Action> actions_;
};

} // namespace addrfuzz::emulator
