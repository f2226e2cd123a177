#include "selector/split.h"

#include "isa/r600.h"

#include <algorithm>
#include <bit>

namespace addrfuzz {
namespace {

using enum Node::Kind;

/// Shared subexpressions would make a walk without a limit take exponential time.
constexpr unsigned maxDepth = 12;
constexpr size_t maxTerms = 16;

constexpr SelectionRule rules[] = {
    {"or-is-add",
     allGenerations,
     {Mode::ThroughOr},
     "an or or xor is a sum only if no bit may be set on both sides",
     [](const Facts &f, const Limits &) { return f.noWrap | eq(f.vectorBits & f.scalarBits, 0); }},
    {"unsigned-sum",
     allGenerations,
     {Mode::ThroughUnsignedSum},
     "a constant leaves a zero extension only if the narrow sum cannot wrap",
     [](const Facts &f, const Limits &) {
       return f.noWrap | ~addOverflowsUnsigned(f.vectorBits, f.scalarBits);
     }},
    {"signed-sum",
     allGenerations,
     {Mode::ThroughSignedSum},
     "a constant leaves a sign extension only if the narrow sum cannot overflow",
     [](const Facts &f, const Limits &) {
       return f.noWrap | ~(isNegative(f.vectorBits | f.scalarBits) |
                           addOverflowsSigned(f.vectorBits, f.scalarBits));
     }},
};

struct Peeled {
  const Node *rest;
  uint64_t constant = 0; ///< Only as many bits count as `rest` has.
};

/// Brings the constants of an expression to its top.
class Peeler {
public:
  explicit Peeler(Chooser &chooser) : chooser_(chooser), graph_(chooser.graph) {}

  /// If `exact`, rest and constant add up without wrapping.
  Peeled peel(const Node *node, bool exact, unsigned depth = 0) {
    if (!hasConstant(node, depth))
      return {node};
    if (node->isConstant()) {
      ++taken_;
      return {graph_.constant(node->width, 0), node->number};
    }
    // Constants may cancel. If none was found at all, the node keeps its shape and its promises.
    const unsigned takenBefore = taken_;
    const Peeled peeled = peelOperation(node, exact, depth + 1);
    return taken_ == takenBefore ? Peeled{node} : peeled;
  }

private:
  /// Whether there is anything to gain. It keeps idle refusals out of the record.
  static bool hasConstant(const Node *node, unsigned depth) {
    if (depth > maxDepth)
      return false;
    switch (node->kind) {
    case Constant: return node->number != 0;
    case Add:
    case Sub:
    case Or:
    case Xor: return hasConstant(node->in[1], depth + 1) || hasConstant(node->in[0], depth + 1);
    case Mul:
    case Shl: return node->in[1]->isConstant() && hasConstant(node->in[0], depth + 1);
    case ZExt:
    case SExt:
    case Trunc: return hasConstant(node->in[0], depth + 1);
    case Concat: return hasConstant(node->in[1], depth + 1);
    default: return false;
    }
  }

  static uint64_t factorOf(const Node *product) {
    return product->kind == Shl ? uint64_t{1} << product->in[1]->number : product->in[1]->number;
  }

  bool isSum(const Node *node) {
    return node->kind == Add || chooser_.allowsStep(Mode::ThroughOr, node->promises.noUnsignedWrap,
                                                    node->in[0], node->in[1]);
  }

  Peeled peelOperation(const Node *node, bool exact, unsigned depth) {
    const Node *left = node->in[0], *right = node->in[1];
    const bool promised = node->promises.noUnsignedWrap;
    switch (node->kind) {
    case Add:
    case Or:
    case Xor: {
      if (!isSum(node) || (exact && node->kind == Add &&
                           !chooser_.allowsStep(Mode::ThroughUnsignedSum, promised, left, right)))
        return {node};
      const Peeled a = peel(left, exact, depth), b = peel(right, exact, depth);
      return {graph_.add(a.rest, b.rest, {.noUnsignedWrap = exact}), a.constant + b.constant};
    }
    case Sub: {
      if (exact)
        return {node};
      const Peeled a = peel(left, false, depth), b = peel(right, false, depth);
      return {graph_.binary(Sub, a.rest, b.rest), a.constant - b.constant};
    }
    case Mul:
    case Shl: {
      if (exact && !promised && left->mayBeSet > lowBits(node->width) / factorOf(node))
        return {node};
      const Peeled a = peel(left, exact, depth);
      return {graph_.binary(node->kind, a.rest, right, {.noUnsignedWrap = exact}),
              a.constant * factorOf(node)};
    }
    case Trunc: {
      if (exact && left->mayBeSet > lowBits(node->width))
        return {node};
      const Peeled a = peel(left, exact, depth);
      return {graph_.zext(a.rest, node->width), a.constant};
    }
    case Concat: {
      const Peeled low = peel(right, true, depth);
      return {graph_.concat(left, low.rest), low.constant};
    }
    default: return peelExtension(node, exact, depth);
    }
  }

