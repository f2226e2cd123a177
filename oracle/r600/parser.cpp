// Reads llc's assembly, since LLVM has neither an assembler nor a disassembler for R600.
#include "oracle/r600/program.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace addrfuzz::r600 {
namespace {

using llvm::StringRef;

struct Unreadable {
  std::string line;
};

/// Takes the words of one line from its front. Whatever does not fit makes the line unreadable.
class Scanner {
public:
  explicit Scanner(const ListingLine &line) : line_(line), rest_(line.text) {}

  uint64_t pc() const { return line_.pc; }
  void require(bool holds) const {
    if (!holds)
      throw Unreadable{line_.text};
  }
  bool takes(StringRef word) { return skipped().consume_front(word); }
  void expect(StringRef word) { require(takes(word)); }
  void expectEnd() { require(skipped().empty()); }
  bool atNumber() { return !skipped().empty() && (llvm::isDigit(rest_[0]) || rest_[0] == '-'); }
  void skipPast(char last) { rest_ = rest_.split(last).second; }

  StringRef word() {
    const StringRef found = skipped().take_until([](char c) { return c == ' ' || c == ','; });
    rest_ = rest_.drop_front(found.size());
    return found;
  }
  int64_t number(int64_t least, int64_t greatest) {
    int64_t found = 0;
    require(!skipped().consumeInteger(10, found) && found >= least && found <= greatest);
    return found;
  }
  /// ".X" to ".W".
  unsigned channel(StringRef letters = "XYZW") {
    require(rest_.size() >= 2 && rest_[0] == '.' && letters.contains(rest_[1]));
    const size_t found = letters.find(rest_[1]);
    rest_ = rest_.drop_front(2);
    return found;
  }
  unsigned wholeRegister() {
    expect("T");
    return number(0, registerCount - 1);
  }
  /// After its "T".
  Register restOfRegister() {
    Register found{.indexed = takes("(")};
    found.number = number(0, registerCount - 1);
    require(!found.indexed || takes("+ AR.x)"));
    found.channel = channel();
    require(takes("+") == found.indexed);
    return found;
  }
  Register plainRegister() { return {wholeRegister(), channel()}; }

private:
  StringRef &skipped() { return rest_ = rest_.ltrim(" ,"); }

  const ListingLine &line_;
  StringRef rest_;
};

Operand parseOperand(Scanner &in) {
  using enum Operand::Kind;
  if (in.takes("T"))
    return {Register, in.restOfRegister()};
  if (in.takes("PV"))
    return {Previous, {.channel = in.channel()}};
  if (in.takes("OQAP"))
    return {LdsQueue};
  if (in.takes("PS"))
    return {Previous, {.channel = transcendentalSlot}};
  if (in.takes("literal"))
    return {Literal, {.channel = in.channel("xyzw")}};
  if (in.takes("KC")) {
    Operand cached{.kind = Cache, .bits = static_cast<uint32_t>(in.number(0, 1))};
    in.expect("[");
    cached.where.number = in.number(0, 31);
    in.expect("]");
    cached.where.channel = in.channel();
    return cached;
  }
  constexpr std::pair<std::string_view, uint32_t> constants[] = {
      {"0.0", 0}, {"1", 1}, {"-1", UINT32_MAX}, {"1.0", 0x3f80'0000}, {"0.5", 0x3f00'0000}};
  const std::string_view word = in.word();
  const auto *found = llvm::find_if(constants, [&](const auto &row) { return row.first == word; });
  in.require(found != std::end(constants));
  return {.bits = found->second};
}

/// Whether it is the last of its group.
bool parseAlu(Scanner in, AluInstruction &alu) {
  using enum AluInstruction::Effect;
  alu = {in.pc(), findAluOp(in.word())};
  in.require(alu.op);
  const bool isLast = in.takes("*");
  if (alu.op->name == "MOVA_INT") {
    in.expect("AR.x (MASKED)");
    alu.effect = SetIndex;
  } else if (alu.op->ldsBytes != 0) {
    alu.effect = alu.op->operands == 1 ? ReadLds : WriteLds;
    in.require(in.takes("OQAP") == (alu.effect == ReadLds));
  } else {
    in.expect("T");
    alu.result = in.restOfRegister();
    alu.effect = in.takes("(MASKED)") ? Masked : Write;
  }
  while (alu.operands.size() < alu.op->operands)
    alu.operands.push_back(parseOperand(in));
  // The bank swizzle only orders the reads.
  if (!in.takes("BS:"))
    in.expectEnd();
  return isLast;
}

class Parser {
public:
  explicit Parser(std::span<const ListingLine> lines) : lines_(lines) {}

