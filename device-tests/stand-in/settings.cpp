#include "device-tests/stand-in/settings.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace addrfuzz::device {
namespace {

StandInSettings parseSettings(llvm::StringRef text) {
  StandInSettings settings;
  const std::map<std::string_view, std::string *> words = {{"gpu", &settings.gpu},
                                                           {"fault", &settings.fault},
                                                           {"flake", &settings.flake},
                                                           {"corrupt", &settings.corrupt},
                                                           {"wreck", &settings.wreck}};
  for (const llvm::StringRef setting : llvm::split(text, ',')) {
    const auto [name, value] = setting.split('=');
    if (const auto word = words.find(name); word != words.end())
      *word->second = value;
    else if (name == "devices")
      settings.devices = std::stoi(value.str());
    else if (name == "release")
      settings.release = std::stoi(value.str());
    else if (name == "memory")
      settings.memory = std::stoull(value.str());
    else if (name == "grants-hints")
      settings.grantsHints = true;
    else if (name == "hangs")
      settings.hangs = true;
    else if (name == "survives-faults")
      settings.survivesFaults = true;
    else if (!name.empty())
      settings.readings[name.str()] = value;
  }
  return settings;
}

} // namespace

const StandInSettings &standInSettings() {
  const char *text = std::getenv("ADDRFUZZ_STAND_IN");
  static const StandInSettings settings = parseSettings(text ? text : "");
  return settings;
}

} // namespace addrfuzz::device
