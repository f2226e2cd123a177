// Turns bytes into instructions, for gfx8 and later.
#pragma once

#include "isa/instruction.h"
#include "isa/target.h"

#include <memory>

namespace addrfuzz {

/// The instruction at the start of `bytes`; null if they hold none.
std::shared_ptr<const Instruction> decodeInstruction(std::string_view bytes, const Target &target);

} // namespace addrfuzz
