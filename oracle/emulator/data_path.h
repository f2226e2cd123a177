// Moves data between registers and the places that an address unit worked out.
#pragma once

#include "oracle/buffer_descriptor.h"
#include "oracle/emulator/transfer.h"

#include <llvm/ADT/SmallVector.h>

namespace addrfuzz::emulator {

/// Where some lanes of an access go.
struct Place {
  Space space = Space::Global;
  Value address; ///< 64 bits. In private memory, the offset within `owner`'s share.
  Value active;
  /// How many bytes from `address` pass the range check, 64 bits wide. A dword that does not pass
  /// whole reads 0 and is not stored. Has no width if nothing is checked.
  Value inRange;
  Value owner; ///< In private memory, the lane whose share it is.
};

using Places = llvm::SmallVector<Place, 3>;

/// The bytes from `offset` up to `limit`; 0 if it lies beyond.
Value bytesUpTo(const Value &offset, const Value &limit);

/// The registers of an access. A load has no `data`, and a store or a plain atomic no `result`.
struct DataOperands {
  const Operand *result = nullptr, *data = nullptr;
  /// Where an atomic's second value is, if not in the registers after `data`.
  const Operand *secondData = nullptr;
  unsigned firstResultDword = 0;
};

void moveData(Wave &wave, Family family, const Transfer &transfer, Places places,
              const DataOperands &operands);
/// A load into LDS or a store from it, which no register sees. `lds` is one place.
void copyData(Wave &wave, Family family, const Transfer &transfer, Places memory, const Place &lds);
/// The old contents.
Value applyAtomic(Wave &wave, Family family, const Transfer &transfer, Place place,
                  const Value &data, const Value &second);

BufferDescriptor readDescriptor(Wave &wave, const Operand &registers);

} // namespace addrfuzz::emulator
