// An R600 kernel as llc prints it: a control-flow program that runs clauses of other instructions.
#pragma once

#include "oracle/machine.h"
#include "oracle/r600/constant_buffers.h"

#include <variant>

namespace addrfuzz::r600 {

inline constexpr unsigned registerCount = 128, channelCount = 4;
/// An ALU group has a slot for each channel, and on Evergreen this fifth one.
inline constexpr unsigned transcendentalSlot = 4;

struct Register {
  unsigned number = 0, channel = 0;
  bool indexed = false; ///< AR.x is added to the number.
};

struct Operand {
  enum class Kind : uint8_t { Register, Constant, Literal, Previous, Cache, LdsQueue };

  Kind kind = Kind::Constant;
  /// A literal's position and a previous result's slot are in `channel`.
  Register where;
  uint32_t bits = 0; ///< A constant; for the cache, which of its two windows.
};

struct AluOp {
  std::string_view name;
  unsigned operands;
  Value (*compute)(const Value &, const Value &, const Value &);
  bool transcendental = false; ///< On Evergreen, only the fifth slot can do it.
  /// If not 0, it reads this many bytes of LDS and computes on them, or writes its second operand.
  unsigned ldsBytes = 0;
};

/// Null if it is not modelled.
const AluOp *findAluOp(std::string_view name);

struct AluInstruction {
  enum class Effect : uint8_t { Write, Masked, SetIndex, ReadLds, WriteLds };

  uint64_t pc = 0;
  const AluOp *op = nullptr;
  Effect effect = Effect::Write;
  Register result;
  std::vector<Operand> operands;
};

/// Its instructions all read before any of them writes.
struct AluGroup {
  std::vector<AluInstruction> instructions;
  std::vector<uint32_t> literals;
};

/// The part of a constant buffer that a clause may read, in vectors of four dwords.
struct CacheWindow {
  unsigned buffer = 0, first = 0, end = 0;
};

struct AluClause {
  std::array<CacheWindow, 2> windows;
  std::vector<AluGroup> groups;
};

struct Fetch {
  enum class From : uint8_t { Global, Arguments, ConstantBuffer };

  uint64_t pc = 0;
  From from = From::Global;
  unsigned buffer = 0; ///< Which constant buffer. It is indexed in vectors, the others in bytes.
  unsigned bytes = 0;
  Register result, address;
  uint16_t offset = 0;
};

struct Store {
  uint64_t pc = 0;
  unsigned dwords = 0; ///< 0 for a store of the bits in X under the mask in W.
  Register data, address;
};

/// Fetch clauses are flattened: their instructions run one after another.
using Step = std::variant<AluClause, Fetch, Store>;

/// `lines` are a function's instructions. The error names the first that is not modelled.
std::expected<std::vector<Step>, std::string> parseProgram(std::span<const ListingLine> lines);

} // namespace addrfuzz::r600
