// Traces symptoms back to the instruction and the IR access that caused them.
#pragma once

#include "oracle/comparison/symptoms.h"
#include "oracle/judge.h"

namespace addrfuzz::comparison {

/// A discrepancy and the symptoms that it accounts for.
struct Diagnosed {
  Discrepancy discrepancy;
  Symptoms evidence;
};

/// `observation` must have followed sources. One result for each instruction that is to blame.
std::vector<Diagnosed> diagnose(const Kernel &kernel, const Trial &trial, const MachineCode &code,
                                const Observation &observation, const Symptoms &symptoms);

/// The store or atomic in LDS that a rule has moved, if that is all that the rule did in this run.
/// The compiler lays out LDS, so such a store otherwise shows only at a later access.
std::optional<Discrepancy> ldsStoreMovedBy(const HardwareRule &rule, const Kernel &kernel,
                                           const Trial &trial, const MachineCode &code,
                                           const Observation &observation);

} // namespace addrfuzz::comparison
