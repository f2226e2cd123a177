// Reads the addressing modes out of a compiler's code, for coverage and for aiming the solver.
#pragma once

#include "fuzz/campaign/records.h"
#include "oracle/machine.h"

namespace addrfuzz {

/// For example "global saddr+vaddr-imm". Nothing if the instruction does not access memory.
std::optional<std::string> addressingModeOf(std::string_view instruction, const Target &target);

/// Whether the code folds something into an instruction that the reference selector refuses to.
bool hasRefusedFold(const Kernel &kernel, std::span<const ListingLine> listing);

} // namespace addrfuzz
