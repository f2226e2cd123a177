// Turns a program into R600 instructions, node by node.
#include "selector/r600/clauses.h"
#include "selector/r600/r600.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace addrfuzz::r600 {
namespace {

using enum Node::Kind;

/// The low and the high dword. Bits above a node's width are zero.
using Words = std::array<Dword, 2>;

/// Fetches and stores take whole registers, and these two serve them all.
constexpr unsigned addressRegister = firstPrivateRegister + privateRegisters,
                   dataRegister = addressRegister + 1;
constexpr uint32_t signBit = 1U << 31;

class Emitter {
public:
  Emitter(const Program &program, const Target &target)
      : program_(program), isCayman_(target.isIn({Generation::Cayman})), clauses_(target),
        words_(program.graph.nodes().size()), results_(program.operations.size()) {}

  std::string run() && {
    const std::vector<std::optional<unsigned>> last = lastUses(program_);
    for (const Node &node : program_.graph.nodes()) {
      if (!last[node.id])
        continue;
      step_ = node.id + 1;
      const bool isEffect = node.kind == Effect;
      if (isEffect)
        results_[node.number] = emitOperation(program_.operations[node.number]);
      else
        words_[node.id] = emitValue(node);
      for (const Dword &word :
           isEffect ? std::span<const Dword>(results_[node.number]) : words_[node.id])
        if (const auto held = busyUntil_.find(word.name); held != busyUntil_.end())
          held->second = std::max(held->second, *last[node.id] + 1);
    }
    return clauses_.finish();
  }

private:
  /// Values live in the three channels that private memory leaves free.
  Dword take() {
    for (auto &[name, until] : busyUntil_) {
      if (until < step_) {
        until = step_;
        return Dword(name);
      }
    }
    const size_t count = busyUntil_.size();
    if (count == 3 * privateRegisters)
      throw NotSupported("more live values than there are registers");
    Dword fresh = Dword::in(firstPrivateRegister + count / 3, "YZW"[count % 3]);
    busyUntil_[fresh.name] = step_;
    return fresh;
  }

  Dword op(std::string_view operation, std::initializer_list<Dword> operands) {
    Dword result = take();
    clauses_.alu(operation, result, operands);
    return result;
  }

  Dword ifSet(const Dword &condition, const Dword &ifTrue, const Dword &ifFalse) {
    return op("CNDE_INT", {condition, ifFalse, ifTrue});
  }

  Words masked(Words words, unsigned width) {
    if (width <= 32)
      words[1] = 0;
    if (width % 32 != 0)
      words[width / 32] = op("AND_INT", {words[width / 32], (1U << width % 32) - 1});
    return words;
  }

  /// To 64 bits if `wide`, and otherwise to the end of the node's last dword.
  Words signExtended(const Node *node, bool wide) {
    Words words = words_[node->id];
    if (node->width % 32 != 0)
      words[node->width / 32] = op("BFE_INT", {words[node->width / 32], 0, node->width % 32});
    if (wide && node->width <= 32)
      words[1] = op("ASHR", {words[0], 31});
    return words;
  }

  Words sum(bool adds, const Words &a, const Words &b, bool wide) {
    const std::string_view operation = adds ? "ADD_INT" : "SUB_INT";
    if (!wide)
      return {op(operation, {a[0], b[0]})};
    return {op(operation, {a[0], b[0]}),
            op(operation,
               {op(operation, {a[1], b[1]}), op(adds ? "ADDC_UINT" : "SUBB_UINT", {a[0], b[0]})})};
  }

  Words product(const Words &a, const Words &b, bool wide) {
    if (!wide)
      return {op("MULLO_INT", {a[0], b[0]})};
    const Dword across =
        op("ADD_INT", {op("MULLO_INT", {a[0], b[1]}), op("MULLO_INT", {a[1], b[0]})});
    return {op("MULLO_INT", {a[0], b[0]}), op("ADD_INT", {op("MULHI", {a[0], b[0]}), across})};
  }

  Words shift(const Node &node) {
    const Words value =
        node.kind == AShr ? signExtended(node.in[0], false) : words_[node.in[0]->id];
    const Dword &amount = words_[node.in[1]->id][0];
    const std::string_view operation = node.kind == Shl    ? "LSHL"
                                       : node.kind == LShr ? "LSHR"
                                                           : "ASHR";
    if (node.width <= 32)
      return {op(operation, {value[0], amount})};
    // The hardware takes the amount modulo 32, so its sixth bit chooses between the halves.
    const Dword isFar = op("AND_INT", {amount, 32});
    const Dword outer = op(operation, {value[node.kind == Shl ? 0 : 1], amount});
    if (node.kind != Shl)
      return {ifSet(isFar, outer, op("BIT_ALIGN_INT", {value[1], value[0], amount})),
              ifSet(isFar, node.kind == AShr ? op("ASHR", {value[1], 31}) : Dword(), outer)};
    const Dword carried = op("LSHR", {op("LSHR", {value[0], 1}), op("NOT_INT", {amount})});
    return {ifSet(isFar, 0, outer),
            ifSet(isFar, outer, op("OR_INT", {op("LSHL", {value[1], amount}), carried}))};
  }

