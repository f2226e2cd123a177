// What the vector unit's integer instructions compute.
#include "oracle/emulator/alu_op.h"
#include "oracle/emulator/integer_ops.h"
#include "oracle/lane_permutations.h"

#include <fmt/core.h>

namespace addrfuzz::emulator {
namespace {

using In = const AluInputs &;

/// `count` sources of the result's type.
std::string all(const std::string &type, unsigned count) {
  std::string types = type;
  for (unsigned source = 0; source < count; ++source)
    types += " " + type;
  return types;
}

/// `exact` is 64 bits wide and signed.
Value saturate(const Value &exact, Type type) {
  const bool isSigned = type.number == Number::Signed;
  const uint64_t greatest = lowBits(type.width - (isSigned ? 1 : 0));
  return trunc(smax(smin(exact, greatest), isSigned ? ~greatest : 0), type.width);
}

Value widen(const Value &value, Type type) {
  return type.number == Number::Signed ? sext(value, 64) : zext(value, 64);
}

void addSums(AluTable &table) {
  for (const std::string name : {"u16", "i16", "u32", "i32"}) {
    const Type type = typeNamed(name);
    const auto sum = [type](bool subtracts, bool reversed) {
      return [=](In x) {
        const Value &left = reversed ? x.b : x.a, &right = reversed ? x.a : x.b;
        if (x.carry)
          *x.carry = (subtracts ? subtractWithBorrow : addWithCarry)(left, right, bit(false)).carry;
        if (!x.clamp)
          return subtracts ? left - right : left + right;
        return saturate(subtracts ? widen(left, type) - widen(right, type)
                                  : widen(left, type) + widen(right, type),
                        type);
      };
    };
    // One mnemonic has a carry on some generations and none on others: the operands tell.
    for (const std::string stem : {"add", "sub", "subrev"}) {
      const auto spelled = [&](const char *infix) {
        return fmt::format("{}{}_{}", stem, infix, name);
      };
      table.add(spelled(""), all(name, 2), sum(stem != "add", stem == "subrev")).hasCarry =
          type.width == 32;
      table.alias({spelled("_nc"), spelled("_co")}, spelled(""));
    }
  }
  const auto chained = [&](const std::string &name, const std::string &stem, auto operation,
                           bool reversed) {
    table
        .add(name + "_u32", "u32 u32 u32 m",
             [=](In x) {
               const WithCarry outcome = operation(reversed ? x.b : x.a, reversed ? x.a : x.b, x.c);
               if (x.carry)
                 *x.carry = outcome.carry;
               return outcome.result;
             })
        .hasCarry = true;
    table.alias({name + "_co_u32", stem + "_co_ci_u32"}, name + "_u32");
  };
  chained("addc", "add", addWithCarry, false);
  chained("subb", "sub", subtractWithBorrow, false);
  chained("subbrev", "subrev", subtractWithBorrow, true);
  table.add("add_nc_u64", all("u64", 2),
            [](In x) { return x.clamp ? x.a + umin(x.b, ~x.a) : x.a + x.b; });
  table.add("sub_nc_u64", all("u64", 2),
            [](In x) { return x.a - (x.clamp ? umin(x.a, x.b) : x.b); });
  table.add("add3_u32", all("u32", 3), [](In x) { return x.a + x.b + x.c; });
  table.add("xad_u32", all("u32", 3), [](In x) { return (x.a ^ x.b) + x.c; });
  table.add("sad_u32", all("u32", 3), [](In x) { return umax(x.a, x.b) - umin(x.a, x.b) + x.c; });
  table.add("add_lshl_u32", all("u32", 3), [](In x) { return shl(x.a + x.b, x.c & 31); });
  table.add("lshl_add_u32", all("u32", 3), [](In x) { return shl(x.a, x.b & 31) + x.c; });
  table.add("lshl_add_u64", "u64 u64 u32 u64",
            [](In x) { return shl(x.a, zext(x.b & 7, 64)) + x.c; });
}

void addProducts(AluTable &table, const std::string &sign) {
  const auto extend = sign == "i" ? sext : zext;
  const auto named = [&](std::string_view pattern) {
    return fmt::format(fmt::runtime(pattern), sign);
  };
  // The product of the low `bits` of two sources, plus the third if there is one.
  const auto product = [=](unsigned bits, Type result) {
    return [=](In x) {
      const unsigned width = x.clamp ? 64 : result.width;
      Value sum = extend(trunc(x.a, bits), width) * extend(trunc(x.b, bits), width);
      if (x.c.width() != 0)
        sum = sum + extend(x.c, width);
      if (x.carry)
        *x.carry = result.number == Number::Signed
                       ? isNegative(sum) ^ addOverflowsSigned(sum - x.c, x.c)
                       : ult(sum, x.c);
      return x.clamp && result.width < 64 ? saturate(sum, result) : sum;
    };
  };
  const Type half = typeNamed(sign + "16"), dword = typeNamed(sign + "32");
  table.add(named("mul_{0}32_{0}24"), all("u32", 2), product(24, dword));
  table.add(named("mad_{0}32_{0}24"), all("u32", 3), product(24, dword));
  table.add(named("mad_{0}32_{0}16"), "u32 u16 u16 u32", product(16, dword));
  table.add(named("mad_{0}16"), all("u16", 3), product(16, half));
  table.alias({named("mad_legacy_{0}16")}, named("mad_{0}16"));
  table.add(named("mul_lo_{0}16"), all("u16", 2), product(16, half));
  table.add(named("mul_lo_{0}32"), all("u32", 2), product(32, dword));
  table.add(named("mad_{0}32"), all("u32", 3), product(32, dword));
  table
      .add(named("mad_{0}64_{0}32"), named("{0}64 u32 u32 {0}64"),
           product(32, typeNamed(sign + "64")))
      .hasCarry = true;
  table.alias({named("mad_co_{0}64_{0}32"), named("mad_nc_{0}64_{0}32")}, named("mad_{0}64_{0}32"));
  table.add(named("mul_{0}64"), all("u64", 2), [](In x) { return x.a * x.b; });
  for (const auto &[name, bits] :
       {std::pair("mul_hi_{0}32", 32U), std::pair("mul_hi_{0}32_{0}24", 24U)})
    table.add(named(name), all("u32", 2), [=](In x) {
      return extract(extend(trunc(x.a, bits), 64) * extend(trunc(x.b, bits), 64), 32, 32);
    });
  for (const unsigned bits : {4, 8, 16}) {
    const auto dot = [=](In x) {
      Value sum = extend(x.c, 64);
      for (unsigned at = 0; at < 32; at += bits)
        sum = sum + extend(extract(x.a, at, bits), 64) * extend(extract(x.b, at, bits), 64);
      return x.clamp ? saturate(sum, dword) : trunc(sum, 32);
    };
    table.add(fmt::format("dot{1}_{0}32_{0}{2}", sign, 32 / bits, bits), all("u32", 3), dot);
    table.add(fmt::format("dot{1}c_{0}32_{0}{2}", sign, 32 / bits, bits), all("u32", 3), dot)
        .accumulates = true;
  }
}

void addOrderings(AluTable &table, const std::string &name) {
  const bool isSigned = name[0] == 'i';
  const auto least = isSigned ? smin : umin, greatest = isSigned ? smax : umax;
  table.add("min_" + name, all(name, 2), [=](In x) { return least(x.a, x.b); });
  table.add("max_" + name, all(name, 2), [=](In x) { return greatest(x.a, x.b); });
  table.add("min3_" + name, all(name, 3), [=](In x) { return least(least(x.a, x.b), x.c); });
  table.add("max3_" + name, all(name, 3), [=](In x) { return greatest(greatest(x.a, x.b), x.c); });
  table.add("minmax_" + name, all(name, 3), [=](In x) { return greatest(least(x.a, x.b), x.c); });
  table.add("maxmin_" + name, all(name, 3), [=](In x) { return least(greatest(x.a, x.b), x.c); });
  table.add("med3_" + name, all(name, 3),
            [=](In x) { return greatest(least(x.a, x.b), least(greatest(x.a, x.b), x.c)); });
  for (const std::string relation : {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"})
    table.add(fmt::format("cmp_{}_{}", relation, name), fmt::format("m {0} {0}", name),
              [compare = comparisonNamed(relation, isSigned)](In x) { return compare(x.a, x.b); });
}

void addLogicAndShifts(AluTable &table, unsigned width) {
  const std::string b = "b" + std::to_string(width), i = "i" + std::to_string(width);
  table.add("mov_" + b, all(b, 1), [](In x) { return x.a; });
  table.add("not_" + b, all(b, 1), [](In x) { return ~x.a; });
  table.add("and_" + b, all(b, 2), [](In x) { return x.a & x.b; });
  table.add("or_" + b, all(b, 2), [](In x) { return x.a | x.b; });
  table.add("xor_" + b, all(b, 2), [](In x) { return x.a ^ x.b; });
  table.add("xnor_" + b, all(b, 2), [](In x) { return ~(x.a ^ x.b); });
  table.add("cndmask_" + b, all(b, 2) + " m", [](In x) { return select(x.c, x.b, x.a); });
  table.add("bitop3_" + b, all(b, 3), [width](In x) {
    const int64_t truthTable = x.instruction.numberOf("bitop3");
    const Value c = x.c.width() == 0 ? Value::constant(width, 0) : x.c;
    Value result = Value::constant(width, 0);
    for (unsigned row = 0; row < 8; ++row)
      if ((truthTable >> row & 1) != 0)
        result = result | ((row & 4 ? x.a : ~x.a) & (row & 2 ? x.b : ~x.b) & (row & 1 ? c : ~c));
    return result;
  });
  table.add("bitop2_" + b, all(b, 2), table.find("bitop3_" + b)->compute);

  const std::string amount = width == 16 ? "b16" : "b32";
  for (const auto &[stem, type, shift] :
       {std::tuple("lshl", b, &shl), std::tuple("lshr", b, &lshr), std::tuple("ashr", i, &ashr)}) {
    table.add(fmt::format("{}_{}", stem, type), fmt::format("{0} {0} {1}", type, amount),
              [=](In x) { return shift(x.a, shiftAmount(x.b, width)); });
    table.add(fmt::format("{}rev_{}", stem, type), fmt::format("{0} {1} {0}", type, amount),
              [=](In x) { return shift(x.b, shiftAmount(x.a, width)); });
  }
}

Value permuteBytes(const Value &bytes, const Value &selectors) {
  Value result;
  for (unsigned at = 0; at < 32; at += 8) {
    const Value selector = zext(extract(selectors, at, 8), 64);
    const Value sign = sext(trunc(lshr(bytes, (selector & 3) * 16 + 15), 1), 8);
    const Value byte = select(ult(selector, 8), trunc(lshr(bytes, selector * 8), 8),
                              select(ult(selector, 12), sign, sext(ne(selector, 12), 8)));
    result = at == 0 ? byte : concat(byte, result);
  }
  return result;
}

void addBitOperations(AluTable &table) {
  const std::string one = all("b32", 1), two = all("b32", 2), three = all("b32", 3);
  table.alias({"accvgpr_read_b32", "accvgpr_write_b32", "accvgpr_mov_b32"}, "mov_b32");
  table.add("or3_b32", three, [](In x) { return x.a | x.b | x.c; });
  table.add("xor3_b32", three, [](In x) { return x.a ^ x.b ^ x.c; });
  table.add("and_or_b32", three, [](In x) { return (x.a & x.b) | x.c; });
  table.add("lshl_or_b32", three, [](In x) { return shl(x.a, x.b & 31) | x.c; });
  table.add("bfi_b32", three, [](In x) { return (x.a & x.b) | (~x.a & x.c); });
  table.add("bfe_u32", three, [](In x) { return bitField(x.a, x.b, x.c & 31, false); });
  table.add("bfe_i32", three, [](In x) { return bitField(x.a, x.b, x.c & 31, true); });
  table.add("bfm_b32", two, [](In x) { return bitFieldMask(x.a, x.b, 32); });
  table.add("alignbit_b32", three,
            [](In x) { return trunc(lshr(concat(x.a, x.b), zext(x.c & 31, 64)), 32); });
  table.add("alignbyte_b32", three,
            [](In x) { return trunc(lshr(concat(x.a, x.b), zext(x.c & 3, 64) * 8), 32); });
  table.add("perm_b32", three, [](In x) { return permuteBytes(concat(x.a, x.b), x.c); });
  table.add("bfrev_b32", one, [](In x) { return reverseBits(x.a); });
  table.add("bcnt_u32_b32", two, [](In x) { return countOnes(x.a) + x.b; });
  table.add("ffbh_u32", one, [](In x) { return firstOneFromTop(x.a); });
  table.add("ffbl_b32", one, [](In x) { return firstOneFromBottom(x.a); });
  table.add("ffbh_i32", one, [](In x) { return firstUnlikeSign(x.a); });
  table.alias({"clz_i32_u32"}, "ffbh_u32");
  table.alias({"ctz_i32_b32"}, "ffbl_b32");
  table.alias({"cls_i32"}, "ffbh_i32");
  for (const unsigned first : {0, 32})
    table.add(first == 0 ? "mbcnt_lo_u32_b32" : "mbcnt_hi_u32_b32", two,
              [first](In x) { return x.b + countLanesBelow(x.a, first, x.wave.lane()); });
  table.add("cvt_u32_u16", "u32 u16", [](In x) { return zext(x.a, 32); });
  table.add("cvt_i32_i16", "i32 i16", [](In x) { return sext(x.a, 32); });
  for (const std::string sign : {"u", "i"})
    table.add(fmt::format("cvt_pk_{0}16_{0}32", sign), two, [=](In x) {
      const Type from = typeNamed(sign + "32"), to = typeNamed(sign + "16");
      return concat(saturate(widen(x.b, from), to), saturate(widen(x.a, from), to));
    });
  table.add("pack_b32_f16", "b32 f16 f16", [](In x) { return concat(x.b, x.a); });
}

} // namespace

void addIntegerOps(AluTable &table) {
  addSums(table);
  for (const std::string sign : {"u", "i"}) {
    addProducts(table, sign);
    for (const std::string width : {"16", "32", "64"})
      addOrderings(table, sign + width);
  }
  for (const std::string name : {"u16", "i16", "u32", "i32"})
    for (const std::string bound : {"min", "max"})
      table.add(fmt::format("add_{}_{}", bound, name), all(name, 3),
                [sum = table.find("add_" + name),
                 limit = table.find(fmt::format("{}_{}", bound, name))](In x) {
                  return limit->compute({sum->compute(x), x.c, {}, x.wave, x.instruction});
                });
  for (const unsigned width : {16, 32, 64})
    addLogicAndShifts(table, width);
  addBitOperations(table);
}

} // namespace addrfuzz::emulator
