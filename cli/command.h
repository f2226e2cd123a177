// How a command file joins the program. Only main.cpp includes CLI11, which is slow to compile.
//
//   class Gen final : public Command { ... };
//   const Registration<Gen> registration("gen", "Print a module of generated kernels");
#pragma once

#include "oracle/verdict.h"

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace addrfuzz {

inline constexpr int exitOk = 0, exitFinding = 1, exitBadInput = 2;
/// What `git bisect run` takes for "skip".
inline constexpr int exitInconclusive = 125;

constexpr int exitCodeOf(Verdict verdict) {
  return isFinding(verdict) ? exitFinding : verdict == Verdict::Agree ? exitOk : exitInconclusive;
}

struct Flag {
  /// "--out", or a name without dashes for a positional argument, such as "FILE".
  std::string name;
  /// Holds the default, and receives the value. A `bool` takes no value; a vector may be repeated.
  std::variant<bool *, std::string *, unsigned *, uint64_t *, double *, std::optional<uint64_t> *,
               std::optional<double> *, std::vector<std::string> *>
      value;
  /// What the help calls the value, such as "DIR". A "LIST" is split at commas.
  std::string valueName;
  std::string help;
  bool required = false;
};

class Command {
public:
  virtual ~Command() = default;
  virtual std::vector<Flag> flags() = 0;
  /// Gives the exit status. An InputError becomes one line on standard error and status 2.
  virtual int run() = 0;
};

struct CommandEntry {
  std::string name, summary;
  std::function<std::unique_ptr<Command>()> make;
};

std::vector<CommandEntry> &commandTable();

template <typename Type>
struct Registration {
  Registration(std::string name, std::string summary) {
    commandTable().push_back(
        {std::move(name), std::move(summary), [] { return std::make_unique<Type>(); }});
  }
};

} // namespace addrfuzz
