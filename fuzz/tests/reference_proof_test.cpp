// Proves the selector's rules against the emulator's address units, for all constants and register
// values, under every reading of the hardware rules. What an instruction can encode is not seen
// here: reference_rules_test.cpp checks that against the assembler.
#include "oracle/buffer_descriptor.h"
#include "oracle/emulator/units.h"
#include "selector/rules.h"
#include "value/solver.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace addrfuzz {
namespace {

using enum Mode;
using enum Generation;

enum class Reach : uint8_t { Global, Flat, Lds, Private, Buffer };
enum class Kind : uint8_t { Load, Atomic, ToLds };

/// The registers are: base s[4:5], scalar s8, vector v[2:3], index v1, descriptor s[12:15].
struct Form {
  Mode mode;
  Reach reach;
  std::string_view prefix, operands;
  std::string_view parts; ///< Of b(ase), s(calar), v(ector) and i(mmediate). A capital is scaled.
  std::string_view unfolded = {}; ///< For a buffer: the operands that take the offset whole.
};

constexpr std::string_view wholeOffen = "v2, s[12:15], s9 offen";
constexpr std::string_view wholeBothen = "v[1:2], s[12:15], s9 idxen offen";
constexpr Form forms[] = {
    {SmemImm, Reach::Global, "s", "s[4:5], 0", "bi"},
    {SmemLiteral, Reach::Global, "s", "s[4:5], 0", "bi"},
    {SmemSgpr, Reach::Global, "s", "s[4:5], s8", "bs"},
    {SmemSgprImm, Reach::Global, "s", "s[4:5], s8", "bsi"},
    {SmemScaled, Reach::Global, "s", "s[4:5], s8 scale_offset", "bSi"},
    {SBufferImm, Reach::Buffer, "s_buffer", "s[12:15], 0", "i", "s[12:15], s8"},
    {SBufferLiteral, Reach::Buffer, "s_buffer", "s[12:15], 0", "i", "s[12:15], s8"},
    {SBufferSgpr, Reach::Buffer, "s_buffer", "s[12:15], s8", "s", "s[12:15], s8"},
    {SBufferSgprImm, Reach::Buffer, "s_buffer", "s[12:15], s8", "si", "s[12:15], s8"},
    {GlobalAddr64, Reach::Global, "buffer", "v[2:3], s[12:15], s8 addr64", "bsvi"},
    {GlobalOffset, Reach::Global, "buffer", "off, s[12:15], s8", "bsi"},
    {GlobalFlat, Reach::Global, "flat", "v[2:3]", "v"},
    {GlobalVaddr, Reach::Global, "global", "v[2:3], off", "vi"},
    {GlobalSaddr, Reach::Global, "global", "v2, s[4:5]", "bvi"},
    {GlobalScaled, Reach::Global, "global", "v2, s[4:5] scale_offset", "bVi"},
    {FlatVaddr, Reach::Flat, "flat", "v[2:3]", "vi"},
    {FlatSaddr, Reach::Flat, "flat", "v2, s[4:5]", "bvi"},
    {FlatScaled, Reach::Flat, "flat", "v2, s[4:5] scale_offset", "bVi"},
    {BufferOffset, Reach::Buffer, "buffer", "off, s[12:15], s9", "i", wholeOffen},
    {BufferOffen, Reach::Buffer, "buffer", wholeOffen, "vi", wholeOffen},
    {BufferIdxen, Reach::Buffer, "buffer", "v1, s[12:15], s9 idxen", "i", wholeBothen},
    {BufferBothen, Reach::Buffer, "buffer", wholeBothen, "vi", wholeBothen},
    {BufferSoffset, Reach::Buffer, "buffer", "v2, s[12:15], s8 offen", "svi",
     "v2, s[12:15], 0 offen"},
    {ScratchOffset, Reach::Private, "buffer", "off, s[12:15], 0", "i"},
    {ScratchOffen, Reach::Private, "buffer", "v2, s[12:15], 0 offen", "vi"},
    {ScratchSt, Reach::Private, "scratch", "off, off", "i"},
    {ScratchSs, Reach::Private, "scratch", "off, s8", "si"},
    {ScratchSv, Reach::Private, "scratch", "v2, off", "vi"},
    {ScratchSvs, Reach::Private, "scratch", "v2, s8", "svi"},
    {ScratchScaled, Reach::Private, "scratch", "v2, s8 scale_offset", "sVi"},
    {Ds, Reach::Lds, "ds_read", "v2", "vi"},
    {DsPair, Reach::Lds, "ds_read2", "v2", "vi"},
    {DsPairSt64, Reach::Lds, "ds_read2st64", "v2", "vi"},
    {DsCounter, Reach::Lds, "ds_append", "", "si"},
};
static_assert(std::size(forms) == static_cast<size_t>(FetchBase), "one for each mode of amdgcn");

/// Every bit is set, so a dword that reads 0 was out of range.
class Ones final : public Memory, public MemorySource, public Explorer {
  Value load(const Value &, unsigned bytes, const Value &) const override {
    return Value::constant(8 * bytes, ~uint64_t{0});
  }
  void store(const Value &, const Value &, const Value &) override {}
  std::unique_ptr<Memory> global() const override { return std::make_unique<Ones>(); }
  std::unique_ptr<Memory> zeroed() const override { return global(); }
  std::unique_ptr<Memory> uninitialised() const override { return global(); }
  bool decide(const Value &, uint64_t) override { throw std::logic_error("no branch is run"); }
  Value simplify(const Value &condition) override { return condition; }
  Value canonicalAddress(Space, const Value &address, const Value &) override { return address; }
};

Value implies(const Value &condition, const Value &consequence) { return ~condition | consequence; }
Value between(const Value &number, const Value &low, const Value &high) {
  return uge(number, low) & ule(number, high);
}

struct Parts {
  Value base, scalar, vector, immediate;
};

struct Outcome {
  Observation observation;
  std::vector<Value> data;
  Value incident = bit(false);
};

/// One instruction of one size on one generation, with all else unknown.
struct Claim {
  const Form &form;
  Target target;
  unsigned bytes;
  Kind kind = Kind::Load;
  unsigned stride = 0; ///< Of a buffer.
  bool swizzled = false;
  std::map<char, unsigned> widths; ///< Of the parts that are shown to be narrower than a pointer.

