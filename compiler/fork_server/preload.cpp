// Preloaded into a program, this takes over just before `main` and forks for each request.
#include "compiler/fork_server/protocol.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace addrfuzz::fork_server {
namespace {

using Main = int (*)(int, char **, char **);

Main programMain;
// The C++ library is not linked, since the program may bring another release of it.
char request[maxRequestBytes];
char *arguments[2 * maxRequestBytes];

void sendProcessId() {
  const pid_t id = getpid();
  if (send(socketNumber, &id, sizeof id, MSG_NOSIGNAL) < 0)
    _exit(1);
}

/// Returns only in a fork, with the size of its request.
size_t serve() {
  sendProcessId();
  for (ssize_t size = 0; (size = recv(socketNumber, request, sizeof request, 0)) > 0;) {
    // As the client's own child, it is waited for, timed and ended like any other.
    const long child =
        syscall(SYS_clone, CLONE_PARENT | SIGCHLD, nullptr, nullptr, nullptr, nullptr);
    if (child == 0)
      return size;
    if (child < 0)
      break;
  }
  _exit(0);
}

int serveThenRun(int count, char **given, char ** /*environment*/) {
  unsetenv("LD_PRELOAD");
  close(libraryNumber);
  // A fork inherits the limits, but not the alarm, the group or the signal at its parent's death.
  const unsigned seconds = alarm(0);
  const size_t size = serve();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  alarm(seconds);
  sendProcessId();
  close(socketNumber);

  // For a script, the given arguments name it and its interpreter.
  std::memcpy(static_cast<void *>(arguments), static_cast<void *>(given), count * sizeof(char *));
  for (size_t at = 0; at < size; at += std::strlen(&request[at]) + 1)
    arguments[count++] = &request[at];
  return programMain(count, arguments, environ);
}

} // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the C library's name.
extern "C" int __libc_start_main(Main main, int count, char **given, void (*initialise)(),
                                 void (*finalise)(), void (*finaliseLoader)(), void *stack) {
  programMain = main;
  const auto next =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return next(serveThenRun, count, given, initialise, finalise, finaliseLoader, stack);
}

} // namespace addrfuzz::fork_server
