// The ways in which a memory instruction can take its address.
#pragma once

#include "isa/target.h"

namespace addrfuzz {

enum class Mode : uint8_t {
  SmemImm,
  SmemLiteral,
  SmemSgpr,
  SmemSgprImm,
  SmemScaled,
  SBufferImm,
  SBufferLiteral,
  SBufferSgpr,
  SBufferSgprImm,
  GlobalAddr64,
  GlobalOffset,
  GlobalFlat,
  GlobalVaddr,
  GlobalSaddr,
  GlobalScaled,
  FlatVaddr,
  FlatSaddr,
  FlatScaled,
  BufferOffset,
  BufferOffen,
  BufferIdxen,
  BufferBothen,
  BufferSoffset,
  ScratchOffset,
  ScratchOffen,
  ScratchSt,
  ScratchSs,
  ScratchSv,
  ScratchSvs,
  ScratchScaled,
  Ds,
  DsPair,
  DsPairSt64,
  DsCounter,
  FetchBase,
  FetchAbsolute,
  StoreDwords,
  StoreMasked,
  ConstantCache,
  ConstantFetch,
  RegisterDirect,
  RegisterIndexed,
  // Steps that bring a constant out of an expression, before a mode is chosen.
  ThroughOr,
  ThroughUnsignedSum,
  ThroughSignedSum,
};

inline constexpr unsigned modeCount = static_cast<unsigned>(Mode::ThroughSignedSum) + 1;

class ModeSet {
public:
  constexpr ModeSet(std::initializer_list<Mode> modes) {
    for (const Mode mode : modes)
      bits_ |= uint64_t{1} << static_cast<unsigned>(mode);
  }
  constexpr bool contains(Mode mode) const {
    return ((bits_ >> static_cast<unsigned>(mode)) & 1) != 0;
  }
  constexpr ModeSet operator|(ModeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

private:
  uint64_t bits_ = 0;
};

/// For example "global saddr".
std::string_view nameOf(Mode mode);
/// Where the selector uses the mode.
GenerationSet generationsWith(Mode mode);

} // namespace addrfuzz
