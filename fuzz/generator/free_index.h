// Expressions built from the leaves up, with no value in mind. An address then takes one as a
// variable, and makes up for whatever it came to.
#pragma once

#include "fuzz/generator/integers.h"

namespace addrfuzz::generator {

/// Makes the work-item's number, at the start of the kernel.
const Variable &makeLaneVariable(Draft &draft);
/// A different number below the workgroup's size in each lane.
const Variable &lanePermutation(Draft &draft);
/// Within one launch its values lie at most `maxSpan` apart.
const Variable &freeIndex(Draft &draft, bool perLane, uint64_t maxSpan);

/// May differ between launches and between lanes.
const Integer &anyCondition(Draft &draft, Choices choices);
/// Has this value everywhere, though the compiler can rarely tell.
const Integer &conditionThatIs(Draft &draft, bool holds, Choices choices);

} // namespace addrfuzz::generator
