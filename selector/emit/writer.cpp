#include "selector/emit/writer.h"

#include "selector/program.h"

#include <fmt/compile.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Generation;

/// Below these lie the registers that the wave starts with.
constexpr unsigned firstLastingScalar = 20, firstPassingScalar = 48, firstVector = 3;

/// A register that `writer` wrote may not be read by `reader` at once.
struct Hazard {
  GenerationSet generations;
  Unit writer, reader;
  Place::Kind registers;
  int waitStates; ///< 0 if only s_waitcnt_depctr will do.
};

constexpr GenerationSet gcn = GenerationSet::between(Gfx6, Gfx950);
constexpr Hazard hazards[] = {
    // Vega and CDNA3 4.5. A vector memory instruction needs less for M0, but that costs nothing.
    {gcn, Unit::Valu, Unit::Vmem, Place::Kind::Scalar, 5},
    {gcn, Unit::Salu, Unit::Vmem, Place::Kind::Scalar, 1},
    {gcn, Unit::Salu, Unit::Lds, Place::Kind::Scalar, 1},
    {{Gfx942, Gfx950}, Unit::Valu, Unit::Valu, Place::Kind::Scalar, 2},
    {{Gfx942, Gfx950}, Unit::Valu, Unit::Valu, Place::Kind::Vector, 1},
    // Mesa's README-ISA.
    {{Gfx6}, Unit::Valu, Unit::Smem, Place::Kind::Scalar, 4},
    {{Gfx6}, Unit::Salu, Unit::Smem, Place::Kind::Scalar, 4},
    // RDNA4 5.7. On gfx11 the same wait covers the hazard of lane masks in wave64.
    {{Gfx11, Gfx12}, Unit::Valu, Unit::Valu, Place::Kind::Scalar, 0},
    {{Gfx11, Gfx12}, Unit::Salu, Unit::Valu, Place::Kind::Scalar, 0},
    {{Gfx11, Gfx12}, Unit::Salu, Unit::Salu, Place::Kind::Scalar, 0},
};

/// An instruction is put together here and appended at once.
using Line = fmt::basic_memory_buffer<char, 160>;

void print(Line &line, std::string_view word) { line.append(word); }

void print(Line &line, Place place) {
  const fmt::appender out(line);
  const bool low = place.count == 1;
  const char file = place.isScalar() ? 's' : 'v';
  if (place.kind == Place::Kind::Word)
    print(line, place.word);
  else if (place.isInline())
    fmt::format_to(out, FMT_COMPILE("{}"), static_cast<int32_t>(place.number));
  else if (place.kind == Place::Kind::Constant)
    fmt::format_to(out, FMT_COMPILE("{:#x}"), place.number);
  else if (place.isScalar() && place.number == sreg::vcc)
    print(line, low ? "vcc_lo" : "vcc");
  else if (place.isScalar() && place.number == sreg::exec)
    print(line, low ? "exec_lo" : "exec");
  else if (place.isScalar() && place.number == sreg::m0)
    print(line, "m0");
  else if (low)
    fmt::format_to(out, FMT_COMPILE("{}{}"), file, place.number);
  else
    fmt::format_to(out, FMT_COMPILE("{}[{}:{}]"), file, place.number,
                   place.number + place.count - 1);
}

} // namespace

std::optional<Place> Writer::take(Place::Kind kind, unsigned from, unsigned to, unsigned count) {
  const bool scalar = kind == Place::Kind::Scalar;
  const unsigned alignment = count == 1 ? 1 : count > 2 && scalar ? 4 : 2;
  const unsigned *busy = scalar ? scalarBusy_.data() : vectorBusy_.data();
  for (unsigned first = (from + alignment - 1) & -alignment; first + count <= to;
       first += alignment) {
    if (std::all_of(busy + first, busy + first + count,
                    [&](unsigned until) { return until < step_; })) {
      const Place place{kind, first, count};
      keep(place, step_ - 1);
      return place;
    }
  }
  return std::nullopt;
}

Place Writer::takeVectors(unsigned count) {
  const std::optional<Place> place =
      take(Place::Kind::Vector, firstVector, vectorBusy_.size(), count);
  if (!place)
    throw NotSupported("more live values than there are registers");
  vectorsUsed_ = std::max(vectorsUsed_, place->number + count);
  return *place;
}

Place Writer::takeScalars(unsigned count) {
  return take(Place::Kind::Scalar, firstPassingScalar, scalarCount, count).value();
}

Place Writer::takeLastingScalars(unsigned count) {
  const std::optional<Place> place =
      take(Place::Kind::Scalar, firstLastingScalar, firstPassingScalar, count);
  return place ? *place : takeScalars(count);
}

bool Writer::mayKeep(Place place) const {
  return !place.isScalar() || place.number < firstPassingScalar;
}

void Writer::keep(Place place, unsigned lastStep) {
  if (!place.isScalar() && !place.isVector())
    return;
  unsigned *busy = (place.isScalar() ? scalarBusy_.data() : vectorBusy_.data()) + place.number;
  for (unsigned index = 0; index < place.count; ++index)
    busy[index] = std::max(busy[index], lastStep + 1);
}

Writer::LastWrite &Writer::lastWriteOf(Place place, unsigned index) {
  return place.isScalar() ? scalarWrites_[place.number + index]
                          : vectorWrites_[place.number + index];
}

void Writer::waitForOperands(Unit unit, bool writesScalar, std::span<const Place> sources) {
  int64_t waitStates = 0;
  bool waitForAlu = false;
  for (const Hazard &hazard : hazards) {
    // Of vector registers, only those that v_readfirstlane reads are at risk.
    if (hazard.reader != unit || !target.isIn(hazard.generations) ||
        (hazard.registers == Place::Kind::Vector && !writesScalar))
      continue;
    for (const Place source : sources) {
      for (unsigned index = 0; source.kind == hazard.registers && index < source.count; ++index) {
        const LastWrite &last = lastWriteOf(source, index);
        if (last.unit != hazard.writer)
          continue;
        waitForAlu = waitForAlu || (hazard.waitStates == 0 && last.at > lastAluWait_);
        waitStates = std::max(waitStates, hazard.waitStates - (issued_ - last.at));
      }
    }
  }
  if (waitForAlu) {
    line("s_waitcnt_depctr 0");
    lastAluWait_ = issued_;
  }
  if (waitStates > 0) {
    line(fmt::format("s_nop {}", waitStates - 1));
    issued_ += waitStates - 1;
  }
}

void Writer::write(Unit unit, std::string_view mnemonic, unsigned results,
                   std::span<const Place> operands, std::string_view modifiers) {
  waitForOperands(unit, results == 1 && operands[0].isScalar() && operands[0].number != sreg::vcc,
                  operands.subspan(results));
  Line written;
  print(written, mnemonic);
  std::string_view separator = " ";
  for (const Place operand : operands) {
    // An access to LDS may read M0 without naming it.
    if (unit != Unit::Salu && operand == Place::scalar(sreg::m0))
      continue;
    print(written, std::exchange(separator, ", "));
    print(written, operand);
  }
  print(written, modifiers);
  line({written.data(), written.size()});
  for (const Place result : operands.first(results))
    for (unsigned index = 0; result.kind != Place::Kind::Word && index < result.count; ++index)
      lastWriteOf(result, index) = {unit, issued_};
}

void Writer::line(std::string_view instruction) {
  text += '\t';
  text += instruction;
  text += '\n';
  ++issued_;
}

void Writer::label() { text += "1:\n"; }

} // namespace addrfuzz
