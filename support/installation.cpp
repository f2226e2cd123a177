#include "support/installation.h"

namespace addrfuzz {

std::filesystem::path programFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path dataFolder() { return programFolder().parent_path() / "share" / "addrfuzz"; }

} // namespace addrfuzz
