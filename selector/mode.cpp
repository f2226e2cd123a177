#include "selector/mode.h"

#include "isa/r600.h"

#include <array>

namespace addrfuzz {
namespace {

using enum Generation;

struct ModeRow {
  std::string_view name;
  GenerationSet generations;
};

constexpr GenerationSet fromGfx9 = GenerationSet::from(Gfx9);
constexpr GenerationSet bufferScratch =
    GenerationSet::between(Gfx6, Gfx90a) | GenerationSet{Gfx10_1, Gfx10_3};
constexpr GenerationSet cdna3 = {Gfx942, Gfx950};

/// In the order of the enumeration.
constexpr std::array<ModeRow, modeCount> modeRows = {{
    {"smem imm", allAmdgcn},
    {"smem literal", {Gfx7}},
    {"smem sgpr", allAmdgcn},
    {"smem sgpr+imm", fromGfx9},
    {"smem scaled", {Gfx1250}},
    {"s_buffer imm", allAmdgcn},
    {"s_buffer literal", {Gfx7}},
    {"s_buffer sgpr", allAmdgcn},
    {"s_buffer sgpr+imm", fromGfx9},
    {"global addr64", {Gfx6, Gfx7}},
    {"global offset", {Gfx6, Gfx7}},
    {"global flat", {Gfx8}},
    {"global vaddr", fromGfx9},
    {"global saddr", fromGfx9},
    {"global scaled", {Gfx1250}},
    {"flat vaddr", GenerationSet::from(Gfx7)},
    {"flat saddr", {Gfx1250}},
    {"flat scaled", {Gfx1250}},
    {"buffer offset", allAmdgcn},
    {"buffer offen", allAmdgcn},
    {"buffer idxen", allAmdgcn},
    {"buffer idxen+offen", allAmdgcn},
    {"buffer offen+soffset", allAmdgcn},
    {"scratch offset", bufferScratch},
    {"scratch offen", bufferScratch},
    {"scratch st", cdna3 | GenerationSet::from(Gfx10_3)},
    {"scratch ss", fromGfx9},
    {"scratch sv", fromGfx9},
    {"scratch svs", cdna3 | GenerationSet::from(Gfx11)},
    {"scratch scaled", {Gfx1250}},
    {"ds", allAmdgcn},
    {"ds pair", allAmdgcn},
    {"ds pair st64", allAmdgcn},
    // Elsewhere M0 may be a size, and then no value of it is right under every reading.
    {"ds counter", cdna3 | GenerationSet::from(Gfx12)},
    {"fetch base+offset", allR600},
    {"fetch absolute", allR600},
    {"store dwords", allR600},
    {"store masked", allR600},
    {"constant cache", allR600},
    {"constant fetch", allR600},
    {"register direct", allR600},
    {"register indexed", allR600},
    {"through or", allGenerations},
    {"through an unsigned sum", allGenerations},
    {"through a signed sum", allGenerations},
}};

} // namespace

std::string_view nameOf(Mode mode) { return modeRows[static_cast<size_t>(mode)].name; }

GenerationSet generationsWith(Mode mode) { return modeRows[static_cast<size_t>(mode)].generations; }

} // namespace addrfuzz
