// libFuzzer target: any line is refused as an instruction, or gives one whose text parses alike.
#include "isa/instruction.h"

#include <cstdlib>

using namespace addrfuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const auto first = parseInstruction({reinterpret_cast<const char *>(data), size});
  if (!first)
    return 0;
  const auto second = parseInstruction(first->text);
  if (!second || second->mnemonic != first->mnemonic ||
      second->operands.size() != first->operands.size())
    std::abort();
  return 0;
}