  bool isNarrow() const { return form.reach >= Reach::Lds; }
  bool isScalar() const { return form.prefix == "s" || form.prefix == "s_buffer"; }
  static Value lane() { return zext(variable("lane", 5), 32); }
  static Value ldsAddress() { return zext(variable("lds", 13), 64) * 4; }

  Value unknown(char part, std::string_view suffix = "") const {
    if (!form.parts.contains(part) && !form.parts.contains(std::toupper(part)))
      return u64(0);
    const unsigned width = suffix.empty() && widths.contains(part) ? widths.at(part)
                           : isNarrow()                            ? 32
                                                                   : 64;
    const Value number = variable(part + std::string(suffix), width);
    return part == 'i' && form.mode != SBufferLiteral && !widths.contains('i') ? sext(number, 64)
                                                                               : zext(number, 64);
  }
  Parts parts() const { return {unknown('b'), unknown('s'), unknown('v'), unknown('i')}; }

  Value exactSum() const {
    const auto [base, scalar, vector, immediate] = parts();
    // In the order in which the hardware adds, which the solver is slow to change.
    if (form.reach == Reach::Buffer)
      return vector + immediate + scalar;
    if (form.mode == GlobalAddr64)
      return base + scalar + (vector + immediate);
    return base + scalar * (form.parts.contains('S') ? bytes : 1) +
           vector * (form.parts.contains('V') ? bytes : 1) + immediate;
  }
  Value wrapped(const Value &sum) const { return isNarrow() ? sum & UINT32_MAX : sum; }
  Value address() const { return wrapped(exactSum()); }

  Facts facts() const {
    return {.immediate = unknown('i'),
            .secondImmediate = unknown('i'),
            .bytes = u64(bytes),
            .alignment = shl(u64(1), zext(variable("alignment", 3), 64)),
            .baseBits = unknown('b', "Bits"),
            .scalarBits = unknown('s', "Bits"),
            .vectorBits = unknown('v', "Bits"),
            .ldsFloor = variable("floor", 64),
            .noWrap = variable("noWrap", 1),
            .inBounds = variable("inBounds", 1),
            .signExtended = variable("signExtended", 1),
            .isAtomic = bit(kind == Kind::Atomic),
            .isTransfer = bit(kind == Kind::ToLds)};
  }

