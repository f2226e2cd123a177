#include "selector/program.h"

#include <algorithm>

namespace addrfuzz {
namespace {

template <typename Visit>
void forEachOperand(const Program &program, const Node &node, Visit visit) {
  const auto visitAll = [&](const auto &operands) {
    for (const Node *operand : operands)
      if (operand)
        visit(*operand);
  };
  visitAll(node.in);
  if (node.kind != Node::Kind::Effect)
    return;
  const Operation &operation = program.operations[node.number];
  const Addressing &address = operation.addressing;
  visitAll(operation.data);
  visitAll(operation.descriptor);
  visitAll(std::array{address.base, address.scalar, address.vector, operation.guard,
                      operation.index, operation.soffset, operation.ldsAddress});
}

} // namespace

std::vector<std::optional<unsigned>> lastUses(const Program &program) {
  std::vector<std::optional<unsigned>> last(program.graph.nodes().size());
  for (size_t id = last.size(); id-- > 0;) {
    const Node &node = program.graph.nodes()[id];
    if (node.kind == Node::Kind::Effect && !last[id])
      last[id] = id;
    if (last[id])
      forEachOperand(program, node, [&](const Node &operand) {
        last[operand.id] = std::max(last[operand.id].value_or(0), node.id);
      });
  }
  return last;
}

} // namespace addrfuzz
