// For tests: an llc that is a shell script around the real one.
#pragma once

#include "compiler/llc.h"
#include "support/files.h"

namespace addrfuzz {

/// Answers --version as the real llc does, and runs `body` for all else, with that llc in $LLC.
inline std::string writeScriptedLlc(const std::filesystem::path &path, const std::string &body) {
  writeFileAtomically(path, "#!/bin/sh\nLLC=" + defaultLlc() +
                                "\n[ \"$1\" = --version ] && exec $LLC --version\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

} // namespace addrfuzz
