#include "oracle/machine.h"

#include "isa/r600.h"
#include "oracle/emulator/emulator.h"
#include "oracle/r600/r600.h"

namespace addrfuzz {

std::expected<std::unique_ptr<MachineCode>, std::string> loadMachineCode(const Code &code,
                                                                         const Target &target) {
  return target.isIn(allR600) ? r600::loadR600(code, target) : emulator::loadAmdgcn(code, target);
}

} // namespace addrfuzz
