// An amdgcn code object, loaded: laid out, relocated, and decoded on demand.
#pragma once

#include "isa/code.h"
#include "isa/listed_assembly.h"

namespace addrfuzz {

struct ListedInstruction {
  uint64_t offset; ///< From the function's symbol.
  const Instruction *instruction;
};

/// Not thread-safe: it caches what it decodes.
class CodeObject {
public:
  /// The error is one line.
  static std::expected<CodeObject, std::string> load(const Code &code, const Target &target,
                                                     uint64_t baseAddress,
                                                     const Externals &externals = {});

  const ElfImage &image() const { return image_; }
  const std::vector<Segment> &segments() const { return image_.segments; }
  const std::vector<Symbol> &symbols() const { return image_.symbols; }
  const Symbol *symbol(std::string_view name) const;
  std::string_view bytesAt(uint64_t address, uint64_t size) const {
    return image_.bytesAt(address, size);
  }
  /// Null if there is no instruction at this address.
  const Instruction *instructionAt(uint64_t address) const;
  /// Whether the function starts with an amd_kernel_code_t header, as Mesa's kernels do.
  bool hasKernelHeader(const Symbol &function) const;
  /// The function's instructions in order; empty if there is no such function.
  std::vector<ListedInstruction> listing(std::string_view function) const;

private:
  CodeObject(Target target, ElfImage image, InstructionsByAddress instructions);

  Target target_;
  ElfImage image_;
  std::map<std::string, size_t, std::less<>> symbolPositions_;
  mutable InstructionsByAddress instructions_;
};

inline constexpr uint64_t kernelHeaderBytes = 256, kernelHeaderLdsSize = 64;

} // namespace addrfuzz
