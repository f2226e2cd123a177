#include "oracle/search/uses.h"

#include <algorithm>
#include <set>

namespace addrfuzz::search {

using namespace interpreter;

/// Builds the graph of what each slot is made from, and carries uses back along it.
class UseFinder {
public:
  UseFinder(const Program &program, Uses &uses) : program_(program), uses_(uses) {
    uint32_t nodes = 0;
    for (const Function &function : program.functions)
      uses.firstNode_.push_back(std::exchange(nodes, nodes + function.slotCount));
    // Each slot has a second node, for what is stored where it points.
    nodes_.resize(2 * nodes);
    uses.marks_.resize(2 * nodes);
  }

  void find() {
    for (function_ = 0; function_ < program_.functions.size(); ++function_) {
      for (const Literal &literal : program_.functions[function_].literals)
        nodes_[node(literal.slot)].isLiteral = true;
      for (const Step &step : program_.functions[function_].steps)
        std::visit([this](const auto &operation) { add(operation); }, step.operation);
    }
    while (!pending_.empty()) {
      const auto [next, marks] = pending_.back();
      pending_.pop_back();
      if ((marks & ~uses_.marks_[next]) == 0)
        continue;
      uses_.marks_[next] |= marks;
      for (const Edge &edge : nodes_[next].edges)
        pending_.emplace_back(edge.from, marks & edge.passes);
    }
    for (function_ = 0; function_ < program_.functions.size(); ++function_)
      for (const Literal &literal : program_.functions[function_].literals)
        if ((uses_.marks_[node(literal.slot)] & (Steers | Decides)) != 0 && literal.slot.width > 1)
          constants_.insert(signExtend(literal.bits, literal.slot.width));
    for (const Variable &variable : program_.variables)
      constants_.insert(variable.size);
    constants_.erase(0);
    uses_.constants_.assign(constants_.begin(), constants_.end());
  }

private:
  static constexpr uint16_t all = UINT16_MAX, asFloats = AsHalf | AsBFloat | AsFloat | AsDouble;

  struct Edge {
    uint32_t from;
    uint16_t passes;
  };
  struct Node {
    std::vector<Edge> edges;
    std::optional<uint32_t> base; ///< The pointer that it is an offset from.
    bool isLiteral = false, isScaled = false;
  };

  uint32_t node(Slot slot) const { return uses_.firstNode_[function_] + slot.index; }
  uint32_t baseOf(Slot pointer) const { return nodes_[node(pointer)].base.value_or(node(pointer)); }
  uint32_t pointee(const Place &place) const { return nodes_.size() / 2 + baseOf(place.pointer); }
  void link(Slot result, Slot from, uint16_t passes) {
    nodes_[node(result)].edges.push_back({node(from), passes});
  }
  void mark(Slot slot, uint16_t marks) {
    if (slot)
      pending_.emplace_back(node(slot), marks);
  }

