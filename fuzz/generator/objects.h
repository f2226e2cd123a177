// The objects that accesses land in, and where in them an access may go.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

struct ObjectRequest {
  Object::Kind kind = Object::Kind::Global;
  bool writable = false;
  bool isDynamic = false;    ///< Private: a dynamic alloca.
  bool needsPointer = false; ///< Buffer: the descriptor must be a resource pointer.
  bool isStructured = false; ///< Buffer.
  uint64_t minimumBytes = 16;
  bool isTiny = false; ///< Little more than the minimum.
};

/// A new object or a fitting one in scope. Null if there is no room left.
Object *findObject(Draft &draft, const ObjectRequest &request);
/// Null if there is no room left.
Object *newObject(Draft &draft, const ObjectRequest &request);
/// A new global object, and an aligned argument that points into it.
const Pointer &newArgumentObject(Draft &draft, AddressSpace space);
/// A static alloca in the current function.
std::string newAlloca(Draft &draft, std::string_view type, uint64_t alignment);

/// Offsets from `start` to `start + size`.
struct Window {
  uint64_t start = 0, size = 0;
};

/// Gives `terms` a base such that `extent` bytes from each of its values lie in the window, at a
/// multiple of `unit`. They must fit. If `isPlain`, the base is a constant where it can be.
Linear choosePosition(Draft &draft, const Object &object, Window window, const Linear &terms,
                      uint64_t extent, uint64_t unit, bool isPlain = false);

/// Records the access, unless it could race with another lane's or cross the end of a record.
bool claim(Draft &draft, Object &object, const Footprint &footprint);

std::vector<Launch> makeLaunches(Draft &draft);

} // namespace addrfuzz::generator
