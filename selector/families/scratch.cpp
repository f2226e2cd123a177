// Private memory: through the swizzled scratch buffer, or through scratch_ instructions.
#include "selector/split.h"

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr GenerationSet withBuffers =
    GenerationSet::between(Gfx6, Gfx90a) | GenerationSet{Gfx10_1, Gfx10_3};
constexpr ModeSet instructions = {ScratchSt, ScratchSs, ScratchSv, ScratchSvs, ScratchScaled};

/// No access is 48 bytes wide, so nothing but 0 is sure to count as aligned to 12.
Value immediateIsAligned(const Facts &facts) {
  return select(eq(facts.bytes, 12), eq(facts.immediate, 0),
                isMultiple(facts.immediate, facts.bytes));
}

constexpr SelectionRule rules[] = {
    {"scratch-one-element",
     withBuffers,
     {ScratchOffset, ScratchOffen},
     "a swizzled access must be aligned and lie within one dword",
     [](const Facts &f, const Limits &) { return ule(f.bytes, 4) & isAligned(f, 4); }},
    {"scratch-offset-range", GenerationSet::from(Gfx9), instructions,
     "the constant must fit the signed immediate of a scratch instruction",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.segment); }},
    {"scratch-base-unsigned",
     GenerationSet::between(Gfx6, Gfx11),
     {ScratchOffen, ScratchSs, ScratchSv},
     "the register is unsigned and the sum does not wrap, so the base must not be negative",
     [](const Facts &f, const Limits &) { return f.inBounds | staysBelow4GiB(f); }},
    {"scratch-registers-no-wrap",
     GenerationSet{Gfx942, Gfx950, Gfx11},
     {ScratchSvs},
     "both registers are unsigned and their sum does not wrap, so neither may be negative",
     [](const Facts &f, const Limits &) { return staysBelow4GiB(f); }},
    {"scratch-registers-signed",
     {Gfx12, Gfx1250},
     {ScratchSvs},
     "both registers are signed and their sum does not wrap, so one of them must be small",
     [](const Facts &f, const Limits &) {
       return f.noWrap | fitsIn(f.scalarBits, 30) | fitsIn(f.vectorBits, 30);
     }},
    {"scratch-scaled-fits",
     {Gfx1250},
     {ScratchScaled},
     "the scaled offset is not cut to 32 bits, so it must fit them",
     [](const Facts &f, const Limits &) { return fitsIn(f.vectorBits * f.bytes, 30); }},
    {"scratch-negative-offset",
     GenerationSet::between(Gfx9, Gfx950),
     {ScratchSs, ScratchSvs},
     "erratum: a negative immediate beside a scalar register faults",
     [](const Facts &f, const Limits &) { return ~isNegative(f.immediate); }},
    {"scratch-negative-unaligned",
     {Gfx10_1},
     {ScratchSv},
     "erratum: beside a vector register, a negative immediate must be a multiple of 4",
     [](const Facts &f, const Limits &) {
       return ~isNegative(f.immediate) | isMultiple(f.immediate, u64(4));
     }},
    {"scratch-svs-carry",
     {Gfx11},
     {ScratchSvs},
     "erratum: the two low bits of the vector and the scalar side must not carry",
     [](const Facts &f, const Limits &) {
       const Value scalarSide = select(eq(f.scalarBits & 3, 0), f.immediate & 3, 3);
       return ult((f.vectorBits & 3) + scalarSide, 4);
     }},
    {"scratch-ss-aligned",
     {Gfx11},
     {ScratchSs},
     "with only a scalar register, the immediate must be aligned to the size and the address to 4",
     [](const Facts &f, const Limits &) { return immediateIsAligned(f) & uge(f.alignment, 4); }},
    {"scratch-st-aligned",
     {Gfx12, Gfx1250},
     {ScratchSt},
     "with no register, the immediate must be aligned to the size",
     [](const Facts &f, const Limits &) { return immediateIsAligned(f); }},
};

bool proposeInstruction(Chooser &chooser, Operation &operation, const Split &split) {
  const auto propose = [&](Mode mode, const Node *scalar, const Node *vector, bool noWrap) {
    Addressing addressing = split.in(mode);
    addressing.scalar = scalar;
    addressing.vector = vector;
    addressing.noWrap = split.noWrap && noWrap;
    return chooser.accept(operation, addressing);
  };
  if (split.rest->is(0) && propose(ScratchSt, nullptr, nullptr, true))
    return true;
  if (split.rest->uniform && propose(ScratchSs, split.rest, nullptr, true))
    return true;
  if (!split.rest->uniform) {
    const Terms terms = termsOf(chooser.graph, split.rest);
    const Node *scalar = terms.uniform.empty() ? nullptr : sumOf(chooser.graph, terms.uniform, 32);
    const Node *vector = sumOf(chooser.graph, terms.divergent, 32);
    const Node *index = unscaled(chooser.graph, vector, operation.bytes);
    if ((index && propose(ScratchScaled, scalar, index, terms.noWrap)) ||
        (scalar && propose(ScratchSvs, scalar, vector, terms.noWrap)))
      return true;
  }
  return propose(ScratchSv, nullptr, split.rest, true);
}

} // namespace

std::span<const SelectionRule> scratchRules() { return rules; }

bool selectScratch(Chooser &chooser, Operation &operation) {
  if (chooser.target.flatScratch)
    return chooser.choose(operation, chooser.limits.segment, [&](const Split &split) {
      return proposeInstruction(chooser, operation, split);
    });
  return chooser.choose(operation, chooser.limits.buffer, [&](const Split &split) {
    Addressing addressing = split.in(split.rest->is(0) ? ScratchOffset : ScratchOffen);
    addressing.vector = split.rest->is(0) ? nullptr : split.rest;
    return chooser.accept(operation, addressing);
  });
}

} // namespace addrfuzz
