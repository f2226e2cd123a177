// The instructions of a code object, each bound to its action when it is first reached.
#pragma once

#include "isa/code_object.h"
#include "oracle/emulator/wave.h"

#include <deque>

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
  llvm::DenseMap<uint64_t, Step> steps_{512};
  /// Equal bytes decode to one instruction, so a module's kernels share most actions.
  llvm::DenseMap<const Instruction *, const Action *> actionOf_{256};
  std::deque<Action> actions_;
};

} // namespace addrfuzz::emulator
