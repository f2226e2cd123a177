// Compares what the machine did with what the IR means, and lists all that is wrong.
#pragma once

#include "oracle/machine.h"

namespace addrfuzz::comparison {

/// A byte of global memory that ends with the wrong value or the wrong sources.
struct WrongByte {
  uint64_t address, machineAddress; ///< They differ in the module's variables.
  uint8_t expected = 0, actual = 0;
  /// If set, the value is opaque and does not depend on this load, as it must.
  std::optional<Source> missingSource;
};

struct WrongResult {
  unsigned wave, lane, part;
  uint64_t expected, actual;
};

struct Symptoms {
  std::vector<Incident> incidents;
  std::vector<WrongByte> bytes; ///< By rising address.
  std::vector<WrongResult> results;

  bool empty() const { return incidents.empty() && bytes.empty() && results.empty(); }
};

/// Between where the interpreter and the loader put the module's variables.
class AddressMap {
public:
  AddressMap(const Expectation &expectation, const MachineCode &code);

  /// Nothing in a variable that the other side does not name.
  std::optional<uint64_t> toMachine(uint64_t address) const { return translate(address, false); }
  std::optional<uint64_t> toInterpreter(uint64_t address) const { return translate(address, true); }

private:
  struct Variable {
    uint64_t address, machineAddress, size;
  };
  std::optional<uint64_t> translate(uint64_t address, bool fromMachine) const;

  std::vector<Variable> variables_;
};

/// The lanes in which a defined bit of a result is wrong.
Value returnDiffers(const ReturnedBits &expected, const Value &actual);

/// Concrete runs only.
Symptoms compare(const Signature &signature, const Dispatch &dispatch,
                 const Expectation &expectation, const Observation &observation,
                 const AddressMap &addresses);

} // namespace addrfuzz::comparison
