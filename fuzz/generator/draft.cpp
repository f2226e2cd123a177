#include "fuzz/generator/draft.h"

#include <fmt/format.h>

#include <algorithm>

namespace addrfuzz::generator {

std::string pointerType(AddressSpace space) {
  if (space == AddressSpace::Flat)
    return "ptr";
  return std::string("ptr addrspace(") + static_cast<char>('0' + static_cast<int>(space) % 16) +
         ')';
}

std::string integerType(unsigned width) { return "i" + std::to_string(width); }

unsigned indexWidth(AddressSpace space) {
  using enum AddressSpace;
  return space == Flat || space == Global || space == Constant ? 64 : 32;
}

unsigned pointerBits(AddressSpace space) {
  return space == AddressSpace::Fat ? 160 : indexWidth(space);
}

AddressSpace Object::homeSpace() const {
  using enum AddressSpace;
  constexpr AddressSpace spaces[] = {Global,  Constant32, Fat,      Lds,           Gds,
                                     Private, Global32,   Global32, ConstantBuffer};
  return spaces[static_cast<size_t>(kind)];
}

void Object::cover(const Linear &offset, uint64_t bytes) {
  if (!takesArguments())
    return;
  for (unsigned launch = 0; launch < launchCount; ++launch) {
    const uint64_t least = offset.least(launch);
    usedFrom[launch] = std::min(usedFrom[launch], least);
    usedTo[launch] = std::max(usedTo[launch], least + offset.span(launch) + bytes);
  }
}

bool Draft::tries(Feature feature, Choices &source) {
  const bool taken = source.chance(policy::rowOf(feature).use) && may(feature);
  if (taken)
    note(feature);
  return taken;
}

std::string Draft::newName(std::string type, std::string_view stem) {
  symbols.push_back({std::move(type), function.number});
  return std::string(stem) + std::to_string(symbols.size() - 1);
}

void Draft::startBlock(const std::string &label) {
  function.body.append(label, 1).append(":\n");
  function.block = label;
}

void Draft::append(std::string_view result, fmt::string_view format, fmt::format_args values) {
  function.body += "  ";
  if (!result.empty())
    function.body.append(result).append(" = ");
  fmt::vformat_to(std::back_inserter(function.body), format, values);
  function.body += '\n';
}

std::string Draft::call(const std::string &result, std::string_view intrinsic,
                        const std::vector<std::pair<std::string, std::string>> &operands) {
  std::string types, values;
  for (const auto &[type, value] : operands) {
    const std::string_view comma = types.empty() ? "" : ", ";
    types.append(comma).append(type);
    values.append(comma).append(type).append(" ").append(value);
  }
  std::string declaration = fmt::format("declare {} @llvm.{}({})", result, intrinsic, types);
  if (std::ranges::find(declarations, declaration) == declarations.end())
    declarations.push_back(std::move(declaration));
  if (result != "void")
    return emit(result, "call {} @llvm.{}({})", result, intrinsic, values);
  line("call void @llvm.{}({})", intrinsic, values);
  return {};
}

std::string Draft::addArgument(const std::string &type, std::vector<InputWord> words,
                               std::string_view attribute) {
  std::string argument = newName(type, "%a");
  symbols.back().function = 0;
  parameters.push_back(fmt::format("{}{} {}", type, attribute, argument));
  arguments.push_back(std::move(words));
  return argument;
}

void Draft::atKernelEntry(const std::function<void()> &write) {
  FunctionText interrupted = std::exchange(function, {});
  write();
  kernelEntry += function.body;
  function = std::move(interrupted);
}

InnerScope::InnerScope(Draft &draft)
    : scope_(draft.scope), known_(scope_.known.size()), free_(scope_.free.size()),
      pointers_(scope_.pointers.size()), objects_(scope_.objects.size()) {}

InnerScope::~InnerScope() {
  scope_.known.resize(known_);
  scope_.free.resize(free_);
  scope_.pointers.resize(pointers_);
  scope_.objects.resize(objects_);
}

} // namespace addrfuzz::generator
