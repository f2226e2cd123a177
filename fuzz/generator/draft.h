// The kernel that is being written: its text, its arguments and objects, and what is in scope.
#pragma once

#include "fuzz/generator/choices.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/linear.h"
#include "fuzz/generator/policy.h"
#include "isa/r600.h"
#include "value/value.h"

#include <fmt/core.h>

#include <deque>
#include <functional>

namespace addrfuzz::generator {

enum class AddressSpace : uint8_t {
  Flat = 0,
  Global = 1,
  Gds = 2,
  Lds = 3,
  Constant = 4,
  Private = 5,
  Constant32 = 6,
  Fat = 7,
  Resource = 8,
  ConstantBuffer = 9,
  Global32 = 16 + Global, ///< Global memory on R600, whose pointers have 32 bits.
};

/// Stands for the kernel's debug scope, which gets its number when kernels are joined.
inline constexpr std::string_view subprogramMark = "!subprogram";

std::string pointerType(AddressSpace space);
std::string integerType(unsigned width);
/// The width in which its offsets wrap.
unsigned indexWidth(AddressSpace space);
unsigned pointerBits(AddressSpace space);

/// An integer in the IR, with what it will hold.
struct Integer {
  std::string text;
  unsigned width = 0;
  /// One for each launch; in a loop, that again for each iteration.
  std::vector<Value> samples;

  const Value &sample(size_t index) const { return samples[index % samples.size()]; }
};

/// A place that an access has used.
struct Footprint {
  Linear offset;
  uint64_t bytes = 0;
  bool writes = false;
};

struct Object {
  enum class Kind : uint8_t {
    Global,
    Constant32,
    Buffer,
    Lds,
    Gds,
    Private,
    Global32,
    Absolute,
    ConstantBuffer
  };

  Kind kind = Kind::Global;
  bool writable = false;
  bool isDynamic = false; ///< A dynamic alloca, or dynamic LDS.
  uint64_t size = 0, alignment = 1;
  /// Its first byte; for a buffer, its descriptor. Objects that take arguments have none.
  std::string root;
  bool rootIsPointer = true; ///< False for a descriptor that is a vector.
  unsigned recordBytes = 0;  ///< The stride of a structured buffer.

  // In global memory. A launch gets only the part that is used.
  unsigned number = 0;
  uint64_t address = 0;
  PerLaunch usedFrom{}, usedTo{};

  /// If lanes share it and write it: how they spread out, the same in all its accesses.
  std::optional<Term> laneTerm;
  std::vector<Footprint> footprints;

  /// Whether the compiler decides where it lies.
  static bool isPlaced(Kind kind) { return kind >= Kind::Lds && kind <= Kind::Private; }
  bool isPlaced() const { return isPlaced(kind); }
  bool isInLaunch() const { return !isPlaced() && kind != Kind::ConstantBuffer; }
  bool takesArguments() const {
    return kind == Kind::Global || kind == Kind::Constant32 || kind == Kind::Global32;
  }
  AddressSpace homeSpace() const;
  /// Makes these bytes part of the object in every launch.
  void cover(const Linear &offset, uint64_t bytes);
};

struct Pointer {
  std::string text;
  AddressSpace space = AddressSpace::Global;
  Object *object = nullptr;
  Linear offset;
  unsigned serial = 0;

  /// With its type before it.
  std::string operand() const { return pointerType(space) + " " + text; }
};

/// Up to 8 bytes of an argument or of the table of loaded values.
struct InputWord {
  unsigned bytes = 4;
  PerLaunch bits{};
  const Object *object = nullptr; ///< If set, `bits` count from its first byte.
};

struct KnownInteger {
  const Integer *value;
  Linear meaning;
  unsigned serial;
};

/// What the code at the end of the draft may use: it all dominates that point.
struct Scope {
  std::vector<KnownInteger> known;
  std::vector<const Integer *> free; ///< Of the expressions that were built without an aim.
  std::vector<const Pointer *> pointers;
  std::vector<Object *> objects;
};

/// What must still be done before the current region ends.
struct Debts {
  std::vector<std::function<void()>> readsBack;
  std::string checksum; ///< An i32 that loaded values have been folded into.
  unsigned checksumLoads = 0;
};

struct FunctionText {
  unsigned number = 0; ///< 0 for the kernel.
  std::string entry;   ///< Goes before the body.
  std::string body;
  std::string block = "%entry";
};

/// A function without its attributes, which are known only at the end.
struct Definition {
  std::string head, blocks;
};

/// A named value.
struct Symbol {
  std::string type;
  unsigned function = 0;
};

class Draft {
public:
  Draft(const Choices &source, const GeneratorOptions &generatorOptions, std::string kernelName)
      : choices(source), options(generatorOptions), name(std::move(kernelName)) {}

