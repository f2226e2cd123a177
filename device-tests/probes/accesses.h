// The loads that probes are made of. Each sets its registers, loads a dword and reports it.
#pragma once

#include "device-tests/probes/kernel_text.h"

namespace addrfuzz::device {

/// The parts of an address. A register that is left out is not used.
struct Parts {
  int64_t base = 0; ///< Added to `in`, where the instruction has a 64-bit base.
  std::optional<int64_t> index, vector, scalar;
  int64_t immediate = 0;
  bool scaled = false;
};

void loadScalar(KernelText &kernel, const Parts &parts);
void loadScalarBuffer(KernelText &kernel, const BufferShape &shape, const Parts &parts);
void loadBuffer(KernelText &kernel, const BufferShape &shape, const Parts &parts);
/// Through the scratch descriptor.
void loadScratchBuffer(KernelText &kernel, const Parts &parts);
/// With a vector part the base is scalar, and without it the base is in a pair of vector registers.
void loadGlobal(KernelText &kernel, const Parts &parts);
void loadFlat(KernelText &kernel, const Parts &parts);
/// From LDS; `base` is the offset there.
void loadFlatShared(KernelText &kernel, const Parts &parts);
void loadScratch(KernelText &kernel, const Parts &parts);
void loadLds(KernelText &kernel, const Parts &parts);
/// `operation` takes v[6:7] and v4, as ds_read2_b32 and ds_read_b64 do.
void loadLdsPair(KernelText &kernel, std::string_view operation, int64_t address,
                 std::string_view offsets);

} // namespace addrfuzz::device
