// Fetches and modifies the operands of vector instructions: halves, SDWA, DPP and packed math.
#include "oracle/emulator/alu_op.h"
#include "oracle/emulator/dpp.h"
#include "oracle/emulator/units.h"
#include "value/floats.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <bit>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

const AluTable &aluOps() {
  static const AluTable table = [] {
    AluTable built;
    addIntegerOps(built);
    addFloatOps(built);
    return built;
  }();
  return table;
}

struct BitRange {
  unsigned low = 0, width = 32;
};

BitRange sdwaRange(const Modifier *selector) {
  if (!selector || selector->text.size() != std::string_view("BYTE_0").size())
    return {};
  const unsigned width = selector->text.starts_with("BYTE") ? 8 : 16;
  return {width * (selector->text.back() - '0') % 32, width};
}

Value replaced(const Value &dword, BitRange range, const Value &part) {
  Value result = trunc(part, range.width);
  if (range.low > 0)
    result = concat(result, trunc(dword, range.low));
  const unsigned end = range.low + range.width;
  return end < 32 ? concat(extract(dword, end, 32 - end), result) : result;
}

/// One source of one operation.
struct Fetch {
  const Operand *operand = nullptr;
  Type type;
  BitRange range;
  unsigned dword = 0;
  bool negate = false, absolute = false;

  Value operator()(Wave &wave) const {
    if (!operand)
      return {};
    if (type.width == 1)
      return wave.readCondition(*operand);
    Value value = type.width == 64 ? wave.read(*operand, 64, type.number) : narrow(wave);
    const uint64_t sign = uint64_t{1} << (type.width - 1);
    return (absolute ? value & ~sign : value) ^ (negate ? sign : 0);
  }

  Value narrow(Wave &wave) const {
    const bool isHalfConstant =
        operand->kind == Operand::Kind::Float && type.width == 16 && type.isFloat();
    Value whole = isHalfConstant && type.number == Number::Float ? zext(wave.read(*operand, 16), 32)
                                                                 : wave.readDword(*operand, dword);
    if (isHalfConstant && type.number == Number::BFloat)
      whole = lshr(whole, 16);
    return (operand->signExtend ? sext : zext)(extract(whole, range.low, range.width), type.width);
  }
};

Fetch fetchOf(const Instruction &instruction, const Operand &operand, Type type,
              unsigned position) {
  Fetch fetch{&operand, type,
              sdwaRange(position < 2 ? instruction.modifier(position == 0 ? "src0_sel" : "src1_sel")
                                     : nullptr)};
  fetch.negate = operand.negate;
  fetch.absolute = operand.absolute;
  const bool selected = (instruction.numberOf("op_sel") >> position & 1) != 0;
  if (operand.half == Operand::Half::High ||
      (type.width == 16 && operand.half == Operand::Half::Whole && selected))
    fetch.range = {16, 16};
  return fetch;
}

/// The output modifiers of a float result.
Value scaledAndClamped(const Value &result, Type type, const Instruction &instruction) {
  if (type.number != Number::Float || instruction.modifiers.empty())
    return result;
  const double scale = static_cast<double>(instruction.numberOf("mul", 1)) /
                       static_cast<double>(instruction.numberOf("div", 1));
  const bool clamp = instruction.has("clamp");
  if (scale == 1 && !clamp)
    return result;
  return mapLanes(type.width, {result}, [&](std::span<const uint64_t> bits) {
    const double scaled = decodeFloat(type.width, bits[0]) * scale;
    return encodeFloat(type.width, !clamp ? scaled : scaled > 0 ? std::min(scaled, 1.0) : 0);
  });
}

/// Where a result of up to 32 bits goes in its register, and what becomes of the rest.
struct Placement {
  enum class Rest : uint8_t { Zeros, Signs, Kept };

  BitRange range;
  Rest rest = Rest::Zeros;

  void write(Wave &wave, const Operand &destination, const Value &result) const {
    if (result.width() == 64 || range.width == 32) {
      wave.write(destination, result.width() == 64 ? result : zext(result, 32));
      return;
    }
    const Value part = zext(result, range.width);
    wave.write(destination, rest == Rest::Kept
                                ? replaced(wave.read(destination, 32), range, part)
                                : shl((rest == Rest::Signs ? sext : zext)(part, 32), range.low));
  }
};

Placement placementOf(const Instruction &instruction, const AluOp &op, unsigned sources,
                      const Target &target) {
  if (const Modifier *selector = instruction.modifier("dst_sel")) {
    const Modifier *unused = instruction.modifier("dst_unused");
    const std::string rest = unused ? unused->text : "UNUSED_PAD";
    return {sdwaRange(selector), rest == "UNUSED_PRESERVE" ? Placement::Rest::Kept
                                 : rest == "UNUSED_SEXT"   ? Placement::Rest::Signs
                                                           : Placement::Rest::Zeros};
  }
  if (op.result.width != 16)
    return {};
  const std::string &mnemonic = instruction.mnemonic;
  // On gfx9 only the instructions that it added keep the other half.
  const bool addedInGfx9 = (sources == 3 && !op.accumulates && !mnemonic.contains("legacy") &&
                            !mnemonic.contains("k_")) ||
                           mnemonic == "v_add_i16" || mnemonic == "v_sub_i16";
  const bool keeps = target.generation >= Gfx10_1 || (target.generation >= Gfx9 && addedInGfx9);
  const Operand::Half half = instruction.operands[0].half;
  const bool high =
      half == Operand::Half::High ||
      (half == Operand::Half::Whole && (instruction.numberOf("op_sel") >> sources & 1) != 0);
  return {{high ? 16U : 0U, 16}, keeps ? Placement::Rest::Kept : Placement::Rest::Zeros};
}

