// The emulator for Evergreen and Cayman, the GPUs of LLVM's R600 back end.
#pragma once

#include "oracle/machine.h"

namespace addrfuzz::r600 {

/// Takes assembly. The error is one line.
std::expected<std::unique_ptr<MachineCode>, std::string> loadR600(const Code &code,
                                                                  const Target &target);

} // namespace addrfuzz::r600
