// libFuzzer target: any bytes are refused as a case, or give one that survives being printed.
#include "oracle/case.h"
#include "support/input_error.h"

#include <cstdlib>

using namespace addrfuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Case first;
  try {
    first = parseCase({reinterpret_cast<const char *>(data), size});
  } catch (const InputError &) {
    return 0;
  }
  const Case second = parseCase(printCase(first));
  if (second.launches != first.launches || second.target != first.target ||
      second.flags != first.flags)
    std::abort();
  return 0;
}