unsigned sourceCount(const AluOp &op) {
  return std::ranges::count_if(op.sources, [](Type type) { return type.width != 0; });
}

/// An instruction that computes one result in each lane.
struct PlainOperation {
  const Instruction &instruction;
  const AluOp &op;
  std::array<Fetch, 3> fetches;
  const Operand *destination, *carry;
  Placement placement;
  std::optional<Dpp> dpp;
  bool clamp, writesExec;

  void operator()(Wave &wave) const {
    Value carried = bit(false);
    AluInputs inputs{fetches[0](wave),          {}, {}, wave, instruction, clamp,
                     carry ? &carried : nullptr};
    if (dpp)
      inputs.a = dpp->apply(wave, inputs.a);
    inputs.b = fetches[1](wave);
    inputs.c = fetches[2](wave);
    const Value result = op.compute(inputs);
    if (op.result.width > 1)
      placement.write(wave, *destination, scaledAndClamped(result, op.result, instruction));
    else if (destination)
      wave.writeCondition(*destination, result);
    if (carry)
      wave.writeCondition(*carry, carried);
    if (writesExec)
      wave.writeCondition(Wave::execRegister, result);
    if (dpp)
      wave.restoreActive();
  }
};

Action plainAction(const Instruction &instruction, const AluOp &op, const Target &target) {
  const std::vector<Operand> &operands = instruction.operands;
  const unsigned sources = sourceCount(op), written = sources - (op.accumulates ? 1 : 0);
  const bool writesExec = instruction.mnemonic.starts_with("v_cmpx_");
  // The text leaves out the destination of v_cmpx from gfx10 on, and the mask of a paired
  // v_cndmask.
  const bool impliesMask = op.sources[2].width == 1 && !op.hasCarry && operands.size() == written;
  const bool hasCarry = op.hasCarry && operands.size() == written + 2;
  const unsigned first = writesExec && operands.size() == written ? 0 : hasCarry ? 2 : 1;
  if (operands.size() + (impliesMask ? 1 : 0) != first + written)
    return nullptr;
  PlainOperation operation{.instruction = instruction,
                           .op = op,
                           .destination = first == 0 ? nullptr : operands.data(),
                           .carry = hasCarry ? &operands[1] : nullptr,
                           .placement = placementOf(instruction, op, sources, target),
                           .dpp = Dpp::of(instruction),
                           .clamp = instruction.has("clamp"),
                           .writesExec = writesExec};
  for (unsigned position = 0; position < sources; ++position) {
    const Operand &operand = first + position < operands.size() ? operands[first + position]
                             : impliesMask                      ? Wave::vccRegister
                                                                : operands[0];
    operation.fetches[position] = fetchOf(instruction, operand, op.sources[position], position);
  }
  return operation;
}

/// Two operations side by side, on the halves of a register or of a pair.
Action packedAction(const Instruction &instruction, const AluOp &op) {
  const unsigned sources = sourceCount(op);
  if (instruction.operands.size() != sources + (op.accumulates ? 0 : 1) || op.result.width > 32)
    return nullptr;
  std::array<std::array<Fetch, 3>, 2> halves;
  for (unsigned half = 0; half < 2; ++half) {
    const int64_t upper =
        half == 0 ? instruction.numberOf("op_sel") : instruction.numberOf("op_sel_hi", 7);
    const int64_t negated = instruction.numberOf(half == 0 ? "neg_lo" : "neg_hi");
    for (unsigned position = 0; position < sources; ++position) {
      Fetch &fetch = halves[half][position];
      fetch = {&instruction.operands[(position + 1) % instruction.operands.size()],
               op.sources[position]};
      fetch.negate = (negated >> position & 1) != 0;
      if ((upper >> position & 1) != 0 && op.result.width == 16)
        fetch.range = {16, 16};
      else if ((upper >> position & 1) != 0 && fetch.operand->count == 2)
        fetch.dword = 1;
    }
  }
  return [&instruction, &op, halves](Wave &wave) {
    const auto compute = [&](const std::array<Fetch, 3> &fetch) {
      return scaledAndClamped(op.compute({fetch[0](wave), fetch[1](wave), fetch[2](wave), wave,
                                          instruction, instruction.has("clamp")}),
                              op.result, instruction);
    };
    const Value low = compute(halves[0]);
    wave.write(instruction.operands[0], concat(compute(halves[1]), low));
  };
}

