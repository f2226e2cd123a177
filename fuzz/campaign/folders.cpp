#include "fuzz/campaign/folders.h"

#include "support/input_error.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> allNamesIn(const fs::path &folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(entry->path().filename());
  if (error && error != std::errc::no_such_file_or_directory)
    throw InputError(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  return names;
}

} // namespace

std::vector<std::string> namesIn(const fs::path &folder) {
  std::vector<std::string> names = allNamesIn(folder);
  std::erase_if(names, [](const std::string &name) {
    return name.starts_with('.') || name.ends_with(unfinishedExtension);
  });
  std::ranges::sort(names);
  return names;
}

void createFolder(const fs::path &folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError(fmt::format("cannot create {}: {}", folder.string(), error.message()));
}

void removeUnfinishedIn(const fs::path &folder) {
  const auto stale = fs::file_time_type::clock::now() - std::chrono::minutes(30);
  for (const std::string &name : allNamesIn(folder)) {
    std::error_code error; // Its writer may finish it, or another process remove it, meanwhile.
    if (name.ends_with(unfinishedExtension) && fs::last_write_time(folder / name, error) < stale &&
        !error)
      fs::remove_all(folder / name, error);
  }
}

std::string uniqueName() {
  std::random_device random;
  return fmt::format("{:08x}{:04x}", random(), random() & 0xffff);
}

} // namespace addrfuzz
