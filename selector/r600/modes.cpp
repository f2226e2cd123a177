// Vertex fetches, stores, constant buffers and indexed registers.
#include "isa/r600.h"
#include "selector/r600/r600.h"

#include <llvm/ADT/StringRef.h>

namespace addrfuzz {
namespace {

using enum Mode;

constexpr OffsetRange privateRange{0, 4 * r600::privateRegisters - 1};

constexpr SelectionRule rules[] = {
    {"r600-fetch-offset-range",
     allR600,
     {FetchBase, FetchAbsolute},
     "the constant must fit 15 bits, since the sign of the offset's 16th is not known",
     [](const Facts &f, const Limits &limits) { return within(f.immediate, limits.buffer); }},
    {"r600-fetch-no-wrap",
     allR600,
     {FetchBase},
     "whether a fetch wraps at 2^32 is not known, so the base and the offset must add up exactly",
     [](const Facts &f, const Limits &) { return staysBelow4GiB(f) | f.inBounds; }},
    {"r600-aligned",
     allR600,
     {FetchBase, FetchAbsolute, StoreDwords, StoreMasked, ConstantCache, ConstantFetch,
      RegisterDirect, RegisterIndexed},
     "stores and registers are addressed in dwords, so an access is aligned to its size or to 4",
     [](const Facts &f, const Limits &) { return isAligned(f, 4); }},
    {"r600-one-dword",
     allR600,
     {StoreMasked, ConstantCache, ConstantFetch, RegisterDirect, RegisterIndexed},
     "a masked store, a constant and a register are one dword",
     [](const Facts &f, const Limits &) { return ule(f.bytes, 4); }},
    {"r600-register-offset",
     allR600,
     {RegisterDirect, RegisterIndexed},
     "the constant must name a register, and beside an index a whole one",
     [](const Facts &f, const Limits &) {
       return within(f.immediate, privateRange) &
              (eq(f.vectorBits, 0) | isMultiple(f.immediate, u64(4)));
     }},
};

/// Offers the address as a constant alone, or as a register and a constant.
bool selectBetween(Chooser &chooser, Operation &operation, OffsetRange range, Mode constant,
                   Mode based) {
  if (operation.address->isConstant() &&
      chooser.accept(operation, {.mode = constant,
                                 .immediate = static_cast<int64_t>(operation.address->number)}))
    return true;
  return chooser.choose(operation, range, [&](const Split &split) {
    Addressing addressing = split.in(based);
    addressing.vector = split.rest;
    return chooser.accept(operation, addressing);
  });
}

} // namespace

std::span<const SelectionRule> r600Rules() { return rules; }

std::optional<Folds> r600::foldsOfFetch(std::string_view line) {
  const llvm::StringRef offset = llvm::StringRef(line).split(", #").first.rsplit(' ').second;
  Folds folds;
  if (!line.starts_with("VTX_READ_") || offset.getAsInteger(10, folds.immediate))
    return std::nullopt;
  return folds;
}

bool r600::selectGlobalAccess(Chooser &chooser, Operation &operation) {
  if (operation.bytes == 12 || operation.action == Action::Atomic)
    return false;
  if (operation.action == Action::Load)
    return selectBetween(chooser, operation, chooser.limits.buffer, FetchAbsolute, FetchBase);
  return chooser.accept(operation, {.mode = operation.bytes < 4 ? StoreMasked : StoreDwords,
                                    .vector = operation.address});
}

bool r600::selectConstantRead(Chooser &chooser, Operation &operation) {
  const Node *address = operation.address;
  // A constant beyond the buffer is never read by a valid launch, and only a fetch can hold it.
  const bool isCached = address->isConstant() && address->number < 1 << 16;
  return operation.action == Action::Load &&
         chooser.accept(operation,
                        isCached ? Addressing{.mode = ConstantCache,
                                              .immediate = static_cast<int64_t>(address->number)}
                                 : Addressing{.mode = ConstantFetch, .vector = address});
}

bool r600::selectRegister(Chooser &chooser, Operation &operation) {
  return operation.action != Action::Atomic &&
         selectBetween(chooser, operation, privateRange, RegisterDirect, RegisterIndexed);
}

} // namespace addrfuzz
