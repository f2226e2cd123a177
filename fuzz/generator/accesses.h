// One memory operation under test, through a pointer or a buffer intrinsic.
#pragma once

#include "fuzz/generator/solve.h"
#include "fuzz/generator/types.h"

namespace addrfuzz::generator {

/// How accesses reach an object.
struct Route {
  Object *object = nullptr;
  Via via = Via::Pointer;
  AddressSpace space = AddressSpace::Global;
};

struct Site {
  Route route;
  Linear offset;
  Type type;
  Recipe recipe;
};

void load(Draft &draft, const Site &site);
void store(Draft &draft, const Site &site);
/// Whether `update` can be used: the access is aligned, of an atomic's size, and the lane's own.
bool suitsAtomics(const Draft &draft, const Site &site);
void update(Draft &draft, const Site &site, bool exchanges);

/// Copies from `site` straight to `target` in LDS, which lanes fill side by side. If the site's
/// object may be written, the copy goes the other way.
void copyWithLds(Draft &draft, const Site &site, Object &lds, const Linear &target);
/// ds_append or ds_consume on a counter that has been written.
void count(Draft &draft, const Site &site);

} // namespace addrfuzz::generator
