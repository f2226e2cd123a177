// How each generation spells what the emitter needs. Memory instructions keep their gfx9 names,
// which the assembler takes for later generations too.
#pragma once

#include "isa/target.h"

namespace addrfuzz {

struct Dialect {
  std::string_view add, addWithCarry, subtract, subtractWithBorrow;
  std::string_view atomicReturn; ///< The modifier that makes an atomic give the old value.
  /// The modifiers that make an access seen by, and see, the whole device.
  std::string_view coherentLoad, coherentStore, coherentAtomic;
  /// What waits for a scalar load, and for every other access.
  std::string_view waitScalar, waitVector;
  std::string_view barrier;
};

const Dialect &dialectOf(Generation generation);

} // namespace addrfuzz
