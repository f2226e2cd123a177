#include "selector/graph.h"

#include "support/hash.h"
#include "value/operation.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace addrfuzz {
namespace {

using enum Node::Kind;

constexpr uint64_t anyBits = ~uint64_t{0};

Op operationOf(Node::Kind kind) {
  constexpr Op operations[] = {Op::Add, Op::Sub,  Op::Mul,  Op::And, Op::Or,  Op::Xor,
                               Op::Shl, Op::LShr, Op::AShr, Op::Eq,  Op::Ult, Op::Slt};
  return operations[static_cast<size_t>(kind) - static_cast<size_t>(Add)];
}

/// The bits of the multiples of 2^zeros up to `largest`.
uint64_t bitsUpTo(__uint128_t largest, unsigned zeros) {
  const uint64_t clamped = static_cast<uint64_t>(std::min<__uint128_t>(largest, anyBits));
  return lowBits(std::bit_width(clamped)) & ~lowBits(zeros);
}

uint64_t bitsOf(Node::Kind kind, const Node &left, const Node &right) {
  const uint64_t a = left.mayBeSet, b = right.mayBeSet;
  const bool byConstant = right.isConstant();
  switch (kind) {
  case Add: return (a & b) == 0 ? a | b : bitsUpTo(__uint128_t{a} + b, std::countr_zero(a | b));
  case Sub: return ~lowBits(std::countr_zero(a | b));
  case Mul: return bitsUpTo(__uint128_t{a} * b, std::countr_zero(a) + std::countr_zero(b));
  case And: return a & b;
  case Or:
  case Xor: return a | b;
  case Shl:
    return byConstant       ? a << b
           : b < left.width ? bitsUpTo(__uint128_t{a} << b, std::countr_zero(a))
                            : ~lowBits(std::countr_zero(a));
  case LShr: return byConstant ? a >> b : bitsUpTo(a, 0);
  case AShr: return byConstant ? signExtend(a, left.width) >> b : anyBits;
  default: return 1;
  }
}

uint64_t hashOf(const Node &node) {
  uint64_t hash = (static_cast<uint64_t>(node.kind) << 8) + node.width;
  for (const Node *operand : node.in)
    hash = hash * 0x10001 + (operand ? operand->id : 0);
  return mixBits(std::rotl(hash, 20) ^ node.number);
}

bool isSameExpression(const Node &left, const Node &right) {
  return left.kind == right.kind && left.width == right.width && left.number == right.number &&
         left.in == right.in && left.promises == right.promises && left.mayBeSet == right.mayBeSet;
}

} // namespace

const Node *&Graph::slotOf(const Node &node) {
  for (uint64_t at = hashOf(node);; ++at)
    if (const Node *&slot = known_[at & (known_.size() - 1)];
        !slot || isSameExpression(*slot, node))
      return slot;
}

const Node *Graph::make(Node node) {
  node.mayBeSet &= lowBits(node.width);
  if (node.mayBeSet == 0 && node.kind != Constant && node.kind != Effect)
    return constant(node.width, 0);
  if (2 * nodes_.size() >= known_.size()) {
    known_.assign(4 * known_.size(), nullptr);
    for (const Node &earlier : nodes_)
      slotOf(earlier) = &earlier;
  }
  const Node *&slot = slotOf(node);
  if (slot)
    return slot;
  if (node.kind != FirstLane)
    for (const Node *operand : node.in)
      node.uniform = node.uniform && (!operand || operand->uniform);
  node.id = nodes_.size();
  return slot = &nodes_.emplace_back(node);
}

const Node *Graph::constant(unsigned width, uint64_t bits) {
  return make({.width = width, .number = bits & lowBits(width), .mayBeSet = bits});
}

const Node *Graph::input(addrfuzz::Input which) {
  inputs_ |= 1U << static_cast<unsigned>(which);
  return make({.kind = Node::Kind::Input,
               .width = which >= Input::Kernarg ? 64U : 32U,
               .number = static_cast<uint64_t>(which),
               .mayBeSet = which < Input::LaneId    ? 1023
                           : which == Input::LaneId ? 63
                                                    : anyBits,
               .uniform = which > Input::LaneId});
}

const Node *Graph::unknown(unsigned width, bool uniform, uint64_t mayBeSet) {
  return make({Unknown, width, {}, nodes_.size(), {}, mayBeSet, uniform});
}

const Node *Graph::effect(unsigned operation) {
  return make({.kind = Effect, .number = operation});
}

const Node *Graph::result(const Node *effect, unsigned dword, unsigned width, bool uniform) {
  return make({Result, width, {effect}, dword, {}, anyBits, uniform});
}

