// From an access's operands to the objects and addresses that it touches, with every check that
// makes it defined.
#pragma once

#include "oracle/interpreter/run.h"

namespace addrfuzz::interpreter {

/// The lanes of an access that go to one object.
struct Destination {
  Object *object;
  Value lanes;
  Value address; ///< In the object's storage.
  size_t event;  ///< Its position in the trace, if there was room.
};

class Reach {
public:
  /// `bytes` bytes, starting `skip` (64 bits wide) above the place. Only the start of a place has
  /// its alignment checked.
  Reach(Run &run, const Place &place, AccessKind kind, unsigned bytes, const Value &lanes,
        const Value &skip = u64(0));

  const std::vector<Destination> &destinations() const { return destinations_; }
  /// Out of a buffer's range, these give zeros and store nothing.
  Bytes read(unsigned at, unsigned bytes);
  void write(unsigned at, Bytes bytes);
  /// Notes the first bytes that were moved.
  void trace(const Destination &destination, const Value &data);

private:
  Cell bufferPointer(const Value &skip, const Value &lanes);
  void arrive(Object &object, const Value &pointer, const Value &lanes, bool checkAlignment);
  void refuse(const Object &object, const Value &offset, const Value &wrong,
              const Value &misalignment);
  Value lanesInRange(const Destination &destination, unsigned at, unsigned bytes);

  Run &run_;
  const Place &place_;
  AccessKind kind_;
  unsigned bytes_;
  Value bytesInRange_; ///< How many of the first bytes pass the range check. 64 bits wide.
  std::vector<Destination> destinations_;
};

} // namespace addrfuzz::interpreter
