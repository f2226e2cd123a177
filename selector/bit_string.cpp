#include "selector/bit_string.h"

#include <algorithm>

namespace addrfuzz {

const Node *BitString::read(int offset, unsigned width) const {
  const int end = offset + static_cast<int>(width);
  const Node *bits = graph_->constant(width, 0);
  for (const Piece &piece : pieces_) {
    const int from = std::max<int>(offset, piece.offset);
    const int to = std::min<int>(end, piece.offset + piece.node->width);
    if (from >= to)
      continue;
    if (width > 32 && (from != offset || to != end))
      return graph_->concat(read(offset + 32, width - 32), read(offset, 32));
    const Node *part = graph_->extract(piece.node, from - piece.offset, to - from);
    part = graph_->binary(Node::Kind::Shl, graph_->zext(part, width), from - offset);
    bits = graph_->binary(Node::Kind::Or, bits, part);
  }
  return bits;
}

} // namespace addrfuzz
