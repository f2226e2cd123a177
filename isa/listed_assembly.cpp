#include "isa/listed_assembly.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace addrfuzz {
namespace {

constexpr llvm::StringLiteral labelPrefix = "__addrfuzz_instruction_";

bool isInstruction(llvm::StringRef line) {
  const llvm::StringRef word = llvm::getToken(line).first;
  const llvm::StringRef unit = word.split('_').first;
  return !word.contains(':') &&
         llvm::is_contained({"s", "v", "ds", "buffer", "tbuffer", "flat", "image", "exp"}, unit);
}

uint32_t field(uint32_t word, unsigned lowBit, unsigned bits) {
  return (word >> lowBit) & ((1U << bits) - 1);
}

/// From the formats of the Southern and Sea Islands encodings.
unsigned encodedSize(uint32_t word, const Instruction &instruction) {
  constexpr uint32_t literal = 0xff;
  bool hasSecondWord = true;
  if (field(word, 31, 1) == 0)
    hasSecondWord = field(word, 0, 9) == literal || instruction.mnemonic.starts_with("v_madak") ||
                    instruction.mnemonic.starts_with("v_madmk");
  else if (field(word, 27, 5) == 0b11000)
    hasSecondWord = field(word, 0, 9) == literal;
  else if (field(word, 26, 6) == 0b110010 || field(word, 23, 9) == 0b101111111)
    hasSecondWord = false;
  else if (field(word, 23, 9) == 0b101111101)
    hasSecondWord = field(word, 0, 8) == literal;
  else if (field(word, 28, 4) == 0b1011 && field(word, 23, 9) != 0b101111110)
    hasSecondWord = instruction.mnemonic == "s_setreg_imm32_b32";
  else if (field(word, 30, 2) == 0b10)
    hasSecondWord = field(word, 0, 8) == literal || field(word, 8, 8) == literal;
  return hasSecondWord ? 8 : 4;
}

void overrule(Instruction &instruction, std::string_view name, uint32_t encoded) {
  for (Modifier &modifier : instruction.modifiers)
    if (modifier.name == name && !modifier.text.starts_with("swizzle"))
      modifier.number = encoded;
}

void takeFieldsFromBytes(Instruction &instruction, uint32_t word, uint32_t secondWord) {
  const std::string &mnemonic = instruction.mnemonic;
  const auto setNumber = [](Operand &operand, uint32_t number) {
    operand.kind = Operand::Kind::Integer;
    operand.number = number;
  };
  if (mnemonic.contains("buffer_") && !mnemonic.starts_with("s_")) {
    overrule(instruction, "offset", field(word, 0, 12));
  } else if (mnemonic.starts_with("ds_")) {
    overrule(instruction, "offset", field(word, 0, 16));
    overrule(instruction, "offset0", field(word, 0, 8));
    overrule(instruction, "offset1", field(word, 8, 8));
  } else if (mnemonic.starts_with("s_") && mnemonic.contains("load")) {
    if (instruction.operands.size() == 3 && instruction.operands[2].kind == Operand::Kind::Integer)
      setNumber(instruction.operands[2], instruction.size == 8 ? secondWord : field(word, 0, 8));
  } else if (mnemonic.contains("branch") && instruction.operands.size() == 1) {
    setNumber(instruction.operands[0], field(word, 0, 16));
  } else if (instruction.size == 8) {
    // What is left of names is expressions over symbols, which became the literal.
    for (Operand &operand : instruction.operands)
      if (operand.kind == Operand::Kind::Named && !operand.name.starts_with("hwreg") &&
          !operand.name.starts_with("src_"))
        setNumber(operand, secondWord);
  }
}

} // namespace

ListedAssembly::ListedAssembly(std::string_view assembly) {
  for (const llvm::StringRef line : llvm::split(assembly, '\n')) {
    if (std::optional<Instruction> instruction =
            isInstruction(line) ? parseInstruction(line) : std::nullopt) {
      labelled_ += (labelPrefix + llvm::Twine(instructions_.size()) + ": ").str();
      instructions_.push_back(*std::move(instruction));
    }
    labelled_.append(line).push_back('\n');
  }
}

InstructionsByAddress ListedAssembly::locate(ElfImage &image) && {
  InstructionsByAddress located;
  const auto wordAt = [&](uint64_t address) {
    const std::string_view bytes = image.bytesAt(address, 4);
    return bytes.empty() ? 0 : llvm::support::endian::read32le(bytes.data());
  };
  std::erase_if(image.symbols, [&](const Symbol &symbol) {
    llvm::StringRef name = symbol.name;
    size_t index = 0;
    if (!name.consume_front(labelPrefix) || name.getAsInteger(10, index) ||
        index >= instructions_.size())
      return false;
    Instruction &instruction = instructions_[index];
    instruction.size = encodedSize(wordAt(symbol.address), instruction);
    takeFieldsFromBytes(instruction, wordAt(symbol.address), wordAt(symbol.address + 4));
    located[symbol.address] = std::make_shared<Instruction>(std::move(instruction));
    return true;
  });
  return located;
}

} // namespace addrfuzz