  Choices choices;
  const GeneratorOptions &options;
  std::string name;

  // Decided once for the kernel.
  FeatureSet enabled, used;
  unsigned groupSize = 0, flagChance = 0;
  unsigned scalarBudget = 0, vectorBudget = 0; ///< Registers; 0 if they are not limited.

  // Text.
  FunctionText function;
  std::string kernelEntry; ///< Runs first, and serves all functions.
  std::string globals;
  std::vector<Definition> callees;
  std::vector<std::string> parameters, declarations;
  std::vector<Symbol> symbols; ///< By the number in the name.

  // Values and memory. Deques, so that nothing moves.
  std::deque<Integer> integers;
  std::deque<Variable> variables;
  std::deque<Pointer> pointers;
  std::deque<Object> objects;
  std::vector<std::vector<InputWord>> arguments;
  std::vector<InputWord> table; ///< In 8-byte slots.
  const Pointer *tablePointer = nullptr, *output = nullptr, *lastExposed = nullptr;
  unsigned lastExposure = 0; ///< What was done with `lastExposed`.
  const Variable *lane = nullptr;
  std::array<std::string, 12> outputColumns; ///< By the logarithm of their pitch.
  uint64_t outputBytes = 0, ldsBytes = 0, gdsBytes = 0, frameBytes = 0, dynamicStackBytes = 0;
  uint32_t dynamicLdsBytes = 0;
  std::optional<uint64_t> highBits; ///< Of 32-bit constant pointers.
  unsigned globalObjects = 0;

  Scope scope;
  Debts debts;
  const Integer *iteration = nullptr; ///< In a loop: an i32 that counts from 0.
  unsigned nesting = 0, accesses = 0, wantedAccesses = 0;

  unsigned release() const { return options.llvmVersion; }
  bool isOn(GenerationSet generations) const { return options.target.isIn(generations); }
  AddressSpace globalSpace() const {
    return isOn(allR600) ? AddressSpace::Global32 : AddressSpace::Global;
  }
  bool may(Feature feature) const { return enabled[static_cast<size_t>(feature)]; }
  void note(Feature feature) { used.set(static_cast<size_t>(feature)); }
  /// Decides whether to use the feature here. Ask last: a yes counts as a use.
  bool tries(Feature feature, Choices &source);
  bool tries(Feature feature) { return tries(feature, choices); }

  /// Rises with every value that is made.
  unsigned serial() const { return symbols.size(); }
  std::string newName(std::string type, std::string_view stem = "%v");
  std::string newBlock() { return newName("", "%b"); }
  void startBlock(const std::string &label);

  /// Appends an instruction with a result, and gives its name.
  template <typename... Arguments>
  std::string emit(std::string type, fmt::format_string<Arguments...> format,
                   Arguments &&...values) {
    std::string result = newName(std::move(type));
    append(result, format, fmt::make_format_args(values...));
    return result;
  }
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments &&...values) {
    append({}, format, fmt::make_format_args(values...));
  }
  /// Calls and declares an intrinsic. Each operand is a type and a value.
  std::string call(const std::string &result, std::string_view intrinsic,
                   const std::vector<std::pair<std::string, std::string>> &operands);
  std::string addArgument(const std::string &type, std::vector<InputWord> words,
                          std::string_view attribute = {});
  /// What `write` emits goes to the start of the kernel, so it must use nothing later.
  void atKernelEntry(const std::function<void()> &write);

private:
  void append(std::string_view result, fmt::string_view format, fmt::format_args values);
};

/// On leaving, forgets what was added to the scope meanwhile.
class InnerScope {
public:
  explicit InnerScope(Draft &draft);
  ~InnerScope();
  InnerScope(const InnerScope &) = delete;
  InnerScope &operator=(const InnerScope &) = delete;

private:
  Scope &scope_;
  size_t known_, free_, pointers_, objects_;
};

} // namespace addrfuzz::generator
