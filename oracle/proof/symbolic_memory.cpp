#include "oracle/proof/symbolic_memory.h"

#include "value/solver.h"

namespace addrfuzz::proof {

Value SymbolicMemory::byteAt(const Value &address) const {
  if (isFixed(address)) {
    const auto found = fixedBytes_.find(address.lane(0));
    return found == fixedBytes_.end() ? Value::constant(8, 0) : found->second;
  }
  Value byte = contents_.empty() ? Value::constant(8, 0) : applyUnknown(contents_, 8, address);
  for (const Stored &stored : stores_) {
    const Value distance = address - stored.address;
    for (unsigned at = 0; at < stored.data.width() / 8; ++at)
      if (const Value part = extract(stored.data, 8 * at, 8); !part.isIdenticalTo(byte))
        byte = select(stored.active & eq(distance, at), part, byte);
  }
  return byte;
}

Value SymbolicMemory::load(const Value &address, unsigned bytes, const Value & /*active*/) const {
  Value loaded = byteAt(address);
  for (unsigned at = 1; at < bytes; ++at)
    loaded = concat(byteAt(address + at), loaded);
  return loaded;
}

void SymbolicMemory::store(const Value &address, const Value &data, const Value &active) {
  if (!isFixed(address)) {
    if (mayHold(active))
      stores_.push_back({address, data, active});
    return;
  }
  for (unsigned at = 0; at < data.width() / 8; ++at)
    fixedBytes_[address.lane(0) + at] =
        select(active, extract(data, 8 * at, 8), byteAt(address + at));
}

} // namespace addrfuzz::proof
