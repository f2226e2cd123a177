// Which lane each lane reads in the cross-lane operations. An intrinsic is defined as its
// instruction, so the interpreter and the emulator share these. Lane numbers are 32 bits wide.
#pragma once

#include "value/value.h"

namespace addrfuzz {

struct LaneSource {
  Value lane;
  Value exists; ///< False where a shift brings in a lane from outside its row.
};

/// By the 9-bit dpp_ctrl field. Nothing if that value is reserved.
std::optional<LaneSource> dppSource(unsigned control, const Value &lane, unsigned waveSize);
/// Whether row_mask and bank_mask let the lane be written.
Value dppEnables(unsigned rowMask, unsigned bankMask, const Value &lane);
Value dpp8Source(unsigned selectors, const Value &lane);
/// By the offset field of ds_swizzle_b32. Nothing for the FFT mode.
std::optional<Value> swizzleSource(unsigned pattern, const Value &lane);
/// `selectors` has 4 bits for each lane of a row.
Value permlane16Source(const Value &selectors, bool crossesRows, const Value &lane);
/// How many of the 32 lanes from `firstLane` that `mask` names lie below `lane`.
Value countLanesBelow(const Value &mask, unsigned firstLane, const Value &lane);

} // namespace addrfuzz
