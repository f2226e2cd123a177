// Memory for symbolic runs: the list of what was stored, over unknown or zero contents.
#pragma once

#include "oracle/memory.h"

#include <map>
#include <string>
#include <vector>

namespace addrfuzz::proof {

class SymbolicMemory final : public Memory {
public:
  /// `contents` names the unknown that gives each initial byte; without one, they are zeros. No
  /// valid store with a symbolic address reaches `fixedFrom` or beyond.
  explicit SymbolicMemory(std::string contents = "", uint64_t fixedFrom = UINT64_MAX)
      : contents_(std::move(contents)), fixedFrom_(fixedFrom) {}

  Value load(const Value &address, unsigned bytes, const Value &active) const override;
  void store(const Value &address, const Value &data, const Value &active) override;

private:
  struct Stored {
    Value address, data, active;
  };

  bool isFixed(const Value &address) const {
    return address.asConstant().value_or(0) >= fixedFrom_;
  }
  Value byteAt(const Value &address) const;

  std::string contents_;
  uint64_t fixedFrom_;
  std::vector<Stored> stores_;
  std::map<uint64_t, Value> fixedBytes_;
};

} // namespace addrfuzz::proof
