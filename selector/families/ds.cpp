// LDS and GDS: one address, pairs of addresses, and the counters of ds_append and ds_consume.
#include "selector/chooser.h"

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

/// Both offsets are 8-bit numbers of `unit` bytes.
Value pairFits(const Facts &facts, const Value &unit) {
  const auto fits = [&](const Value &offset) {
    return isMultiple(offset, unit) & ule(offset, unit * 255);
  };
  return fits(facts.immediate) & fits(facts.secondImmediate);
}

constexpr SelectionRule rules[] = {
    {"ds-size",
     {Gfx6},
     {Ds},
     "there is no access of more than two dwords",
     [](const Facts &f, const Limits &) { return ule(f.bytes, 8); }},
    {"ds-aligned",
     GenerationSet::between(Gfx6, Gfx8),
     {Ds},
     "the low bits of the address are dropped, so it must be aligned to the size",
     [](const Facts &f, const Limits &) { return isAligned(f, 16); }},
    {"lds-misaligned",
     {Gfx10_1},
     {Ds, FlatVaddr},
     "erratum: an access of several dwords that may reach LDS must be aligned to its size",
     [](const Facts &f, const Limits &) { return ule(f.bytes, 4) | isAligned(f, 16); }},
    {"ds-offset-range",
     allAmdgcn,
     {Ds, DsCounter},
     "the constant must fit the unsigned 16-bit immediate",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.ds); }},
    {"ds-base-unsigned",
     {Gfx6},
     {Ds, DsPair, DsPairSt64},
     "erratum: a negative base is out of range even if the sum is not",
     [](const Facts &f, const Limits &) { return f.inBounds | staysBelow4GiB(f); }},
    {"ds-pair-offsets",
     allAmdgcn,
     {DsPair},
     "each offset of a pair must be 0 to 255 times the size",
     [](const Facts &f, const Limits &) { return pairFits(f, f.bytes); }},
    {"ds-pair-st64-offsets",
     allAmdgcn,
     {DsPairSt64},
     "each offset of an st64 pair must be 0 to 255 times 64 times the size",
     [](const Facts &f, const Limits &) { return pairFits(f, f.bytes * 64); }},
    {"ds-counter-m0",
     {Gfx942, Gfx950, Gfx12, Gfx1250},
     {DsCounter},
     "sources differ on what M0 adds, so the whole address must be in the immediate",
     [](const Facts &f, const Limits &) { return eq(f.scalarBits, 0); }},
};

bool isPairElement(unsigned bytes, uint64_t alignment) {
  return (bytes == 4 || bytes == 8) && alignment >= bytes;
}

/// `operation` has the size of both halves; the rules speak of one.
bool acceptPair(Chooser &chooser, Operation &operation, Addressing addressing) {
  Operation half = {.action = operation.action, .bytes = operation.bytes / 2};
  for (const Mode mode : {DsPair, DsPairSt64}) {
    addressing.mode = mode;
    if (chooser.accept(half, addressing)) {
      operation.addressing = addressing;
      return true;
    }
  }
  return false;
}

bool isLoadOrStore(const Operation &operation) {
  return operation.action == Action::Load || operation.action == Action::Store;
}

} // namespace

std::span<const SelectionRule> dsRules() { return rules; }

bool selectDs(Chooser &chooser, Operation &operation) {
  const bool prefersPair = isLoadOrStore(operation) && operation.alignment < operation.bytes &&
                           isPairElement(operation.bytes / 2, operation.alignment);
  return chooser.choose(operation, chooser.limits.ds, [&](const Split &split) {
    Addressing addressing = split.in(Ds);
    addressing.vector = split.rest;
    Addressing pair = addressing;
    pair.secondImmediate = split.constant + operation.bytes / 2;
    return (prefersPair && acceptPair(chooser, operation, pair)) ||
           chooser.accept(operation, addressing);
  });
}

bool mergeDsPair(Chooser &chooser, Operation &first, const Operation &second) {
  const Addressing &a = first.addressing, &b = second.addressing;
  // A store pair with equal offsets would keep the first value, not the last.
  if (a.mode != Ds || b.mode != Ds || a.vector != b.vector || a.immediate == b.immediate ||
      first.action != second.action || !isLoadOrStore(first) || first.bytes != second.bytes ||
      first.gds != second.gds ||
      !isPairElement(first.bytes, std::min(first.alignment, second.alignment)))
    return false;
  Addressing addressing = a;
  addressing.secondImmediate = b.immediate;
  Operation pair = first;
  pair.bytes *= 2;
  if (!acceptPair(chooser, pair, addressing))
    return false;
  pair.data.insert(pair.data.end(), second.data.begin(), second.data.end());
  first = pair;
  return true;
}

bool selectDsCounter(Chooser &chooser, Operation &operation) {
  return chooser.choose(operation, {}, [&](const Split &split) {
    Addressing addressing = split.in(DsCounter);
    addressing.scalar = split.rest;
    return chooser.accept(operation, addressing);
  });
}

} // namespace addrfuzz
