// One amdgcn instruction, in the terms of LLVM's assembly syntax.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace addrfuzz {

/// Scalar registers share one numbering: s0 to s105, then these.
namespace sreg {
inline constexpr unsigned vcc = 106, ttmp0 = 108, m0 = 124, exec = 126, flatScratch = 128,
                          xnackMask = 130, count = 132;
} // namespace sreg

struct Operand {
  enum class Kind : uint8_t {
    Scalar,
    Vector,
    Accumulator,
    Integer,
    Float, ///< An inline constant; `number` has the bits of a double.
    Off,   ///< `off` or `null`.
    Named, ///< Anything else, such as `src_shared_base` or `hwreg(HW_REG_MODE, 0, 4)`.
  };
  enum class Half : uint8_t { Whole, Low, High };

  Kind kind = Kind::Off;
  unsigned first = 0, count = 0; ///< Registers.
  Half half = Half::Whole;
  bool negate = false, absolute = false, signExtend = false;
  int64_t number = 0;
  std::string name;
};

struct Modifier {
  std::string name;
  std::string text;   ///< After the colon; empty for a flag.
  int64_t number = 1; ///< The number, or the elements of a list of bits with the first lowest.
};

struct Instruction {
  std::string text;
  std::string mnemonic; ///< Without the suffixes _e32, _e64, _dpp and _sdwa.
  std::vector<Operand> operands;
  std::vector<Modifier> modifiers;
  std::vector<Instruction> paired; ///< The second half of a v_dual_ pair.
  unsigned size = 0;               ///< Bytes; 0 if it was not decoded from any.

  const Modifier *modifier(std::string_view name) const;
  bool has(std::string_view name) const { return modifier(name) != nullptr; }
  int64_t numberOf(std::string_view name, int64_t otherwise = 0) const;
};

/// Nothing if the line is not in the syntax of an instruction.
std::optional<Instruction> parseInstruction(std::string_view line);

} // namespace addrfuzz
