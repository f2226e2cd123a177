// Stands in for a disassembler on gfx6 and gfx7, where LLVM has none: each instruction of the
// assembly gets a label, and once it is assembled, the encoded bytes overrule the text.
#pragma once

#include "isa/elf_image.h"
#include "isa/instruction.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace addrfuzz {

using InstructionsByAddress = llvm::DenseMap<uint64_t, std::shared_ptr<const Instruction>>;

class ListedAssembly {
public:
  explicit ListedAssembly(std::string_view assembly);

  /// The same lines, with labels.
  const std::string &labelled() const { return labelled_; }
  /// Takes the labels out of the image that `labelled()` was assembled into.
  InstructionsByAddress locate(ElfImage &image) &&;

private:
  std::string labelled_;
  std::vector<Instruction> instructions_;
};

} // namespace addrfuzz
