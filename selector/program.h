// A kernel with its modes chosen: what lowering makes of the IR, and all that the emitter reads.
#pragma once

#include "selector/graph.h"
#include "selector/mode.h"

#include <stdexcept>
#include <vector>

namespace addrfuzz {

/// Thrown at what the selector does not compile. The message names it.
class NotSupported : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

enum class Action : uint8_t {
  Load,
  Store,
  Atomic,
  LoadToLds,
  StoreFromLds,
  Append,
  Consume,
  Barrier,
  Nothing, ///< It was merged into a later operation.
};

enum class AtomicOp : uint8_t {
  Swap,
  CompareSwap,
  Add,
  Sub,
  SignedMin,
  UnsignedMin,
  SignedMax,
  UnsignedMax,
  And,
  Or,
  Xor,
  Increment,
  Decrement,
};

/// In the order of AtomicOp, as buffer intrinsics and instructions spell them.
inline constexpr std::string_view atomicNames[] = {"swap", "cmpswap", "add",  "sub", "smin",
                                                   "umin", "smax",    "umax", "and", "or",
                                                   "xor",  "inc",     "dec"};

/// The low and the high 64 bits.
using Descriptor = std::array<const Node *, 2>;

/// Those that multiply a register by the size of the access.
inline constexpr ModeSet scaledModes = {Mode::SmemScaled, Mode::GlobalScaled, Mode::FlatScaled,
                                        Mode::ScratchScaled};

/// The operands of one instruction's address. Those that the mode lacks are null.
struct Addressing {
  Mode mode = Mode::GlobalVaddr;
  const Node *base = nullptr;   ///< A uniform 64-bit address.
  const Node *scalar = nullptr; ///< Its register takes the low 32 bits.
  const Node *vector = nullptr; ///< Likewise, unless the mode has a 64-bit address there.
  int64_t immediate = 0;
  int64_t secondImmediate = 0;
  bool noWrap = false, inBounds = false; ///< As in Facts.
};

/// One memory instruction, before and after its mode is chosen.
struct Operation {
  Action action = Action::Load;
  AtomicOp atomic = AtomicOp::Swap;
  unsigned bytes = 0;
  uint64_t alignment = 1;
  /// For buffers, the offset.
  const Node *address = nullptr;
  /// Dwords. For a compare-and-swap, the new value and then the one compared with.
  std::vector<const Node *> data;
  const Node *guard = nullptr; ///< If set, only lanes where it holds take part.

  Descriptor descriptor{};
  const Node *index = nullptr, *soffset = nullptr; ///< As a buffer intrinsic gives them.
  bool isRawBuffer = false;                        ///< The descriptor has no stride or swizzle.
  bool gds = false;
  /// The LDS side of a transfer. Once a mode is chosen, it is less the immediate.
  const Node *ldsAddress = nullptr;

  Addressing addressing;
};

struct KernelArgument {
  enum class Kind : uint8_t { Value, GlobalPointer, LdsPointer };

  Kind kind = Kind::Value;
  unsigned offset = 0, bytes = 0;
};

struct Program {
  std::string name;
  Graph graph;
  std::vector<Operation> operations;
  std::vector<KernelArgument> arguments;
  unsigned kernargBytes = 0, kernargAlignment = 16;
  unsigned maxGroupSize = 1024;
  unsigned ldsBytes = 0, gdsBytes = 0;
  unsigned frameBytes = 0;
  bool usesPrivate = false, dynamicStack = false;
  /// It synchronises with other waves, so its vector accesses go past the nearest caches.
  bool coherent = false;
};

/// For each node, the last that reads it; nothing if it is not needed.
std::vector<std::optional<unsigned>> lastUses(const Program &program);

} // namespace addrfuzz
