// Runs a function in a process of its own, which may die or hang without taking us along.
#pragma once

#include <functional>
#include <string>

namespace addrfuzz::device {

struct ChildOutcome {
  enum class End : unsigned char { Returned, Died, TimedOut };

  End end = End::Died;
  std::string report;    ///< The last one that it sent whole.
  std::string lastWords; ///< Unless it returned: one line on how it ended.
};

using SendReport = std::function<void(const std::string &)>;

/// The child dies with this process. Throws std::system_error if it cannot be started.
ChildOutcome runInChild(const std::function<void(const SendReport &)> &work,
                        double deadlineSeconds);

} // namespace addrfuzz::device
