// What a compiler hands over.
#pragma once

#include "isa/target.h"

#include <expected>
#include <string>
#include <string_view>

namespace addrfuzz {

struct Code {
  enum class Form : uint8_t {
    Object,
    Assembly,
    Unassembled, ///< The reference selector's assembly, to be run as it is written.
  };

  Form form = Form::Object;
  std::string bytes; ///< An ELF file, relocatable or linked, or assembly text.
};

/// The form to ask a compiler for: assembly where LLVM cannot disassemble the target.
Code::Form preferredForm(const Target &target);

/// Runs LLVM's assembler in process. Gives a relocatable ELF file, or the first diagnostic.
std::expected<std::string, std::string> assemble(std::string_view assembly, const Target &target);

} // namespace addrfuzz
