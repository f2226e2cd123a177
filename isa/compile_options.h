// How a module is to be compiled.
#pragma once

#include "isa/target.h"

#include <vector>

namespace addrfuzz {

enum class Isel : uint8_t { SelectionDag, GlobalIsel };

constexpr std::string_view nameOf(Isel isel) {
  return isel == Isel::SelectionDag ? "sdag" : "gisel";
}

constexpr std::optional<Isel> iselNamed(std::string_view name) {
  for (const Isel isel : {Isel::SelectionDag, Isel::GlobalIsel})
    if (nameOf(isel) == name)
      return isel;
  return std::nullopt;
}

struct CompileOptions {
  Target target;
  Isel isel = Isel::SelectionDag;
  std::vector<std::string> flags;

  bool operator==(const CompileOptions &) const = default;
};

} // namespace addrfuzz