  /// Where the pointers into a space begin.
  Value originOf(Space space) const {
    if (form.reach != Reach::Flat || space == Space::Global)
      return u64(0);
    if (space == Space::Lds || target.generation != Gfx1250)
      return u64(space == Space::Lds ? platform::sharedAperture : platform::privateAperture);
    return shl(zext(lane(), 64), 52) + emulator::flatScratchBase;
  }

  /// The facts are true, and the IR's access is valid in an object of `space`.
  Value premise(Space space) const {
    const Facts known = facts();
    const auto [base, scalar, vector, immediate] = parts();
    const bool needsAlignment =
        isScalar() || kind != Kind::Load || (form.reach == Reach::Lds && form.mode != Ds);
    Value holds =
        eq((base & ~known.baseBits) | (scalar & ~known.scalarBits) | (vector & ~known.vectorBits),
           0) &
        implies(known.signExtended, eq(vector, sext(trunc(vector, 32), 64))) &
        implies(known.noWrap, ~isNegative(immediate) & eq(exactSum(), address())) &
        isMultiple(address(), known.alignment) & ule(known.ldsFloor, ldsAddress()) &
        implies(bit(needsAlignment), isAligned(known, isScalar() ? 4 : 8));

    if (form.reach == Reach::Buffer)
      return holds;
    const Value start = variable("start", 64), end = variable("end", 64), origin = originOf(space);
    const uint64_t limit = space == Space::Global ? objectAddressLimit
                           : space == Space::Lds  ? 1 << 16
                                                  : 1 << 22;
    const Value inside =
        form.prefix == "buffer" && !isNarrow() ? base : wrapped(address() - immediate);
    return holds & uge(start, space == Space::Global ? lowestObjectAddress : 0) &
           between(end, u64(bytes), u64(limit)) & between(address() - origin, start, end - bytes) &
           implies(known.inBounds, between(inside - origin, start, end));
  }

  std::array<Value, 4> descriptor() const {
    if (form.reach == Reach::Private) {
      const auto words = BufferDescriptor::forScratch(target, emulator::waveScratchBase);
      return {u32(words[0]), u32(words[1]), u32(words[2]), u32(words[3])};
    }
    const Value base = parts().base;
    if (form.reach == Reach::Global)
      return {trunc(base, 32), extract(base, 32, 32), u32(UINT32_MAX), u32(0x27000)};
    // A buffer of any size would cost the solver minutes, so it has a small or a huge one.
    const Value records = select(variable("huge", 1), u32(0xfffffff5), 0x12345);
    if (target.generation == Gfx1250)
      return {u32(0), shl(records, 25), lshr(records, 7), u32(stride << 12 | swizzled << 28)};
    return {u32(0), u32(stride << 16 | uint32_t{swizzled} << 31), records,
            u32(stride == 0 ? 0x31027000 : 0x01027000)};
  }

  std::string text(std::string_view operands) const {
    if (form.mode == DsCounter)
      return "ds_append v8";
    if (kind == Kind::ToLds)
      return fmt::format("{}_load_dword {} lds", form.prefix, operands);
    if (kind == Kind::Atomic)
      return fmt::format("buffer_atomic_swap{} v8, {} glc", bytes == 8 ? "_x2" : "", operands);
    return fmt::format("{}{}_{}{} {}, {}", form.prefix, form.reach == Reach::Lds ? "" : "_load",
                       bytes < 4 ? 'u' : 'b', 8 * bytes, isScalar() ? "s16" : "v8", operands);
  }