Action packedMoveAction(const Instruction &instruction) {
  return [&instruction](Wave &wave) {
    const auto half = [&](unsigned position) {
      return extract(wave.read(instruction.operands[position + 1], 64),
                     32 * (instruction.numberOf("op_sel") >> position & 1), 32);
    };
    const Value low = half(0);
    wave.write(instruction.operands[0], concat(half(1), low));
  };
}

/// v_fma_mix and v_mad_mix: each source is a single or either half of its register.
Action mixedAction(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const std::string half = mnemonic.contains("bf16") ? "bf16" : "f16";
  const AluOp &widen = *aluOps().find("cvt_f32_" + half),
              &narrow = *aluOps().find("cvt_" + half + "_f32");
  const AluOp &op = *aluOps().find(mnemonic.starts_with("v_fma") ? "fma_f32" : "mad_f32");
  return [&, half](Wave &wave) {
    const auto source = [&](unsigned position) {
      const bool isHalf = (instruction.numberOf("op_sel_hi") >> position & 1) != 0;
      const Value value = fetchOf(instruction, instruction.operands[position + 1],
                                  typeNamed(isHalf ? half : "f32"), position)(wave);
      return isHalf ? widen.compute({value, {}, {}, wave, instruction}) : value;
    };
    const Value result = scaledAndClamped(
        op.compute({source(0), source(1), source(2), wave, instruction}), op.result, instruction);
    if (mnemonic.contains("mix_"))
      wave.write(instruction.operands[0], result);
    else
      Placement{{mnemonic.contains("mixhi") ? 16U : 0U, 16}, Placement::Rest::Kept}.write(
          wave, instruction.operands[0], narrow.compute({result, {}, {}, wave, instruction}));
  };
}

/// Any other float instruction: its result is arbitrary, and has the sources of all its operands.
Action opaqueAction(const Instruction &instruction) {
  const std::string &mnemonic = instruction.mnemonic;
  const auto mentions = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return mnemonic.contains(word); });
  };
  const bool isMatrix = mentions({"mfma", "wmma"});
  if (instruction.operands.empty() || instruction.operands[0].kind > Operand::Kind::Accumulator ||
      mentions({"v_cmp", "interp"}) || !(isMatrix || mentions({"f16", "f32", "f64", "fp8", "bf8"})))
    return nullptr;
  return [&instruction, isMatrix](Wave &wave) {
    if (wave.run.dispatch.symbolic)
      throw Unmodelled{"the instruction " + instruction.mnemonic};
    // The IR's matrix results are opaque too; for the others, that is a guess.
    if (!isMatrix && !wave.run.observation.guessed)
      wave.run.observation.guessed = "the instruction " + instruction.mnemonic;
    for (const Operand &operand : instruction.operands)
      for (unsigned dword = 0; operand.kind <= Operand::Kind::Accumulator && dword < operand.count;
           ++dword)
        wave.readDword(operand, dword);
    if (isMatrix && wave.run.options.followSources)
      wave.sources = wave.run.observation.sources.uniteLanes(wave.sources,
                                                             Value::ofMask(lowBits(wave.size())));
    for (unsigned dword = 0; dword < instruction.operands[0].count; ++dword)
      wave.writeDword(instruction.operands[0], dword, u32(0x3c00'3c00));
  };
}

} // namespace

Action vectorAction(const Instruction &instruction, const Target &target) {
  std::string name = instruction.mnemonic.substr(2);
  if (name.starts_with("cmpx_"))
    name.erase(3, 1);
  Action action;
  if (const AluOp *op = aluOps().find(name))
    action = plainAction(instruction, *op, target);
  else if (name == "pk_mov_b32" && instruction.operands.size() == 3)
    action = packedMoveAction(instruction);
  else if (const AluOp *packed = name.starts_with("pk_") ? aluOps().find(name.substr(3)) : nullptr)
    action = packedAction(instruction, *packed);
  else if ((name.starts_with("fma_mix") || name.starts_with("mad_mix")) &&
           instruction.operands.size() == 4)
    action = mixedAction(instruction);
  return action ? action : opaqueAction(instruction);
}

Action scalarFloatAction(const Instruction &instruction) {
  const AluOp *op = aluOps().find(std::string_view(instruction.mnemonic).substr(2));
  if (!op || !(op->result.isFloat() || op->sources[0].isFloat()))
    return nullptr;
  const unsigned first = op->result.width == 1 ? 0 : 1, sources = sourceCount(*op);
  if (instruction.operands.size() != first + sources - (op->accumulates ? 1 : 0))
    return nullptr;
  std::array<Fetch, 3> fetch;
  for (unsigned position = 0; position < sources; ++position)
    fetch[position] = {&instruction.operands[(first + position) % instruction.operands.size()],
                       op->sources[position]};
  return [&instruction, op, fetch](Wave &wave) {
    const Value result =
        op->compute({fetch[0](wave), fetch[1](wave), fetch[2](wave), wave, instruction});
    if (result.width() == 1)
      wave.scc = result;
    else
      wave.write(instruction.operands[0], zext(result, 32));
  };
}

} // namespace addrfuzz::emulator
