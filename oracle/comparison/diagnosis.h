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

} // namespace addrfuzz::comparison