  void setRegisters(emulator::Wave &wave, const Parts &in) const {
    using enum Operand::Kind;
    wave.write(emulator::Wave::execRegister, u64(lowBits(target.waveSize)));
    wave.write({Scalar, 4, 2}, in.base);
    wave.setScalar(8, trunc(in.scalar, 32));
    wave.setScalar(9, bytes == 1 ? variable("soffset", 32) : u32(0));
    wave.write({Vector, 1, 1}, variable("index", 32));
    wave.write({Vector, 2, 2}, in.vector);
    for (unsigned word = 0; word < 4; ++word)
      wave.setScalar(12 + word, descriptor()[word]);
    wave.setScalar(sreg::m0, form.mode == DsCounter ? trunc(in.scalar, 32)
                             : kind == Kind::ToLds  ? trunc(ldsAddress() - in.immediate, 32)
                                                    : u32(UINT32_MAX));
    wave.write({Scalar, sreg::flatScratch, 2},
               u64(target.generation <= Gfx8 ? emulator::waveScratchOffset << 24
                                             : emulator::waveScratchBase));
  }

  Outcome execute(std::string_view operands, const Parts &in, const Readings &readings) const {
    const auto ones = std::make_shared<Ones>();
    const MemorySource &memories = *ones;
    const Dispatch dispatch{
        .symbolic = true,
        .waves = {{u32(0), form.mode == DsCounter ? u32(0) : lane(), bit(true)}},
        .memories = ones};
    const RunOptions options{.readings = &readings, .explorer = ones.get()};

    Outcome outcome;
    emulator::Run run{.target = target,
                      .dispatch = dispatch,
                      .options = options,
                      .observation = outcome.observation,
                      .global = {memories.global()},

                      .anyImmediate = in.immediate};
    emulator::Workgroup group{
        .lds = {memories.global()}, .ldsBytes = u64(1 << 16), .spansTwoUnits = true};
    emulator::Wave wave(run, group, 0);
    wave.scratchBytes = u64(1 << 22);
    setRegisters(wave, in);

    const Instruction instruction = parseInstruction(text(operands)).value();
    emulator::actionFor(instruction, target)(wave);
    for (unsigned dword = 0; kind != Kind::ToLds && 4 * dword < bytes; ++dword)
      outcome.data.push_back(wave.readDword(instruction.operands[0], dword));
    // A stray access shows as a wrong address.
    for (const Incident &incident : outcome.observation.incidents)
      if (incident.kind != Incident::Kind::Stray)
        outcome.incident = outcome.incident | incident.lanes;
    return outcome;
  }

  /// Holds where the instruction does not do what the IR says.
  Value goesWrong(Space space, const Readings &readings) const {
    const Outcome folded = execute(form.operands, parts(), readings);
    std::span<const MachineEvent> events = folded.observation.trace;
    Value wrong = folded.incident;
    if (kind == Kind::ToLds) {
      wrong = wrong | ne(events.back().address, ldsAddress() + zext(lane(), 64) * 4);
      events = events.first(events.size() - 1);
    }
    if (form.reach == Reach::Buffer) {
      // The IR means what the hardware does with the whole offset in one register.
      const Outcome whole =
          execute(form.unfolded, {u64(0), address(), address(), u64(0)}, readings);
      const MachineEvent &expected = whole.observation.trace.front();
      for (size_t dword = 0; dword < whole.data.size(); ++dword)
        wrong = wrong | ne(folded.data[dword], whole.data[dword]);
      return ~whole.incident &
             (wrong | ne(events.front().data, expected.data) |
              (ne(expected.data, 0) & ne(events.front().address, expected.address)));
    }
    Value reached = bit(false);
    for (const MachineEvent &event : events) {
      reached = reached | event.active;
      wrong = wrong | (event.active & (bit(event.space != space) |
                                       ne(event.address, address() - originOf(space))));
    }
    for (const Value &dword : folded.data)
      wrong = wrong | eq(dword, 0);
    return wrong | ~reached;
  }

  std::vector<Space> spaces() const {
    if (form.reach == Reach::Flat)
      return {Space::Global, Space::Lds, Space::Private};
    return {form.reach == Reach::Lds       ? Space::Lds
            : form.reach == Reach::Private ? Space::Private
                                           : Space::Global};
  }

  /// Every combination of the readings of the rules that the instruction consults.
  std::vector<Readings> allReadings() const {
    std::vector<Readings> all(1);
    for (const RuleUse &use : execute(form.operands, parts(), {}).observation.ruleUses) {
      if (use.rule->confidence != Confidence::Unsettled || all.front().contains(use.rule->name))
        continue;
      std::vector<Readings> extended;
      for (const std::string_view reading : use.rule->readings)
        for (const Readings &earlier : all)
          extended.emplace_back(earlier).emplace(use.rule->name, reading);
      all = std::move(extended);
    }
    return all;
  }

