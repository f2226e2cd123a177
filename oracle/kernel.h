// The IR side of the oracle: a function lowered once, then interpreted for many launches.
#pragma once

#include "isa/family.h"
#include "oracle/dispatch.h"
#include "oracle/sources.h"

#include <expected>
#include <map>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace addrfuzz {

namespace interpreter {
struct Program;
class Observer;
} // namespace interpreter

enum class AccessKind : uint8_t { Load, Store, Atomic };
enum class Space : uint8_t { Global, Lds, Gds, Private };

/// A memory operation in the IR, in the kernel or in a function that it calls.
struct Access {
  AccessKind kind = AccessKind::Load;
  Family family = Family::Global;
  /// The loads whose results may reach the data that this one stores, as positions in `accesses()`.
  std::vector<unsigned> fedBy;
};

/// One execution of an access by one wave. A flat access gives one for each space that it reaches.
struct AccessEvent {
  unsigned access = 0;
  unsigned group = 0, wave = 0; ///< Positions in the dispatch.
  AccessKind kind = AccessKind::Load;
  Space space = Space::Global;
  unsigned bytes = 0;
  Value active;
  Value address; ///< 64 bits. In LDS and private memory, by the interpreter's own layout.
  Value data;    ///< The first bytes that were loaded or stored, at most 4.
};

/// An object that the compiler or the loader places, where the interpreter put it.
struct PlacedObject {
  std::string name; ///< Without @ or %.
  Space space = Space::Global;
  uint64_t address = 0, size = 0;
};

/// Up to 64 bits of one field of a result, for one wave. Wider fields give several, lowest first.
struct ReturnedBits {
  Value bits, defined;
};

/// Between two floats, given by their bits.
struct FloatRange {
  unsigned width;
  uint64_t lowest, highest;
};

/// What the IR means for one launch.
struct Expectation {
  /// Holds if the launch is free of undefined behaviour. Always true for a concrete launch.
  Value valid;
  /// Holds on a launch that is not `valid` but may well be defined, since an address or a branch is
  /// opaque. No proof covers such a launch. Always false for a concrete one.
  Value undecided;
  std::unique_ptr<Memory> memory; ///< Global memory at the end.
  /// Over the same addresses: bits that may be anything are set. They are poison, undef, padding,
  /// opaque, or depend on placement or on the order of atomics.
  std::unique_ptr<Memory> unspecified;
  std::vector<std::vector<ReturnedBits>> returned; ///< For each wave.
  std::vector<PlacedObject> placed;                ///< Those that were accessed.
  /// What each lane needs beyond the fixed frames: each dynamic alloca's largest size in the wave
  /// and its alignment, at the deepest point. 32 bits wide.
  Value dynamicStackBytes;

  /// By the address of its first byte, what each opaque result in global memory must depend on.
  std::map<uint64_t, SourceSet> opaqueResults;
  /// Likewise, where those results must lie of which only the rounding is open.
  std::map<uint64_t, FloatRange> roundedResults;
  SourceSets sources;
  /// Whether fast-math flags let the compiler cancel a source out.
  bool sourcesMayCancel = false;

  std::vector<AccessEvent> trace; ///< The first `maxTraceEvents`.
  std::vector<bool> reached;      ///< For each access.
  uint64_t steps = 0;             ///< IR instructions run, summed over waves.
};

inline constexpr size_t maxTraceEvents = 1 << 15;

inline constexpr uint64_t defaultInterpreterSteps = 1 << 20;

/// An access that was misaligned or left its object: what a search needs to repair the launch.
struct Miss {
  std::optional<unsigned> object; ///< Its position in the launch, if it is the launch's.
  /// If not 0, the address was this far above a multiple of its alignment.
  uint64_t misalignment = 0;
};

/// Why a launch says nothing about the compiler.
struct Rejection {
  enum class Kind : uint8_t {
    Undefined,  ///< The launch has undefined behaviour, or breaks what the compiler may assume.
    Opaque,     ///< An address or a branch depends on rounding, placement or a choice.
    TooLong,    ///< The step limit was reached.
    Unmodelled, ///< No launch that gets here will do better.
  };

  Kind kind = Kind::Undefined;
  std::string reason; ///< One line, with the instruction, the lane and the source line if known.
  std::optional<unsigned> access;
  std::optional<Miss> miss;
  bool isRace = false;
  uint64_t steps = 0; ///< How far the run got.
};

/// Uses the function's module, which must outlive it. Not thread-safe.
class Kernel {
public:
  Kernel(const llvm::Function &function, const Target &target);
  Kernel(Kernel &&) noexcept;
  Kernel &operator=(Kernel &&) noexcept;
  ~Kernel();

  const llvm::Function &function() const;
  const Target &target() const;
  const Signature &signature() const;
  const std::vector<Access> &accesses() const;
  /// The instruction as the IR prints it, and its source line if the file has debug info.
  std::string describeAccess(unsigned access) const;
  const llvm::Instruction &instructionOf(unsigned access) const;

  std::expected<Expectation, Rejection> interpret(const Dispatch &dispatch,
                                                  uint64_t maxSteps = defaultInterpreterSteps,
                                                  interpreter::Observer *observer = nullptr) const;
  /// For the launch search.
  const interpreter::Program &program() const;

private:
  struct Lowered;
  std::unique_ptr<Lowered> lowered_;
};

} // namespace addrfuzz
