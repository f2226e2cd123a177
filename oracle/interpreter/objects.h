// The objects that pointers point into, and the bytes in them with all that is known of each.
#pragma once

#include "oracle/interpreter/cell.h"
#include "oracle/kernel.h"

namespace addrfuzz::interpreter {

struct Variable;

/// 1 to 8 bytes as memory holds them.
struct Bytes {
  Value data;
  Value vague; ///< As wide as `data`: the bits that may be anything.
  Value tags;  ///< As wide as `data`: an origin, spread over the bytes so that copies keep it.
  Value sources = u32(0), tolerance = u32(0);
  Value uninitialised = bit(false); ///< Nothing was stored to any of them.
  Value fresh = bit(false);         ///< As the launch gave them. Only where sources are followed.

  static Bytes of(const Cell &cell);
  static Bytes plain(const Value &data);
  Cell asCell(unsigned width) const;
};

Bytes select(const Value &condition, const Bytes &ifTrue, const Bytes &ifFalse);

/// Memory and its shadows, which are made only once something needs them.
class Storage {
public:
  enum class Kind : uint8_t {
    Global,
    Empty,  ///< One object, which must be written before it is read.
    Filled, ///< A function's view of LDS, where its caller has left values.
  };

  Storage(const MemorySource &memories, Kind kind, bool followsSources);

  Bytes read(const Value &address, unsigned bytes, const Value &lanes) const;
  void write(const Value &address, const Bytes &bytes, const Value &lanes);
  /// Moves global memory and its unspecified bits out.
  void handOver(Expectation &expectation);

private:
  const MemorySource &memories_;
  Kind kind_;
  bool followsSources_;
  std::unique_ptr<Memory> data_, state_, tags_, sources_, tolerances_;
};

struct Object {
  std::string_view name;
  Space space = Space::Global;
  uint64_t origin = 0;
  /// 64 bits wide. The base is a flat address, by the interpreter's own layout if it is placed.
  Value base, size;
  uint64_t align = 1;
  std::optional<unsigned> inLaunch;
  const Variable *variable = nullptr;
  bool isDynamicLds = false;

  std::shared_ptr<Storage> storage; ///< Null before its first use in a workgroup.
  Value storageOffset = u64(0);     ///< Keeps lanes and lifetimes of an alloca apart.
  Value live = bit(true);
  unsigned wave = 0; ///< That owns an alloca.

  bool accessed = false, noAlias = false;
  /// Conditions on the whole run. The two must never both hold.
  Value written = bit(false), assumedConstant = bit(false);

  bool placed() const { return (origin & placedBit) != 0; }
};

} // namespace addrfuzz::interpreter
