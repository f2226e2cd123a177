// Memory instructions. Each is waited for at once, so no two are ever in flight.
#include "selector/emit/dialect.h"
#include "selector/emit/emitter.h"

#include <fmt/format.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Generation;
using enum Mode;

constexpr Place off = Place::named("off"), m0 = Place::scalar(sreg::m0);

/// In the order of AtomicOp.
constexpr std::string_view dsAtomicNames[] = {
    "wrxchg_rtn_b", "cmpst_rtn_b", "add_rtn_u", "sub_rtn_u", "min_rtn_i", "min_rtn_u", "max_rtn_i",
    "max_rtn_u",    "and_rtn_b",   "or_rtn_b",  "xor_rtn_b", "inc_rtn_u", "dec_rtn_u"};

unsigned dwordsOf(const Operation &operation) { return (operation.bytes + 3) / 4; }

/// For example "load_ushort" or "atomic_add_x2".
std::string operationName(const Operation &operation) {
  if (operation.action == Action::Atomic)
    return fmt::format("atomic_{}{}", atomicNames[static_cast<size_t>(operation.atomic)],
                       operation.bytes == 8 ? "_x2" : "");
  const bool stores = operation.action == Action::Store;
  const std::string_view verb = stores ? "store" : "load";
  if (operation.bytes < 4)
    return fmt::format("{}_{}{}", verb, stores ? "" : "u", operation.bytes == 1 ? "byte" : "short");
  return operation.bytes == 4 ? fmt::format("{}_dword", verb)
                              : fmt::format("{}_dwordx{}", verb, operation.bytes / 4);
}

std::string offsetModifier(const Operation &operation) {
  const int64_t immediate = operation.addressing.immediate;
  return (immediate == 0 ? "" : fmt::format(" offset:{}", immediate)) +
         (scaledModes.contains(operation.addressing.mode) ? " scale_offset" : "");
}

std::string cacheModifiers(const Operation &operation, const Dialect &dialect, bool coherent) {
  if (operation.action == Action::Atomic)
    return fmt::format("{}{}", dialect.atomicReturn, dialect.coherentAtomic);
  const bool stores = operation.action == Action::Store || operation.action == Action::StoreFromLds;
  return std::string(!coherent ? "" : stores ? dialect.coherentStore : dialect.coherentLoad);
}

} // namespace

struct Emitter::Pending {
  struct Move {
    Place to, from;
  };

  Unit unit = Unit::Vmem;
  std::string mnemonic, modifiers;
  std::vector<Place> operands;
  Place result{.count = 0}; ///< If any, it is the first operand.
  std::vector<Move> scalarMoves;
  std::optional<Place> m0;
  bool uniform = true; ///< Whether the values that go to scalar registers are.
};

Place Emitter::inScalars(std::span<const Place> words, Pending &pending) {
  const unsigned count = words.size();
  bool inPlace = words[0].isScalar() && words[0].number % count == 0;
  for (unsigned index = 1; index < count; ++index)
    inPlace = inPlace && words[index] == words[0].part(index);
  if (inPlace)
    return words[0].part(0, count);
  const Place tuple = writer.takeScalars(count);
  for (unsigned index = 0; index < count; ++index)
    pending.scalarMoves.push_back({tuple.part(index), words[index]});
  return tuple;
}

Place Emitter::scalarOperand(const Node *node, unsigned count, Pending &pending) {
  pending.uniform = pending.uniform && node->uniform;
  return inScalars(std::span(wordsOf(node)).first(count), pending);
}

Place Emitter::vectorOperand(const Node *node, unsigned count) {
  return inVectors(std::span(wordsOf(node)).first(count));
}

Place Emitter::dataOperand(std::span<const Node *const> data, bool fresh) {
  std::vector<Place> words;
  for (const Node *dword : data)
    words.push_back(wordsOf(dword)[0]);
  return inVectors(words, fresh);
}

