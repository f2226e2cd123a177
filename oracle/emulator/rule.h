// How address units consult the table of hardware rules.
#pragma once

#include "oracle/emulator/wave.h"

namespace addrfuzz::emulator {

/// A rule by name, with its row for each generation looked up once.
class Rule {
public:
  struct Outcome {
    std::string_view reading;
    Value result;
  };

  explicit Rule(std::string_view name);

  bool appliesTo(const Wave &wave) const { return rowFor(wave) != nullptr; }
  const HardwareRule *rowFor(const Wave &wave) const {
    return rows_[static_cast<size_t>(wave.run.target.generation)];
  }

  /// The result under the reading in force, or `otherwise`'s where the rule does not apply. Lanes
  /// in which another outcome differs are noted.
  Value choose(Wave &wave, std::initializer_list<Outcome> outcomes,
               std::string_view otherwise = {}) const;
  /// Reports a hazard in these lanes, if the reading in force leaves the access undefined.
  void forbid(Wave &wave, Family family, const Value &lanes, const Value &address) const;
  /// Records that the rule made these lanes differ from plain arithmetic.
  void note(Wave &wave, const Value &lanes, std::string_view otherReading = {}) const;

private:
  std::string_view readingFor(const Wave &wave) const;

  std::array<const HardwareRule *, static_cast<size_t>(Generation::Gfx1250) + 1> rows_{};
};

} // namespace addrfuzz::emulator
