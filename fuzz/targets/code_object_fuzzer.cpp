// libFuzzer target: any bytes are refused as a code object, or give one that can be listed.
#include "isa/code_object.h"

using namespace addrfuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Target target = representativeOf(Generation::Gfx11);
  const Code code{Code::Form::Object, {reinterpret_cast<const char *>(data), size}};
  if (const auto object = CodeObject::load(code, target, uint64_t{1} << 40))
    for (const Symbol &symbol : object->symbols())
      object->listing(symbol.name);
  return 0;
}
