// Concrete memory that keeps only what was stored. The rest is a function of the address.
#pragma once

#include "oracle/memory.h"

#include <memory>
#include <vector>

namespace addrfuzz {

/// What memory holds before anything is stored.
class Background {
public:
  virtual ~Background() = default;
  /// The 8 bytes at an address that is a multiple of 8.
  virtual uint64_t cellAt(uint64_t address) const = 0;
};

class SparseMemory final : public Memory {
public:
  /// Starts as zeros.
  SparseMemory() = default;
  explicit SparseMemory(std::shared_ptr<const Background> background)
      : background_(std::move(background)) {}

  Value load(const Value &address, unsigned bytes, const Value &active) const override;
  void store(const Value &address, const Value &data, const Value &active) override;

  uint64_t read(uint64_t address, unsigned bytes) const;
  void write(uint64_t address, unsigned bytes, uint64_t bits);

  /// 8 aligned bytes, and which of their bits were stored to.
  struct Cell {
    uint64_t address, bits, written;
  };
  /// In the order in which they were first stored to.
  const std::vector<Cell> &cells() const { return cells_; }
  /// Null if nothing was stored there.
  const Cell *find(uint64_t cellAddress) const;
  uint64_t cellAt(uint64_t cellAddress) const;

private:
  size_t slotOf(uint64_t cellAddress) const;
  void update(uint64_t cellAddress, uint64_t bits, uint64_t mask);
  void grow();

  std::shared_ptr<const Background> background_;
  std::vector<Cell> cells_;
  /// An open hash table of positions in `cells_`, plus one.
  std::vector<uint32_t> slots_;
  /// Spares most loads from untouched objects a look-up.
  uint64_t lowest_ = UINT64_MAX, highest_ = 0;
};

} // namespace addrfuzz
