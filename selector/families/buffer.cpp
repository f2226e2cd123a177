// Buffer instructions, for the buffer intrinsics and for fat pointers. Their offsets are 32 bits
// wide and range-checked, so a fold must keep both the address and the outcome of the check.
#include "selector/chooser.h"

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr ModeSet checked = {BufferOffset, BufferOffen, BufferIdxen, BufferBothen, BufferSoffset};
constexpr ModeSet global = {GlobalAddr64, GlobalOffset};

constexpr SelectionRule rules[] = {
    {"buffer-size",
     {Gfx6},
     checked | global,
     "there is no access of three dwords",
     [](const Facts &f, const Limits &) { return ne(f.bytes, 12); }},
    {"buffer-aligned",
     {Gfx6},
     checked,
     "an access must be aligned to its size or to a dword",
     [](const Facts &f, const Limits &) { return isAligned(f, 4); }},
    {"buffer-offset-range", allAmdgcn, checked | global | ModeSet{ScratchOffset, ScratchOffen},
     "the constant must fit the unsigned immediate of a buffer instruction",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.buffer); }},
    {"buffer-no-wrap",
     GenerationSet::between(Gfx6, Gfx942) | GenerationSet{Gfx10_1, Gfx10_3, Gfx11, Gfx1250},
     {BufferOffen, BufferBothen},
     "voffset and immediate are not known to wrap at 32 bits, so their sum must not need to",
     [](const Facts &f, const Limits &) { return staysBelow4GiB(f); }},
    {"buffer-soffset-no-wrap",
     GenerationSet::from(Gfx950),
     {BufferSoffset},
     "soffset is added in more than 32 bits, so the sum must not wrap",
     [](const Facts &f, const Limits &) { return staysBelow4GiB(f); }},
    {"buffer-soffset-unchecked",
     GenerationSet::between(Gfx6, Gfx942),
     {BufferSoffset},
     "the range check may leave soffset out, so no part of the offset may move there",
     [](const Facts &f, const Limits &) { return eq(f.scalarBits, 0) & staysBelow4GiB(f); }},
    {"buffer-atomic-aligned", allAmdgcn, checked | global,
     "each part of an atomic's address must be aligned by itself",
     [](const Facts &f, const Limits &) {
       return ~f.isAtomic | (isMultiple(f.immediate | f.scalarBits, f.bytes) &
                             (isMultiple(f.baseBits, f.bytes) | isMultiple(f.vectorBits, f.bytes)));
     }},
};

} // namespace

std::span<const SelectionRule> bufferRules() { return rules; }

bool selectBuffer(Chooser &chooser, Operation &operation) {
  const OffsetRange range = chooser.limits.buffer;
  return chooser.choose(operation, range, [&](const Split &split) {
    const bool offen = !split.rest->is(0);
    Addressing addressing = split.in(operation.index ? (offen ? BufferBothen : BufferIdxen)
                                                     : (offen ? BufferOffen : BufferOffset));
    addressing.vector = offen ? split.rest : nullptr;
    if (chooser.accept(operation, addressing))
      return true;
    // Under a stride or a swizzle, soffset means something else than voffset does.
    if (!operation.isRawBuffer || operation.ldsAddress || split.constant <= range.max)
      return false;
    addressing.mode = BufferSoffset;
    addressing.vector = split.rest;
    addressing.immediate = split.constant % (range.max + 1);
    addressing.scalar = chooser.graph.constant(32, split.constant - addressing.immediate);
    return chooser.accept(operation, addressing);
  });
}

} // namespace addrfuzz
