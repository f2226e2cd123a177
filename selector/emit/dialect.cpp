#include "selector/emit/dialect.h"

namespace addrfuzz {
namespace {

constexpr Dialect gfx6 = {.add = "v_add_i32",
                          .addWithCarry = "v_addc_u32",
                          .subtract = "v_sub_i32",
                          .subtractWithBorrow = "v_subb_u32",
                          .atomicReturn = " glc",
                          .coherentLoad = " glc",
                          .waitScalar = "s_waitcnt 0",
                          .waitVector = "s_waitcnt 0",
                          .barrier = "s_barrier"};

/// Each generation, as what it changed in an earlier one.
constexpr Dialect changed(Dialect dialect, void (*change)(Dialect &)) {
  change(dialect);
  return dialect;
}

constexpr Dialect gfx8 = changed(gfx6, [](Dialect &d) {
  d.add = "v_add_u32";
  d.subtract = "v_sub_u32";
});
constexpr Dialect gfx9 = changed(gfx8, [](Dialect &d) {
  d.add = "v_add_co_u32";
  d.addWithCarry = "v_addc_co_u32";
  d.subtract = "v_sub_co_u32";
  d.subtractWithBorrow = "v_subb_co_u32";
});
constexpr Dialect gfx942 = changed(gfx9, [](Dialect &d) {
  d.atomicReturn = " sc0";
  d.coherentLoad = d.coherentStore = " sc1";
});
constexpr Dialect gfx10 = changed(gfx9, [](Dialect &d) {
  d.addWithCarry = "v_add_co_ci_u32";
  d.subtractWithBorrow = "v_sub_co_ci_u32";
  d.coherentLoad = " glc dlc";
  d.waitVector = "s_waitcnt 0\n\ts_waitcnt_vscnt null, 0";
});
constexpr Dialect gfx11 = changed(gfx10, [](Dialect &d) { d.coherentLoad = " glc"; });
constexpr Dialect gfx12 = changed(gfx11, [](Dialect &d) {
  d.atomicReturn = " th:TH_ATOMIC_RETURN";
  d.coherentLoad = d.coherentStore = d.coherentAtomic = " scope:SCOPE_DEV";
  d.waitScalar = "s_wait_kmcnt 0";
  d.waitVector = "s_wait_loadcnt_dscnt 0\n\ts_wait_storecnt 0";
  d.barrier = "s_barrier_signal -1\n\ts_barrier_wait -1";
});

/// From gfx6 on, in the order of the enumeration.
constexpr Dialect dialects[] = {gfx6,   gfx6,  gfx8,  gfx9,  gfx9,  gfx942,
                                gfx942, gfx10, gfx10, gfx11, gfx12, gfx12};

} // namespace

const Dialect &dialectOf(Generation generation) {
  return dialects[static_cast<size_t>(generation) - static_cast<size_t>(Generation::Gfx6)];
}

} // namespace addrfuzz
