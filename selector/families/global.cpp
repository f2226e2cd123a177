// Global memory: through buffers on gfx6 and gfx7, flat_ on gfx8, and global_ from gfx9 on.
#include "selector/split.h"

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr ModeSet throughBuffer = {GlobalAddr64, GlobalOffset};

constexpr SelectionRule rules[] = {
    {"global-offset-range",
     GenerationSet::from(Gfx9),
     {GlobalVaddr, GlobalSaddr, GlobalScaled},
     "the constant must fit the signed immediate of a global instruction",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.segment); }},
    {"global-voffset-positive",
     GenerationSet::between(Gfx9, Gfx950),
     {GlobalSaddr},
     "the manuals give the vector offset beside a scalar base no sign, so it must fit 31 bits",
     [](const Facts &f, const Limits &) { return fitsIn(f.vectorBits, 31); }},
    {"global-voffset-unsigned",
     GenerationSet::between(Gfx10_1, Gfx12),
     {GlobalSaddr},
     "beside a scalar base, the vector offset is an unsigned 32-bit number",
     [](const Facts &f, const Limits &) { return fitsIn(f.vectorBits, 32); }},
    {"global-voffset-signed",
     {Gfx1250},
     {GlobalSaddr, FlatSaddr},
     "beside a scalar base, the vector offset is a signed 32-bit number",
     [](const Facts &f, const Limits &) { return f.signExtended | fitsIn(f.vectorBits, 31); }},
    {"global-scaled-fits",
     {Gfx1250},
     {GlobalScaled, FlatScaled},
     "the scaled offset may be cut to a signed 32-bit number, so it must fit 31 bits",
     [](const Facts &f, const Limits &) {
       return fitsIn(f.vectorBits, 31) & fitsIn(f.vectorBits * f.bytes, 31);
     }},
    {"transfer-offset",
     GenerationSet::between(Gfx9, Gfx10_3),
     {GlobalVaddr, GlobalSaddr, BufferOffset, BufferOffen, BufferIdxen, BufferBothen},
     "the immediate is added to the LDS address too, which must be able to give it up",
     [](const Facts &f, const Limits &) {
       return ~f.isTransfer | (ule(f.immediate, f.ldsFloor) & isMultiple(f.immediate, u64(4)));
     }},
    {"global-descriptor-base",
     {Gfx6, Gfx7},
     throughBuffer,
     "a descriptor holds 48 bits, so its base must be known to be a real address",
     // Nothing is mapped in the first 64 KiB, so a base that near an object is not negative.
     [](const Facts &f, const Limits &) {
       return f.inBounds | fitsIn(f.baseBits, 48) | fitsIn(f.scalarBits | f.vectorBits, 14);
     }},
    {"global-soffset-unsigned",
     {Gfx6, Gfx7},
     throughBuffer,
     "soffset is unsigned, and with the immediate it must stay within the descriptor's 4 GiB",
     [](const Facts &f, const Limits &) { return fitsIn(f.scalarBits, 31); }},
    {"global-aligned",
     {Gfx6},
     throughBuffer,
     "an access must be aligned to its size or to a dword",
     [](const Facts &f, const Limits &) { return isAligned(f, 4); }},
};

/// The uniform pointer from which `address` is reached by steps that stay in bounds, or null.
const Node *uniformStart(const Node *address) {
  for (; !address->uniform; address = address->in[0])
    if (address->kind != Node::Kind::Add || !address->promises.inBounds)
      return nullptr;
  return address;
}

bool proposeBuffer(Chooser &chooser, Operation &operation, const Split &split) {
  Graph &graph = chooser.graph;
  const auto withConstant = [&](Addressing addressing) {
    if (chooser.accept(operation, addressing))
      return true;
    // No range is checked, so soffset can take what the immediate cannot.
    addressing.immediate = split.constant % (chooser.limits.buffer.max + 1);
    addressing.scalar = graph.constant(64, split.constant - addressing.immediate);
    return split.constant > chooser.limits.buffer.max && chooser.accept(operation, addressing);
  };

  Addressing addressing = split.in(split.rest->uniform ? GlobalOffset : GlobalAddr64);
  addressing.base = split.rest;
  if (!split.rest->uniform) {
    const Node *start = split.inBounds ? uniformStart(split.rest) : nullptr;
    const Terms terms = termsOf(graph, split.rest);
    addressing.inBounds = start != nullptr;
    addressing.base = start ? start : sumOf(graph, terms.uniform, 64);
    addressing.vector = start ? graph.binary(Node::Kind::Sub, split.rest, start)
                              : sumOf(graph, terms.divergent, 64);
  }
  return withConstant(addressing) || withConstant({.mode = GlobalAddr64,
                                                   .base = graph.constant(64, 0),
                                                   .vector = split.rest,
                                                   .immediate = split.constant});
}

} // namespace

std::span<const SelectionRule> globalRules() { return rules; }

bool proposeScalarBase(Chooser &chooser, Operation &operation, const Split &split, Mode plain,
                       Mode scaled) {
  if (!chooser.target.isIn(generationsWith(plain)))
    return false;
  const Terms terms = termsOf(chooser.graph, split.rest);
  if (terms.uniform.empty() && split.rest->mayBeSet > UINT32_MAX)
    return false;
  const Node *offset = sumOf(chooser.graph, terms.divergent, 64);
  Addressing addressing = split.in(scaled);
  addressing.base = split.rest->uniform ? split.rest : sumOf(chooser.graph, terms.uniform, 64);
  addressing.vector = unscaled(chooser.graph, offset, operation.bytes);
  if (addressing.vector && chooser.accept(operation, addressing))
    return true;
  addressing.mode = plain;
  addressing.vector = offset;
  return chooser.accept(operation, addressing);
}

bool selectGlobal(Chooser &chooser, Operation &operation) {
  if (chooser.target.isIn(generationsWith(GlobalAddr64)))
    return chooser.choose(operation, chooser.limits.buffer, [&](const Split &split) {
      return proposeBuffer(chooser, operation, split);
    });
  if (chooser.accept(operation, {.mode = GlobalFlat, .vector = operation.address}))
    return true;
  return chooser.choose(operation, chooser.limits.segment, [&](const Split &split) {
    return proposeScalarBase(chooser, operation, split, GlobalSaddr, GlobalScaled) ||
           chooser.accept(operation,
                          {.mode = GlobalVaddr, .vector = split.rest, .immediate = split.constant});
  });
}

} // namespace addrfuzz