  Peeled peelExtension(const Node *node, bool exact, unsigned depth) {
    if (node->kind == ZExt) {
      const Peeled narrow = peel(node->in[0], true, depth);
      if (narrow.rest != node->in[0])
        return {graph_.zext(narrow.rest, node->width), narrow.constant};
    }
    if (exact)
      return {node};
    // Constants that cancel leave the same narrow number, whatever wraps on the way.
    const unsigned takenBefore = taken_;
    if (const Peeled narrow = peel(node->in[0], false, depth);
        narrow.rest != node->in[0] && (narrow.constant & lowBits(narrow.rest->width)) == 0)
      return {node->kind == SExt ? graph_.sext(narrow.rest, node->width)
                                 : graph_.zext(narrow.rest, node->width)};
    taken_ = takenBefore;
    const bool isSigned = node->kind == SExt || node->promises.noSignedWrap;
    const Node *wide = widened(node->in[0], node->width, isSigned);
    if (!wide && isSigned && node->kind == ZExt)
      wide = widened(node->in[0], node->width, false);
    return wide ? peel(wide, false, depth) : Peeled{node};
  }

  /// The operation done on extended operands, where that equals its extended result; or null.
  const Node *widened(const Node *node, unsigned width, bool isSigned) {
    const auto extend = [&](const Node *operand) {
      return isSigned ? graph_.sext(operand, width) : graph_.zext(operand, width);
    };
    const Node *left = node->in[0], *right = node->in[1];
    const bool promised = isSigned ? node->promises.noSignedWrap : node->promises.noUnsignedWrap;
    switch (node->kind) {
    case Or:
    case Xor: return isSum(node) ? graph_.add(extend(left), extend(right)) : nullptr;
    case Add:
      return chooser_.allowsStep(isSigned ? Mode::ThroughSignedSum : Mode::ThroughUnsignedSum,
                                 promised, left, right)
                 ? graph_.add(extend(left), extend(right))
                 : nullptr;
    case Sub:
    case Mul: return promised ? graph_.binary(node->kind, extend(left), extend(right)) : nullptr;
    case Shl: return promised ? graph_.binary(Shl, extend(left), right->number) : nullptr;
    default: return nullptr;
    }
  }