  Dword comparison(const Node &node) {
    const bool wide = node.in[0]->width > 32;
    std::array<Words, 2> sides;
    for (unsigned side = 0; side < 2; ++side) {
      sides[side] =
          node.kind == Slt ? signExtended(node.in[side], false) : words_[node.in[side]->id];
      // With their sign bits flipped, signed numbers compare as unsigned ones.
      if (node.kind == Slt)
        sides[side][wide] = op("XOR_INT", {sides[side][wide], signBit});
    }
    const auto holds = [&](unsigned at) {
      return op(node.kind == Eq ? "SETE_INT" : "SETGT_UINT", {sides[1][at], sides[0][at]});
    };
    const Dword allOnes =
        wide ? ifSet(op("SETE_INT", {sides[0][1], sides[1][1]}), holds(0), holds(1)) : holds(0);
    return op("AND_INT", {allOnes, 1});
  }

  static Dword input(addrfuzz::Input which) {
    const unsigned number = static_cast<unsigned>(which);
    const unsigned groupAxis = number - static_cast<unsigned>(Input::WorkgroupX);
    if (number >= 3 && groupAxis >= 3)
      throw NotSupported("an input that R600 does not have");
    return number < 3 ? Dword::in(0, "XYZ"[number]) : Dword::in(1, "XYZ"[groupAxis]);
  }

  /// An instruction gives fewer dwords than were asked of it only if a test has broken a rule.
  Dword resultOf(const Node &node) const {
    const std::vector<Dword> &dwords = results_[node.in[0]->number];
    return node.number < dwords.size() ? dwords[node.number] : Dword();
  }

  Words emitValue(const Node &node) {
    const auto in = [&](unsigned position) -> const Words & {
      return words_[node.in[position]->id];
    };
    const bool wide = node.width > 32;
    const auto eachWord = [&](auto emit) { return Words{emit(0), wide ? emit(1) : Dword()}; };
    const auto bitwise = [&](std::string_view operation) {
      return eachWord([&](unsigned at) { return op(operation, {in(0)[at], in(1)[at]}); });
    };
    switch (node.kind) {
    case Constant:
      return {static_cast<uint32_t>(node.number), static_cast<uint32_t>(node.number >> 32)};
    case Input: return {input(static_cast<addrfuzz::Input>(node.number))};
    case Result: return {resultOf(node)};
    case Add:
    case Sub: return masked(sum(node.kind == Add, in(0), in(1), wide), node.width);
    case Mul: return masked(product(in(0), in(1), wide), node.width);
    case And: return bitwise("AND_INT");
    case Or: return bitwise("OR_INT");
    case Xor: return bitwise("XOR_INT");
    case Shl:
    case LShr:
    case AShr: return masked(shift(node), node.width);
    case Eq:
    case Ult:
    case Slt: return {comparison(node)};
    case Select:
      return eachWord([&](unsigned at) { return ifSet(in(0)[0], in(1)[at], in(2)[at]); });
    case SExt: return masked(signExtended(node.in[0], wide), node.width);
    case Trunc: return masked(in(0), node.width);
    case ZExt:
    case Opaque: return in(0);
    case High: return {in(0)[1]};
    case Concat: return {in(1)[0], in(0)[0]};
    default: throw NotSupported("an operation across lanes");
    }
  }

  /// The part of an address that is in a register.
  Dword baseOf(const Operation &operation) const {
    return operation.addressing.vector ? words_[operation.addressing.vector->id][0] : Dword();
  }

  /// Where the access starts within its dword. Only the low five bits count.
  Dword firstBit(const Operation &operation) {
    const auto constant = static_cast<uint32_t>(operation.addressing.immediate % 4 * 8);
    return operation.addressing.vector && constant == 0 ? op("LSHL", {baseOf(operation), 3})
                                                        : Dword(constant);
  }

  Dword partOf(const Dword &dword, const Operation &operation) {
    return operation.bytes == 4 ? op("MOV", {dword})
                                : op("BFE_UINT", {dword, firstBit(operation), 8 * operation.bytes});
  }

  std::vector<Dword> fetch(const Operation &operation) {
    clauses_.alu("MOV", Dword::in(addressRegister, 'X'), {baseOf(operation)});
    const std::string_view channels = std::string_view("XYZW").substr(0, (operation.bytes + 3) / 4);
    clauses_.fetch(fmt::format("VTX_READ_{} T{}.{}, T{}.X, {}, #1", 8 * operation.bytes,
                               dataRegister, channels, addressRegister,
                               operation.addressing.immediate));
    std::vector<Dword> loaded;
    for (const char channel : channels)
      loaded.push_back(op("MOV", {Dword::in(dataRegister, channel)}));
    return loaded;
  }

