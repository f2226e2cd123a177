// Decides whether machine code refines the IR on one launch.
#pragma once

#include "oracle/machine.h"
#include "oracle/verdict.h"

namespace addrfuzz {

/// A launch that the interpreter accepted. Made once, and judged against any number of compiles.
struct Trial {
  Launch launch; ///< With the stack grant filled in.
  Dispatch dispatch;
  Expectation expectation;
};

/// The dynamic stack that a launch gets unless it says otherwise: what the IR needs, and some
/// slack.
Value stackGrantFor(const Value &needed);

/// Throws InputError if the launch does not fit the kernel.
std::expected<Trial, Rejection> prepareTrial(const Kernel &kernel, Launch launch);

/// One thing that is wrong, pinned on an access and an instruction as far as that can be done.
struct Discrepancy {
  Verdict verdict = Verdict::Miscompile;
  Family family = Family::Global;
  /// The hardware rule that it rests on; null if it is wrong by arithmetic alone.
  const HardwareRule *rule = nullptr;
  /// A few fixed words, such as "wrong load address": the same for the same symptom.
  std::string symptom;
  Dim3 group{};
  unsigned lane = 0; ///< The work-item's flat number in its workgroup.
  std::optional<unsigned> access;
  std::string accessText;
  std::optional<uint64_t> pc; ///< As in MachineCode::listing.
  std::string instruction;
  /// For people: addresses such as "in+0x10 (0x100010)", or values where the address was right.
  std::string expected, actual;
};

struct Judgement {
  Verdict verdict = Verdict::Agree;
  std::string reason;                     ///< Why it is inconclusive.
  std::vector<Discrepancy> discrepancies; ///< The gravest first; one for each wrong instruction.
  std::vector<const HardwareRule *> assumedRules; ///< Unsettled rules that mattered.
};

/// Rules in `profile` are settled; each other unsettled rule is tried under all its readings.
Judgement judge(const Kernel &kernel, const Trial &trial, const MachineCode &code,
                const Readings &profile = {});

} // namespace addrfuzz
