// What the vector unit's float instructions compute. Those that integer division and exact IR
// operations compile to are exact; the IR side never relies on the last bits of the others.
#include "oracle/emulator/alu_op.h"
#include "value/floats.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace addrfuzz::emulator {
namespace {

using In = const AluInputs &;
using Real = std::function<double(double, double, double)>;

double decode(Type type, uint64_t bits) {
  switch (type.number) {
  case Number::Unsigned: return static_cast<double>(bits);
  case Number::Signed: return static_cast<double>(signExtend(bits, type.width));
  case Number::Float: return decodeFloat(type.width, bits);
  case Number::BFloat: return decodeFloat(32, bits << 16);
  }
  std::unreachable();
}

/// Conversions to integers round towards zero, saturate, and make 0 of a NaN.
uint64_t encode(Type type, double number) {
  if (type.number == Number::Float)
    return encodeFloat(type.width, number);
  if (type.number == Number::BFloat) {
    const uint64_t single = encodeFloat(32, number);
    return std::isnan(number) ? 0x7fc0 : (single + 0x7fff + (single >> 16 & 1)) >> 16;
  }
  const bool isSigned = type.number == Number::Signed;
  const auto greatest = static_cast<double>(lowBits(type.width - (isSigned ? 1 : 0)));
  return std::isnan(number)
             ? 0
             : static_cast<int64_t>(std::clamp(number, isSigned ? -greatest - 1 : 0, greatest));
}

AluOp &addReal(AluTable &table, const std::string &name, const std::string &types,
               const Real &function) {
  AluOp &op = table.add(name, types, nullptr);
  op.compute = [function, result = op.result, sources = op.sources](In x) {
    const auto given = [](const Value &value) { return value.width() == 0 ? u32(0) : value; };
    return mapLanes(
        result.width, {x.a, given(x.b), given(x.c)}, [&](std::span<const uint64_t> bits) {
          return encode(result, function(decode(sources[0], bits[0]), decode(sources[1], bits[1]),
                                         decode(sources[2], bits[2])));
        });
  };
  return op;
}

/// A quiet NaN loses to a number, and -0 is below +0.
double least(double a, double b) {
  return a == b && std::signbit(b) ? b : std::isnan(a) || b < a ? b : a;
}
double greatest(double a, double b) { return -least(-a, -b); }
double leastOrNan(double a, double b) { return std::isunordered(a, b) ? NAN : least(a, b); }
double greatestOrNan(double a, double b) { return -leastOrNan(-a, -b); }

void addOrderings(AluTable &table, const std::string &type) {
  const std::string two = fmt::format("{0} {0} {0}", type), three = two + " " + type;
  const auto family = [&](const std::string &min, const std::string &max, const std::string &suffix,
                          auto low, auto high) {
    addReal(table, min + suffix, two, [=](double a, double b, double) { return low(a, b); });
    addReal(table, max + suffix, two, [=](double a, double b, double) { return high(a, b); });
    addReal(table, min + "3" + suffix, three,
            [=](double a, double b, double c) { return low(low(a, b), c); });
    addReal(table, max + "3" + suffix, three,
            [=](double a, double b, double c) { return high(high(a, b), c); });
    addReal(table, min + max + suffix, three,
            [=](double a, double b, double c) { return high(low(a, b), c); });
    addReal(table, max + min + suffix, three,
            [=](double a, double b, double c) { return low(high(a, b), c); });
  };
  family("minimum", "maximum", "_" + type, leastOrNan, greatestOrNan);
  for (const std::string &suffix : {"_" + type, "_num_" + type}) {
    family("min", "max", suffix, least, greatest);
    addReal(table, "med3" + suffix, three, [](double a, double b, double c) {
      return std::isunordered(a, b) || std::isnan(c)
                 ? least(least(a, b), c)
                 : greatest(least(a, b), least(greatest(a, b), c));
    });
  }
  addReal(table, "min_legacy_" + type, two,
          [](double a, double b, double) { return a < b ? a : b; });
  addReal(table, "max_legacy_" + type, two,
          [](double a, double b, double) { return a >= b ? a : b; });
}

/// The position of the number's bit in the mask of v_cmp_class.
unsigned classOf(Type type, uint64_t bits) {
  const unsigned fractionBits = type.width == 16 ? 10 : type.width == 32 ? 23 : 52;
  const double number = decode(type, bits);
  if (std::isnan(number))
    return bits >> (fractionBits - 1) & 1;
  const bool isSubnormal = (bits & lowBits(type.width - 1)) >> fractionBits == 0;
  const unsigned fromZero = number == 0 ? 0 : isSubnormal ? 1 : std::isinf(number) ? 3 : 2;
  return std::signbit(number) ? 5 - fromZero : 6 + fromZero;
}

void addComparisons(AluTable &table, const std::string &name) {
  const Type type = typeNamed(name);
  // A relation's position is the set of outcomes that satisfy it: less, equal, greater, unordered.
  constexpr std::array relations = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                    "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  for (uint64_t outcomes = 0; outcomes < relations.size(); ++outcomes)
    table.add(fmt::format("cmp_{}_{}", relations[outcomes], name), fmt::format("m {0} {0}", name),
              [=](In x) {
                return mapLanes(1, {x.a, x.b}, [=](std::span<const uint64_t> bits) {
                  const double a = decode(type, bits[0]), b = decode(type, bits[1]);
                  return outcomes >> (a < b ? 0 : a == b ? 1 : a > b ? 2 : 3);
                });
              });
  table.alias({"cmp_t_" + name}, "cmp_tru_" + name);
  table.add("cmp_class_" + name, fmt::format("m {} {}", name, type.width == 16 ? "u16" : "u32"),
            [=](In x) {
              return mapLanes(1, {x.a, x.b}, [=](std::span<const uint64_t> bits) {
                return bits[1] >> classOf(type, bits[0]);
              });
            });
}

void addArithmetic(AluTable &table, const std::string &name) {
  const Type type = typeNamed(name);
  const std::string suffix = "_" + name, two = fmt::format("{0} {0} {0}", name),
                    three = two + " " + name;
  addReal(table, "add" + suffix, two, [](double a, double b, double) { return a + b; });
  addReal(table, "sub" + suffix, two, [](double a, double b, double) { return a - b; });
  addReal(table, "subrev" + suffix, two, [](double a, double b, double) { return b - a; });
  addReal(table, "mul" + suffix, two, [](double a, double b, double) { return a * b; });
  addReal(table, "mul_legacy" + suffix, two,
          [](double a, double b, double) { return a == 0 || b == 0 ? 0 : a * b; });
  table.alias({"mul_dx9_zero" + suffix}, "mul_legacy" + suffix);

  const Real fused = [type](double a, double b, double c) -> double {
    return type.width == 32 ? std::fmaf(a, b, c) : std::fma(a, b, c);
  };
  const Real rounded = [type](double a, double b, double c) {
    return decode(type, encode(type, a * b)) + c;
  };
  addReal(table, "fma" + suffix, three, fused);
  addReal(table, "mad" + suffix, three, rounded);
  addReal(table, "fmac" + suffix, three, fused).accumulates = true;
  addReal(table, "mac" + suffix, three, rounded).accumulates = true;
  table.alias({"fmaak" + suffix, "fmamk" + suffix, "div_fmas" + suffix}, "fma" + suffix);
  table.alias({"madak" + suffix, "madmk" + suffix}, "mad" + suffix);
  if (type.width == 16) {
    table.alias({"fma_legacy" + suffix}, "fma" + suffix);
    table.alias({"mad_legacy" + suffix}, "mad" + suffix);
  }

  // Division's scaling steps are left out: the last step divides for itself.
  addReal(table, "div_scale" + suffix, three, [](double a, double, double) { return a; }).hasCarry =
      true;
  addReal(table, "div_fixup" + suffix, three, [](double, double b, double c) { return c / b; });
  table.alias({"div_fixup_legacy" + suffix}, "div_fixup" + suffix);
  addReal(table, "ldexp" + suffix,
          fmt::format("{0} {0} {1}", name, type.width == 16 ? "i16" : "i32"),
          [](double a, double b, double) { return std::ldexp(a, static_cast<int>(b)); });
}

void addFunctions(AluTable &table, const std::string &name) {
  const Type type = typeNamed(name);
  const auto function = [&](const std::string &stem, const std::function<double(double)> &compute) {
    addReal(table, stem + "_" + name, name + " " + name,
            [=](double a, double, double) { return compute(a); });
    table.alias({"s_" + stem + "_" + name}, stem + "_" + name);
  };
  const double belowOne = decode(type, encode(type, 1) - 1);
  function("trunc", [](double a) { return std::trunc(a); });
  function("floor", [](double a) { return std::floor(a); });
  function("ceil", [](double a) { return std::ceil(a); });
  function("rndne", [](double a) { return std::nearbyint(a); });
  function("fract", [=](double a) { return std::min(a - std::floor(a), belowOne); });
  function("rcp", [](double a) { return 1 / a; });
  function("rcp_iflag", [](double a) { return 1 / a; });
  function("sqrt", [](double a) { return std::sqrt(a); });
  function("rsq", [](double a) { return 1 / std::sqrt(a); });
  function("exp", [](double a) { return std::exp2(a); });
  function("log", [](double a) { return std::log2(a); });
  function("sin", [](double a) { return std::sin(2 * std::numbers::pi * a); });
  function("cos", [](double a) { return std::cos(2 * std::numbers::pi * a); });
  const auto exponent = [](double a) { return std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0; };
  function("frexp_mant", [=](double a) { return std::ldexp(a, -exponent(a)); });
  const std::string integer = type.width == 16 ? "i16" : "i32";
  addReal(table, fmt::format("frexp_exp_{}_{}", integer, name), integer + " " + name,
          [=](double a, double, double) { return exponent(a); });
}

void addConversions(AluTable &table) {
  const Real same = [](double a, double, double) { return a; };
  for (const auto &[first, second] : {std::pair("f32", "i32"),
                                      {"f32", "u32"},
                                      {"f64", "i32"},
                                      {"f64", "u32"},
                                      {"f16", "i16"},
                                      {"f16", "u16"},
                                      {"f32", "f16"},
                                      {"f32", "f64"},
                                      {"f32", "bf16"}}) {
    addReal(table, fmt::format("cvt_{}_{}", first, second), fmt::format("{} {}", first, second),
            same);
    addReal(table, fmt::format("cvt_{}_{}", second, first), fmt::format("{} {}", second, first),
            same);
  }
  addReal(table, "cvt_flr_i32_f32", "i32 f32",
          [](double a, double, double) { return std::floor(a); });
  addReal(table, "cvt_rpi_i32_f32", "i32 f32",
          [](double a, double, double) { return std::floor(a + 0.5); });
  table.alias({"cvt_floor_i32_f32"}, "cvt_flr_i32_f32");
  table.alias({"cvt_nearest_i32_f32"}, "cvt_rpi_i32_f32");
  for (unsigned byte = 0; byte < 4; ++byte)
    addReal(
        table, "cvt_f32_ubyte" + std::to_string(byte), "f32 u32",
        [byte](double a, double, double) { return static_cast<uint32_t>(a) >> 8 * byte & 0xff; });
  addReal(table, "cvt_hi_f32_f16", "f32 u32",
          [](double a, double, double) { return decodeFloat(16, static_cast<uint32_t>(a) >> 16); });
  for (const std::string half : {"f16", "bf16"})
    table.add("cvt_pk_" + half + "_f32", "b32 f32 f32",
              [narrow = table.find("cvt_" + half + "_f32")](In x) {
                return concat(narrow->compute({x.b, {}, {}, x.wave, x.instruction}),
                              narrow->compute({x.a, {}, {}, x.wave, x.instruction}));
              });
  // Where rounding towards zero would differ, the IR's result is opaque.
  table.alias({"cvt_pkrtz_f16_f32", "cvt_pk_rtz_f16_f32"}, "cvt_pk_f16_f32");
}

} // namespace

void addFloatOps(AluTable &table) {
  for (const std::string type : {"f16", "bf16", "f32", "f64"}) {
    addArithmetic(table, type);
    addOrderings(table, type);
    addFunctions(table, type);
    if (type != "bf16")
      addComparisons(table, type);
  }
  addConversions(table);
}

} // namespace addrfuzz::emulator
