// Folder operations that the campaign's files share. They throw InputError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace addrfuzz {

/// Whatever is still being written has this extension, and readers pass it over.
inline constexpr std::string_view unfinishedExtension = ".tmp";

/// Sorted, without hidden and unfinished entries. A missing folder is empty, since archives and CI
/// caches drop empty ones.
std::vector<std::string> namesIn(const std::filesystem::path &folder);

void createFolder(const std::filesystem::path &folder);

/// Removes unfinished entries that are too old for any live process to be writing them.
void removeUnfinishedIn(const std::filesystem::path &folder);

/// Twelve random hex digits.
std::string uniqueName();

} // namespace addrfuzz
