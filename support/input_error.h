// The one way to refuse what a user gave us.
#pragma once

#include <stdexcept>

namespace addrfuzz {

/// Wrong usage or unreadable input. The message is one line that names the cause; the CLI exits 2.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace addrfuzz
