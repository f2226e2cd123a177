// Every probability and limit of the generator. Chances are percentages; weights are relative.
#pragma once

#include "fuzz/generator/feature.h"
#include "isa/target.h"

namespace addrfuzz::policy {

struct FeatureRow {
  Feature feature;
  std::string_view name;
  unsigned on;  ///< The chance that a kernel may use it.
  unsigned use; ///< The chance that it is then used where it could be. For a family, its weight.
  bool inReference = true; ///< The reference selector compiles it.
  unsigned firstRelease = 15;
  GenerationSet generations = allAmdgcn;
};

const FeatureRow &rowOf(Feature feature);

// Kernels.
inline constexpr unsigned accessesPerKernel[] = {2, 4, 8, 12, 16, 16, 24, 24, 32, 32};
inline constexpr unsigned smallGroupSizes[] = {1, 1, 1, 2, 8, 16};
inline constexpr unsigned twoWaves = 4, statesGroupSize = 60, exactGroupSize = 40;
inline constexpr unsigned flagChances[] = {30, 70, 100};
inline constexpr unsigned maxNesting = 2, maxStatementsInRegion = 3, attemptsPerAccess = 4;
inline constexpr unsigned laneFromMbcnt = 15, elseBranch = 40, readsBackNow = 50;
inline constexpr unsigned argumentPaddings[] = {24, 28, 32, 32}; ///< Dwords.
inline constexpr unsigned minTrips = 2, maxTrips = 4, pointerInduction = 50, countsUpToZero = 25;

// Groups of related accesses.
inline constexpr unsigned groupSizes[] = {2, 2, 2, 3, 3, 4, 4, 6, 8};
inline constexpr unsigned sameType = 75, sameRecipe = 85, descending = 30;
enum class Distance : uint8_t { Adjacent, Elements, Rows, NearLimit };
inline constexpr unsigned distanceWeights[] = {30, 15, 20, 35};
inline constexpr unsigned writesGlobal = 35, readsBackGlobal = 25, smemFromGlobal = 25;
inline constexpr unsigned perLaneSmem = 20, perLaneScalarBuffer = 35, loadsAmongStores = 15;
inline constexpr unsigned sharesConstantAddress = 65;
inline constexpr unsigned sharesPointers = 50, constantTakesDistance = 50, sharesWithOthers = 60;
inline constexpr unsigned reusesObject = 50, constantPosition = 35, sharedLowBits = 50;
inline constexpr unsigned negativeSlope = 15, oddSlope = 15, permutedLanes = 25;
inline constexpr unsigned maxSlopeShift = 3, lowerAlignment = 20, statesArgumentAlignment = 25;
inline constexpr unsigned loadsPerOutput = 6, repeatsExposed = 60;
inline constexpr unsigned weakExchange = 35, exchangeSucceeds = 40, dropsAtomicResult = 25;

// Expressions.
inline constexpr unsigned pointerDepths[] = {0, 1, 1, 2, 2, 2, 3, 3, 4};
inline constexpr unsigned integerDepths[] = {0, 0, 1, 1, 1, 2, 2, 3};
inline constexpr unsigned freeDepths[] = {1, 2, 2, 3, 3, 4};
inline constexpr unsigned tame = 35, constantOperand = 65, keepsConstant = 85, negative = 35;
inline constexpr unsigned hidesConstants = 75, freshPointerArgument = 75, extendsFirst = 60;
inline constexpr unsigned typedStride = 70, implicitExtension = 30, leadingZeroIndex = 10;
inline constexpr unsigned scalesByArgument = 15, scalesByShift = 60, reusesValue = 40;
inline constexpr unsigned twinArms = 25, earlierDecoy = 35, hidesFlatOrigin = 75;
inline constexpr unsigned narrowWidths[] = {8, 8, 16, 16, 32, 32, 32, 32};
inline constexpr unsigned maxCandidates = 48; ///< How far back an equal value is looked for.
enum class PointerStep : uint8_t { Constant, Term, Index };
inline constexpr unsigned pointerStepWeights[] = {45, 30, 25};
enum class IntegerStep : uint8_t { Add, Sub, SubFrom, Term, Scale, Resize, Bits, Shift, Select };
inline constexpr unsigned integerStepWeights[] = {30, 6, 10, 12, 10, 18, 12, 4, 4};
enum class FreeStep : uint8_t { Add, Sub, SubFrom, Scale, Resize, Bits, Shift, Select, Other };
inline constexpr unsigned freeStepWeights[] = {30, 6, 8, 10, 30, 12, 6, 4, 6};
enum class Magnitude : uint8_t { Small, NearPower, BelowPower };
inline constexpr unsigned magnitudeWeights[] = {25, 50, 25};
/// Instruction fields are at most this wide; wider constants are drawn more rarely.
inline constexpr unsigned fieldBits = 25, beyondFields = 15, maxConstantBits = 33;

// Memory.
inline constexpr uint64_t smallObjectBytes = 2048, maxFreeSpan = uint64_t{1} << 33;
inline constexpr uint64_t maxWrappedSpan = uint64_t{1} << 34; ///< A 32-bit index of dwords.
inline constexpr uint64_t gdsBytes = 16384, frameBytes = 120'000, dynamicStackBytes = 8192;
inline constexpr uint64_t registerFrameBytes = 400; ///< On R600, a dword in each register.
inline constexpr unsigned maxObjects = 100, maxAlignmentBits = 12;
inline constexpr unsigned defaultHighBits = 30;
/// An alloca this small can be promoted to a vector, which registers then index.
inline constexpr unsigned tinyAlloca = 15, tinyAllocaBytes = 64;
inline constexpr unsigned recordBytes[] = {64, 64, 80, 128, 256, 1040, 4096, 8192, 16320};

// Register pressure.
inline constexpr unsigned holdsScalars = 70, limitsRegisters = 85;
inline constexpr unsigned scalarBudgets[] = {32, 40, 48}, vectorBudgets[] = {24, 32, 48};
inline constexpr unsigned allScalars = 106;

// Steering away from bugs that are already found.
inline constexpr unsigned steeringMemory = 4096; ///< Kernels.
inline constexpr unsigned hitsBeforeSteering = 3, shareOfHits = 85, byChance = 3;
/// Features are avoided this many times as often as they lead to their bug, up to the limit.
inline constexpr unsigned steeringGain = 6, maxAvoidance = 90;
/// A crash also costs the compile of the kernels beside it.
inline constexpr unsigned crashSteeringGain = 30;

// Modules.
inline constexpr unsigned otherMode = 35; ///< Wave64 or flat scratch, where it is not the default.
inline constexpr std::string_view levels[] = {"", "-O0", "-O1", "-O3"};
inline constexpr unsigned levelWeights[] = {76, 8, 6, 10};
inline constexpr std::string_view pipelines[] = {"", "default<O2>", "default<O3>", "instcombine"};
inline constexpr unsigned pipelineWeights[] = {88, 4, 4, 4};

} // namespace addrfuzz::policy
