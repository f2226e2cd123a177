// Flat pointers, which may reach global memory, LDS or scratch.
#include "selector/chooser.h"

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr SelectionRule rules[] = {
    {"flat-offset-range",
     GenerationSet::from(Gfx7),
     {FlatVaddr, FlatSaddr, FlatScaled},
     "the constant must fit the immediate of a flat instruction",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.flat); }},
    {"flat-same-aperture",
     GenerationSet::between(Gfx9, Gfx12),
     {FlatVaddr},
     "the aperture is chosen before the immediate is added, so the base must be in bounds",
     [](const Facts &f, const Limits &) { return f.inBounds | eq(f.immediate, 0); }},
    {"flat-offset-ignored",
     {Gfx10_1},
     {FlatVaddr},
     "erratum: the immediate is ignored where the address is in global memory",
     [](const Facts &f, const Limits &) { return eq(f.immediate, 0); }},
    {"flat-one-dword",
     {Gfx7, Gfx8},
     {FlatVaddr},
     "what may reach scratch or LDS must be aligned and lie within one dword",
     [](const Facts &f, const Limits &) {
       return f.isAtomic | (ule(f.bytes, 4) & isAligned(f, 4));
     }},
};

} // namespace

std::span<const SelectionRule> flatRules() { return rules; }

bool selectFlat(Chooser &chooser, Operation &operation) {
  return chooser.choose(operation, chooser.limits.flat, [&](const Split &split) {
    Addressing addressing = split.in(FlatVaddr);
    addressing.vector = split.rest;
    return proposeScalarBase(chooser, operation, split, FlatSaddr, FlatScaled) ||
           chooser.accept(operation, addressing);
  });
}

} // namespace addrfuzz
