// What a command prints under --json.
#pragma once

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstdio>

namespace addrfuzz {

inline void printJson(llvm::json::Object object) {
  std::puts(llvm::formatv("{0:2}", llvm::json::Value(std::move(object))).str().c_str());
}

} // namespace addrfuzz
