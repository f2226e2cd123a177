// Control flow around accesses: regions, branches, loops and calls, and register pressure.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

using Writer = std::function<void()>;

/// Reads back what is still unread, and stores the checksum.
void settleDebts(Draft &draft);

/// Goes on in a block that llc cannot merge into the entry block, but that always runs.
void leaveEntryBlock(Draft &draft);

/// Code after these uses nothing that `write` made.
void inBranch(Draft &draft, const Writer &write);
void inCallee(Draft &draft, const Writer &write);
/// Gives back what `write` takes from the dynamic stack.
void inStackScope(Draft &draft, const Writer &write);

/// A pointer that a loop moves on by `step` in each iteration.
struct Induction {
  const Pointer *start = nullptr;
  int64_t step = 0;
};

/// `write` gets the number of the iteration.
void inLoop(Draft &draft, unsigned trips, Induction induction,
            const std::function<void(const Linear &)> &write);

/// At times, keeps more registers live across what `write` emits than there are.
void underPressure(Draft &draft, const Writer &write);

} // namespace addrfuzz::generator
