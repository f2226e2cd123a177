// The state of one wave, and how instructions read and write their operands.
#pragma once

#include "isa/instruction.h"
#include "oracle/machine.h"
#include "oracle/sparse_memory.h"

#include <functional>

namespace addrfuzz::emulator {

/// Thrown where the emulator cannot tell what the hardware would do.
struct Unmodelled {
  std::string what;
};

/// A memory and, if sources are followed, the source set of each of its bytes.
struct Store {
  std::unique_ptr<Memory> bytes;
  SparseMemory sources;
};

/// What all waves of a run share.
struct Run {
  const Target &target;
  const Dispatch &dispatch;
  const RunOptions &options;
  Observation &observation;
  Store global, gds;
  /// Global memory that may be stored to, and the mapped pages that may be loaded from.
  std::vector<Region> writable, readable;
  /// For proofs over all constants: if set, this stands for the offset of each memory instruction.
  Value anyImmediate;
};

struct Workgroup {
  unsigned index = 0;
  Store lds;
  Value ldsBytes;
  bool spansTwoUnits = false; ///< WGP mode.
};

/// How a constant is widened, and whether the abs and neg modifiers apply.
enum class Number : uint8_t { Unsigned, Signed, Float, BFloat };

class Wave {
public:
  enum class State : uint8_t { Running, AtBarrier, Done };

  Wave(Run &owner, Workgroup &ownGroup, unsigned position);

  Value scalar(unsigned index);
  void setScalar(unsigned index, const Value &dword);
  /// A whole register, a pair or a constant, of 32 or 64 bits.
  Value read(const Operand &operand, unsigned width, Number number = Number::Unsigned);
  Value readDword(const Operand &operand, unsigned dword);
  /// A memory instruction's offset in bytes, 64 bits wide.
  Value immediate(int64_t encoded) const {
    return run.anyImmediate.width() != 0 ? run.anyImmediate : u64(encoded);
  }
  /// Vector registers change only in active lanes.
  void write(const Operand &operand, const Value &value);
  void writeDword(const Operand &operand, unsigned dword, const Value &value);
  void writeDword(const Operand &operand, unsigned dword, const Value &value, const Value &lanes);

  Value readCondition(const Operand &mask) { return laneBit(read(mask, size())); }
  /// Inactive lanes get 0. Results do not depend on the sources of a condition.
  void writeCondition(const Operand &mask, const Value &condition);
  Value exec() { return read(execRegister, size()); }
  const Value &active() const { return active_; }
  /// Switches off lanes until EXEC is next written or `restoreActive` is called.
  void restrictActive(const Value &lanes) { active_ = active_ & lanes; }
  void restoreActive();
  Value anyLane(const Value &mask) const;

  unsigned size() const { return run.target.waveSize; }
  bool isIn(GenerationSet generations) const { return run.target.isIn(generations); }
  const Value &lane() const { return run.dispatch.waves[index].lane; }
  /// The one place where the host branches on data.
  bool decide(const Value &uniformCondition) const;
  /// `condition`, or a constant if a symbolic run can show it to be one.
  Value simplify(const Value &condition) const;
  /// `address`, or a term of the IR's that a symbolic run can show to be equal in these lanes.
  Value canonicalAddress(Space space, const Value &address, const Value &lanes) const;
  /// Keeps the first incident of each kind at an instruction, or all in a symbolic run.
  void report(Incident incident);
  void runAway(std::string what);

  static const Operand execRegister, vccRegister;

  Run &run;
  Workgroup &group;
  const unsigned index;
  State state = State::Running;
  uint64_t pc = 0, nextPc = 0;
  Value scc = bit(false);
  Store scratch;
  Value scratchBytes; ///< For each lane; 64 bits wide.
  /// The kernel's stack has no static bound, so the frames of what it calls are not known.
  bool stackIsDynamic = false;
  unsigned vectorRegisterBanks = 0; ///< Set by s_set_vgpr_msb.
  unsigned indexedOperands = 0;     ///< Set by s_set_gpr_idx_on.
  /// The sources of all that the current instruction has read; what it writes gets them.
  Value sources = u32(0);

private:
  struct Register {
    Value bits, sources;
  };

  Register &registerOf(Operand::Kind kind, unsigned number);
  const Value &use(Register &used);
  Value readNamed(const Operand &operand, unsigned width);

  std::vector<Register> scalars_, vectors_, accumulators_;
  Value active_;
};

/// What an instruction does. Made once for each instruction, which must outlive it.
using Action = std::function<void(Wave &)>;

/// Each wave sees its own scratch at this address.
inline constexpr uint64_t waveScratchOffset = 0x4'0000;
inline constexpr uint64_t waveScratchBase = platform::scratch + waveScratchOffset;
/// The flat address of lane 0's first private byte on gfx1250.
inline constexpr uint64_t flatScratchBase = platform::privateAperture | waveScratchBase >> 5;
/// More than any generation can give a lane.
inline constexpr uint64_t unboundedScratchBytes = 1 << 24;

} // namespace addrfuzz::emulator
