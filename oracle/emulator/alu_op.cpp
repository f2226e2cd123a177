#include "oracle/emulator/alu_op.h"

#include <llvm/ADT/StringExtras.h>

#include <cassert>

namespace addrfuzz::emulator {

Type typeNamed(std::string_view name) {
  if (name == "m")
    return {1};
  if (name == "bf16")
    return {16, Number::BFloat};
  Type type{.number = name[0] == 'f'   ? Number::Float
                      : name[0] == 'i' ? Number::Signed
                                       : Number::Unsigned};
  llvm::to_integer(name.substr(1), type.width, 10);
  return type;
}

AluOp &AluTable::add(const std::string &name, std::string_view types,
                     std::function<Value(const AluInputs &)> compute) {
  AluOp op{.compute = std::move(compute)};
  size_t position = 0;
  for (const llvm::StringRef type : llvm::split(types, ' ')) {
    (position == 0 ? op.result : op.sources[position - 1]) = typeNamed(type);
    ++position;
  }
  return ops_[name] = std::move(op);
}

void AluTable::alias(std::initializer_list<std::string> names, const std::string &meant) {
  assert(find(meant));
  for (const std::string &name : names)
    ops_.try_emplace(name, *find(meant));
}

const AluOp *AluTable::find(std::string_view name) const {
  const auto found = ops_.find(name);
  return found == ops_.end() ? nullptr : &found->second;
}

} // namespace addrfuzz::emulator