Place Emitter::descriptorOperand(const Operation &operation, Pending &pending) {
  if (const auto &[low, high] = operation.descriptor; low) {
    pending.uniform = pending.uniform && low->uniform && high->uniform;
    return inScalars(
        std::array{wordsOf(low)[0], wordsOf(low)[1], wordsOf(high)[0], wordsOf(high)[1]}, pending);
  }
  if (!operation.addressing.base)
    return *entry.scratchDescriptor;
  // All of global memory: no bound, a format of 32 bits, and under HSA the host's addresses.
  const Words &base = wordsOf(operation.addressing.base);
  const uint32_t flags = 0x27000 | (target_.os == Os::AmdHsa ? 1U << 24 : 0);
  return inScalars(std::array{base[0], base[1], Place::constant(-1), Place::constant(flags)},
                   pending);
}

void Emitter::prepareScalarLoad(const Operation &operation, Pending &pending) {
  const Addressing &address = operation.addressing;
  const std::string_view prefix = address.base ? "s" : "s_buffer";
  pending.unit = Unit::Smem;
  pending.mnemonic = operation.bytes < 4 || operation.bytes == 12
                         ? fmt::format("{}_load_{}{}", prefix, operation.bytes < 4 ? 'u' : 'b',
                                       8 * operation.bytes)
                         : fmt::format("{}_{}", prefix, operationName(operation));
  pending.result = writer.takeLastingScalars(dwordsOf(operation));
  pending.operands = {pending.result, address.base ? scalarOperand(address.base, 2, pending)
                                                   : descriptorOperand(operation, pending)};
  if (address.scalar) {
    pending.operands.push_back(scalarOperand(address.scalar, 1, pending));
    pending.modifiers = offsetModifier(operation);
  } else {
    pending.modifiers =
        fmt::format(", {}", address.immediate / (target_.isIn({Gfx6, Gfx7}) ? 4 : 1));
  }
}

void Emitter::prepareBuffer(const Operation &operation, Pending &pending) {
  const Addressing &address = operation.addressing;
  pending.mnemonic = "buffer_" + operationName(operation);
  if (operation.action == Action::Load) {
    pending.operands = {pending.result = writer.takeVectors(dwordsOf(operation))};
  } else if (operation.action == Action::LoadToLds) {
    pending.m0 = scalarOperand(operation.ldsAddress, 1, pending);
  } else {
    // An atomic gives its result in the registers of its data.
    const bool returns = operation.action == Action::Atomic;
    pending.operands = {dataOperand(operation.data, returns)};
    if (returns)
      pending.result = pending.operands[0].part(0, dwordsOf(operation));
  }

  if (address.mode == GlobalAddr64) {
    pending.operands.push_back(vectorOperand(address.vector, 2));
    pending.modifiers = " addr64";
  } else {
    std::vector<const Node *> registers = {operation.index, address.vector};
    std::erase(registers, nullptr);
    pending.operands.push_back(registers.empty() ? off : dataOperand(registers));
    pending.modifiers =
        fmt::format("{}{}", operation.index ? " idxen" : "", address.vector ? " offen" : "");
  }
  pending.operands.push_back(descriptorOperand(operation, pending));
  const Node *soffset = address.scalar ? address.scalar : operation.soffset;
  const Place none =
      target_.isIn(GenerationSet::from(Gfx12)) ? Place::named("null") : Place::constant(0);
  pending.operands.push_back(soffset && !soffset->is(0) ? scalarOperand(soffset, 1, pending)
                                                        : none);
  pending.modifiers += offsetModifier(operation) +
                       cacheModifiers(operation, dialectOf(target_.generation), program_.coherent) +
                       (pending.m0 ? " lds" : "");
}

