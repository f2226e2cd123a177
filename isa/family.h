// The kinds of memory access that addrfuzz tells apart.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace addrfuzz {

enum class Family : uint8_t { Smem, Global, Flat, Scratch, Ds, Buffer, FatPtr, Stack, R600 };

inline constexpr std::array<std::string_view, 9> familyNames = {
    "smem", "global", "flat", "scratch", "ds", "buffer", "fatptr", "stack", "r600"};

constexpr std::string_view nameOf(Family family) {
  return familyNames[static_cast<size_t>(family)];
}

constexpr std::optional<Family> familyNamed(std::string_view name) {
  for (size_t index = 0; index < familyNames.size(); ++index)
    if (familyNames[index] == name)
      return static_cast<Family>(index);
  return std::nullopt;
}

} // namespace addrfuzz
