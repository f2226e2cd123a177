// Builds an integer expression from the top down, so that it has a value chosen beforehand. Each
// step picks an operation and works out what its operand must be; the last operand is an input.
#pragma once

#include "fuzz/generator/integers.h"

namespace addrfuzz::generator {

/// A narrow index that a pointer's last step adds.
struct GivenIndex {
  unsigned width = 0;
  bool isSigned = false;
  uint64_t stride = 1;
  Linear steps;
};

/// How to build one address. The same recipe for a nearby value gives an expression of the same
/// shape, which shares what it can with the first.
struct Recipe {
  Choices choices;
  unsigned depth = 0; ///< Steps left.
  unsigned sharedDepth =
      0; ///< From here down, a constant is added to an earlier value if it can be.
  unsigned sharesSince = 0; ///< Values with a lower serial are not used.
  uint64_t unit = 1;        ///< Constants are multiples of it.
  bool tame = false;        ///< Partial sums do not wrap, so that flags hold.
  bool hidesConstants = false;
  bool sharesPointers = true; ///< If not, related accesses differ in an index.
  uint64_t distance = 0;      ///< From the first of the related accesses, until a step takes it.

  const GivenIndex *index = nullptr;

  /// For an operand.
  Recipe deeper();
  /// For an index of its own within a pointer.
  Recipe forIndex(uint64_t stride);
};

Recipe newRecipe(Draft &draft, uint64_t unit);

/// A constant to split off an address. At most `limit`, but unless `tame` it may be negative.
uint64_t splitConstant(Draft &draft, Recipe &recipe, uint64_t limit);

const Integer &solve(Draft &draft, unsigned width, const Linear &want, Recipe recipe);

} // namespace addrfuzz::generator