void Emitter::prepareFlat(const Operation &operation, Pending &pending) {
  const Addressing &address = operation.addressing;
  const bool isScratch = address.mode >= ScratchSt;
  const bool isGlobal = address.mode >= GlobalVaddr && address.mode <= GlobalScaled;
  pending.mnemonic = (isScratch  ? "scratch_"
                      : isGlobal ? "global_"
                                 : "flat_") +
                     operationName(operation);
  pending.modifiers = offsetModifier(operation) +
                      cacheModifiers(operation, dialectOf(target_.generation), program_.coherent);

  if (operation.action == Action::Load || operation.action == Action::Atomic)
    pending.operands = {pending.result = writer.takeVectors(dwordsOf(operation))};
  pending.operands.push_back(
      address.vector ? vectorOperand(address.vector, isScratch || address.base ? 1 : 2) : off);
  if (!operation.data.empty())
    pending.operands.push_back(dataOperand(operation.data));

  if (operation.ldsAddress && target_.generation == Gfx1250) {
    const bool loads = operation.action == Action::LoadToLds;
    pending.mnemonic = fmt::format(
        "global_{}_lds_b{}", loads ? "load_async_to" : "store_async_from", 8 * operation.bytes);
    pending.operands.insert(loads ? pending.operands.begin() : pending.operands.end(),
                            vectorOperand(operation.ldsAddress, 1));
  } else if (operation.ldsAddress) {
    pending.m0 = scalarOperand(operation.ldsAddress, 1, pending);
    if (target_.isIn({Gfx942, Gfx950}))
      pending.mnemonic.insert(std::string_view("global_load").size(), "_lds");
    else
      pending.modifiers += " lds";
  }

  if (address.base || address.scalar)
    pending.operands.push_back(isScratch ? scalarOperand(address.scalar, 1, pending)
                                         : scalarOperand(address.base, 2, pending));
  else if (isScratch || isGlobal)
    pending.operands.push_back(off);
}

void Emitter::prepareDs(const Operation &operation, Pending &pending) {
  const Addressing &address = operation.addressing;
  pending.unit = Unit::Lds;
  pending.modifiers = offsetModifier(operation);
  if (operation.action != Action::Store)
    pending.operands = {pending.result = writer.takeVectors(dwordsOf(operation))};
  if (address.mode == DsCounter) {
    pending.mnemonic = operation.action == Action::Append ? "ds_append" : "ds_consume";
    pending.m0 = wordsOf(address.scalar)[0].isVector() ? scalarOperand(address.scalar, 1, pending)
                                                       : wordsOf(address.scalar)[0];
    return;
  }

  pending.operands.push_back(vectorOperand(address.vector, 1));
  const bool compares =
      operation.action == Action::Atomic && operation.atomic == AtomicOp::CompareSwap;
  const size_t half = operation.data.size() / (compares || address.mode != Ds ? 2 : 1);
  for (size_t first = 0; first < operation.data.size(); first += half)
    pending.operands.push_back(dataOperand(std::span(operation.data).subspan(first, half)));

  const std::string_view verb = operation.action == Action::Load ? "read" : "write";
  if (operation.action == Action::Atomic) {
    const bool newValueFirst = target_.isIn(GenerationSet::from(Gfx11));
    if (compares && !newValueFirst)
      std::swap(pending.operands[2], pending.operands[3]);
    pending.mnemonic = fmt::format("ds_{}{}",
                                   compares && newValueFirst
                                       ? "cmpstore_rtn_b"
                                       : dsAtomicNames[static_cast<size_t>(operation.atomic)],
                                   8 * operation.bytes);
  } else if (address.mode == Ds) {
    const bool extends = operation.action == Action::Load && operation.bytes < 4;
    pending.mnemonic = fmt::format("ds_{}_{}{}", verb, extends ? 'u' : 'b', 8 * operation.bytes);
  } else {
    const int64_t unit = operation.bytes / 2 * (address.mode == DsPairSt64 ? 64 : 1);
    pending.mnemonic = fmt::format("ds_{}2{}_b{}", verb, address.mode == DsPairSt64 ? "st64" : "",
                                   4 * operation.bytes);
    pending.modifiers = fmt::format(" offset0:{} offset1:{}", address.immediate / unit,
                                    address.secondImmediate / unit);
  }

  if (operation.gds) {
    pending.m0 = Place::constant(std::min(program_.gdsBytes, 0xffffU));
    pending.modifiers += " gds";
  } else if (target_.isIn(GenerationSet::between(Gfx6, Gfx8))) {
    pending.m0 = Place::constant(-1);
  }
}

