#include "support/files.h"

#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <unistd.h>

namespace addrfuzz {

std::string readFile(const std::filesystem::path &path, size_t maxBytes) {
  const auto refusal = [&](const std::string &why) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), why));
  };
  const std::unique_ptr<FILE, int (*)(FILE *)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path.c_str(), "rbe"), fclose);
  std::string contents;
  std::array<char, 1 << 16> chunk;
  while (file && !feof(file.get()) && !ferror(file.get())) {
    contents.append(chunk.data(), fread(chunk.data(), 1, chunk.size(), file.get()));
    if (contents.size() > maxBytes)
      throw refusal(fmt::format("it is larger than the limit of {} MiB", maxBytes >> 20));
  }
  if (!file || ferror(file.get()))
    throw refusal(std::generic_category().message(errno));
  return contents;
}

void writeFileAtomically(const std::filesystem::path &path, std::string_view contents) {
  llvm::SmallString<128> temporary;
  int descriptor = -1;
  std::error_code error =
      llvm::sys::fs::createUniqueFile(path.string() + ".%%%%%%%%.tmp", descriptor, temporary);
  if (!error) {
    llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
    stream << contents;
    stream.close();
    error = stream.error();
    stream.clear_error();
    if (!error)
      error = llvm::sys::fs::rename(temporary, path.string());
    if (error)
      std::ignore = llvm::sys::fs::remove(temporary);
  }
  if (error)
    throw InputError(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

TemporaryFolder::TemporaryFolder() {
  llvm::SmallString<128> created;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("addrfuzz", created))
    throw InputError("cannot create a temporary folder: " + error.message());
  path_ = created.str().str();
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace addrfuzz
