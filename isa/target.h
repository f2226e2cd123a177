// Which GPU code is for, and how it is compiled. Identity only: what the hardware does is in
// oracle/, what a compiler may emit is in selector/, and the two must not share it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace addrfuzz {

/// GPUs that form addresses alike. Gfx9 includes gfx908; Gfx11 includes gfx115x.
enum class Generation : uint8_t {
  Evergreen,
  Cayman,
  Gfx6,
  Gfx7,
  Gfx8,
  Gfx9,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx10_1,
  Gfx10_3,
  Gfx11,
  Gfx12,
  Gfx1250,
};

class GenerationSet {
public:
  constexpr GenerationSet() = default;
  constexpr GenerationSet(std::initializer_list<Generation> generations) {
    for (const Generation generation : generations)
      bits_ |= 1U << static_cast<unsigned>(generation);
  }
  /// Both ends included, in the order of the enumeration.
  static constexpr GenerationSet between(Generation first, Generation last) {
    GenerationSet set;
    set.bits_ = (2U << static_cast<unsigned>(last)) - (1U << static_cast<unsigned>(first));
    return set;
  }
  static constexpr GenerationSet from(Generation first) {
    return between(first, Generation::Gfx1250);
  }
  constexpr bool contains(Generation generation) const {
    return ((bits_ >> static_cast<unsigned>(generation)) & 1) != 0;
  }
  constexpr GenerationSet operator|(GenerationSet other) const {
    other.bits_ |= bits_;
    return other;
  }

private:
  uint32_t bits_ = 0;
};

inline constexpr GenerationSet allAmdgcn = GenerationSet::from(Generation::Gfx6);

std::string_view nameOf(Generation generation);
/// For example "gfx9 to gfx950, gfx11".
std::string describe(GenerationSet generations);

enum class Os : uint8_t { AmdHsa, AmdPal, Mesa3d, Unknown };

struct Target {
  std::string cpu; ///< As llc's -mcpu takes it.
  Generation generation = Generation::Gfx9;
  Os os = Os::AmdHsa;
  unsigned waveSize = 64;
  bool flatScratch = false; ///< Private memory goes through scratch_ instructions, not buffers.
  std::string features;     ///< For -mattr: only those that were asked for.

  /// Takes `GFX1100`, `tahiti`, and target ids such as `gfx90a:xnack+`, `gfx1030:wavefrontsize64+`
  /// or `gfx900:enable-flat-scratch+`. Throws InputError.
  static Target parse(std::string_view id);
  /// With the features of an -mattr list added, such as "+wavefrontsize64,-xnack".
  Target withFeatures(std::string_view list) const;

  /// What `parse` takes to give this target again, but for the OS.
  std::string id() const;
  std::string triple() const;
  /// Whether `features` switches this one on or off.
  std::optional<bool> feature(std::string_view name) const;
  bool isIn(GenerationSet generations) const { return generations.contains(generation); }
  bool operator==(const Target &) const = default;
};

/// Every GPU that we know, generic targets included, without aliases.
std::span<const std::string_view> allCpus();
/// One GPU that stands for the generation.
Target representativeOf(Generation generation);
std::span<const Generation> amdgcnGenerations();

} // namespace addrfuzz