  Dword fetchConstant(const Operation &operation) {
    const Dword address = baseOf(operation);
    clauses_.alu("LSHR", Dword::in(addressRegister, 'X'), {address, 4});
    clauses_.fetch(fmt::format("VTX_READ_eg T{}, T{}.X, 0, #{}", dataRegister, addressRegister,
                               operation.index->number));
    const Dword isOdd = op("AND_INT", {address, 4});
    const auto ofPair = [&](char even, char odd) {
      return ifSet(isOdd, Dword::in(dataRegister, odd), Dword::in(dataRegister, even));
    };
    return ifSet(op("AND_INT", {address, 8}), ofPair('Z', 'W'), ofPair('X', 'Y'));
  }

  void store(const Operation &operation) {
    const auto data = [&](size_t dword) { return words_[operation.data[dword]->id][0]; };
    clauses_.alu("LSHR", Dword::in(addressRegister, 'X'), {baseOf(operation), 2});
    if (operation.addressing.mode == Mode::StoreMasked) {
      const Dword first = firstBit(operation);
      clauses_.alu("LSHL", Dword::in(dataRegister, 'X'), {data(0), first});
      clauses_.alu("LSHL", Dword::in(dataRegister, 'W'), {(1U << 8 * operation.bytes) - 1, first});
      clauses_.store(fmt::format("MEM_RAT MSKOR T{}.XW, T{}.X", dataRegister, addressRegister));
      return;
    }
    const std::string_view channels = std::string_view("XYZW").substr(0, operation.data.size());
    for (size_t dword = 0; dword < channels.size(); ++dword)
      clauses_.alu("MOV", Dword::in(dataRegister, channels[dword]), {data(dword)});
    const std::string operands =
        fmt::format("T{}.{}, T{}.X", dataRegister, channels, addressRegister);
    clauses_.store("MEM_RAT_CACHELESS " +
                   (isCayman_ ? "STORE_DWORD " + operands : "STORE_RAW " + operands + ", 0"));
  }

  /// An operand for the next instruction: the register that holds the access.
  Dword privateDword(const Operation &operation) {
    const unsigned number = firstPrivateRegister + operation.addressing.immediate / 4;
    if (!operation.addressing.vector)
      return Dword::in(number, 'X');
    clauses_.setIndex(op("ASHR", {baseOf(operation), 2}));
    return Dword(fmt::format("T({} + AR.x).X+", number));
  }

  std::vector<Dword> accessRegister(const Operation &operation) {
    if (operation.action == Action::Load)
      return {partOf(op("MOV", {privateDword(operation)}), operation)};
    Dword data = words_[operation.data[0]->id][0];
    if (operation.bytes < 4) {
      const Dword old = op("MOV", {privateDword(operation)}), first = firstBit(operation);
      data = op("BFI_INT",
                {op("BFM_INT", {8 * operation.bytes, first}), op("LSHL", {data, first}), old});
    }
    clauses_.alu("MOV", privateDword(operation), {data});
    return {};
  }

  std::vector<Dword> emitOperation(const Operation &operation) {
    if (operation.action != Action::Load && operation.action != Action::Store)
      throw NotSupported("a barrier or a counter");
    switch (operation.addressing.mode) {
    case Mode::FetchBase:
    case Mode::FetchAbsolute: return fetch(operation);
    case Mode::ConstantFetch: return {partOf(fetchConstant(operation), operation)};
    case Mode::ConstantCache:
      return {partOf(
          op("MOV", {clauses_.cached(operation.index->number, operation.addressing.immediate / 4)}),
          operation)};
    case Mode::RegisterDirect:
    case Mode::RegisterIndexed: return accessRegister(operation);
    default: store(operation); return {};
    }
  }

  const Program &program_;
  bool isCayman_;
  Clauses clauses_;
  std::vector<Words> words_;
  std::vector<std::vector<Dword>> results_; ///< Of each operation, by dword.
  std::map<std::string, unsigned> busyUntil_;
  unsigned step_ = 0;
};

} // namespace

std::string emitKernel(const Program &program, const Target &target) {
  if (program.dynamicStack || program.frameBytes > 4 * privateRegisters)
    throw NotSupported("a stack that does not fit the registers");
  if (std::ranges::any_of(program.name, [](char c) { return c < ' ' || c == ';' || c == '"'; }))
    throw NotSupported("a kernel whose name needs escapes");
  return fmt::format("\t.text\n\t.globl \"{0}\"\n\t.p2align 8\n\"{0}\":\n{1}", program.name,
                     Emitter(program, target).run());
}

} // namespace addrfuzz::r600
