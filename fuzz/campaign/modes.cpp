#include "fuzz/campaign/modes.h"

#include "selector/selector.h"

#include <fmt/format.h>

#include <algorithm>

namespace addrfuzz {
namespace {

struct MemoryInstruction {
  std::string_view unit;
  Instruction instruction;
  Folds folds;
};

std::optional<MemoryInstruction> parseMemoryInstruction(std::string_view text,
                                                        const Target &target) {
  // Most instructions are arithmetic, and this spares parsing them.
  for (const std::string_view unit :
       {"s_load", "s_buffer", "global", "flat", "scratch", "ds", "buffer", "tbuffer"}) {
    if (!text.starts_with(unit))
      continue;
    std::optional<Instruction> instruction = parseInstruction(text);
    if (!instruction || instruction->operands.empty())
      break;
    if (const std::optional<Folds> folds = foldsOf(*instruction, target))
      return MemoryInstruction{unit, std::move(*instruction), *folds};
  }
  return std::nullopt;
}

std::vector<std::string_view> registersOf(const MemoryInstruction &memory) {
  const auto &[unit, instruction, folds] = memory;
  const bool endsInScalar = instruction.operands.back().kind == Operand::Kind::Scalar;
  std::vector<std::string_view> parts;
  const auto add = [&](bool present, std::string_view name) {
    if (present)
      parts.push_back(name);
  };
  if (unit.starts_with("s_")) {
    parts = {"sbase"};
    add(endsInScalar && instruction.operands.size() > 2, "soffset");
  } else if (unit.ends_with("buffer")) {
    parts = {"rsrc"};
    for (const std::string_view name : {"addr64", "idxen", "offen"})
      add(instruction.has(name), name);
    add(endsInScalar, "soffset");
  } else {
    const auto absent =
        std::ranges::count(instruction.operands, Operand::Kind::Off, &Operand::kind);
    add(endsInScalar, "saddr");
    add(absent <= (endsInScalar ? 0 : 1), "vaddr");
  }
  add(folds.scaled, "scale");
  return parts;
}

} // namespace

std::optional<std::string> addressingModeOf(std::string_view instruction, const Target &target) {
  const std::optional<MemoryInstruction> memory = parseMemoryInstruction(instruction, target);
  if (!memory)
    return std::nullopt;
  if (memory->instruction.has("offset0") || memory->instruction.has("offset1"))
    return instruction.contains("64_b") ? "ds vaddr+two imm*64" : "ds vaddr+two imm";
  const std::vector<std::string_view> registers = registersOf(*memory);
  if (registers.empty())
    return fmt::format("{} imm", memory->unit);
  const int64_t immediate = memory->folds.immediate;
  return fmt::format("{} {}{}", memory->unit, fmt::join(registers, "+"),
                     immediate == 0 ? "" : (immediate > 0 ? "+imm" : "-imm"));
}

bool hasRefusedFold(const Kernel &kernel, std::span<const ListingLine> listing) {
  const std::vector<AccessSelection> selections =
      selectAccesses(kernel.function(), kernel.target());
  // Which instruction serves which access is not known, so this errs towards asking the solver.
  return std::ranges::any_of(listing, [&](const ListingLine &line) {
    const auto memory = parseMemoryInstruction(line.text, kernel.target());
    return memory && std::ranges::any_of(selections, [&](const AccessSelection &selection) {
             return wasRefused(memory->folds, selection);
           });
  });
}

} // namespace addrfuzz
