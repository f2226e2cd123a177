// Writes R600 instructions, one to a group, and gathers them into clauses.
#pragma once

#include "isa/target.h"

#include <vector>

namespace addrfuzz::r600 {

/// A constant, or a channel of a register as the assembly names it.
struct Dword {
  std::string name; ///< Empty for a constant.
  uint32_t bits = 0;

  Dword(uint32_t constant = 0) : bits(constant) {}
  explicit Dword(std::string text) : name(std::move(text)) {}
  static Dword in(unsigned number, char channel);

  bool is(uint32_t constant) const { return name.empty() && bits == constant; }
};

class Clauses {
public:
  explicit Clauses(const Target &target) : hasFifthSlot_(target.isIn({Generation::Evergreen})) {}

  void alu(std::string_view operation, const Dword &result, std::initializer_list<Dword> operands);
  /// Sets AR.x for the next instruction, which goes into the same clause.
  void setIndex(const Dword &index);
  /// An operand for the next instruction: this dword of a constant buffer.
  Dword cached(unsigned buffer, unsigned dword);
  void fetch(std::string instruction);
  void store(std::string instruction);

  /// The control-flow program, and then its clauses.
  std::string finish() const;

private:
  struct Clause {
    enum class Kind : uint8_t { Alu, Fetch, Store };

    Kind kind;
    std::vector<std::string> lines;
    std::string window; ///< The constants that it locks.
  };

  /// One with room for this many more lines.
  Clause &aluClause(size_t lines, const std::string &window = {});

  bool hasFifthSlot_;
  std::vector<Clause> clauses_;
};

} // namespace addrfuzz::r600
