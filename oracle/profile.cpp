#include "oracle/profile.h"

#include "support/files.h"
#include "support/input_error.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace addrfuzz {
namespace {

constexpr std::string_view formatName = "addrfuzz-profile";
constexpr int64_t formatVersion = 1;

void checkReadings(const DeviceProfile &profile, Generation generation, std::string_view name) {
  for (const auto &[ruleName, reading] : profile.readings) {
    const HardwareRule *rule = findRule(ruleName, generation);
    if (!rule)
      throw InputError(fmt::format("{}: {} has no rule {:?}", name, profile.cpu, ruleName));
    if (!llvm::is_contained(rule->readings, reading))
      throw InputError(fmt::format("{}: rule {} has no reading {:?}; it has {}", name, ruleName,
                                   reading, fmt::join(rule->readings, ", ")));
  }
}

} // namespace

std::string printProfile(const DeviceProfile &profile) {
  llvm::json::Object readings;
  for (const auto &[rule, reading] : profile.readings)
    readings[rule] = reading;
  const llvm::json::Value root = llvm::json::Object{{"format", std::string(formatName)},
                                                    {"version", formatVersion},
                                                    {"mcpu", profile.cpu},
                                                    {"measured_on", profile.measuredOn},
                                                    {"simulated", profile.simulated},
                                                    {"readings", std::move(readings)}};
  return llvm::formatv("{0:2}\n", root);
}

DeviceProfile parseProfile(std::string_view text, std::string_view name) {
  const auto refusal = [&](llvm::Error error) {
    return InputError(
        fmt::format("{}: not a device profile: {}", name, llvm::toString(std::move(error))));
  };
  llvm::StringRef json = text;
  json.consume_front("\xef\xbb\xbf");
  llvm::Expected<llvm::json::Value> root = llvm::json::parse(json);
  if (!root)
    throw refusal(root.takeError());

  llvm::json::Path::Root path;
  llvm::json::ObjectMapper fields(*root, path);
  std::string format;
  int64_t version = 0;
  if (!fields || !fields.map("format", format) || !fields.map("version", version))
    throw refusal(path.getError());
  if (format != formatName)
    throw InputError(fmt::format("{}: not a device profile: its format is {:?}", name, format));
  if (version > formatVersion)
    throw InputError(fmt::format("{}: profile format {} is newer than this addrfuzz reads ({})",
                                 name, version, formatVersion));

  DeviceProfile profile;
  std::map<std::string, std::string> readings;
  if (!fields.map("mcpu", profile.cpu) || !fields.mapOptional("measured_on", profile.measuredOn) ||
      !fields.map("simulated", profile.simulated) || !fields.map("readings", readings))
    throw refusal(path.getError());
  profile.readings.insert(readings.begin(), readings.end());
  const Target target = Target::parse(profile.cpu);
  profile.cpu = target.cpu;
  checkReadings(profile, target.generation, name);
  return profile;
}

Profiles::Profiles(std::span<const std::filesystem::path> files) {
  for (const std::filesystem::path &file : files) {
    const DeviceProfile profile = parseProfile(readFile(file), file.string());
    if (profile.simulated)
      throw InputError(file.string() + ": this profile is simulated and cannot settle a rule");
    for (const auto &[rule, reading] : profile.readings)
      if (byCpu_[profile.cpu].try_emplace(rule, reading).first->second != reading)
        throw InputError(fmt::format("{}: an earlier profile of {} reads rule {} otherwise",
                                     file.string(), profile.cpu, rule));
  }
}

const Readings &Profiles::readingsFor(const Target &target) const {
  static const Readings none;
  const auto found = byCpu_.find(target.cpu);
  return found == byCpu_.end() ? none : found->second;
}

} // namespace addrfuzz
