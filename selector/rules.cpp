#include "selector/rules.h"

#include <vector>

namespace addrfuzz {
namespace {

constexpr OffsetRange unsignedBits(unsigned bits) { return {0, (int64_t{1} << bits) - 1}; }
constexpr OffsetRange signedBits(unsigned bits) {
  return {-(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1};
}

constexpr OffsetRange none;
constexpr OffsetRange u10 = unsignedBits(10), u11 = unsignedBits(11), u12 = unsignedBits(12),
                      u15 = unsignedBits(15), u16 = unsignedBits(16), u20 = unsignedBits(20),
                      u23 = unsignedBits(23);
constexpr OffsetRange s12 = signedBits(12), s13 = signedBits(13), s21 = signedBits(21),
                      s24 = signedBits(24);

/// gfx6 and gfx7 hold a scalar offset as 8 bits of dwords.
constexpr Limits limitRows[] = {
    // smem, sbuffer, buffer, flat, segment, ds
    {none, none, u15, none, none, none}, // evergreen
    {none, none, u15, none, none, none}, // cayman
    {u10, u10, u12, none, none, u16},    // gfx6
    {u10, u10, u12, none, none, u16},    // gfx7
    {u20, u20, u12, none, none, u16},    // gfx8
    {s21, u20, u12, u12, s13, u16},      // gfx9
    {s21, u20, u12, u12, s13, u16},      // gfx90a
    {s21, u20, u12, u12, s13, u16},      // gfx942
    {s21, u20, u12, u12, s13, u16},      // gfx950
    {s21, u20, u12, u11, s12, u16},      // gfx10.1
    {s21, u20, u12, u11, s12, u16},      // gfx10.3
    {s21, u20, u12, u12, s13, u16},      // gfx11
    {s24, u23, u23, s24, s24, u16},      // gfx12
    {s24, u23, u23, s24, s24, u16},      // gfx1250
};

size_t rowOf(Generation generation) { return static_cast<size_t>(generation); }

} // namespace

const Limits &limitsOf(Generation generation) { return limitRows[rowOf(generation)]; }

std::span<const SelectionRule *const> selectionRules() {
  static const std::vector<const SelectionRule *> all = [] {
    std::vector<const SelectionRule *> rules;
    for (const std::span<const SelectionRule> list :
         {splitRules(), smemRules(), globalRules(), flatRules(), bufferRules(), scratchRules(),
          dsRules(), r600Rules()})
      for (const SelectionRule &rule : list)
        rules.push_back(&rule);
    return rules;
  }();
  return all;
}

std::span<const SelectionRule *const> rulesFor(Mode mode, Generation generation) {
  static const auto index = [] {
    std::array<std::array<std::vector<const SelectionRule *>, modeCount>, std::size(limitRows)> all;
    for (size_t row = 0; row < all.size(); ++row)
      for (unsigned column = 0; column < modeCount; ++column)
        for (const SelectionRule *rule : selectionRules())
          if (rule->generations.contains(static_cast<Generation>(row)) &&
              rule->modes.contains(static_cast<Mode>(column)))
            all[row][column].push_back(rule);
    return all;
  }();
  return index[rowOf(generation)][static_cast<size_t>(mode)];
}

} // namespace addrfuzz