  Value rulesHold(const SelectionRule *but = nullptr) const {
    Value hold = bit(true);
    for (const SelectionRule *rule : rulesFor(form.mode, target.generation))
      if (rule != but)
        hold = hold & rule->holds(facts(), limitsOf(target.generation));
    return hold;
  }

  std::string name() const {
    return fmt::format("{} on {}: {}, stride {}", nameOf(form.mode), target.cpu,
                       text(form.operands), stride);
  }
};

std::vector<Claim> claimsAbout(const Form &form, Generation generation) {
  if (!generationsWith(form.mode).contains(generation))
    return {};
  const Claim plain{form, representativeOf(generation), 4};
  std::vector<Claim> claims;
  const auto add = [&](unsigned bytes, Kind kind) {
    claims.push_back({form, plain.target, bytes, kind});
    if (form.mode == BufferBothen || form.mode == BufferIdxen)
      for (const bool swizzled : {false, true})
        claims.push_back({form, plain.target, bytes, kind, 32, swizzled});
  };
  for (const unsigned bytes : {1, 2, 4, 8, 12, 16, 32, 64}) {
    // A range check treats each further dword like the second.
    const bool exists = form.mode == DsCounter                           ? bytes == 4
                        : form.mode == DsPair || form.mode == DsPairSt64 ? bytes == 4 || bytes == 8
                        : form.reach == Reach::Buffer ? bytes == 1 || bytes == 4 || bytes == 8
                                                      : bytes <= 16 || plain.isScalar();
    if (exists)
      add(bytes, Kind::Load);
  }
  if (form.prefix == "buffer" && form.reach != Reach::Private)
    for (const unsigned bytes : {4, 8})
      add(bytes, Kind::Atomic);
  if (GenerationSet::between(Gfx9, Gfx10_3).contains(generation) && form.mode != BufferSoffset &&
      (form.prefix == "global" || (form.prefix == "buffer" && form.reach == Reach::Buffer)))
    add(4, Kind::ToLds);
  return claims;
}

/// Sums of 64 bits and range checks take the solver long, so one size stands for the others.
bool isQuick(const Claim &claim) {
  if (claim.form.reach == Reach::Buffer)
    return claim.bytes == (claim.isScalar() ? 4 : 1);
  return claim.isNarrow() || claim.bytes == 4;
}

class ReferenceProof : public testing::Test {
protected:
  /// Many generations give the same question, which is asked once.
  Answer ask(const Value &condition) {
    if (condition.isConcrete())
      return mayHold(condition) ? Answer::Satisfiable : Answer::Unsatisfiable;
    const auto [found, isNew] = answers_.emplace(condition.term(), Answer::Unknown);
    if (isNew)
      found->second = solver_.solve(condition, 60'000'000).answer;
    return found->second;
  }

  /// A part that provably fits its register becomes an unknown of that width. Both sides then add
  /// the same terms.
  Claim narrowed(Claim claim, Space space, const SelectionRule *without) {
    const Value premise = claim.premise(space) & claim.rulesHold(without);
    std::map<char, unsigned> shown;
    for (const auto [part, width] : {std::pair('b', 48U), std::pair('s', 31U), std::pair('s', 32U),
                                     std::pair('v', 31U), std::pair('v', 32U), std::pair('i', 24U)})
      if ((part != 'b' || claim.form.prefix == "buffer") && !shown.contains(part) &&
          ask(premise & ~fitsIn(claim.unknown(part), width)) == Answer::Unsatisfiable)
        shown[part] = width;
    claim.widths = shown;
    return claim;
  }

  Answer findCounterexample(const Claim &general, const SelectionRule *without = nullptr) {
    for (const Space space : general.spaces()) {
      const Claim claim = narrowed(general, space, without);
      Value premise = claim.premise(space) & claim.rulesHold(without);
      // Where it follows that nothing wraps, saying so spares the solver most of its work.
      const Value exact = eq(claim.exactSum(), claim.address());
      if (claim.form.reach == Reach::Buffer && ask(premise & ~exact) == Answer::Unsatisfiable)
        premise = premise & exact;
      for (const Readings &readings : claim.allReadings())
        if (const Answer answer = ask(premise & claim.goesWrong(space, readings));
            answer != Answer::Unsatisfiable)
          return answer;
    }
    return Answer::Unsatisfiable;
  }

