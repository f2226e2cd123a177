// Takes an address apart: into a constant and the rest, and the rest into the terms of a sum.
#pragma once

#include "selector/chooser.h"

namespace addrfuzz {

/// The boldest first; the last leaves the address whole. No two have the same constant.
std::vector<Split> splitsOf(Chooser &chooser, const Node *address);

struct Terms {
  std::vector<const Node *> uniform, divergent;
  bool noWrap = true; ///< They add up exactly.
};

Terms termsOf(Graph &graph, const Node *sum);
const Node *sumOf(Graph &graph, std::span<const Node *const> terms, unsigned width);

/// What `term` is `factor` times, or null.
const Node *unscaled(Graph &graph, const Node *term, unsigned factor);

/// A number that `node` is never below.
uint64_t floorOf(const Node *node);

} // namespace addrfuzz
