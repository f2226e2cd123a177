#include "compiler/child.h"

#include "support/input_error.h"

#include <fmt/core.h>

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace addrfuzz {
namespace {

constexpr rlim_t maxOutputBytes = rlim_t{1} << 30;

[[noreturn]] void refuse(std::string_view what, int error) {
  throw InputError(fmt::format("cannot run {}: {}", what, std::generic_category().message(error)));
}

int newMemoryFile() {
  const int file = memfd_create("addrfuzz", MFD_CLOEXEC);
  if (file < 0)
    refuse("a process", errno);
  return file;
}

void overwrite(int file, std::string_view contents) {
  if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0 ||
      pwrite(file, contents.data(), contents.size(), 0) != std::ssize(contents))
    refuse("a process", errno);
}

std::string contentsOf(int file) {
  std::string bytes(lseek(file, 0, SEEK_END), '\0');
  if (pread(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    refuse("a process", errno);
  return bytes;
}

std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size());
  for (const std::string &string : strings)
    pointers.push_back(const_cast<char *>(string.c_str()));
  return pointers;
}

struct Child {
  std::vector<char *> arguments, environment;
  std::vector<int> descriptors;
  ProcessLimits limits;
  pid_t parent = getpid();
  volatile int startError = 0;
};

/// Runs in the parent's memory, so it only makes system calls.
[[noreturn]] void become(Child &child) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != child.parent)
    _exit(1);
  // In a group of its own, a Ctrl-C meant for us does not look like its crash.
  setpgid(0, 0);
  // First out of the way, since one may have the number that another is to get.
  const int count = static_cast<int>(child.descriptors.size());
  for (int &descriptor : child.descriptors)
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
  for (int number = 0; number < count; ++number)
    dup2(child.descriptors[number], number);
  const auto limit = [](auto resource, rlim_t soft, rlim_t hard) {
    const rlimit both{soft, hard};
    setrlimit(resource, &both);
  };
  // At the soft limit llc prints where it is; the hard one ends it.
  limit(RLIMIT_CPU, child.limits.cpuSeconds, child.limits.cpuSeconds + 1);
  limit(RLIMIT_DATA, child.limits.memoryBytes, child.limits.memoryBytes);
  limit(RLIMIT_FSIZE, maxOutputBytes, maxOutputBytes);
  limit(RLIMIT_CORE, 0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  alarm(child.limits.cpuSeconds * child.limits.wallFactor);
  execve(child.arguments[0], child.arguments.data(), child.environment.data());
  child.startError = errno;
  _exit(1);
}

pid_t spawn(Child &child) {
  // fork would copy the page tables of a large process for each compile.
  const pid_t pid = vfork(); // NOLINT(bugprone-unsafe-functions)
  if (pid == 0)
    become(child);
  return pid;
}

double secondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

} // namespace

Descriptor::~Descriptor() { close(number_); }

Streams::Streams() : input_(newMemoryFile()), output_(newMemoryFile()), errors_(newMemoryFile()) {}

void Streams::reset(std::string_view input) const {
  overwrite(input_.number(), input);
  overwrite(output_.number(), {});
  overwrite(errors_.number(), {});
}

pid_t Streams::start(const std::vector<std::string> &command, const ProcessLimits &limits,
                     const std::vector<std::string> &environment, std::span<const int> more) const {
  Child child{pointersTo(command),
              pointersTo(environment),
              {input_.number(), output_.number(), errors_.number()},
              limits};
  child.descriptors.insert(child.descriptors.end(), more.begin(), more.end());
  for (char **entry = environ; *entry; ++entry)
    child.environment.push_back(*entry);
  child.arguments.push_back(nullptr);
  child.environment.push_back(nullptr);

  const pid_t pid = spawn(child);
  if (pid < 0)
    refuse(command[0], errno);
  if (child.startError != 0) {
    waitpid(pid, nullptr, 0);
    refuse(command[0], child.startError);
  }
  return pid;
}

ProcessResult Streams::finish(pid_t child, const ProcessLimits &limits) const {
  // While it is unreaped its group's id cannot be reused, so this ends only what it left behind.
  siginfo_t ignored;
  while (waitid(P_PID, child, &ignored, WEXITED | WNOWAIT) < 0 && errno == EINTR)
    continue;
  kill(-child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);

  using End = ProcessResult::End;
  ProcessResult result{.end = WIFSIGNALED(status) ? End::Signalled : End::Exited,
                       .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                       .output = contentsOf(output_.number()),
                       .errors = contentsOf(errors_.number()),
                       .cpuSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime)};
  const bool timerFired =
      result.end == End::Signalled && (result.code == SIGXCPU || result.code == SIGALRM);
  if (timerFired || (!result.succeeded() && result.cpuSeconds >= limits.cpuSeconds))
    result.end = End::OutOfTime;
  else if (!result.succeeded() && (result.errors.contains("LLVM ERROR: out of memory") ||
                                   result.errors.contains("std::bad_alloc")))
    result.end = End::OutOfMemory;
  return result;
}

} // namespace addrfuzz
