// Data in and out: what stores write, and how every loaded value reaches the output.
#pragma once

#include "fuzz/generator/types.h"

namespace addrfuzz::generator {

/// A value to store. With `perLane`, it differs between lanes where the type allows.
std::string makeData(Draft &draft, const Type &type, bool perLane);

/// A fresh place in the output for each lane and iteration: a global pointer aligned to the size.
std::string outputSlot(Draft &draft, unsigned bytes);
/// Stores the value in a place of its own.
void storeToOutput(Draft &draft, const Type &type, const std::string &value);
/// Stores the value, or folds it into a checksum, which costs llc less.
void observe(Draft &draft, const Type &type, const std::string &value);
void storeChecksum(Draft &draft);

} // namespace addrfuzz::generator
