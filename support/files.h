// Whole files in and out.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace addrfuzz {

/// Throws InputError if the file cannot be read or is too large. "-" is standard input.
std::string readFile(const std::filesystem::path &path, size_t maxBytes = size_t{1} << 32);

/// Readers see the old file or the new one, never a part. Throws InputError if it cannot be
/// written.
void writeFileAtomically(const std::filesystem::path &path, std::string_view contents);

/// A fresh folder that is removed with its contents.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  const std::filesystem::path &path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace addrfuzz
