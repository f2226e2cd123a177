// What WarmProgram and the preloaded fork server agree on.
//
// The server first sends its process id. A request is one packet of arguments, each ended by a
// zero. The fork that runs them answers with its own process id, and is a child of the client.
#pragma once

#include <cstddef>

namespace addrfuzz::fork_server {

inline constexpr int socketNumber = 3, libraryNumber = 4;
inline constexpr size_t maxRequestBytes = 1 << 16;

} // namespace addrfuzz::fork_server
