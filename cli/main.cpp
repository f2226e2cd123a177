// Parses the command line for whichever commands have registered themselves, and runs one.
#include "cli/command.h"
#include "support/input_error.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <filesystem>

namespace addrfuzz {
namespace {

void declare(CLI::App &app, const Flag &flag) {
  std::visit(
      [&]<typename Type>(Type *value) {
        if constexpr (std::is_same_v<Type, bool>) {
          app.add_flag(flag.name, *value, flag.help);
        } else {
          CLI::Option *option = app.add_option(flag.name, *value, flag.help);
          const bool isPositional = !flag.name.starts_with("-");
          option->type_name(isPositional ? "" : flag.valueName)->required(flag.required);
          if constexpr (std::is_same_v<Type, std::vector<std::string>>) {
            // Or else "--llc a file.ll" would take the file for a second llc.
            option->allow_extra_args(isPositional);
            if (flag.valueName == "LIST")
              option->delimiter(',');
          } else if constexpr (!std::is_same_v<Type, std::string>) {
            // CLI11 would wrap a negative number around.
            option->check([](const std::string &text) {
              return text.starts_with("-") ? "it cannot be negative" : "";
            });
            if constexpr (std::is_arithmetic_v<Type>)
              if (*value != 0)
                option->capture_default_str();
          }
        }
      },
      flag.value);
}

int refuse(std::string message) {
  std::ranges::replace(message, '\n', ' ');
  std::fflush(stdout);
  fmt::print(stderr, "addrfuzz: {}\n", message);
  return exitBadInput;
}

int runProgram(int count, char **arguments) {
  CLI::App app("A differential fuzzer for address selection in LLVM's AMDGPU back end.",
               "addrfuzz");
  app.set_version_flag("--version", "addrfuzz " ADDRFUZZ_VERSION);
  app.require_subcommand(0, 1);
  std::ranges::sort(commandTable(), {}, &CommandEntry::name);
  std::map<std::string, std::unique_ptr<Command>> commands;
  for (const CommandEntry &entry : commandTable()) {
    CLI::App &subcommand = *app.add_subcommand(entry.name, entry.summary);
    for (const Flag &flag : (commands[entry.name] = entry.make())->flags())
      declare(subcommand, flag);
  }
  if (count > 1 && arguments[1][0] != '-' && !commands.contains(arguments[1]))
    return refuse(fmt::format("there is no command '{}'; try --help", arguments[1]));
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError &error) {
    return error.get_exit_code() == 0 ? app.exit(error)
                                      : refuse(fmt::format("{}; try --help", error.what()));
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return exitBadInput;
  }
  return commands[app.get_subcommands().front()->get_name()]->run();
}

} // namespace

std::vector<CommandEntry> &commandTable() {
  static std::vector<CommandEntry> table;
  return table;
}

} // namespace addrfuzz

int main(int count, char **arguments) {
  try {
    return addrfuzz::runProgram(count, arguments);
  } catch (const addrfuzz::InputError &error) {
    return addrfuzz::refuse(error.what());
  } catch (const std::filesystem::filesystem_error &error) {
    return addrfuzz::refuse(error.what());
  } catch (const std::exception &error) {
    return addrfuzz::refuse(std::string("internal error: ") + error.what());
  }
}
