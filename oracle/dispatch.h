// A launch as values, concrete or symbolic: all that the interpreter and the emulator start from.
#pragma once

#include "isa/target.h"
#include "oracle/memory.h"
#include "oracle/signature.h"

#include <memory>

namespace addrfuzz {

/// Where the runtime's own memory lies. Both sides see the same bytes there.
namespace platform {
inline constexpr uint64_t dispatchPacket = 0x6f00'0000'1000;
inline constexpr uint64_t queue = 0x6f00'0000'2000;
inline constexpr uint64_t kernarg = 0x6f00'0001'0000;
inline constexpr uint64_t runtimeEnd = 0x6f00'0010'0000;
inline constexpr unsigned hiddenArgumentBytes = 256;
/// Where the interpreter puts the module's variables, and where the code object is loaded.
inline constexpr uint64_t moduleVariables = 0x6f10'0000'0000;
inline constexpr uint64_t codeObject = 0x6f20'0000'0000;
inline constexpr uint64_t scratch = 0x6f30'0000'0000;
inline constexpr uint64_t sharedAperture = 0x1000'0000'0000'0000;
inline constexpr uint64_t privateAperture = 0x2000'0000'0000'0000;
} // namespace platform

struct Region {
  Value base, size; ///< 64 bits wide.
};

struct ArgumentWord {
  Value bits;
  std::optional<unsigned> object; ///< Its provenance.
};

/// One wave of a workgroup. Numbers are 32 bits wide.
struct WaveSlot {
  Value index; ///< Within the workgroup.
  Value lane;
  Value active;
  std::array<Value, 3> localId;
};

/// Makes the memories of one run.
class MemorySource {
public:
  virtual ~MemorySource() = default;
  /// Global memory as the launch begins: the objects, the kernarg segment and the packets.
  virtual std::unique_ptr<Memory> global() const = 0;
  virtual std::unique_ptr<Memory> zeroed() const = 0;
  /// Memory that holds leftovers, different at each address.
  virtual std::unique_ptr<Memory> uninitialised() const = 0;
};

struct Dispatch {
  /// If set, values may be terms, and there is one workgroup of one wave that stands for any.
  bool symbolic = false;
  std::vector<std::vector<ArgumentWord>> arguments;
  std::vector<Region> objects;
  std::array<Value, 3> groupSize, groupCount; ///< 32 bits wide, like all below.
  std::vector<std::array<Value, 3>> groups;
  std::vector<WaveSlot> waves; ///< The same for each workgroup.
  Value dynamicLdsBytes;
  Value dynamicStackBytes; ///< 0 if the launch leaves it to the interpreter.
  std::shared_ptr<const MemorySource> memories;

  /// 1 to 64 bits of an argument.
  Value argumentBits(unsigned argument, unsigned bitOffset, unsigned bits) const;
  /// The provenance of the word that holds this byte.
  std::optional<unsigned> argumentObject(unsigned argument, unsigned byteOffset) const;
};

/// Throws InputError if the launch does not fit the signature or its objects overlap.
Dispatch makeDispatch(const Launch &launch, const Signature &signature, const Target &target);

} // namespace addrfuzz
