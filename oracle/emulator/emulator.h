// Runs amdgcn machine code.
#pragma once

#include "oracle/machine.h"

namespace addrfuzz::emulator {

std::expected<std::unique_ptr<MachineCode>, std::string> loadAmdgcn(const Code &code,
                                                                    const Target &target);

} // namespace addrfuzz::emulator
