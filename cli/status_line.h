// Progress on standard error: one line that is redrawn on a terminal, and plain lines elsewhere.
#pragma once

#include <mutex>
#include <string>

namespace addrfuzz {

/// May be used from several threads.
class StatusLine {
public:
  StatusLine();
  ~StatusLine() { clear(); }

  /// Off a terminal it prints now and then, ever more rarely.
  void update(double seconds, const std::string &status);
  /// A line that stays.
  void say(const std::string &line);
  void clear();

private:
  std::mutex mutex_;
  const bool onTerminal_;
  bool drawn_ = false;
  double due_;
};

} // namespace addrfuzz
