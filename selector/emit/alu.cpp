// Integer arithmetic of 1 to 64 bits, on dwords.
#include "selector/emit/dialect.h"
#include "selector/emit/emitter.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Node::Kind;

constexpr Place zero = Place::constant(0);

} // namespace

Place Emitter::inVector(Place word) { return inVectors({&word, 1}); }

Place Emitter::inVectors(std::span<const Place> words, bool fresh) {
  bool inPlace = !fresh && words[0].isVector() && (words.size() == 1 || words[0].number % 2 == 0);
  for (unsigned index = 1; index < words.size(); ++index)
    inPlace = inPlace && words[index] == words[0].part(index);
  if (inPlace)
    return words[0].part(0, words.size());
  const Place tuple = writer.takeVectors(words.size());
  for (unsigned index = 0; index < words.size(); ++index)
    writer.write(Unit::Valu, "v_mov_b32", 1, std::array{tuple.part(index), words[index]});
  return tuple;
}

Place Emitter::valu(std::string_view mnemonic, std::initializer_list<Place> sources, bool isShort,
                    std::optional<Place> result) {
  const Dialect &dialect = dialectOf(target_.generation);
  const bool takesCarry =
      mnemonic == dialect.addWithCarry || mnemonic == dialect.subtractWithBorrow;
  const bool givesCarry = takesCarry || mnemonic == dialect.add || mnemonic == dialect.subtract;
  const bool readsVcc = takesCarry || mnemonic == "v_cndmask_b32";

  llvm::SmallVector<Place, 5> operands = {result ? *result : writer.takeVectors(1)};
  if (givesCarry)
    operands.push_back(writer.vcc());
  const unsigned results = operands.size();
  // One source may come from the scalar side, and vcc counts as that one.
  bool scalarLeft = !readsVcc;
  bool afterLiteral = false;
  for (const Place source : sources) {
    const bool isLiteral = source.kind == Place::Kind::Constant && !source.isInline();
    const bool stays = source.isVector() || (source.isInline() && !afterLiteral) ||
                       (scalarLeft && (!isLiteral || (isShort && operands.size() == results)));
    scalarLeft = scalarLeft && !(stays && (isLiteral || source.isScalar()));
    afterLiteral = stays && isLiteral;
    operands.push_back(stays ? source : inVector(source));
  }
  if (readsVcc)
    operands.push_back(writer.vcc());
  writer.write(Unit::Valu, mnemonic, results, operands);
  return operands[0];
}

void Emitter::compare(std::string_view mnemonic, Place left, Place right) {
  valu(mnemonic, {left, right}, true, writer.vcc());
}

Place Emitter::bitwise(Node::Kind kind, Place left, Place right) {
  if (right.kind == Place::Kind::Constant)
    std::swap(left, right);
  if (left.is(kind == And ? ~0U : 0))
    return right;
  if (kind == And && left.is(0))
    return zero;
  return valu(kind == And ? "v_and_b32" : kind == Or ? "v_or_b32" : "v_xor_b32", {left, right});
}

Emitter::Words Emitter::masked(Words words, unsigned width) {
  if (width <= 32)
    words[1] = zero;
  if (width % 32 != 0)
    words[width / 32] = bitwise(And, words[width / 32], Place::constant((1U << width % 32) - 1));
  return words;
}

/// To the end of the node's last dword.
Emitter::Words Emitter::signExtended(const Node *node) {
  Words words = wordsOf(node);
  if (const unsigned bits = node->width % 32; bits != 0) {
    Place &top = words[node->width / 32];
    top = valu("v_bfe_i32", {top, zero, Place::constant(bits)}, false);
  }
  return words;
}

Emitter::Words Emitter::emitSum(const Node &node) {
  const Dialect &dialect = dialectOf(target_.generation);
  Words left = wordsOf(node.in[0]), right = wordsOf(node.in[1]);
  if (node.kind == Add && !right[0].isVector())
    std::swap(left, right);
  const Place result = writer.takeVectors(node.width > 32 ? 2 : 1);
  valu(node.kind == Add ? dialect.add : dialect.subtract, {left[0], right[0]}, true,
       result.part(0));
  if (node.width > 32)
    valu(node.kind == Add ? dialect.addWithCarry : dialect.subtractWithBorrow, {left[1], right[1]},
         true, result.part(1));
  return {result.part(0), result.part(1)};
}

