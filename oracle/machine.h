// The machine side of the oracle: compiled code that can be run. One implementation for each ISA.
#pragma once

#include "isa/code.h"
#include "oracle/kernel.h"
#include "oracle/rules.h"

namespace addrfuzz {

/// A load may go beyond its object as long as it stays in a mapped page.
inline constexpr uint64_t pageBytes = 4096;

/// One memory instruction, or one contiguous part of it, executed by one wave.
struct MachineEvent {
  uint64_t pc = 0;
  unsigned group = 0, wave = 0;
  AccessKind kind = AccessKind::Load;
  Space space = Space::Global;
  Family family = Family::Global;
  unsigned bytes = 0;
  Value active;
  Value address; ///< 64 bits. In LDS and private memory, the offset that a pointer would hold.
  Value data;    ///< The first bytes that were loaded or stored, at most 4.
};

/// Something that a correct program never does.
struct Incident {
  enum class Kind : uint8_t {
    Hazard,  ///< A manual or an erratum forbids it.
    Stray,   ///< An access outside every allocation.
    Runaway, ///< Execution left the code, trapped, or outlasted its steps.
  };

  Kind kind = Kind::Stray;
  uint64_t pc = 0;
  unsigned group = 0, wave = 0;
  Family family = Family::Global;
  Value lanes;   ///< Where it happened.
  Value address; ///< 64 bits.
  const HardwareRule *rule = nullptr;
  std::string what;
};

/// A rule changed what an instruction did, compared with plain arithmetic or with another reading.
struct RuleUse {
  const HardwareRule *rule;
  uint64_t pc;
  Value lanes;
  /// The reading that would have given another result, if one did. It need not be one of the
  /// rule's: a run under it shows whether a failure rests on the rule.
  std::string_view otherReading;
};

struct Observation {
  std::unique_ptr<Memory> memory; ///< Global memory at the end.
  /// For each wave, laid out like Expectation::returned.
  std::vector<std::vector<Value>> returned;
  std::vector<Incident> incidents;
  std::vector<RuleUse> ruleUses;
  std::vector<MachineEvent> trace; ///< The first `maxTraceEvents`.
  /// If set, the run stopped at something that is not modelled, and the rest means nothing.
  std::optional<std::string> unmodelled;
  /// If set, this float instruction was given an arbitrary result, so wrong values prove nothing.
  std::optional<std::string> guessed;

  /// If sources were followed: by address, what each stored byte of global memory may depend on.
  std::map<uint64_t, SourceSet> storedSources;
  SourceSets sources;
};

/// Decides the branches of a symbolic run, and may simplify its addresses.
class Explorer {
public:
  virtual ~Explorer() = default;
  virtual bool decide(const Value &condition, uint64_t pc) = 0;
  /// `condition`, or a constant if it is the same on every valid launch that gets here.
  virtual Value simplify(const Value &condition) = 0;
  /// A term that equals `address` wherever `active` holds on a valid launch.
  virtual Value canonicalAddress(Space space, const Value &address, const Value &active) = 0;
};

struct RunOptions {
  const Readings *readings = nullptr; ///< Other rules take their first reading.
  uint64_t maxSteps = 1 << 24;
  Value dynamicStackBytes = u32(0); ///< Granted to each lane beyond its fixed frame.
  bool followSources = false;
  Explorer *explorer = nullptr; ///< Symbolic runs only.
};

struct ListingLine {
  uint64_t pc;
  std::string text;
};

/// Not thread-safe.
class MachineCode {
public:
  virtual ~MachineCode() = default;

  virtual Observation run(const Signature &signature, const Dispatch &dispatch,
                          const RunOptions &options) const = 0;
  /// The function's instructions; empty if there is no such function.
  virtual std::vector<ListingLine> listing(std::string_view function) const = 0;
  virtual std::string instructionText(uint64_t pc) const = 0;
  /// Where a variable of the module lies, if the code has a symbol for it.
  virtual std::optional<uint64_t> addressOf(std::string_view variable) const = 0;
};

/// The error is one line.
std::expected<std::unique_ptr<MachineCode>, std::string> loadMachineCode(const Code &code,
                                                                         const Target &target);

} // namespace addrfuzz
