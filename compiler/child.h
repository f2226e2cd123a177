// The steps of running a child process. LLVM's own runner can cap neither CPU time nor a child's
// life.
#pragma once

#include "compiler/process.h"

#include <span>
#include <sys/types.h>

namespace addrfuzz {

/// Owns a file descriptor, which may be -1.
class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor();

  int number() const { return number_; }

private:
  int number_;
};

/// A child's standard streams, as files in memory. Unlike a pipe they never fill up, and unlike a
/// temporary file they are never left behind.
class Streams {
public:
  Streams();

  /// Readies them for a child.
  void reset(std::string_view input) const;
  /// The child gets `more` as its descriptors from 3 on.
  pid_t start(const std::vector<std::string> &command, const ProcessLimits &limits,
              const std::vector<std::string> &environment, std::span<const int> more = {}) const;
  /// Waits for the child, and ends what it left behind.
  ProcessResult finish(pid_t child, const ProcessLimits &limits) const;

private:
  Descriptor input_, output_, errors_;
};

} // namespace addrfuzz