Emitter::Words Emitter::emitProduct(const Node &node) {
  const Words &left = wordsOf(node.in[0]), &right = wordsOf(node.in[1]);
  Words product = {valu("v_mul_lo_u32", {left[0], right[0]}, false)};
  if (node.width <= 32)
    return product;
  product[1] = valu("v_mul_hi_u32", {left[0], right[0]}, false);
  for (const auto &[a, b] : {std::pair(left[0], right[1]), std::pair(left[1], right[0])})
    if (!a.is(0) && !b.is(0))
      product[1] = valu(dialectOf(target_.generation).add,
                        {product[1], valu("v_mul_lo_u32", {a, b}, false)});
  return product;
}

Emitter::Words Emitter::emitShift(const Node &node) {
  const Words value = node.kind == AShr ? signExtended(node.in[0]) : wordsOf(node.in[0]);
  const Place amount = wordsOf(node.in[1])[0];
  const std::string name = node.kind == Shl ? "v_lshl" : node.kind == LShr ? "v_lshr" : "v_ashr";
  const std::string type = node.kind == AShr ? "_i" : "_b";
  if (node.width <= 32)
    return {valu(name + "rev" + type + "32", {amount, value[0]})};
  const Place pair = inVectors(value), result = writer.takeVectors(2);
  if (target_.isIn({Generation::Gfx6, Generation::Gfx7}))
    valu(name + type + "64", {pair, amount}, false, result);
  else
    valu(name + "rev" + type + "64", {amount, pair}, false, result);
  return {result.part(0), result.part(1)};
}

Place Emitter::emitComparison(const Node &node) {
  const bool wide = node.in[0]->width > 32;
  const auto operand = [&](const Node *side) {
    const Words words = node.kind == Slt ? signExtended(side) : wordsOf(side);
    return wide ? inVectors(words) : words[0];
  };
  const Place left = operand(node.in[0]), right = operand(node.in[1]);
  const std::string name = node.kind == Eq    ? "v_cmp_eq_u"
                           : node.kind == Ult ? "v_cmp_lt_u"
                                              : "v_cmp_lt_i";
  compare(name + (wide ? "64" : "32"), left, right);
  return valu("v_cndmask_b32", {zero, Place::constant(1)});
}

Emitter::Words Emitter::emitArithmetic(const Node &node) {
  if (node.isConstant())
    return {Place::constant(node.number), Place::constant(node.number >> 32)};
  const Words &first = wordsOf(node.in[0]);
  const auto eachWord = [&](const auto &emitWord) {
    const Place low = emitWord(0);
    return Words{low, node.width > 32 ? emitWord(1) : zero};
  };
  switch (node.kind) {
  case Add:
  case Sub: return masked(emitSum(node), node.width);
  case Mul: return masked(emitProduct(node), node.width);
  case Shl:
  case AShr: return masked(emitShift(node), node.width);
  case LShr: return emitShift(node);
  case And:
  case Or:
  case Xor:
    return eachWord(
        [&](unsigned at) { return bitwise(node.kind, first[at], wordsOf(node.in[1])[at]); });
  case Eq:
  case Ult:
  case Slt: return {emitComparison(node)};
  case Select:
    compare("v_cmp_ne_u32", zero, first[0]);
    return eachWord([&](unsigned at) {
      return valu("v_cndmask_b32", {wordsOf(node.in[2])[at], wordsOf(node.in[1])[at]});
    });
  case SExt: {
    Words words = signExtended(node.in[0]);
    if (node.in[0]->width <= 32 && node.width > 32)
      words[1] = valu("v_ashrrev_i32", {Place::constant(31), words[0]});
    return masked(words, node.width);
  }
  case Trunc: return masked(first, node.width);
  case ZExt:
  case Opaque: return first;
  case High: return {first[1]};
  case Concat: return {wordsOf(node.in[1])[0], first[0]};
  case FirstLane:
    return eachWord([&](unsigned at) {
      return first[at].isVector()
                 ? valu("v_readfirstlane_b32", {first[at]}, true, writer.takeScalars(1))
                 : first[at];
    });
  default: std::unreachable();
  }
}

} // namespace addrfuzz