/// Where a descriptor or the like differs between lanes, the instruction is repeated: each time for
/// the lanes that agree with the first that is left.
void Emitter::issue(const Operation &operation, Pending &pending) {
  const std::string maskType = fmt::format("_b{}", target_.waveSize);
  const Place exec = writer.exec();
  const auto keepLanesWhere = [&](std::string_view comparison, Place left, Place right) {
    compare(comparison, left, right);
    writer.salu("s_and" + maskType, {exec, exec, writer.vcc()});
  };
  const bool narrows = operation.guard || !pending.uniform;
  const Place saved = writer.takeScalars(exec.count), left = writer.takeScalars(exec.count);
  if (narrows)
    writer.salu("s_mov" + maskType, {saved, exec});
  if (!pending.uniform) {
    writer.salu("s_mov" + maskType, {left, exec});
    writer.label();
  }
  for (const auto &[to, from] : pending.scalarMoves) {
    writer.write(from.isVector() ? Unit::Valu : Unit::Salu,
                 from.isVector() ? "v_readfirstlane_b32" : "s_mov_b32", 1, std::array{to, from});
    if (from.isVector() && !pending.uniform)
      keepLanesWhere("v_cmp_eq_u32", to, from);
  }
  if (operation.guard)
    keepLanesWhere("v_cmp_ne_u32", Place::constant(0), wordsOf(operation.guard)[0]);
  if (pending.m0) {
    writer.salu("s_mov_b32", {m0, *pending.m0});
    pending.operands.push_back(m0);
  }

  writer.write(pending.unit, pending.mnemonic, pending.result.count > 0 ? 1 : 0, pending.operands,
               pending.modifiers);
  const Dialect &dialect = dialectOf(target_.generation);
  writer.line(pending.unit == Unit::Smem                              ? dialect.waitScalar
              : operation.ldsAddress && target_.generation == Gfx1250 ? "s_wait_asynccnt 0"
                                                                      : dialect.waitVector);

  if (!pending.uniform) {
    writer.salu("s_xor" + maskType, {left, left, exec});
    writer.salu("s_mov" + maskType, {exec, left});
    writer.line("s_cbranch_scc1 1b");
  }
  if (narrows)
    writer.salu("s_mov" + maskType, {exec, saved});
}

Place Emitter::emitOperation(const Operation &operation) {
  Pending pending;
  if (operation.action == Action::Barrier)
    writer.line(dialectOf(target_.generation).barrier);
  if (operation.action == Action::Barrier || operation.action == Action::Nothing)
    return pending.result;

  constexpr ModeSet otherBuffers = {GlobalAddr64, GlobalOffset, ScratchOffset, ScratchOffen};
  const Mode mode = operation.addressing.mode;
  if (mode <= SBufferSgprImm)
    prepareScalarLoad(operation, pending);
  else if (mode >= Ds)
    prepareDs(operation, pending);
  else if (operation.descriptor[0] || otherBuffers.contains(mode))
    prepareBuffer(operation, pending);
  else
    prepareFlat(operation, pending);
  // M0 also limits what a flat instruction reaches of LDS.
  if (mode == FlatVaddr && target_.isIn({Gfx7, Gfx8}))
    pending.m0 = Place::constant(-1);
  issue(operation, pending);
  return pending.result;
}

} // namespace addrfuzz
