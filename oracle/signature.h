// What a caller must know about a kernel, without LLVM's types.
#pragma once

#include "oracle/launch.h"

namespace addrfuzz {

/// A scalar within an argument or a result. Vectors and aggregates are flattened in order.
struct Field {
  enum class Kind : uint8_t { Integer, Float, BFloat, Pointer };

  Kind kind = Kind::Integer;
  unsigned bitOffset = 0, bits = 0;
  unsigned addressSpace = 0;
  /// Its position in a vector of `vectorSize` elements; 0 of 0 outside one.
  unsigned element = 0, vectorSize = 0;
};

struct Parameter {
  std::string name;
  std::string type;           ///< As the IR prints it.
  unsigned bytes = 0;         ///< The allocation size; for `byref`, that of the pointee.
  unsigned kernargOffset = 0; ///< Kernels only.
  bool inRegister = false, signExtended = false, zeroExtended = false;
  std::vector<Field> fields;
};

enum class EntryKind : uint8_t {
  Kernel,
  Function,    ///< The C and fast calling conventions.
  GfxFunction, ///< amdgpu_gfx.
  Shader,      ///< amdgpu_cs, amdgpu_ps and the like.
};

struct Signature {
  std::string name;
  EntryKind kind = EntryKind::Kernel;
  std::string callingConvention; ///< As the IR prints it.
  std::vector<Parameter> parameters;
  Parameter result;
  unsigned hiddenArgumentOffset = 0; ///< Where llvm.amdgcn.implicitarg.ptr points in the kernarg.
  unsigned codeObjectVersion = 5;    ///< From the module flag, if there is one.
  unsigned minGroupSize = 1, maxGroupSize = 1024;
  std::optional<Dim3> requiredGroupSize;
};

} // namespace addrfuzz
