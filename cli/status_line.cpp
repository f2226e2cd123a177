#include "cli/status_line.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace addrfuzz {
namespace {

constexpr double redrawSeconds = 0.25, shortestPause = 5, longestPause = 600;

/// A lost line of progress must not stop a campaign, so errors are ignored.
void put(const std::string &text) { std::fputs(text.c_str(), stderr); }

std::string erased(bool drawn) { return drawn ? "\r\x1b[K" : ""; }

size_t terminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

bool canRedraw() {
  const char *terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && !(terminal && std::string_view(terminal) == "dumb");
}

} // namespace

StatusLine::StatusLine() : onTerminal_(canRedraw()), due_(onTerminal_ ? 0 : shortestPause) {}

void StatusLine::update(double seconds, const std::string &status) {
  const std::scoped_lock lock(mutex_);
  if (seconds < due_)
    return;
  due_ = seconds +
         (onTerminal_ ? redrawSeconds : std::clamp(seconds / 4, shortestPause, longestPause));
  if (onTerminal_)
    put(erased(std::exchange(drawn_, true)) + status.substr(0, terminalWidth() - 1));
  else
    put(status + '\n');
}

void StatusLine::say(const std::string &line) {
  const std::scoped_lock lock(mutex_);
  put(erased(std::exchange(drawn_, false)) + line + '\n');
}

void StatusLine::clear() {
  const std::scoped_lock lock(mutex_);
  put(erased(std::exchange(drawn_, false)));
}

} // namespace addrfuzz
