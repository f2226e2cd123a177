// Reads the folds out of an instruction that any compiler made.
#include "selector/selector.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace addrfuzz {
namespace {

bool isScalar(const Operand &operand) { return operand.kind == Operand::Kind::Scalar; }

Folds scalarLoadFolds(const Instruction &instruction, const Target &target) {
  const Operand &offset = instruction.operands.back();
  if (offset.kind == Operand::Kind::Integer)
    return {offset.number * (target.isIn({Generation::Gfx6, Generation::Gfx7}) ? 4 : 1)};
  return {instruction.numberOf("offset"),
          isScalar(offset) && instruction.mnemonic.starts_with("s_load"),
          instruction.has("scale_offset")};
}

int64_t pairOffset(const Instruction &instruction) {
  const llvm::StringRef mnemonic = instruction.mnemonic;
  return std::min(instruction.numberOf("offset0"), instruction.numberOf("offset1")) *
         (mnemonic.ends_with("64") ? 8 : 4) *
         (mnemonic.contains("st64") || mnemonic.contains("stride64") ? 64 : 1);
}

} // namespace

std::optional<Folds> foldsOf(const Instruction &instruction, const Target &target) {
  const auto [unit, operation] = llvm::StringRef(instruction.mnemonic).split('_');
  const std::vector<Operand> &operands = instruction.operands;
  if (operands.empty())
    return std::nullopt;
  if (unit == "s" && (operation.starts_with("load") || operation.starts_with("buffer_load")))
    return scalarLoadFolds(instruction, target);
  Folds folds{.immediate = instruction.numberOf("offset"),
              .scaled = instruction.has("scale_offset")};
  if (unit == "ds") {
    if (operation.contains("permute") || operation.starts_with("swizzle"))
      return std::nullopt;
    folds.immediate += pairOffset(instruction);
  } else if (unit == "buffer") {
    const Operand &soffset = operands.back();
    folds.twoRegisters = (instruction.has("offen") || instruction.has("addr64")) &&
                         (isScalar(soffset) || soffset.number != 0);
  } else if (unit == "global" || unit == "flat" || unit == "scratch") {
    folds.twoRegisters =
        isScalar(operands.back()) && std::ranges::none_of(operands, [](const Operand &operand) {
          return operand.kind == Operand::Kind::Off;
        });
  } else {
    return std::nullopt;
  }
  return folds;
}

bool wasRefused(const Folds &made, const AccessSelection &selection) {
  const Folds &chosen = selection.folds;
  return std::ranges::any_of(selection.refused, [&](const Refusal &refusal) {
    const Folds &refused = refusal.folds;
    return (made.immediate != 0 && made.immediate != chosen.immediate && refused.immediate != 0 &&
            (made.immediate == refused.immediate || chosen.immediate == 0)) ||
           (made.twoRegisters && refused.twoRegisters && !chosen.twoRegisters) ||
           (made.scaled && refused.scaled && !chosen.scaled);
  });
}

} // namespace addrfuzz
