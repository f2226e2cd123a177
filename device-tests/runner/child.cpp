#include "child.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace addrfuzz::device {
namespace {

/// A process that waits for a hung GPU may not die even when killed, and is then left behind.
constexpr double secondsToDie = 10;
constexpr size_t longestLastWords = 300;
constexpr char endOfReport = '\0';

/// A file without a name. Unlike a pipe, it never makes the child wait for us.
class Mailbox {
public:
  Mailbox() {
    if (!file_)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  }
  std::FILE *file() const { return file_.get(); }
  std::string contents() const {
    std::fseek(file(), 0, SEEK_END);
    std::string text(std::ftell(file()), '\0');
    std::fseek(file(), 0, SEEK_SET);
    text.resize(std::fread(text.data(), 1, text.size(), file()));
    return text;
  }

private:
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file_{std::tmpfile(), std::fclose};
};

std::optional<int> waitFor(pid_t child, double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  for (int status = 0; Clock::now() < deadline;) {
    if (waitpid(child, &status, WNOHANG) == child)
      return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::nullopt;
}

[[noreturn]] void beChild(const std::function<void(const SendReport &)> &work,
                          const Mailbox &reports, const Mailbox &log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Faults are everyday events here, and must not fill the disk with cores.
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  setenv("HSA_DISABLE_COREDUMP_ON_EXCEPTION", "1", 1);
  dup2(fileno(log.file()), STDOUT_FILENO);
  dup2(fileno(log.file()), STDERR_FILENO);
  try {
    work([&](const std::string &report) {
      std::fputs(report.c_str(), reports.file());
      std::fputc(endOfReport, reports.file());
      std::fflush(reports.file());
    });
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(1);
  }
  // HIP's exit handlers may hang after a fault.
  _exit(0);
}

/// The text between the last two separators.
std::string lastWhole(const std::string &text, char separator) {
  const size_t end = text.rfind(separator);
  if (end == text.npos || end == 0)
    return {};
  const size_t start = text.rfind(separator, end - 1) + 1;
  return text.substr(start, end - start);
}

} // namespace

ChildOutcome runInChild(const std::function<void(const SendReport &)> &work,
                        double deadlineSeconds) {
  const Mailbox reports, log;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0)
    beChild(work, reports, log);

  ChildOutcome outcome;
  if (const std::optional<int> status = waitFor(child, deadlineSeconds); !status) {
    kill(child, SIGKILL);
    waitFor(child, secondsToDie);
    outcome.end = ChildOutcome::End::TimedOut;
    outcome.lastWords = "no answer before the deadline";
  } else if (*status == 0) {
    outcome.end = ChildOutcome::End::Returned;
  } else {
    outcome.lastWords = WIFSIGNALED(*status) ? strsignal(WTERMSIG(*status)) : "Exited";
    if (const std::string line = lastWhole(log.contents(), '\n'); !line.empty())
      outcome.lastWords += ": " + line.substr(0, longestLastWords);
  }
  outcome.report = lastWhole(reports.contents(), endOfReport);
  return outcome;
}

} // namespace addrfuzz::device
