// The reference selector: picks a legal address mode for each memory access, says why, and emits
// whole kernels. selector/examples/select.cpp shows its use.
#pragma once

#include "isa/family.h"
#include "isa/instruction.h"
#include "selector/mode.h"

#include <expected>

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace addrfuzz {

class Value;
struct Facts;
struct Limits;

/// Something that must be true before a mode may be used.
struct SelectionRule {
  std::string_view name;
  GenerationSet generations;
  ModeSet modes;
  std::string_view condition; ///< In words.
  Value (*holds)(const Facts &, const Limits &);
};

std::span<const SelectionRule *const> selectionRules();

/// What an instruction takes over from the address arithmetic.
struct Folds {
  int64_t immediate = 0;     ///< In bytes.
  bool twoRegisters = false; ///< It adds a scalar register to another register.
  bool scaled = false;       ///< It multiplies a register by the size of the access.
};

/// A mode that was tried, and the rule that stood against it.
struct Refusal {
  const SelectionRule *rule;
  Mode mode;
  Folds folds;
};

/// What was chosen for one access of the IR.
struct AccessSelection {
  const llvm::Instruction *access = nullptr;
  Family family = Family::Global;
  unsigned instructions = 0; ///< A wide or unaligned access takes several.
  /// Of its first instruction.
  Mode mode = Mode::GlobalVaddr;
  Folds folds;
  bool foldsWholeConstant = false; ///< No part of a constant is left to be added to a register.
  /// How much of that constant is the address that the reference gave a variable or an alloca.
  int64_t placement = 0;
  std::vector<const SelectionRule *> fired; ///< Their conditions held for what was chosen.
  std::vector<Refusal> refused;             ///< The first for each rule.
};

struct SelectorOptions {
  /// HIP needs the metadata note. The emulator does not, and the assembler is faster without.
  bool metadata = true;
  /// For tests: this rule is taken to hold always, so the code may be wrong.
  const SelectionRule *brokenRule = nullptr;
};

struct Selection {
  std::string assembly;                  ///< A whole file for LLVM's assembler.
  std::vector<AccessSelection> accesses; ///< In the order of the IR.
};

/// Compiles one straight-line integer kernel. Its module must have the target's data layout.
/// The error is one line that names what is not supported.
std::expected<Selection, std::string> selectKernel(const llvm::Function &kernel,
                                                   const Target &target,
                                                   const SelectorOptions &options = {});
/// The same for all kernels of a module, into one file.
std::expected<Selection, std::string> selectModule(const llvm::Module &module, const Target &target,
                                                   const SelectorOptions &options = {});

/// Chooses modes and emits nothing, so it takes any function: with control flow, calls or floats.
/// An access for which the target has no instruction is left out.
std::vector<AccessSelection> selectAccesses(const llvm::Function &function, const Target &target);

/// The folds in any compiler's instruction; nothing if it does not access memory.
std::optional<Folds> foldsOf(const Instruction &instruction, const Target &target);
/// The same for a line of a listing, in the syntax of either instruction set.
std::optional<Folds> foldsOfLine(std::string_view line, const Target &target);
/// Whether `made` has a fold that was refused for this access and is not in what was chosen.
bool wasRefused(const Folds &made, const AccessSelection &selection);

} // namespace addrfuzz