  Chooser &chooser_;
  Graph &graph_;
  unsigned taken_ = 0; ///< Constants, so far.
};

/// Takes only constants without which the address is still in its object: those of the last steps,
/// and earlier ones if they and all later steps go forwards.
Peeled peelInBounds(Graph &graph, const Node *address, bool forwardsOnly = false) {
  if (address->kind != Add || !address->promises.inBounds)
    return {address};
  const Node *step = address->in[1];
  const bool forwards = address->promises.noUnsignedWrap;
  if (!forwards && (forwardsOnly || !step->isConstant()))
    return {address};
  const Peeled start = peelInBounds(graph, address->in[0], forwardsOnly || !step->isConstant());
  if (step->isConstant())
    return {start.rest, start.constant + step->number};
  return {graph.add(start.rest, step, address->promises), start.constant};
}

void collectTerms(Graph &graph, const Node *node, Terms &terms, unsigned depth) {
  const Node *left = node->in[0], *right = node->in[1];
  if (depth < maxDepth && terms.uniform.size() + terms.divergent.size() < maxTerms) {
    if (node->kind == Add) {
      terms.noWrap = terms.noWrap && node->promises.noUnsignedWrap;
      collectTerms(graph, left, terms, depth + 1);
      collectTerms(graph, right, terms, depth + 1);
      return;
    }
    if (node->kind == Sub && left->uniform && !left->is(0) && !right->uniform) {
      terms.noWrap = false;
      collectTerms(graph, left, terms, depth + 1);
      terms.divergent.push_back(graph.binary(Sub, graph.constant(node->width, 0), right));
      return;
    }
    // A 32-bit pointer under its fixed high half.
    const bool isExtended = node->kind == Concat || (node->kind == ZExt && depth == 0);
    const Node *low = node->kind == Concat ? right : left;
    if (isExtended && low->kind == Add && low->promises.noUnsignedWrap) {
      const Node *start = node->kind == Concat ? graph.concat(left, low->in[0])
                                               : graph.zext(low->in[0], node->width);
      collectTerms(graph, start, terms, depth + 1);
      collectTerms(graph, graph.zext(low->in[1], node->width), terms, depth + 1);
      return;
    }
  }
  if (!node->is(0))
    (node->uniform ? terms.uniform : terms.divergent).push_back(node);
}

} // namespace

std::span<const SelectionRule> splitRules() { return rules; }

std::vector<Split> splitsOf(Chooser &chooser, const Node *address) {
  std::vector<Split> splits;
  // Equal constants leave equal rests, so what one split knows holds for the other too.
  const auto offer = [&](Peeled peeled, bool noWrap, bool inBounds) {
    const int64_t constant = signExtend(peeled.constant, address->width);
    noWrap = noWrap && constant >= 0;
    const auto same = std::ranges::find(splits, constant, &Split::constant);
    if (same == splits.end()) {
      splits.push_back({peeled.rest, constant, noWrap, inBounds});
      return;
    }
    if (noWrap && constant != 0)
      same->rest = peeled.rest;
    same->noWrap = same->noWrap || noWrap;
    same->inBounds = same->inBounds || inBounds;
  };
  Peeler peeler(chooser);
  offer(peeler.peel(address, false), false, false);
  // Only 32-bit addresses have rules about wrapping. Where this finds less than the bolder split,
  // it is the rule of the mode that refuses something.
  AccessSelection *record = chooser.record();
  chooser.recordIn(nullptr);
  const Peeled exact = address->width == 32 ? peeler.peel(address, true) : Peeled{address};
  chooser.recordIn(record);
  if (exact.constant != 0)
    offer(exact, true, false);
  if (const Peeled inside = peelInBounds(chooser.graph, address); inside.constant != 0)
    offer(inside, false, true);
  // Deeper constants may spoil one that would have fitted.
  if (address->kind == Add && address->in[1]->isConstant())
    offer({address->in[0], address->in[1]->number}, false, false);
  offer({address}, true, true);
  return splits;
}

Terms termsOf(Graph &graph, const Node *sum) {
  Terms terms;
  collectTerms(graph, sum, terms, 0);
  return terms;
}

const Node *sumOf(Graph &graph, std::span<const Node *const> terms, unsigned width) {
  const Node *sum = graph.constant(width, 0);
  for (const Node *term : terms)
    sum = graph.add(sum, term);
  return sum;
}

const Node *unscaled(Graph &graph, const Node *term, unsigned factor) {
  const bool extended = term->kind == ZExt || term->kind == SExt;
  const Node *product = extended ? term->in[0] : term;
  const bool matches = (product->kind == Mul && product->in[1]->is(factor)) ||
                       (product->kind == Shl && std::has_single_bit(factor) &&
                        product->in[1]->is(std::countr_zero(factor)));
  if (!matches || factor == 1)
    return nullptr;
  const Node *operand = product->in[0];
  if (!extended)
    return operand;
  if (term->kind == SExt)
    return product->promises.noSignedWrap ? graph.sext(operand, term->width) : nullptr;
  const bool exact =
      product->promises.noUnsignedWrap || operand->mayBeSet <= lowBits(product->width) / factor;
  // An exact product also shows that the operand's high bits are clear.
  return exact ? graph.opaque(graph.zext(operand, term->width),
                              lowBits(std::bit_width(lowBits(product->width) / factor)) &
                                  operand->mayBeSet)
               : nullptr;
}

uint64_t floorOf(const Node *node) {
  if (node->kind == Add && node->promises.noUnsignedWrap && node->in[1]->isConstant())
    return floorOf(node->in[0]) + node->in[1]->number;
  return node->isConstant() ? node->number : 0;
}

} // namespace addrfuzz
