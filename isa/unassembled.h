// Lays assembly out as it is written, without encoding it. That is many times faster than LLVM's
// assembler and disassembler, but blind to what the assembler would refuse or truncate. It reads
// only what the reference selector writes.
#pragma once

#include "isa/listed_assembly.h"
#include "isa/target.h"

namespace addrfuzz {

struct UnassembledCode {
  ElfImage image; ///< Each instruction takes one dword of zeros.
  InstructionsByAddress instructions;
};

/// The error is one line.
std::expected<UnassembledCode, std::string>
layOutUnassembled(std::string_view assembly, const Target &target, uint64_t baseAddress);

} // namespace addrfuzz
