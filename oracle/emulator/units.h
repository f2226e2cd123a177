// The units that instructions run on. Each gives an empty action for an instruction that it lacks.
#pragma once

#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

Action controlAction(const Instruction &instruction);
Action scalarAction(const Instruction &instruction);
Action vectorAction(const Instruction &instruction, const Target &target);
Action crossLaneAction(const Instruction &instruction);
Action smemAction(const Instruction &instruction);
Action bufferAction(const Instruction &instruction);
Action flatAction(const Instruction &instruction);

/// The number of the register that lies `index`, which must be concrete, after register `first`.
uint64_t indexedRegister(Wave &wave, unsigned first, const Value &index);
Action dsAction(const Instruction &instruction);

/// Never empty: the action for an instruction that no unit has throws Unmodelled.
Action actionFor(const Instruction &instruction, const Target &target);

} // namespace addrfuzz::emulator
