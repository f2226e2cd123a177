// Where our other programs and our data are. A build folder has the layout of an installation, so
// both are found relative to the running program.
#pragma once

#include <filesystem>

namespace addrfuzz {

std::filesystem::path programFolder();
/// Holds corpus/ and the report's assets.
std::filesystem::path dataFolder();

} // namespace addrfuzz