  std::vector<Step> parse() && {
    for (const ListingLine &line : lines_) {
      Scanner in(line);
      if (in.takes("CF_END"))
        return std::move(steps_);
      if (in.takes("ALU "))
        addAluClause(in);
      else if (in.takes("TEX "))
        addFetches(in);
      else if (addStore(in))
        return std::move(steps_);
    }
    throw Unreadable{"a program without an end"};
  }

private:
  /// The lines of the clause whose length less one and address come next.
  std::span<const ListingLine> clause(Scanner &in, std::string_view kind) const {
    const size_t length = in.number(0, 127) + 1;
    in.expect("@");
    const std::string heading =
        std::string(kind) + " clause starting at " + std::to_string(in.number(0, 1 << 24)) + ":";
    const size_t first =
        std::ranges::find(lines_, heading, &ListingLine::text) - lines_.begin() + 1;
    in.require(first + length <= lines_.size());
    return lines_.subspan(first, length);
  }

  static CacheWindow window(Scanner &in, StringRef name) {
    CacheWindow found;
    in.expect(name);
    if (in.takes("CB")) {
      found.buffer = in.number(0, platform::constantBufferCount - 1);
      in.expect(":");
      found.first = in.number(0, 4095);
      in.expect("-");
      found.end = in.number(found.first, found.first + 32);
    }
    in.expect("]");
    return found;
  }

  void addAluClause(Scanner &header) {
    const std::span<const ListingLine> lines = clause(header, "ALU");
    AluClause made{.windows = {window(header, "KC0["), window(header, "KC1[")}};
    bool isComplete = true;
    for (const ListingLine &line : lines) {
      Scanner in(line);
      if (!in.atNumber()) {
        if (isComplete)
          made.groups.emplace_back();
        isComplete = parseAlu(in, made.groups.back().instructions.emplace_back());
        continue;
      }
      in.require(isComplete && !made.groups.empty());
      for (int half = 0; half < 2; ++half) {
        made.groups.back().literals.push_back(in.number(INT32_MIN, UINT32_MAX));
        in.skipPast(')');
      }
    }
    header.require(isComplete);
    steps_.emplace_back(std::move(made));
  }

  void addFetches(Scanner &header) {
    for (const ListingLine &line : clause(header, "Fetch")) {
      Scanner in(line);
      in.expect("VTX_READ_");
      const bool isConstant = in.takes("eg");
      const unsigned bits = isConstant ? 128 : in.number(8, 128);
      in.require(std::has_single_bit(bits));
      Fetch fetch{.pc = in.pc(), .bytes = bits / 8, .result = {in.wholeRegister()}};
      if (!isConstant)
        in.expect(bits == 128 ? ".XYZW" : bits == 64 ? ".XY" : ".X");
      fetch.address = in.plainRegister();
      // The field has 16 bits, whatever is printed.
      fetch.offset = in.number(INT32_MIN, UINT32_MAX);
      in.expect("#");
      fetch.buffer = in.number(0, platform::constantBufferCount - 1);
      in.require(isConstant || fetch.buffer == 1 || fetch.buffer == 3);
      fetch.from = isConstant          ? Fetch::From::ConstantBuffer
                   : fetch.buffer == 1 ? Fetch::From::Global
                                       : Fetch::From::Arguments;
      steps_.emplace_back(fetch);
    }
  }

  /// Whether it ends the program.
  bool addStore(Scanner &in) {
    const bool isMasked = in.takes("MEM_RAT MSKOR");
    const bool mayEnd = in.takes("MEM_RAT_CACHELESS STORE_RAW");
    in.require(isMasked || mayEnd || in.takes("MEM_RAT_CACHELESS STORE_DWORD"));
    Store store{.pc = in.pc(), .data = {in.wholeRegister()}};
    const StringRef channels = in.word();
    in.require(isMasked ? channels == ".XW" : llvm::is_contained({".X", ".XY", ".XYZW"}, channels));
    store.dwords = isMasked ? 0 : channels.size() - 1;
    store.address = in.plainRegister();
    steps_.emplace_back(store);
    return mayEnd && in.number(0, 1) == 1;
  }

  std::span<const ListingLine> lines_;
  std::vector<Step> steps_;
};

} // namespace

std::expected<std::vector<Step>, std::string> parseProgram(std::span<const ListingLine> lines) try {
  return Parser(lines).parse();
} catch (const Unreadable &unreadable) {
  return std::unexpected(unreadable.line);
}

} // namespace addrfuzz::r600
