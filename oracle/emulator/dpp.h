// Data-parallel primitives: a modifier that takes the first source from another lane.
#pragma once

#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

struct Dpp {
  /// Nothing if the instruction has no such modifier.
  static std::optional<Dpp> of(const Instruction &instruction);

  /// Permutes `source`, and switches off the lanes that the instruction does not write.
  Value apply(Wave &wave, const Value &source) const;

  unsigned control = 0;
  bool isDpp8 = false;
  unsigned rowMask = 15, bankMask = 15;
  bool readsZeroOutside = false, readsInactive = false;
};

} // namespace addrfuzz::emulator
