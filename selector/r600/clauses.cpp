#include "selector/r600/clauses.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace addrfuzz::r600 {
namespace {

constexpr size_t maxClauseLines = 128;
/// Four slots and two lines of literals.
constexpr size_t maxGroupLines = 6;
constexpr std::string_view channels = "XYZW";

} // namespace

Dword Dword::in(unsigned number, char channel) {
  return Dword(fmt::format("T{}.{}", number, channel));
}

Clauses::Clause &Clauses::aluClause(size_t lines, const std::string &window) {
  const Clause *last = clauses_.empty() ? nullptr : &clauses_.back();
  if (!last || last->kind != Clause::Kind::Alu || last->lines.size() + lines > maxClauseLines ||
      (!window.empty() && !last->window.empty() && window != last->window))
    clauses_.push_back({Clause::Kind::Alu});
  if (!window.empty())
    clauses_.back().window = window;
  return clauses_.back();
}

void Clauses::alu(std::string_view operation, const Dword &result,
                  std::initializer_list<Dword> operands) {
  std::vector<std::string> &lines = aluClause(maxGroupLines).lines;
  std::string sources;
  std::vector<uint32_t> literals;
  for (const Dword &operand : operands) {
    if (operand.name.empty() && operand.bits > 1) {
      sources += fmt::format(", literal.{}", "xyzw"[literals.size()]);
      literals.push_back(operand.bits);
    } else {
      sources += ", " + (!operand.name.empty() ? operand.name : operand.bits == 0 ? "0.0" : "1");
    }
  }
  // Without a fifth slot, a full product takes the other four.
  if (!hasFifthSlot_ && operation.starts_with("MUL")) {
    for (const char channel : channels)
      lines.push_back(fmt::format("{} {} {}{}{}{}", operation, channel == 'W' ? '*' : ' ',
                                  result.name.substr(0, result.name.size() - 1), channel,
                                  result.name.ends_with(channel) ? "" : " (MASKED)", sources));
  } else {
    lines.push_back(fmt::format("{} * {}{}", operation, result.name, sources));
  }
  literals.resize((literals.size() + 1) / 2 * 2);
  for (size_t at = 0; at < literals.size(); at += 2)
    lines.push_back(fmt::format("{}({:e}), {}({:e})", literals[at],
                                std::bit_cast<float>(literals[at]), literals[at + 1],
                                std::bit_cast<float>(literals[at + 1])));
}

void Clauses::setIndex(const Dword &index) {
  aluClause(2 * maxGroupLines);
  alu("MOVA_INT", Dword("AR.x (MASKED)"), {index});
}

Dword Clauses::cached(unsigned buffer, unsigned dword) {
  const unsigned vector = dword / 4, first = vector / 32 * 32;
  aluClause(maxGroupLines, fmt::format("CB{}:{}-{}", buffer, first, first + 32));
  return Dword(fmt::format("KC0[{}].{}", vector - first, channels[dword % 4]));
}

void Clauses::fetch(std::string instruction) {
  clauses_.push_back({Clause::Kind::Fetch, {std::move(instruction)}});
}

void Clauses::store(std::string instruction) {
  clauses_.push_back({Clause::Kind::Store, {std::move(instruction)}});
}

std::string Clauses::finish() const {
  std::string program, bodies;
  // Addresses count 64-bit words. A fetch takes two, and must start at an even one.
  size_t address = (clauses_.size() + 2) / 2 * 2;
  for (const Clause &clause : clauses_) {
    if (clause.kind != Clause::Kind::Fetch)
      continue;
    bodies += fmt::format("\tFetch clause starting at {}:\n\t  {}\n", address, clause.lines[0]);
    address += 2;
  }
  size_t fetchAddress = (clauses_.size() + 2) / 2 * 2;
  for (const Clause &clause : clauses_) {
    if (clause.kind == Clause::Kind::Store) {
      program += fmt::format("\t{}\n", clause.lines[0]);
    } else if (clause.kind == Clause::Kind::Fetch) {
      program += fmt::format("\tTEX 0 @{}\n", std::exchange(fetchAddress, fetchAddress + 2));
    } else {
      program += fmt::format("\tALU {}, @{}, KC0[{}], KC1[]\n", clause.lines.size() - 1, address,
                             clause.window);
      bodies += fmt::format("\tALU clause starting at {}:\n\t  {}\n", address,
                            fmt::join(clause.lines, "\n\t  "));
      address += clause.lines.size();
    }
  }
  return program + (clauses_.size() % 2 == 0 ? "\tCF_END\n\tPAD\n" : "\tCF_END\n") + bodies;
}

} // namespace addrfuzz::r600