  void add(const Integer &integer) {
    using enum IntegerOp;
    for (const Slot result : integer.result)
      for (const Slots *operand : {&integer.left, &integer.right})
        for (const Slot part : *operand)
          link(result, part, Steers);
    const IntegerOp op = integer.op;
    if (op >= UDiv && op <= SRem)
      mark(integer.right[0], Steers);
    // Of the two sides of a sum, the address is the one that is not an index.
    const Node &left = nodes_[node(integer.left[0])];
    const bool right = (op == Add || op == Or) && (left.isLiteral || left.isScaled);
    const bool widensIndex = op == ZExt && integer.left[0].width < 64;
    if (op == Add || op == Sub || op == And || op == Or || op == Trunc ||
        (op == ZExt && !widensIndex))
      link(integer.result[0], right ? integer.right[0] : integer.left[0], all & ~asFloats);
    else
      nodes_[node(integer.result[0])].isScaled = true;
  }
  void add(const Compare &compare) {
    for (const Slots *operand : {&compare.left, &compare.right})
      for (const Slot part : *operand)
        link(compare.result, part, Steers | Decides);
  }
  void add(const Select &choice) {
    mark(choice.condition, Decides);
    link(choice.result, choice.condition, Steers);
    link(choice.result, choice.ifTrue, all);
    link(choice.result, choice.ifFalse, all);
  }
  void add(const Splice &splice) {
    for (const Splice::Piece &piece : splice.pieces)
      link(splice.result, piece.from,
           &piece == splice.pieces.data() && piece.lowBit == 0 ? all : Steers | asFloats);
  }
  void add(const Float &operation) {
    const FloatFormat from = operation.from;
    const bool fromInteger =
        operation.op == FloatOp::FromSigned || operation.op == FloatOp::FromUnsigned;
    for (const Slot operand : operation.operands) {
      link(operation.result, operand, Steers);
      if (!fromInteger)
        mark(operand, from.brain ? AsBFloat : floatOfWidth(from.width));
    }
  }
  void add(const Opaque &opaque) {
    for (const Slot source : opaque.sources)
      mark(source, floatOfWidth(source.width));
  }
  void add(const Freeze &freeze) { link(freeze.result, freeze.value, all); }
  void add(const PoisonIf &poisonIf) { link(poisonIf.result, poisonIf.value, all); }
  void add(const Move &move) { link(move.to, move.from, all); }
  void add(const Ballot &ballot) { link(ballot.result, ballot.condition, Steers); }
  void add(const ReadLane &read) {
    link(read.result, read.value, all);
    mark(read.lane, Steers);
  }
  void add(const Offset &offset) {
    link(offset.result, offset.base[0], all);
    nodes_[node(offset.result)].base = baseOf(offset.base[0]);
    for (const Offset::Term &term : offset.terms) {
      link(offset.result, term.index, Steers);
      constants_.insert(term.scale);
    }
  }
  void add(const CastPointer &cast) {
    link(cast.result, cast.pointer, cast.from == Lds || cast.from == Private ? Steers : all);
    nodes_[node(cast.result)].base = baseOf(cast.pointer);
  }
  void add(const Place &place) {
    const bool wide = place.buffer == Place::Buffer::None && place.pointer.width == 64;
    mark(place.pointer, wide ? Steers | AsAddress : Steers);
    mark(place.scalarOffset, Steers);
    mark(place.index, Steers);
    mark(place.enabled, Steers);
    mark(place.descriptorLow, Steers | AsAddress | (place.index ? AsStructuredBuffer : 0));
    mark(place.descriptorHigh, Steers | AsDescriptorHigh);
  }
  void add(const Load &load) {
    add(load.place);
    for (const Part &part : load.parts)
      nodes_[node(part.slot)].edges.push_back({pointee(load.place), all});
  }
  void add(const Store &store) {
    add(store.place);
    for (const Part &part : store.parts)
      nodes_[pointee(store.place)].edges.push_back({node(part.slot), all});
  }
  void add(const Atomic &atomic) {
    add(atomic.place);
    if (atomic.op >= AtomicOp::FloatAdd)
      for (const Slot slot : {atomic.old, atomic.operand})
        mark(slot, floatOfWidth(atomic.format.width));
  }
  void add(const Copy &copy) {
    add(copy.from);
    add(copy.to);
    mark(copy.length, Steers);
  }
  void add(const SetBytes &set) {
    add(set.to);
    mark(set.length, Steers);
  }
  void add(const Alloca &alloca) {
    mark(alloca.count, Steers);
    constants_.insert(alloca.elementBytes);
  }
  void add(const ReadSpecial &read) {
    uses_.dimensions_ = std::max(uses_.dimensions_, read.axis + 1U);
  }
  void add(const Barrier &barrier) { uses_.hasBarriers_ |= barrier.wholeGroup; }
  void add(const Require &require) {
    if (require.that == Require::That::Holds)
      mark(require.value, Steers);
  }
  void add(const Branch &branch) {
    for (const Branch::Edge &edge : branch.edges) {
      mark(edge.condition, Steers);
      for (const Move &phi : edge.phis)
        add(phi);
    }
  }
  void add(const Call &call) {
    const Function &callee = program_.functions[call.callee];
    const uint32_t first = uses_.firstNode_[call.callee];
    for (size_t index = 0; index < std::min(call.arguments.size(), callee.parameters.size());
         ++index)
      nodes_[first + callee.parameters[index].index].edges.push_back(
          {node(call.arguments[index]), all});
    for (const Step &step : callee.steps)
      if (const auto *exit = std::get_if<Return>(&step.operation))
        for (size_t index = 0; index < exit->values.size(); ++index)
          nodes_[node(call.results[index])].edges.push_back(
              {first + exit->values[index].index, all});
  }
  /// The other steps neither use nor pass on anything of interest.
  void add(const auto &) {}

  static uint16_t floatOfWidth(unsigned width) {
    return width == 16 ? AsHalf : width == 32 ? AsFloat : width == 64 ? AsDouble : 0;
  }

  const Program &program_;
  Uses &uses_;
  size_t function_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::pair<uint32_t, uint16_t>> pending_;
  std::set<int64_t> constants_;
};

Uses::Uses(const Program &program) { UseFinder(program, *this).find(); }

} // namespace addrfuzz::search
