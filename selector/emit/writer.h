// Writes instructions: hands out registers, and puts in the wait states that a GPU needs.
#pragma once

#include "isa/instruction.h"
#include "isa/target.h"

#include <array>

namespace addrfuzz {

/// An operand: registers, a 32-bit constant, or a word such as `off`.
struct Place {
  enum class Kind : uint8_t { Constant, Scalar, Vector, Word };

  Kind kind = Kind::Constant;
  uint32_t number = 0; ///< The constant, or the first register.
  unsigned count = 1;
  const char *word = nullptr;

  static constexpr Place constant(uint32_t bits) { return {Kind::Constant, bits}; }
  static constexpr Place scalar(unsigned first, unsigned count = 1) {
    return {Kind::Scalar, first, count};
  }
  static constexpr Place vector(unsigned first) { return {Kind::Vector, first}; }
  static constexpr Place named(const char *word) { return {Kind::Word, 0, 1, word}; }

  bool isScalar() const { return kind == Kind::Scalar; }
  bool isVector() const { return kind == Kind::Vector; }
  bool is(uint32_t bits) const { return kind == Kind::Constant && number == bits; }
  /// A constant that an instruction holds without a literal.
  bool isInline() const { return kind == Kind::Constant && number + 16 <= 80; }
  Place part(unsigned first, unsigned length = 1) const { return {kind, number + first, length}; }
  bool operator==(const Place &) const = default;
};

enum class Unit : uint8_t { Salu, Valu, Smem, Vmem, Lds };

/// Time is counted in steps, one for each node of the graph. A register is busy up to a step, and
/// at least for the one that took it, so a result never shares a register with an operand.
class Writer {
public:
  static constexpr unsigned scalarCount = 80;

  explicit Writer(const Target &gpu) : target(gpu) {}

  void beginStep(unsigned step) { step_ = step + 1; }
  /// Throws NotSupported if there are none left.
  Place takeVectors(unsigned count);
  /// For this step only.
  Place takeScalars(unsigned count);
  /// Registers that may be kept. If none are left, ones that may not.
  Place takeLastingScalars(unsigned count);
  bool mayKeep(Place place) const;
  void keep(Place place, unsigned lastStep);
  unsigned vectorsUsed() const { return vectorsUsed_; }

  Place vcc() const { return Place::scalar(sreg::vcc, target.waveSize / 32); }
  Place exec() const { return Place::scalar(sreg::exec, target.waveSize / 32); }

  /// The first `results` operands are written, and the others read.
  void write(Unit unit, std::string_view mnemonic, unsigned results,
             std::span<const Place> operands, std::string_view modifiers = {});
  void salu(std::string_view mnemonic, std::initializer_list<Place> operands) {
    write(Unit::Salu, mnemonic, 1, operands);
  }
  /// An instruction that takes part in no hazard, such as a wait.
  void line(std::string_view instruction);
  /// Marks the place that a branch to `1b` goes back to.
  void label();

  const Target &target;
  std::string text;

private:
  struct LastWrite {
    Unit unit = Unit::Smem;
    int64_t at = INT32_MIN;
  };

  LastWrite &lastWriteOf(Place place, unsigned index);
  void waitForOperands(Unit unit, bool writesScalar, std::span<const Place> sources);
  std::optional<Place> take(Place::Kind kind, unsigned from, unsigned to, unsigned count);

  std::array<unsigned, 256> vectorBusy_{};
  std::array<unsigned, sreg::count> scalarBusy_{};
  std::array<LastWrite, 256> vectorWrites_;
  std::array<LastWrite, sreg::count> scalarWrites_;
  unsigned step_ = 1, vectorsUsed_ = 3;
  int64_t issued_ = 0, lastAluWait_ = -1;
};

} // namespace addrfuzz
