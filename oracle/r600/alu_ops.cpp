// The integer operations. Comparisons give all ones, and shifts take the low five bits of the
// amount.
#include "oracle/r600/program.h"

#include <algorithm>

namespace addrfuzz::r600 {
namespace {

using V = const Value &;

constexpr bool fifthSlot = true;

Value unsigned24(V value) { return value & 0xff'ffff; }
Value signed24(V value) { return sext(trunc(value, 24), 32); }
Value maskOf(V width) { return shl(u32(1), width & 31) - 1; }
Value positionOr(V value, V position) { return select(ne(value, 0), position, UINT32_MAX); }

Value signedField(V value, V offset, V width) {
  const Value unused = u32(32) - (width & 31);
  return ashr(shl(ashr(value, offset & 31), unused), unused);
}

constexpr AluOp ops[] = {
    {"MOV", 1, [](V a, V, V) { return a; }},
    {"MOVA_INT", 1, [](V a, V, V) { return a; }},
    {"NOT_INT", 1, [](V a, V, V) { return ~a; }},
    {"BCNT_INT", 1, [](V a, V, V) { return countOnes(a); }},
    {"FFBH_UINT", 1, [](V a, V, V) { return positionOr(a, countLeadingZeros(a)); }},
    {"FFBL_INT", 1, [](V a, V, V) { return positionOr(a, countTrailingZeros(a)); }},
    {"LDS_READ_RET", 1, [](V a, V, V) { return a; }, false, 4},
    {"LDS_USHORT_READ_RET", 1, [](V a, V, V) { return zext(a, 32); }, false, 2},
    {"LDS_SHORT_READ_RET", 1, [](V a, V, V) { return sext(a, 32); }, false, 2},
    {"LDS_UBYTE_READ_RET", 1, [](V a, V, V) { return zext(a, 32); }, false, 1},
    {"LDS_BYTE_READ_RET", 1, [](V a, V, V) { return sext(a, 32); }, false, 1},
    {"LDS_WRITE", 2, nullptr, false, 4},
    {"LDS_SHORT_WRITE", 2, nullptr, false, 2},
    {"LDS_BYTE_WRITE", 2, nullptr, false, 1},
    {"ADD_INT", 2, [](V a, V b, V) { return a + b; }},
    {"SUB_INT", 2, [](V a, V b, V) { return a - b; }},
    {"ADDC_UINT", 2, [](V a, V b, V) { return zext(addOverflowsUnsigned(a, b), 32); }},
    {"SUBB_UINT", 2, [](V a, V b, V) { return zext(ult(a, b), 32); }},
    {"AND_INT", 2, [](V a, V b, V) { return a & b; }},
    {"OR_INT", 2, [](V a, V b, V) { return a | b; }},
    {"XOR_INT", 2, [](V a, V b, V) { return a ^ b; }},
    {"LSHL", 2, [](V a, V b, V) { return shl(a, b & 31); }},
    {"LSHR", 2, [](V a, V b, V) { return lshr(a, b & 31); }},
    {"ASHR", 2, [](V a, V b, V) { return ashr(a, b & 31); }},
    {"MIN_INT", 2, [](V a, V b, V) { return smin(a, b); }},
    {"MAX_INT", 2, [](V a, V b, V) { return smax(a, b); }},
    {"MIN_UINT", 2, [](V a, V b, V) { return umin(a, b); }},
    {"MAX_UINT", 2, [](V a, V b, V) { return umax(a, b); }},
    {"SETE_INT", 2, [](V a, V b, V) { return sext(eq(a, b), 32); }},
    {"SETNE_INT", 2, [](V a, V b, V) { return sext(ne(a, b), 32); }},
    {"SETGT_INT", 2, [](V a, V b, V) { return sext(sgt(a, b), 32); }},
    {"SETGE_INT", 2, [](V a, V b, V) { return sext(sge(a, b), 32); }},
    {"SETGT_UINT", 2, [](V a, V b, V) { return sext(ugt(a, b), 32); }},
    {"SETGE_UINT", 2, [](V a, V b, V) { return sext(uge(a, b), 32); }},
    {"BFM_INT", 2, [](V a, V b, V) { return shl(maskOf(a), b & 31); }},
    {"MULLO_INT", 2, [](V a, V b, V) { return a * b; }, fifthSlot},
    {"MULLO_UINT", 2, [](V a, V b, V) { return a * b; }, fifthSlot},
    {"MULHI_INT", 2, [](V a, V b, V) { return mulHighSigned(a, b); }, fifthSlot},
    {"MULHI", 2, [](V a, V b, V) { return mulHighUnsigned(a, b); }, fifthSlot},
    {"MUL_UINT24", 2, [](V a, V b, V) { return unsigned24(a) * unsigned24(b); }},
    {"MUL_INT24", 2, [](V a, V b, V) { return signed24(a) * signed24(b); }},
    {"MULHI_UINT24", 2, [](V a, V b, V) { return mulHighUnsigned(unsigned24(a), unsigned24(b)); }},
    {"MULHI_INT24", 2, [](V a, V b, V) { return mulHighSigned(signed24(a), signed24(b)); }},
    {"MULADD_UINT24", 3, [](V a, V b, V c) { return unsigned24(a) * unsigned24(b) + c; }},
    {"MULADD_INT24", 3, [](V a, V b, V c) { return signed24(a) * signed24(b) + c; }},
    {"CNDE_INT", 3, [](V a, V b, V c) { return select(eq(a, 0), b, c); }},
    {"CNDGT_INT", 3, [](V a, V b, V c) { return select(sgt(a, 0), b, c); }},
    {"CNDGE_INT", 3, [](V a, V b, V c) { return select(sge(a, 0), b, c); }},
    {"BFE_UINT", 3, [](V a, V b, V c) { return lshr(a, b & 31) & maskOf(c); }},
    {"BFE_INT", 3, signedField},
    {"BFI_INT", 3, [](V a, V b, V c) { return (a & b) | (~a & c); }},
    {"BIT_ALIGN_INT", 3,
     [](V a, V b, V c) { return trunc(lshr(concat(a, b), zext(c & 31, 64)), 32); }},
};

} // namespace

const AluOp *findAluOp(std::string_view name) {
  const auto *found = std::ranges::find(ops, name, &AluOp::name);
  return found == std::end(ops) ? nullptr : found;
}

} // namespace addrfuzz::r600
