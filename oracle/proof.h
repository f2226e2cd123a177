// Asks the solver whether any valid launch tells the machine code from the IR.
#pragma once

#include "oracle/judge.h"

namespace addrfuzz {

inline constexpr uint64_t defaultSolverSteps = 12'000'000;

struct ProofResult {
  enum class Outcome : uint8_t {
    Proved,    ///< Nothing was cut off or unknown, and a valid launch exists.
    Refuted,   ///< `launch` gives `judgement`, a finding, when run concretely.
    Undecided, ///< `reason` says why.
  };

  Outcome outcome = Outcome::Undecided;
  std::string reason;
  Launch launch;
  Judgement judgement;
};

struct ProofOptions {
  uint64_t steps = defaultSolverSteps;
  Readings profile;
  /// A valid launch, if one is known. It shows which integers are pointers.
  const Launch *example = nullptr;
};

ProofResult prove(const Kernel &kernel, const MachineCode &code, const ProofOptions &options = {});

} // namespace addrfuzz
