#include "support/files.h"

#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace addrfuzz {

std::string readFile(const std::filesystem::path &path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path.string());
  if (!buffer)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), buffer.getError().message()));
  return (*buffer)->getBuffer().str();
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
