#include "selector/families/stack.h"

#include <algorithm>

namespace addrfuzz {
namespace {

/// No GPU gives a lane more. It also tells the rules that a stack address is not negative.
constexpr uint64_t maxPrivateBytes = 1 << 24;

} // namespace

const Node *Stack::allocateFixed(uint64_t bytes, uint64_t alignment) {
  // Address 0 is left free: it is the IR's null, which no alloca equals.
  const uint64_t start = (std::max(program_.frameBytes, 1U) + alignment - 1) & -alignment;
  if (bytes > maxPrivateBytes || start + bytes > maxPrivateBytes)
    throw NotSupported("a frame of more than 16 MiB");
  program_.usesPrivate = true;
  program_.frameBytes = start + bytes;
  return program_.graph.constant(32, start);
}

const Node *Stack::allocateDynamic(const Node *bytes, uint64_t alignment) {
  Graph &graph = program_.graph;
  program_.dynamicStack = true;
  const Node *start = graph.binary(Node::Kind::And, graph.add(save(), alignment - 1),
                                   (maxPrivateBytes - 1) & -alignment);
  pointer_ = graph.add(start, bytes);
  return start;
}

const Node *Stack::save() {
  if (!pointer_)
    pointer_ = allocateFixed(0, 4);
  return pointer_;
}

} // namespace addrfuzz
