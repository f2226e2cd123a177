// Runs a child process under limits. LLVM's own runner can cap neither CPU time nor a child's life.
#include "compiler/process.h"

#include "support/input_error.h"

#include <fmt/core.h>

#include <array>
#include <csignal>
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

/// Unlike a pipe it never fills up, and unlike a temporary file it is never left behind.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents = {})
      : descriptor_(memfd_create("addrfuzz", MFD_CLOEXEC)) {
    if (descriptor_ < 0 ||
        pwrite(descriptor_, contents.data(), contents.size(), 0) != std::ssize(contents))
      refuse("a process", errno);
  }
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string contents() const {
    std::string bytes(lseek(descriptor_, 0, SEEK_END), '\0');
    if (pread(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
      refuse("a process", errno);
    return bytes;
  }

private:
  int descriptor_;
};

std::vector<char *> pointersTo(const std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size());
  for (const std::string &string : strings)
    pointers.push_back(const_cast<char *>(string.c_str()));
  return pointers;
}

struct Child {
  std::vector<char *> arguments, environment;
  std::array<int, 3> streams;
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
  for (int stream = 0; stream < 3; ++stream)
    dup2(child.streams[stream], stream);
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

pid_t start(Child &child) {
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

ProcessResult runProcess(const std::vector<std::string> &command, std::string_view input,
                         const ProcessLimits &limits, const std::vector<std::string> &environment) {
  const MemoryFile in(input), out, errors;
  Child child{pointersTo(command),
              pointersTo(environment),
              {in.descriptor(), out.descriptor(), errors.descriptor()},
              limits};
  for (char **entry = environ; *entry; ++entry)
    child.environment.push_back(*entry);
  child.arguments.push_back(nullptr);
  child.environment.push_back(nullptr);

  const pid_t pid = start(child);
  if (pid < 0)
    refuse(command[0], errno);
  // While it is unreaped its group's id cannot be reused, so this ends only what it left behind.
  siginfo_t ignored;
  while (waitid(P_PID, pid, &ignored, WEXITED | WNOWAIT) < 0 && errno == EINTR)
    continue;
  kill(-pid, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(pid, &status, 0, &usage);
  if (child.startError != 0)
    refuse(command[0], child.startError);

  using End = ProcessResult::End;
  ProcessResult result{.end = WIFSIGNALED(status) ? End::Signalled : End::Exited,
                       .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                       .output = out.contents(),
                       .errors = errors.contents(),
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
