#include "compiler/warm_program.h"

#include "compiler/child.h"
#include "compiler/fork_server/protocol.h"
#include "support/installation.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <optional>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace addrfuzz {
namespace {

/// A copy costs as much as a run, so a program gets one only after this many runs in a row.
constexpr unsigned runsBeforeServer = 3;

std::array<int, 2> newSocketPair() {
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
  return ends;
}

class Server {
public:
  Server(const std::string &path, const ProcessLimits &limits, std::vector<std::string> environment,
         std::array<int, 2> ends = newSocketPair())
      : limits_(limits), socket_(ends[0]) {
    {
      const Descriptor farEnd(ends[1]),
          library(open((programFolder() / ADDRFUZZ_FORK_SERVER).c_str(), O_RDONLY | O_CLOEXEC));
      if (farEnd.number() < 0 || library.number() < 0 || std::getenv("LD_PRELOAD"))
        return;
      // By its number, since LD_PRELOAD takes no path with a space.
      environment.push_back(fmt::format("LD_PRELOAD=/proc/self/fd/{}", fork_server::libraryNumber));
      process_ = streams_.start({path}, limits, environment,
                                std::array{farEnd.number(), library.number()});
    }
    // Another answer is from a process that a wrapper started, whose forks would not be ours.
    hasAnswered_ = receiveProcessId() == process_;
  }
  Server(const Server &) = delete;
  Server &operator=(const Server &) = delete;
  ~Server() {
    if (process_ != 0) {
      kill(-process_, SIGKILL);
      waitpid(process_, nullptr, 0);
    }
  }

  bool hasAnswered() const { return hasAnswered_; }

  /// Nothing if the server is gone. It is under the program's limit on CPU time too.
  std::optional<ProcessResult> run(const std::vector<std::string> &arguments,
                                   std::string_view input) const {
    std::string request;
    for (const std::string &argument : arguments)
      request.append(argument).push_back('\0');
    streams_.reset(input);
    if (request.size() > fork_server::maxRequestBytes ||
        send(socket_.number(), request.data(), request.size(), MSG_NOSIGNAL) < 0)
      return std::nullopt;
    const pid_t child = receiveProcessId();
    return child == 0 ? std::nullopt : std::optional(streams_.finish(child, limits_));
  }

private:
  /// 0 if there is none.
  pid_t receiveProcessId() const {
    pid_t id = 0;
    while (recv(socket_.number(), &id, sizeof id, 0) < 0 && errno == EINTR)
      continue;
    return id;
  }

  ProcessLimits limits_;
  Descriptor socket_;
  Streams streams_;
  pid_t process_ = 0;
  bool hasAnswered_ = false;
};

/// A child dies with the thread that started it, so threads cannot share a server.
struct ThreadState {
  uint64_t served = 0, latest = 0; ///< Ids of programs.
  unsigned runsInARow = 0;
  std::optional<Server> server;
};

std::atomic<uint64_t> lastId = 0;

} // namespace

WarmProgram::WarmProgram(std::string path, ProcessLimits limits,
                         std::vector<std::string> environment)
    : path_(std::move(path)), limits_(limits), environment_(std::move(environment)), id_(++lastId) {
}

ProcessResult WarmProgram::run(const std::vector<std::string> &arguments,
                               std::string_view input) const {
  thread_local ThreadState thread;
  thread.runsInARow = std::exchange(thread.latest, id_) == id_ ? thread.runsInARow + 1 : 0;
  if (thread.served != id_ && thread.runsInARow >= runsBeforeServer) {
    thread.served = 0;
    thread.server.emplace(path_, limits_, environment_);
    thread.served = id_;
  }
  if (thread.served == id_ && thread.server->hasAnswered()) {
    if (std::optional<ProcessResult> result = thread.server->run(arguments, input))
      return *std::move(result);
    thread.served = 0;
  }
  std::vector<std::string> command = {path_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return runProcess(command, input, limits_, environment_);
}

} // namespace addrfuzz
