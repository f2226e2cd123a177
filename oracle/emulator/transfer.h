// What a memory instruction moves, read from its mnemonic. Where it moves it is the address units'
// job.
#pragma once

#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

/// The new contents, from the old ones and the instruction's one or two data operands.
using AtomicFunction =
    std::function<Value(const Value &old, const Value &data, const Value &second)>;

struct Transfer {
  AccessKind kind = AccessKind::Load;
  unsigned bytes = 4;
  bool signExtends = false;
  Operand::Half half = Operand::Half::Whole; ///< For the d16 forms.
  AtomicFunction atomic;
  bool hasSecondData = false;
};

/// From what follows the family in a mnemonic, such as "load_dwordx2", "read_u8" or
/// "atomic_add_x2".
std::optional<Transfer> transferNamed(std::string_view name);

/// Whether a buffer, flat or global atomic returns the old contents.
bool returnsOldContents(const Instruction &instruction);

} // namespace addrfuzz::emulator