const Node *Graph::binary(Node::Kind kind, const Node *left, const Node *right, Promises promises) {
  assert(left->width == right->width);
  const unsigned width = left->width;
  const Op operation = operationOf(kind);
  const unsigned resultWidth = isComparison(operation) ? 1 : width;
  if (left->isConstant() && right->isConstant())
    return constant(resultWidth, addrfuzz::binary(operation, Value::constant(width, left->number),
                                                  Value::constant(width, right->number))
                                     .lane(0));
  // A sum keeps its order, because `inBounds` speaks of the left operand.
  if (left->isConstant() && kind >= Mul && kind <= Xor)
    std::swap(left, right);
  if (kind == Add && left->is(0))
    return right;
  if (left == right && (kind == Sub || kind == Xor))
    return constant(width, 0);
  if (kind == Ult && right->isConstant() && left->mayBeSet < right->number)
    return constant(1, 1);
  if (right->isConstant() && !isComparison(operation)) {
    const uint64_t number = right->number;
    if (kind == And ? (left->mayBeSet & ~number) == 0 : number == (kind == Mul ? 1 : 0))
      return left;
    if (kind >= Shl && number >= width)
      return constant(width, 0);
    if (kind == Mul && std::has_single_bit(number) && signExtend(number, width) > 0)
      return binary(Shl, left, std::countr_zero(number), promises);
  }
  return make({kind, resultWidth, {left, right}, 0, promises, bitsOf(kind, *left, *right)});
}

const Node *Graph::binary(Node::Kind kind, const Node *left, uint64_t right, Promises promises) {
  return binary(kind, left, constant(left->width, right), promises);
}

const Node *Graph::add(const Node *left, const Node *right, Promises promises) {
  return binary(Add, left, right, promises);
}

const Node *Graph::add(const Node *left, uint64_t right, Promises promises) {
  return binary(Add, left, right, promises);
}

const Node *Graph::select(const Node *condition, const Node *ifTrue, const Node *ifFalse) {
  if (condition->isConstant() || ifTrue == ifFalse)
    return condition->is(0) ? ifFalse : ifTrue;
  return make({.kind = Select,
               .width = ifTrue->width,
               .in = {condition, ifTrue, ifFalse},
               .mayBeSet = ifTrue->mayBeSet | ifFalse->mayBeSet});
}

const Node *Graph::trunc(const Node *node, unsigned width) {
  if (width == node->width)
    return node;
  switch (node->kind) {
  case Constant: return constant(width, node->number);
  case Trunc:
  case ZExt: return zext(node->in[0], width);
  case SExt: return sext(node->in[0], width);
  default: break;
  }
  if (node->kind == Concat && width <= 32)
    return trunc(node->in[1], width);
  return make({.kind = Trunc, .width = width, .in = {node}, .mayBeSet = node->mayBeSet});
}

const Node *Graph::zext(const Node *node, unsigned width, Promises promises) {
  if (width <= node->width)
    return trunc(node, width);
  if (node->isConstant())
    return constant(width, node->number);
  if (node->kind == ZExt)
    return zext(node->in[0], width, node->promises);
  return make({ZExt, width, {node}, 0, promises, node->mayBeSet});
}

const Node *Graph::sext(const Node *node, unsigned width) {
  const int64_t bits = signExtend(node->mayBeSet, node->width);
  if (width <= node->width || bits >= 0)
    return zext(node, width, {.noSignedWrap = true});
  if (node->isConstant())
    return constant(width, bits);
  if (node->kind == SExt)
    return sext(node->in[0], width);
  return make({SExt, width, {node}, 0, {}, static_cast<uint64_t>(bits)});
}

const Node *Graph::extract(const Node *node, unsigned lowBit, unsigned width) {
  if (lowBit < 32 || node->isConstant())
    return trunc(binary(LShr, lowBit + width <= 32 ? zext(node, 32) : node, lowBit), width);
  const Node *high = node->kind == Concat
                         ? node->in[0]
                         : make({High, node->width - 32, {node}, 0, {}, node->mayBeSet >> 32});
  return extract(high, lowBit - 32, width);
}

const Node *Graph::concat(const Node *high, const Node *low) {
  assert(low->width == 32 && high->width <= 32);
  const unsigned width = high->width + 32;
  const uint64_t bits = high->mayBeSet << 32 | low->mayBeSet;
  if (high->is(0))
    return zext(low, width);
  if (high->isConstant() && low->isConstant())
    return constant(width, bits);
  if (high->kind == High && low->kind == Trunc && high->in[0] == low->in[0])
    return high->in[0];
  return make({Concat, width, {high, low}, 0, {}, bits});
}

const Node *Graph::opaque(const Node *node, uint64_t mayBeSet) {
  if (node->isConstant())
    return node;
  return make({Opaque, node->width, {node}, 0, {}, mayBeSet});
}

const Node *Graph::frozen(const Node *node, unsigned depth) {
  constexpr unsigned maxDepth = 6;
  const auto operand = [&](unsigned position) { return frozen(node->in[position], depth + 1); };
  if (node->kind == Opaque && node->in[0]->kind == Node::Kind::Input)
    return node;
  if (depth < maxDepth && node->kind >= Add && node->kind <= Slt)
    return binary(node->kind, operand(0), operand(1));
  if (depth < maxDepth && node->kind >= ZExt && node->kind <= Trunc)
    return node->kind == SExt ? sext(operand(0), node->width) : zext(operand(0), node->width);
  return node->kind < Add ? node : opaque(node);
}

const Node *Graph::firstLane(const Node *node) {
  return node->uniform ? node : make({FirstLane, node->width, {node}, 0, {}, node->mayBeSet});
}

} // namespace addrfuzz
