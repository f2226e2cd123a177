#include "isa/instruction.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace addrfuzz {
namespace {

using llvm::StringRef;

constexpr unsigned maxRegister = 1023;

struct SpecialRegister {
  StringRef name;
  unsigned first, count;
};

constexpr SpecialRegister specialRegisters[] = {{"vcc", sreg::vcc, 2},
                                                {"exec", sreg::exec, 2},
                                                {"m0", sreg::m0, 1},
                                                {"flat_scratch", sreg::flatScratch, 2},
                                                {"xnack_mask", sreg::xnackMask, 2}};

bool unwrap(StringRef &text, StringRef open, StringRef close) {
  if (text.size() < open.size() + close.size() || !text.starts_with(open) || !text.ends_with(close))
    return false;
  text = text.drop_front(open.size()).drop_back(close.size());
  return true;
}

std::optional<int64_t> parseInteger(StringRef text) {
  const bool negative = text.consume_front("-");
  uint64_t magnitude = 0;
  if (text.getAsInteger(text.starts_with("0x") ? 0 : 10, magnitude))
    return std::nullopt;
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

bool parseNumberedRegister(StringRef text, Operand &operand) {
  using enum Operand::Kind;
  const bool isTrapTemporary = text.consume_front("ttmp");
  const Operand::Kind kind = isTrapTemporary || text.consume_front("s") ? Scalar
                             : text.consume_front("v")                  ? Vector
                             : text.consume_front("a")                  ? Accumulator
                                                                        : Named;
  const Operand::Half half = text.consume_back(".l")   ? Operand::Half::Low
                             : text.consume_back(".h") ? Operand::Half::High
                                                       : Operand::Half::Whole;
  unwrap(text, "[", "]");
  const auto [from, to] = text.split(':');
  unsigned first = 0, last = 0;
  if (kind == Named || from.getAsInteger(10, first) ||
      (to.empty() ? from : to).getAsInteger(10, last))
    return false;
  const unsigned base = isTrapTemporary ? sreg::ttmp0 : 0;
  if (first > last || last > (kind == Scalar ? sreg::m0 - 1 - base : maxRegister))
    return false;
  operand.kind = kind;
  operand.first = base + first;
  operand.count = last - first + 1;
  operand.half = half;
  return true;
}

bool parseSpecialRegister(StringRef text, Operand &operand) {
  const bool high = text.consume_back("_hi"), low = !high && text.consume_back("_lo");
  for (const SpecialRegister &special : specialRegisters) {
    if (text == special.name) {
      operand.kind = Operand::Kind::Scalar;
      operand.first = special.first + (high ? 1 : 0);
      operand.count = high || low ? 1 : special.count;
      return true;
    }
  }
  return false;
}

/// Most operands are one register, such as v12.
bool parsePlainRegister(StringRef text, Operand &operand) {
  if (text.size() < 2 || text.size() > 3 || (text[0] != 'v' && text[0] != 's') ||
      !llvm::isDigit(text[1]) || !llvm::isDigit(text.back()))
    return false;
  operand.kind = text[0] == 'v' ? Operand::Kind::Vector : Operand::Kind::Scalar;
  operand.first = (text.size() == 3 ? 10 * (text[1] - '0') : 0) + (text.back() - '0');
  operand.count = 1;
  return true;
}

Operand parseOperand(StringRef text) {
  Operand operand;
  if (parsePlainRegister(text, operand))
    return operand;
  operand.signExtend = unwrap(text, "sext(", ")");
  operand.negate = unwrap(text, "neg(", ")") ||
                   (text.size() > 1 && !llvm::isDigit(text[1]) && text.consume_front("-"));
  operand.absolute = unwrap(text, "|", "|") || unwrap(text, "abs(", ")");
  const bool wideLiteral = unwrap(text, "lit64(", ")");
  unwrap(text, "lit(", ")");

  double real = 0;
  if (text == "off" || text == "null") {
    operand.kind = Operand::Kind::Off;
  } else if (const auto integer = parseInteger(text)) {
    operand.kind = Operand::Kind::Integer;
    operand.number = *integer;
    operand.count = wideLiteral ? 2 : 1;
  } else if (parseNumberedRegister(text, operand) || parseSpecialRegister(text, operand)) {
    return operand;
  } else if (text.contains('.') && llvm::to_float(text, real)) {
    operand.kind = Operand::Kind::Float;
    operand.number = std::bit_cast<int64_t>(real);
  } else {
    operand.kind = Operand::Kind::Named;
    operand.name = text.str();
  }
  return operand;
}

Modifier parseModifier(StringRef token) {
  auto [name, text] = token.split(':');
  Modifier modifier{name.str(), text.str()};
  if (const auto integer = parseInteger(text)) {
    modifier.number = *integer;
  } else if (unwrap(text, "[", "]")) {
    const unsigned step = name == "quad_perm" ? 2 : name == "dpp8" ? 3 : 1;
    modifier.number = 0;
    unsigned position = 0;
    for (const StringRef element : llvm::split(text, ',')) {
      if (position < 32)
        modifier.number |= (parseInteger(element).value_or(0) & 7) << position;
      position += step;
    }
  }
  return modifier;
}

/// StringRef's own trimming builds a table of the blanks at each call.
StringRef withoutLeadingBlanks(StringRef text) { return text.drop_while(llvm::isSpace); }

/// Takes the text up to a comma or a blank outside brackets. Sets `named` if it has a colon there.
StringRef takeToken(StringRef &rest, bool &named) {
  size_t length = 0;
  for (int depth = 0; length < rest.size(); ++length) {
    const char next = rest[length];
    depth += next == '(' || next == '[' ? 1 : next == ')' || next == ']' ? -1 : 0;
    if (depth <= 0 && (next == ',' || llvm::isSpace(next)))
      break;
    named |= depth <= 0 && next == ':';
  }
  const StringRef token = rest.take_front(length);
  rest = withoutLeadingBlanks(rest.drop_front(length));
  return token;
}

std::optional<Instruction> parseSingle(StringRef rest) {
  rest = withoutLeadingBlanks(rest);
  while (!rest.empty() && llvm::isSpace(rest.back()))
    rest = rest.drop_back();
  Instruction instruction{.text = rest.str()};
  StringRef mnemonic =
      rest.take_while([](char next) { return llvm::isAlnum(next) || next == '_'; });
  rest = rest.drop_front(mnemonic.size());
  if (mnemonic.empty() || !llvm::isLower(mnemonic.front()) ||
      (!rest.empty() && !llvm::isSpace(rest.front())))
    return std::nullopt;
  for (const StringRef suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    mnemonic.consume_back(suffix);
  instruction.mnemonic = mnemonic.str();

  rest = withoutLeadingBlanks(rest);
  instruction.operands.reserve(rest.count(',') + 1);
  for (bool afterComma = true; !rest.empty();) {
    bool named = false;
    const StringRef token = takeToken(rest, named);
    if (token.empty())
      return std::nullopt;
    if (afterComma && !named)
      instruction.operands.push_back(parseOperand(token));
    else
      instruction.modifiers.push_back(parseModifier(token));
    afterComma = rest.consume_front(",");
    rest = withoutLeadingBlanks(rest);
  }
  return instruction;
}

std::string withoutComments(StringRef line) {
  std::string kept;
  for (line = line.split(';').first.split("//").first; !line.empty();) {
    const auto [before, comment] = line.split("/*");
    kept += before;
    line = comment.split("*/").second;
  }
  return kept;
}

} // namespace

const Modifier *Instruction::modifier(std::string_view name) const {
  for (const Modifier &candidate : modifiers)
    if (candidate.name == name)
      return &candidate;
  return nullptr;
}

int64_t Instruction::numberOf(std::string_view name, int64_t otherwise) const {
  const Modifier *found = modifier(name);
  return found ? found->number : otherwise;
}

std::optional<Instruction> parseInstruction(std::string_view line) {
  if (!line.contains(';') && !line.contains('/') && !line.contains("::"))
    return parseSingle(line);
  const std::string code = withoutComments(line);
  const auto [first, second] = StringRef(code).split("::");
  std::optional<Instruction> instruction = parseSingle(first);
  if (!instruction || second.empty())
    return instruction;
  std::optional<Instruction> partner = parseSingle(second);
  if (!partner)
    return std::nullopt;
  instruction->text = StringRef(code).trim().str();
  instruction->paired.push_back(*std::move(partner));
  return instruction;
}

} // namespace addrfuzz
