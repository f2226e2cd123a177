#include "oracle/emulator/rule.h"

#include <algorithm>
#include <cassert>

namespace addrfuzz::emulator {

Rule::Rule(std::string_view name) {
  for (const Generation generation : amdgcnGenerations())
    rows_[static_cast<size_t>(generation)] = findRule(name, generation);
  assert(std::ranges::any_of(rows_, std::identity()) && "the rule is not in the table");
}

std::string_view Rule::readingFor(const Wave &wave) const {
  const HardwareRule &row = *rowFor(wave);
  if (const Readings *readings = wave.run.options.readings)
    if (const auto fixed = readings->find(row.name); fixed != readings->end())
      return fixed->second;
  return row.readings.front();
}

Value Rule::choose(Wave &wave, std::initializer_list<Outcome> outcomes,
                   std::string_view otherwise) const {
  const auto *chosen = std::ranges::find(outcomes, appliesTo(wave) ? readingFor(wave) : otherwise,
                                         &Outcome::reading);
  if (chosen == outcomes.end())
    throw Unmodelled{"the reading " + std::string(readingFor(wave)) + " of " +
                     std::string(rowFor(wave)->name)};
  for (const Outcome &other : outcomes)
    if (appliesTo(wave) && !other.result.isIdenticalTo(chosen->result))
      note(wave, ne(other.result, chosen->result), other.reading);
  return chosen->result;
}

void Rule::forbid(Wave &wave, Family family, const Value &lanes, const Value &address) const {
  if (!appliesTo(wave) || !mayHold(lanes))
    return;
  note(wave, lanes);
  if (readingFor(wave) == undefinedReading)
    wave.report({.kind = Incident::Kind::Hazard,
                 .family = family,
                 .lanes = lanes,
                 .address = zext(address, 64),
                 .rule = rowFor(wave),
                 .what = "forbidden access"});
}

void Rule::note(Wave &wave, const Value &lanes, std::string_view otherReading) const {
  // Scalar instructions run even when no lane is active, and count for all.
  const Value affected = lanes.asConstant() ? lanes : lanes & wave.active();
  if (!appliesTo(wave) || !mayHold(affected))
    return;
  std::vector<RuleUse> &uses = wave.run.observation.ruleUses;
  const auto earlier = std::ranges::find_if(uses, [&](const RuleUse &use) {
    return use.pc == wave.pc && use.rule == rowFor(wave) && use.otherReading == otherReading;
  });
  if (earlier == uses.end())
    uses.push_back({rowFor(wave), wave.pc, affected, otherReading});
  else
    earlier->lanes = earlier->lanes | affected;
}

} // namespace addrfuzz::emulator
