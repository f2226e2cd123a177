#include "selector/chooser.h"

#include "selector/split.h"

#include <algorithm>

namespace addrfuzz {
namespace {

Value bitsOf(const Node *node) { return u64(node ? node->mayBeSet : 0); }

/// The part of the constant that fits, with the remainder added to the rest. The parts have one
/// sign, so the new rest lies between the old one and the address, and keeps what both promise.
std::optional<Split> partWithin(Graph &graph, const Split &split, OffsetRange range) {
  if (split.constant >= range.min && split.constant <= range.max)
    return std::nullopt;
  const int64_t part = split.constant % (range.max + 1);
  if (part < range.min || range.max == 0)
    return std::nullopt;
  const Node *rest = graph.add(split.rest, split.constant - part, {.noUnsignedWrap = split.noWrap});
  return Split{rest, part, split.noWrap, split.inBounds, false};
}

} // namespace

Folds foldsOf(const Operation &operation, const Addressing &addressing) {
  const auto counts = [](const Node *node) { return node && !node->is(0) ? 1 : 0; };
  const int registers = counts(addressing.base) + (addressing.vector ? 1 : 0) +
                        counts(addressing.scalar ? addressing.scalar : operation.soffset);
  return {addressing.immediate, registers > 1, scaledModes.contains(addressing.mode)};
}

bool Chooser::rulesHold(Mode mode, const Facts &facts, const Folds &folds) {
  const std::span<const SelectionRule *const> rules = rulesFor(mode, target.generation);
  bool allHold = true;
  for (const SelectionRule *rule : rules) {
    if (rule == brokenRule_ || rule->holds(facts, limits).is(1))
      continue;
    allHold = false;
    if (record_ && std::ranges::count(record_->refused, rule, &Refusal::rule) == 0)
      record_->refused.push_back({rule, mode, folds});
  }
  if (allHold && record_)
    for (const SelectionRule *rule : rules)
      if (std::ranges::count(record_->fired, rule) == 0)
        record_->fired.push_back(rule);
  return allHold;
}

bool Chooser::allowsStep(Mode step, bool promised, const Node *left, const Node *right) {
  // Steps are stated for 64 bits. Narrower numbers wrap alike once they are moved to the top.
  const unsigned shift = 64 - left->width;
  const Facts facts = {.scalarBits = u64(right->mayBeSet << shift),
                       .vectorBits = u64(left->mayBeSet << shift),
                       .noWrap = bit(promised)};
  const Node *constant = left->isConstant() ? left : right;
  return rulesHold(step, facts,
                   {constant->isConstant() ? signExtend(constant->number, constant->width) : 0});
}

bool Chooser::accept(Operation &operation, const Addressing &addressing) {
  if (!target.isIn(generationsWith(addressing.mode)))
    return false;
  const Node *vector = addressing.vector;
  const Facts facts = {
      .immediate = u64(addressing.immediate),
      .secondImmediate = u64(addressing.secondImmediate),
      .bytes = u64(operation.bytes),
      .alignment = u64(operation.alignment),
      .baseBits = bitsOf(addressing.base),
      .scalarBits = bitsOf(addressing.scalar),
      .vectorBits = bitsOf(vector),
      .ldsFloor = u64(operation.ldsAddress ? floorOf(operation.ldsAddress) : 0),
      .noWrap = bit(addressing.noWrap),
      .inBounds = bit(addressing.inBounds),
      .signExtended = bit(vector && vector->kind == Node::Kind::SExt && vector->in[0]->width <= 32),
      .isAtomic = bit(operation.action == Action::Atomic),
      .isTransfer = bit(operation.ldsAddress != nullptr)};
  if (!rulesHold(addressing.mode, facts, foldsOf(operation, addressing)))
    return false;
  operation.addressing = addressing;
  return true;
}

bool Chooser::choose(const Operation &operation, OffsetRange range, const Proposals &propose) {
  const std::vector<Split> splits = splitsOf(*this, operation.address);
  const auto offer = [&](const Split &split) {
    if (!propose(split))
      return false;
    if (record_ && record_->instructions == 0)
      record_->foldsWholeConstant = split.whole && split.constant == splits.front().constant;
    return true;
  };
  return std::ranges::any_of(splits, [&](const Split &split) {
    if (offer(split))
      return true;
    const std::optional<Split> part = partWithin(graph, split, range);
    return part && offer(*part);
  });
}

} // namespace addrfuzz
