// Regroups bits: from the parts of one value to the parts of another, or to the dwords of memory.
#pragma once

#include "selector/graph.h"

#include <vector>

namespace addrfuzz {

class BitString {
public:
  explicit BitString(Graph &graph) : graph_(&graph) {}

  /// Pieces must not overlap.
  void put(unsigned offset, const Node *node) { pieces_.push_back({offset, node}); }
  /// 1 to 64 bits. Where nothing was put they are zero.
  const Node *read(int offset, unsigned width) const;

private:
  struct Piece {
    unsigned offset;
    const Node *node;
  };

  Graph *graph_;
  std::vector<Piece> pieces_;
};

} // namespace addrfuzz
