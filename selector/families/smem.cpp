// Scalar loads: s_load and s_buffer_load.
#include "selector/split.h"

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr ModeSet loads = {SmemImm, SmemLiteral, SmemSgpr, SmemSgprImm, SmemScaled};
constexpr ModeSet bufferLoads = {SBufferImm, SBufferLiteral, SBufferSgpr, SBufferSgprImm};

Value roundingUnit(const Facts &facts) { return umin(facts.bytes, 4); }

constexpr SelectionRule rules[] = {
    {"smem-size", GenerationSet::between(Gfx6, Gfx11), loads | bufferLoads,
     "a scalar load reads 1, 2, 4, 8 or 16 dwords",
     [](const Facts &f, const Limits &) { return uge(f.bytes, 4) & ne(f.bytes, 12); }},
    {"smem-offset-range",
     allAmdgcn,
     {SmemImm, SmemSgprImm, SmemScaled},
     "the constant must fit the immediate of s_load",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.smem); }},
    {"smem-literal-range",
     {Gfx7},
     {SmemLiteral},
     "the literal holds an unsigned 32-bit number of dwords",
     [](const Facts &f, const Limits &) { return fitsIn(f.immediate, 34); }},
    {"smem-negative-offset",
     GenerationSet::between(Gfx9, Gfx12),
     {SmemImm, SmemSgprImm},
     "immediate and offset register must not add up to less than zero",
     [](const Facts &f, const Limits &) { return ~isNegative(f.immediate); }},
    {"smem-immediate-aligned", allAmdgcn, loads | bufferLoads,
     "the low bits of each part are dropped, so the immediate must be aligned by itself",
     [](const Facts &f, const Limits &) { return isMultiple(f.immediate, roundingUnit(f)); }},
    {"smem-register-aligned",
     allAmdgcn,
     {SmemSgpr, SmemSgprImm},
     "the low bits of each part are dropped, so base or offset must be known to be aligned",
     [](const Facts &f, const Limits &) {
       return isMultiple(f.scalarBits, roundingUnit(f)) | isMultiple(f.baseBits, roundingUnit(f));
     }},
    {"smem-register-unsigned",
     allAmdgcn,
     {SmemSgpr, SmemSgprImm},
     "the offset register is an unsigned 32-bit number",
     [](const Facts &f, const Limits &) { return fitsIn(f.scalarBits, 32); }},
    {"smem-scaled-fits",
     {Gfx1250},
     {SmemScaled},
     "the scaled offset may be cut to 32 bits, so it must fit them",
     [](const Facts &f, const Limits &) {
       return fitsIn(f.scalarBits, 32) & fitsIn(f.scalarBits * f.bytes, 32);
     }},
    {"sbuffer-offset-range",
     allAmdgcn,
     {SBufferImm, SBufferSgprImm},
     "the constant must fit the unsigned immediate of s_buffer_load",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.sbuffer); }},
    {"sbuffer-no-wrap",
     GenerationSet::from(Gfx9),
     {SBufferSgprImm},
     "register and immediate are added in more than 32 bits, so their sum must not wrap",
     [](const Facts &f, const Limits &) { return staysBelow4GiB(f); }},
};

bool proposeOffsetRegister(Chooser &chooser, Operation &operation, const Split &split) {
  std::vector<const Node *> terms = termsOf(chooser.graph, split.rest).uniform;
  if (terms.size() < 2)
    return false;
  // The first term is the pointer, unless it is the narrowest.
  std::ranges::reverse(terms);
  const auto narrowest = std::ranges::min_element(
      terms, {}, [](const Node *term) { return term->mayBeSet | lowBits(32); });
  const Node *offset = *narrowest;
  terms.erase(narrowest);

  Addressing addressing = split.in(SmemScaled);
  addressing.base = sumOf(chooser.graph, terms, 64);
  addressing.scalar = unscaled(chooser.graph, offset, operation.bytes);
  if (addressing.scalar && chooser.accept(operation, addressing))
    return true;
  addressing.mode = split.constant == 0 ? SmemSgpr : SmemSgprImm;
  addressing.scalar = offset;
  return chooser.accept(operation, addressing);
}

} // namespace

std::span<const SelectionRule> smemRules() { return rules; }

bool selectScalarLoad(Chooser &chooser, Operation &operation) {
  return chooser.choose(operation, chooser.limits.smem, [&](const Split &split) {
    const auto immediateOnly = [&](Mode mode) {
      return chooser.accept(operation,
                            {.mode = mode, .base = split.rest, .immediate = split.constant});
    };
    return proposeOffsetRegister(chooser, operation, split) || immediateOnly(SmemImm) ||
           immediateOnly(SmemLiteral) ||
           (split.constant > 0 &&
            chooser.accept(operation, {.mode = SmemSgpr,
                                       .base = split.rest,
                                       .scalar = chooser.graph.constant(64, split.constant)}));
  });
}

bool selectScalarBufferLoad(Chooser &chooser, Operation &operation) {
  return chooser.choose(operation, chooser.limits.sbuffer, [&](const Split &split) {
    if (split.rest->is(0))
      return chooser.accept(operation, split.in(SBufferImm)) ||
             chooser.accept(operation, {.mode = SBufferLiteral,
                                        .immediate = static_cast<uint32_t>(split.constant)});
    Addressing addressing = split.in(split.constant == 0 ? SBufferSgpr : SBufferSgprImm);
    addressing.scalar = split.rest;
    return chooser.accept(operation, addressing);
  });
}

} // namespace addrfuzz
