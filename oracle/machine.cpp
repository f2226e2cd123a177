#include "oracle/machine.h"

#include "oracle/emulator/emulator.h"

namespace addrfuzz {

std::expected<std::unique_ptr<MachineCode>, std::string> loadMachineCode(const Code &code,
                                                                         const Target &target) {
  return emulator::loadAmdgcn(code, target);
}

} // namespace addrfuzz
