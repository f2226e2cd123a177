// An amdgcn code object, loaded: laid out, relocated, and decoded on demand.
#pragma once

#include "isa/code.h"
#include "isa/instruction.h"

#include <memory>
#include <vector>

namespace addrfuzz {

struct Symbol {
  std::string name;
  uint64_t address = 0, size = 0;
  bool isFunction = false;
};

struct Segment {
  uint64_t address = 0, size = 0;
  std::string bytes; ///< Zeros follow, up to `size`.
  bool writable = false;
};

struct ListedInstruction {
  uint64_t offset; ///< From the start of the function.
  const Instruction *instruction;
};

/// Not thread-safe: it caches what it decodes.
class CodeObject {
public:
  /// The error is one line.
  static std::expected<CodeObject, std::string> load(const Code &code, const Target &target,
                                                     uint64_t baseAddress);
  CodeObject(CodeObject &&) noexcept;
  CodeObject &operator=(CodeObject &&) noexcept;
  ~CodeObject();

  const std::vector<Segment> &segments() const;
  const std::vector<Symbol> &symbols() const;
  const Symbol *symbol(std::string_view name) const;
  /// Empty unless the whole range is backed by the file.
  std::string_view bytesAt(uint64_t address, uint64_t size) const;
  /// Null if there is no instruction at this address.
  const Instruction *instructionAt(uint64_t address) const;
  /// The function's instructions in order; empty if there is no such function.
  std::vector<ListedInstruction> listing(std::string_view function) const;
  /// Symbols that relocations name and nothing defines, at the unmapped addresses given to them.
  const std::vector<Symbol> &undefinedSymbols() const;

private:
  struct State;
  explicit CodeObject(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

} // namespace addrfuzz
