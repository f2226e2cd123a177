// What a code object says about how one of its functions is started.
#pragma once

#include "isa/code_object.h"
#include "oracle/signature.h"

namespace addrfuzz::emulator {

/// The user SGPRs that a kernel can ask for, in the order in which it gets them.
enum class UserRegister : uint8_t {
  ScratchDescriptor,
  DispatchPacket,
  Queue,
  Kernarg,
  DispatchId,
  FlatScratchInit,
  PrivateSegmentSize,
};

struct Entry {
  uint64_t pc = 0, end = 0;
  uint32_t ldsBytes = 0;
  uint64_t scratchBytes = 0; ///< For each lane.
  bool stackIsDynamic = false;
  bool spansTwoUnits = false;
  uint32_t userRegisters = 0;    ///< A bit for each UserRegister.
  uint32_t programResources = 0; ///< COMPUTE_PGM_RSRC2.
  unsigned preloadedDwords = 0, firstPreloadedDword = 0;
  /// The inputs of a pixel shader that have registers, if the code says.
  std::optional<uint32_t> pixelInputs;

  bool asksFor(UserRegister wanted) const {
    return (userRegisters >> static_cast<unsigned>(wanted) & 1) != 0;
  }
  unsigned userRegisterCount(const Target &target) const;
};

/// Throws Unmodelled.
Entry entryOf(const CodeObject &object, const Signature &signature, const Target &target);

} // namespace addrfuzz::emulator
