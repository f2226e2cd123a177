// The order of emission, and the state in which a wave starts.
#include "selector/emit/emitter.h"

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Generation;

constexpr GenerationSet hardwareSetsUpScratch =
    GenerationSet{Gfx942, Gfx950} | GenerationSet::from(Gfx11);
constexpr GenerationSet packedWorkitemIds = GenerationSet{Gfx90a} | hardwareSetsUpScratch;

} // namespace

EntryRegisters::EntryRegisters(const Program &program, const Target &target)
    : idsInTrapRegisters(target.isIn(GenerationSet::from(Gfx12))) {
  const auto next = [&](unsigned count) {
    userCount += count;
    return Place::scalar(userCount - count, count);
  };
  const bool setsUpScratch = program.usesPrivate && !target.isIn(hardwareSetsUpScratch);
  if (setsUpScratch && !target.flatScratch)
    scratchDescriptor = next(4);
  if (program.graph.uses(Input::Dispatch))
    dispatch = next(2);
  if (program.graph.uses(Input::Queue))
    queue = next(2);
  kernarg = next(2);
  if (setsUpScratch && target.generation != Gfx6)
    flatScratchInit = next(2);
  // Some gfx11 chips start a wave wrongly unless at least 16 registers are set up.
  if (target.generation == Gfx11)
    userCount = 13;
  if (setsUpScratch)
    waveOffset = Place::scalar(userCount + 3);
}

Emitter::Emitter(const Program &program, const Target &target)
    : entry(program, target), writer(target), program_(program), target_(target),
      words_(program.graph.nodes().size()), results_(program.operations.size()) {}

void Emitter::setUpScratch() {
  const auto addWaveOffset = [&](Place pair) {
    writer.salu("s_add_u32", {pair.part(0), pair.part(0), *entry.waveOffset});
    writer.salu("s_addc_u32", {pair.part(1), pair.part(1), Place::constant(0)});
  };
  if (entry.scratchDescriptor)
    addWaveOffset(*entry.scratchDescriptor);
  if (!entry.flatScratchInit)
    return;

  const Place init = *entry.flatScratchInit;
  const Place low = Place::named("flat_scratch_lo"), high = Place::named("flat_scratch_hi");
  if (target_.isIn({Gfx7, Gfx8})) {
    // The pair is an offset, which the register counts in 256 bytes, and the size of a lane's part.
    writer.salu("s_add_u32", {init.part(0), init.part(0), *entry.waveOffset});
    writer.salu("s_lshr_b32", {high, init.part(0), Place::constant(8)});
    writer.salu("s_mov_b32", {low, init.part(1)});
    return;
  }
  addWaveOffset(init);
  if (target_.isIn({Gfx10_1, Gfx10_3})) {
    writer.salu("s_setreg_b32", {Place::named("hwreg(HW_REG_FLAT_SCR_LO)"), init.part(0)});
    writer.salu("s_setreg_b32", {Place::named("hwreg(HW_REG_FLAT_SCR_HI)"), init.part(1)});
    return;
  }
  writer.salu("s_mov_b32", {low, init.part(0)});
  writer.salu("s_mov_b32", {high, init.part(1)});
}

Emitter::Words Emitter::emitInput(Input which) {
  const auto halves = [](Place pair) { return Words{pair.part(0), pair.part(1)}; };
  const auto field = [&](Place word, unsigned offset, unsigned bits) {
    return Words{valu("v_bfe_u32", {word, Place::constant(offset), Place::constant(bits)}, false)};
  };
  const auto copied = [&](const char *name) {
    const Place word = writer.takeScalars(1);
    writer.salu("s_mov_b32", {word, Place::named(name)});
    return word;
  };
  const std::string maskBits = std::to_string(target_.waveSize);
  switch (which) {
  case Input::WorkitemX:
  case Input::WorkitemY:
  case Input::WorkitemZ: {
    const unsigned axis = static_cast<unsigned>(which);
    return target_.isIn(packedWorkitemIds) ? field(Place::vector(0), 10 * axis, 10)
                                           : Words{Place::vector(axis)};
  }
  case Input::LaneId: {
    const Place all = Place::constant(-1);
    const Place low = valu("v_mbcnt_lo_u32_b32", {all, Place::constant(0)}, false);
    return {target_.waveSize == 32 ? low : valu("v_mbcnt_hi_u32_b32", {all, low}, false)};
  }
  case Input::WorkgroupX:
  case Input::WorkgroupY:
  case Input::WorkgroupZ: {
    const unsigned axis = static_cast<unsigned>(which) - static_cast<unsigned>(Input::WorkgroupX);
    if (!entry.idsInTrapRegisters)
      return {Place::scalar(entry.userCount + axis)};
    return axis == 0 ? Words{copied("ttmp9")} : field(copied("ttmp7"), 16 * (axis - 1), 16);
  }
  case Input::ActiveLanes: {
    const Place count = writer.takeScalars(1);
    writer.salu("s_bcnt1_i32_b" + maskBits, {count, writer.exec()});
    return {count};
  }
  case Input::SharedAperture:
  case Input::PrivateAperture: {
    const Place pair = writer.takeScalars(2);
    writer.salu("s_mov_b64",
                {pair, Place::named(which == Input::SharedAperture ? "src_shared_base"
                                                                   : "src_private_base")});
    return {pair.part(1)};
  }
  case Input::Kernarg: return halves(entry.kernarg);
  case Input::Dispatch: return halves(*entry.dispatch);
  case Input::Queue: return halves(*entry.queue);
  case Input::FlatScratchBase:
    return {copied("src_flat_scratch_base_lo"), copied("src_flat_scratch_base_hi")};
  }
  std::unreachable();
}

void Emitter::run() {
  setUpScratch();
  const std::vector<std::optional<unsigned>> last = lastUses(program_);
  for (const Node &node : program_.graph.nodes()) {
    if (!last[node.id])
      continue;
    writer.beginStep(node.id);
    const auto kept = [&](Place word) {
      const Place lasting = writer.mayKeep(word) ? word : inVector(word);
      writer.keep(lasting, *last[node.id]);
      return lasting;
    };
    if (node.kind == Node::Kind::Effect) {
      const Place result = emitOperation(program_.operations[node.number]);
      for (unsigned dword = 0; dword < result.count; ++dword)
        results_[node.number].push_back(kept(result.part(dword)));
      continue;
    }
    const Words words = node.kind == Node::Kind::Input ? emitInput(static_cast<Input>(node.number))
                        : node.kind == Node::Kind::Result
                            ? Words{results_[node.in[0]->number][node.number]}
                            : emitArithmetic(node);
    words_[node.id] = {kept(words[0]), kept(words[1])};
  }
  writer.line("s_endpgm");
}

} // namespace addrfuzz
