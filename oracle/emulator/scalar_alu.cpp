// The scalar unit's integer instructions.
#include "oracle/emulator/alu_op.h"
#include "oracle/emulator/integer_ops.h"
#include "oracle/emulator/units.h"

#include <llvm/ADT/StringMap.h>

namespace addrfuzz::emulator {
namespace {

struct Inputs {
  Value a, b, scc;
};

struct Outputs {
  Value result; ///< Has no width if the instruction only sets SCC.
  Value scc;    ///< Has no width if SCC is kept.
};

struct ScalarOp {
  /// How the operands in the text map to the result, `a` and `b`.
  enum class Form : uint8_t { Plain, Compare, InPlace, SaveExec };

  std::array<unsigned, 2> widths;
  std::function<Outputs(const Inputs &)> compute;
  Form form = Form::Plain;
  Number number = Number::Unsigned;
};

using enum ScalarOp::Form;
using Table = llvm::StringMap<ScalarOp>;
using In = const Inputs &;

Outputs flagIfNonZero(const Value &result) { return {result, ne(result, 0)}; }
Outputs flagCarry(const WithCarry &sum) { return {sum.result, sum.carry}; }

void add(Table &table, std::initializer_list<std::string> names, const ScalarOp &op) {
  for (const std::string &name : names)
    table.try_emplace("s_" + name, op);
}

void addArithmetic(Table &table) {
  const auto dwords = [&](std::initializer_list<std::string> names,
                          std::function<Outputs(In)> compute) {
    add(table, names, {{32, 32}, std::move(compute)});
  };
  dwords({"add_u32", "add_co_u32"},
         [](In x) { return flagCarry(addWithCarry(x.a, x.b, bit(false))); });
  dwords({"addc_u32", "add_co_ci_u32"},
         [](In x) { return flagCarry(addWithCarry(x.a, x.b, x.scc)); });
  dwords({"sub_u32", "sub_co_u32"},
         [](In x) { return flagCarry(subtractWithBorrow(x.a, x.b, bit(false))); });
  dwords({"subb_u32", "sub_co_ci_u32"},
         [](In x) { return flagCarry(subtractWithBorrow(x.a, x.b, x.scc)); });
  dwords({"add_i32", "add_co_i32"},
         [](In x) { return Outputs{x.a + x.b, addOverflowsSigned(x.a, x.b)}; });
  dwords({"sub_i32", "sub_co_i32"},
         [](In x) { return Outputs{x.a - x.b, subOverflowsSigned(x.a, x.b)}; });
  dwords({"mul_i32"}, [](In x) { return Outputs{x.a * x.b}; });
  dwords({"mul_hi_u32"}, [](In x) { return Outputs{mulHighUnsigned(x.a, x.b)}; });
  dwords({"mul_hi_i32"}, [](In x) { return Outputs{mulHighSigned(x.a, x.b)}; });
  dwords({"min_i32"}, [](In x) { return Outputs{smin(x.a, x.b), slt(x.a, x.b)}; });
  dwords({"min_u32"}, [](In x) { return Outputs{umin(x.a, x.b), ult(x.a, x.b)}; });
  dwords({"max_i32"}, [](In x) { return Outputs{smax(x.a, x.b), sgt(x.a, x.b)}; });
  dwords({"max_u32"}, [](In x) { return Outputs{umax(x.a, x.b), ugt(x.a, x.b)}; });
  dwords({"absdiff_i32"}, [](In x) { return flagIfNonZero(smax(x.a - x.b, x.b - x.a)); });
  for (unsigned amount = 1; amount <= 4; ++amount)
    dwords({"lshl" + std::to_string(amount) + "_add_u32"}, [amount](In x) {
      return Outputs{shl(x.a, amount) + x.b,
                     ugt(shl(zext(x.a, 64), amount) + zext(x.b, 64), UINT32_MAX)};
    });
  for (const std::string halves : {"ll", "lh", "hl", "hh"})
    dwords({"pack_" + halves + "_b32_b16"}, [halves](In x) {
      return Outputs{concat(extract(x.b, halves[1] == 'h' ? 16 : 0, 16),
                            extract(x.a, halves[0] == 'h' ? 16 : 0, 16))};
    });
  add(table, {"abs_i32"}, {{32}, [](In x) { return flagIfNonZero(smax(x.a, -x.a)); }});
  add(table, {"sext_i32_i8"}, {{32}, [](In x) { return Outputs{sext(trunc(x.a, 8), 32)}; }});
  add(table, {"sext_i32_i16"}, {{32}, [](In x) { return Outputs{sext(trunc(x.a, 16), 32)}; }});
  add(table, {"add_nc_u64"}, {{64, 64}, [](In x) { return Outputs{x.a + x.b}; }});
  add(table, {"sub_nc_u64"}, {{64, 64}, [](In x) { return Outputs{x.a - x.b}; }});
  add(table, {"mul_u64"}, {{64, 64}, [](In x) { return Outputs{x.a * x.b}; }});
}

void addShortImmediates(Table &table) {
  const auto widened = [](const Value &immediate) { return sext(trunc(immediate, 16), 32); };
  add(table, {"movk_i32"}, {{32}, [=](In x) { return Outputs{widened(x.a)}; }});
  add(table, {"cmovk_i32"},
      {{32, 32}, [=](In x) { return Outputs{select(x.scc, widened(x.b), x.a)}; }, InPlace});
  add(table, {"mulk_i32"}, {{32, 32}, [=](In x) { return Outputs{x.a * widened(x.b)}; }, InPlace});
  add(table, {"addk_i32", "addk_co_i32"},
      {{32, 32},
       [=](In x) { return Outputs{x.a + widened(x.b), addOverflowsSigned(x.a, widened(x.b))}; },
       InPlace});
  for (const std::string name : {"eq", "lg", "lt", "le", "gt", "ge"}) {
    const Comparison ofSigned = comparisonNamed(name, true),
                     ofUnsigned = comparisonNamed(name, false);
    add(table, {"cmp_" + name + "_i32"},
        {{32, 32}, [=](In x) { return Outputs{{}, ofSigned(x.a, x.b)}; }, Compare});
    add(table, {"cmp_" + name + "_u32"},
        {{32, 32}, [=](In x) { return Outputs{{}, ofUnsigned(x.a, x.b)}; }, Compare});
    add(table, {"cmp_" + name + "_u64"},
        {{64, 64}, [=](In x) { return Outputs{{}, ofUnsigned(x.a, x.b)}; }, Compare});
    add(table, {"cmpk_" + name + "_i32"},
        {{32, 32}, [=](In x) { return Outputs{{}, ofSigned(x.a, widened(x.b))}; }, Compare});
    add(table, {"cmpk_" + name + "_u32"},
        {{32, 32}, [=](In x) { return Outputs{{}, ofUnsigned(x.a, x.b & 0xffff)}; }, Compare});
  }
}

void addLogic(Table &table, unsigned width) {
  const std::string b = "_b" + std::to_string(width), saving = "_saveexec" + b;
  const auto logic = [&](std::initializer_list<std::string> names,
                         Value (*compute)(const Value &, const Value &)) {
    const auto flagged = [compute](In x) { return flagIfNonZero(compute(x.a, x.b)); };
    for (const std::string &name : names) {
      add(table, {name + b}, {{width, width}, flagged});
      add(table, {name + saving}, {{width, width}, flagged, SaveExec});
    }
  };
  using V = const Value &;
  logic({"and"}, [](V left, V right) { return left & right; });
  logic({"or"}, [](V left, V right) { return left | right; });
  logic({"xor"}, [](V left, V right) { return left ^ right; });
  logic({"nand"}, [](V left, V right) { return ~(left & right); });
  logic({"nor"}, [](V left, V right) { return ~(left | right); });
  logic({"xnor"}, [](V left, V right) { return ~(left ^ right); });
  logic({"andn2", "and_not1"}, [](V left, V right) { return left & ~right; });
  logic({"orn2", "or_not1"}, [](V left, V right) { return left | ~right; });
  logic({"andn1", "and_not0"}, [](V left, V right) { return ~left & right; });
  logic({"orn1", "or_not0"}, [](V left, V right) { return ~left | right; });
  add(table, {"mov" + b}, {{width}, [](In x) { return Outputs{x.a}; }});
  add(table, {"not" + b}, {{width}, [](In x) { return flagIfNonZero(~x.a); }});
  add(table, {"cmov" + b},
      {{width, width}, [](In x) { return Outputs{select(x.scc, x.b, x.a)}; }, InPlace});
  add(table, {"cselect" + b},
      {{width, width}, [](In x) { return Outputs{select(x.scc, x.a, x.b)}; }});
  add(table, {"wqm" + b},
      {{width}, [](In x) {
         const Value pairs = x.a | lshr(x.a, 1);
         return flagIfNonZero(((pairs | lshr(pairs, 2)) & 0x1111'1111'1111'1111) * 15);
       }});
}

void addBitOperations(Table &table, unsigned width) {
  const std::string bits = std::to_string(width), b = "_b" + bits;
  const auto amount = [width](const Value &value) { return shiftAmount(value, width); };
  const auto one = [=](const Value &position) {
    return shl(Value::constant(width, 1), amount(position));
  };
  add(table, {"lshl" + b},
      {{width, 32}, [=](In x) { return flagIfNonZero(shl(x.a, amount(x.b))); }});
  add(table, {"lshr" + b},
      {{width, 32}, [=](In x) { return flagIfNonZero(lshr(x.a, amount(x.b))); }});
  add(table, {"ashr_i" + bits},
      {{width, 32},
       [=](In x) { return flagIfNonZero(ashr(x.a, amount(x.b))); },
       Plain,
       Number::Signed});
  for (const bool isSigned : {false, true})
    add(table, {(isSigned ? "bfe_i" : "bfe_u") + bits},
        {{width, 32},
         [=](In x) { return flagIfNonZero(bitField(x.a, x.b, extract(x.b, 16, 7), isSigned)); },
         Plain,
         isSigned ? Number::Signed : Number::Unsigned});
  add(table, {"bfm" + b}, {{32, 32}, [=](In x) { return Outputs{bitFieldMask(x.a, x.b, width)}; }});
  add(table, {"brev" + b}, {{width}, [](In x) { return Outputs{reverseBits(x.a)}; }});
  add(table, {"bcnt1_i32" + b},
      {{width}, [](In x) { return flagIfNonZero(zext(countOnes(x.a), 32)); }});
  add(table, {"bcnt0_i32" + b},
      {{width}, [](In x) { return flagIfNonZero(zext(countOnes(~x.a), 32)); }});
  add(table, {"ff1_i32" + b, "ctz_i32" + b},
      {{width}, [](In x) { return Outputs{firstOneFromBottom(x.a)}; }});
  add(table, {"ff0_i32" + b}, {{width}, [](In x) { return Outputs{firstOneFromBottom(~x.a)}; }});
  add(table, {"flbit_i32" + b, "clz_i32_u" + bits},
      {{width}, [](In x) { return Outputs{firstOneFromTop(x.a)}; }});
  const std::string ofSigned = width == 32 ? "_i32" : "_i32_i64";
  add(table, {"flbit" + ofSigned, "cls" + ofSigned},
      {{width}, [](In x) { return Outputs{firstUnlikeSign(x.a)}; }, Plain, Number::Signed});
  add(table, {"bitset0" + b},
      {{width, 32}, [=](In x) { return Outputs{x.a & ~one(x.b)}; }, InPlace});
  add(table, {"bitset1" + b},
      {{width, 32}, [=](In x) { return Outputs{x.a | one(x.b)}; }, InPlace});
  add(table, {"bitcmp0" + b},
      {{width, 32}, [=](In x) { return Outputs{{}, eq(x.a & one(x.b), 0)}; }, Compare});
  add(table, {"bitcmp1" + b},
      {{width, 32}, [=](In x) { return Outputs{{}, ne(x.a & one(x.b), 0)}; }, Compare});
}

const Table &scalarOps() {
  static const Table table = [] {
    Table built;
    addArithmetic(built);
    addShortImmediates(built);
    for (const unsigned width : {32, 64}) {
      addLogic(built, width);
      addBitOperations(built, width);
    }
    return built;
  }();
  return table;
}

void execute(const ScalarOp &op, const std::vector<Operand> &operands, Wave &wave) {
  const unsigned first = op.form == Compare || op.form == InPlace ? 0 : 1;
  Inputs inputs{.a = wave.read(operands[first], op.widths[0], op.number), .scc = wave.scc};
  if (op.widths[1] != 0)
    inputs.b =
        wave.read(op.form == SaveExec ? Wave::execRegister : operands[first + 1], op.widths[1]);
  Outputs outputs = op.compute(inputs);
  if (op.form == SaveExec)
    wave.write(Wave::execRegister, std::exchange(outputs.result, inputs.b));
  if (outputs.result.width() != 0)
    wave.write(operands[0], outputs.result);
  if (outputs.scc.width() != 0)
    wave.scc = outputs.scc;
}

} // namespace

Action scalarAction(const Instruction &instruction) {
  const auto found = scalarOps().find(instruction.mnemonic);
  if (found == scalarOps().end())
    return scalarFloatAction(instruction);
  const ScalarOp &op = found->second;
  if (instruction.operands.size() != (op.form == Plain && op.widths[1] != 0 ? 3 : 2))
    return nullptr;
  return [&op, &instruction](Wave &wave) { execute(op, instruction.operands, wave); };
}

} // namespace addrfuzz::emulator
