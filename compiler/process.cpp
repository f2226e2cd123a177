#include "compiler/process.h"

#include "compiler/child.h"

namespace addrfuzz {

ProcessResult runProcess(const std::vector<std::string> &command, std::string_view input,
                         const ProcessLimits &limits, const std::vector<std::string> &environment) {
  const Streams streams;
  streams.reset(input);
  return streams.finish(streams.start(command, limits, environment), limits);
}

} // namespace addrfuzz