  /// Whether this rule alone can stand against the instruction.
  bool decides(const SelectionRule &rule, const Claim &claim) {
    return ask(claim.premise(claim.spaces().front()) & claim.rulesHold(&rule) &
               ~claim.rulesHold()) == Answer::Satisfiable;
  }

private:
  TermScope scope_{32};
  Solver solver_{UINT64_MAX};
  std::map<const Term *, Answer> answers_;
};

TEST_F(ReferenceProof, EachModeIsSoundOnEachGenerationWhereItsRulesHold) {
  const bool allSizes = std::getenv("ADDRFUZZ_REFERENCE_ALL_SIZES") != nullptr;
  for (const Form &form : forms)
    for (const Generation generation : amdgcnGenerations())
      for (const Claim &claim : claimsAbout(form, generation))
        if (allSizes || isQuick(claim))
          EXPECT_EQ(findCounterexample(claim), Answer::Unsatisfiable) << claim.name();
}

TEST_F(ReferenceProof, NoProofHoldsForLackOfCases) {
  for (const Form &form : forms)
    for (const Generation generation : amdgcnGenerations())
      for (const Claim &claim : claimsAbout(form, generation))
        if (claim.bytes == 4 && claim.kind == Kind::Load && claim.stride == 0)
          for (const Space space : claim.spaces())
            EXPECT_EQ(ask(claim.premise(space) & claim.rulesHold()), Answer::Satisfiable)
                << claim.name();
}

TEST_F(ReferenceProof, FailsWithoutARuleThatTheHardwareNeeds) {
  // These are about what can be encoded, or about how an access is cut into instructions.
  const std::set<std::string_view> notAboutFolds = {
      "buffer-aligned",       "smem-size",     "ds-size", "ds-pair-offsets",
      "ds-pair-st64-offsets", "flat-one-dword"};
  for (const SelectionRule *rule : selectionRules()) {
    if (notAboutFolds.contains(rule->name) || rule->name.ends_with("-range") ||
        std::ranges::none_of(forms,
                             [&](const Form &form) { return rule->modes.contains(form.mode); }))
      continue;
    bool refuted = false;
    for (const Form &form : forms)
      for (const Generation generation : amdgcnGenerations())
        if (rule->modes.contains(form.mode) && rule->generations.contains(generation))
          for (const Claim &claim : claimsAbout(form, generation))
            refuted = refuted || (decides(*rule, claim) &&
                                  findCounterexample(claim, rule) == Answer::Satisfiable);
    EXPECT_TRUE(refuted) << rule->name;
  }
}

TEST_F(ReferenceProof, EachStepKeepsTheValue) {
  const Value left = variable("left", 64), right = variable("right", 64);
  const Facts facts{.scalarBits = variable("rightBits", 64),
                    .vectorBits = variable("leftBits", 64),
                    .noWrap = variable("promised", 1)};
  const Value known = eq((left & ~facts.vectorBits) | (right & ~facts.scalarBits), 0);
  // What the IR's flag promises, and what the step needs.
  const Value exact = ~addOverflowsUnsigned(left, right),
              inRange = ~addOverflowsSigned(left, right);
  const std::tuple<Mode, Value, Value> steps[] = {
      {ThroughOr, eq(left & right, 0),
       eq(left | right, left + right) & eq(left ^ right, left + right) & exact & inRange},
      {ThroughUnsignedSum, exact, exact},
      {ThroughSignedSum, inRange, inRange}};
  for (const Generation generation : amdgcnGenerations()) {
    for (const auto &[step, promise, need] : steps) {
      Value premise = known & implies(facts.noWrap, promise);
      EXPECT_EQ(ask(premise & ~need), Answer::Satisfiable) << nameOf(step);
      for (const SelectionRule *rule : rulesFor(step, generation))
        premise = premise & rule->holds(facts, limitsOf(generation));
      EXPECT_EQ(ask(premise & ~need), Answer::Unsatisfiable) << nameOf(step);
    }
  }
}

} // namespace
} // namespace addrfuzz
