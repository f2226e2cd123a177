#include "oracle/emulator/transfer.h"

#include "value/floats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <cmath>

namespace addrfuzz::emulator {
namespace {

using V = const Value &;

struct Size {
  unsigned bytes;
  char type = 'b';
};

std::optional<Size> sizeNamed(llvm::StringRef word) {
  static const llvm::StringMap<Size> words = {{"byte", {1}},  {"ubyte", {1}},  {"sbyte", {1, 'i'}},
                                              {"short", {2}}, {"ushort", {2}}, {"sshort", {2, 'i'}},
                                              {"dword", {4}}, {"x2", {8}},     {"bf16", {2, 'h'}}};
  if (const auto found = words.find(word); found != words.end())
    return found->second;
  unsigned count = 0;
  if (word.consume_front("dwordx") && llvm::to_integer(word, count, 10) && count >= 1 &&
      count <= 16)
    return Size{4 * count};
  if (word.size() > 1 && llvm::StringRef("buif").contains(word.front()) &&
      llvm::to_integer(word.drop_front(), count, 10) && count >= 8 && count <= 512 &&
      (count <= 16 ? count % 8 : count % 32) == 0)
    return Size{count / 8, word.front()};
  return std::nullopt;
}

AtomicFunction floatAtomic(llvm::StringRef name, Size size) {
  using Real = double (*)(double, double);
  const Real function = name == "add"   ? Real([](double a, double b) { return a + b; })
                        : name == "min" ? Real(std::fmin)
                        : name == "max" ? Real(std::fmax)
                                        : nullptr;
  if (!function)
    return nullptr;
  // 16-bit floats come in pairs, and a bfloat is the upper half of a single.
  const unsigned width = 8 * size.bytes, padding = size.type == 'h' ? 16 : 0;
  return [=](V old, V data, V) {
    return mapLanes(old.width(), {old, data}, [&](std::span<const uint64_t> bits) {
      uint64_t result = 0;
      for (unsigned at = 0; at < old.width(); at += width) {
        const auto part = [&](uint64_t all) {
          return decodeFloat(width + padding, (all >> at & lowBits(width)) << padding);
        };
        result |= encodeFloat(width + padding, function(part(bits[0]), part(bits[1]))) >> padding
                                                                                              << at;
      }
      return result;
    });
  };
}

AtomicFunction integerAtomic(const std::string &name) {
  static const llvm::StringMap<AtomicFunction> functions = {
      {"swap", [](V, V data, V) { return data; }},
      {"add", [](V old, V data, V) { return old + data; }},
      {"sub", [](V old, V data, V) { return old - data; }},
      {"rsub", [](V old, V data, V) { return data - old; }},
      {"and", [](V old, V data, V) { return old & data; }},
      {"or", [](V old, V data, V) { return old | data; }},
      {"xor", [](V old, V data, V) { return old ^ data; }},
      {"smin", [](V old, V data, V) { return smin(old, data); }},
      {"smax", [](V old, V data, V) { return smax(old, data); }},
      {"umin", [](V old, V data, V) { return umin(old, data); }},
      {"umax", [](V old, V data, V) { return umax(old, data); }},
      {"inc", [](V old, V data, V) { return select(ult(old, data), old + 1, 0); }},
      {"dec", [](V old, V data, V) { return select(eq(old, 0) | ugt(old, data), data, old - 1); }},
      {"csub", [](V old, V data, V) { return old - umin(old, data); }},
      {"cond_sub", [](V old, V data, V) { return select(uge(old, data), old - data, old); }},
      {"mskor", [](V old, V data, V second) { return (old & ~data) | second; }},
      {"cmpswap", [](V old, V data, V second) { return select(eq(old, second), data, old); }},
      {"cmpst", [](V old, V data, V second) { return select(eq(old, data), second, old); }}};
  return functions.lookup(name);
}

std::optional<Transfer> atomicNamed(std::string name, Size size) {
  static const llvm::StringMap<std::string> synonyms = {
      {"wrxchg", "swap"}, {"storexchg", "swap"}, {"cmpstore", "cmpswap"}, {"sub_clamp", "csub"},
      {"pk_add", "add"},  {"min_num", "min"},    {"max_num", "max"}};
  if (const auto meant = synonyms.find(name); meant != synonyms.end())
    name = meant->second;
  if (name == "fmin" || name == "fmax") {
    name.erase(0, 1);
    size.type = 'f';
  }
  const bool isFloat = size.type == 'f' || size.type == 'h';
  if (!isFloat && (name == "min" || name == "max"))
    name.insert(0, size.type == 'i' ? "s" : "u");
  Transfer transfer{.kind = AccessKind::Atomic,
                    .bytes = std::max(size.bytes, 4U),
                    .atomic = isFloat ? floatAtomic(name, size) : integerAtomic(name),
                    .hasSecondData = name.starts_with("cmp") || name == "mskor"};
  if (!transfer.atomic || transfer.bytes > 8 || (isFloat && size.bytes < 2))
    return std::nullopt;
  return transfer;
}

} // namespace

std::optional<Transfer> transferNamed(std::string_view name) {
  Size size{4};
  Operand::Half half = Operand::Half::Whole;
  llvm::SmallVector<llvm::StringRef> words;
  for (const llvm::StringRef word : llvm::split(name, '_')) {
    if (const auto named = sizeNamed(word))
      size = *named;
    else if (word == "d16" || word == "hi")
      half = word == "hi" ? Operand::Half::High : Operand::Half::Low;
    else if (word != "atomic" && word != "rtn")
      words.push_back(word);
  }
  const std::string operation = llvm::join(words, "_");
  const bool loads = operation == "load" || operation == "read";
  if (!loads && operation != "store" && operation != "write")
    return atomicNamed(operation, size);
  return Transfer{loads ? AccessKind::Load : AccessKind::Store, size.bytes, size.type == 'i', half};
}

bool returnsOldContents(const Instruction &instruction) {
  const Modifier *hint = instruction.modifier("th");
  return instruction.has("glc") || instruction.has("sc0") ||
         (hint && hint->text.contains("RETURN"));
}

} // namespace addrfuzz::emulator
