// A launch as the search varies it, and what the search knows of the kernel's inputs.
#pragma once

#include "oracle/search/launch_search.h"
#include "oracle/search/uses.h"

namespace addrfuzz::search {

/// Up to 64 bits of an argument.
struct Knob {
  enum class Kind : uint8_t { Integer, Float, BFloat, LdsPointer, Pointer };

  Kind kind = Kind::Integer;
  unsigned argument = 0, byteOffset = 0, bits = 0;
  bool steers = false, perLane = false;
  std::optional<uint64_t> pinned;
};

uint64_t floatBits(const Knob &knob, double number);

/// Where in an argument or an object a pointer or a descriptor lies.
struct Holder {
  bool inArgument;
  unsigned owner; ///< The argument or the object.
  int64_t offset; ///< From the argument's start, or from where the object's pointer points.

  auto operator<=>(const Holder &) const = default;
};

struct Link {
  unsigned object;
  unsigned bytes; ///< 4 or 8 for a pointer, 16 for a descriptor.
  uint64_t skip = 0;
};

struct ObjectPlan {
  std::string name;
  Fill fill = Fill::Random;
  Fill smallFill = Fill::SmallI8; ///< For a draft with small data, if `fill` is Random.
  bool holdsIndices = false, structured = false, isDescribed = false;
  bool near = false; ///< Reached by a 32-bit pointer.
  std::optional<uint64_t> pinnedSize, pinnedAddress;
};

struct ObjectChoice {
  int64_t shift = 0; ///< Of its pointer, from a 4 GiB line.
  uint64_t records = 1 << 20;
  std::optional<uint64_t> stride;
  std::optional<Fill> fill;
};

struct Draft {
  std::vector<uint64_t> values, laneSteps; ///< For each knob.
  std::vector<ObjectChoice> objects;       ///< May be shorter than the plan's list.
  Dim3 groupSize{1, 1, 1}, groupCount{1, 1, 1};
  std::vector<Dim3> groups;
  uint64_t seed = 0;
  bool smallData = false; ///< Random data overflows most arithmetic.
};

/// How far an object reaches on either side of its pointer.
struct Extent {
  uint64_t below = 0, above = 0;
};

/// Grows as runs show which loads give pointers and what the objects hold.
class Plan {
public:
  /// Throws InputError for a pin that does not fit.
  Plan(const Kernel &kernel, const Uses &uses, const Pins &pins);

  /// Adds a pointer or descriptor to the object that is named `name`, and makes that if it is new.
  /// Says whether it was missing.
  bool link(const Holder &holder, unsigned bytes, const std::string &name, uint16_t uses);
  /// Takes note of what is loaded from an object. Says whether that changes its contents.
  bool noteContents(unsigned object, unsigned width, uint16_t uses);

  uint64_t pointerTo(unsigned object, const Draft &draft) const;
  /// As large as they can be, which costs nothing since memory is sparse.
  std::vector<Extent> roomyExtents() const;
  Launch launch(const Draft &draft, const std::vector<Extent> &extents) const;

  const Kernel &kernel;
  const Pins &pins;
  std::vector<Knob> knobs;
  std::vector<ObjectPlan> objects;
  std::map<Holder, Link> links;
  uint32_t dynamicLdsBytes = 0;
  /// The part of dynamic LDS that the first LDS argument gets; the others follow.
  uint32_t firstLdsWindow = 0, ldsWindowBytes = 0;

private:
  void addKnobs(unsigned argument, const Uses &uses);
  void applyPins();
  void planLds();
  std::vector<Word> wordsOf(const Link &link, const Draft &draft,
                            const std::vector<Extent> &extents) const;
  std::vector<Word> argument(unsigned index, const Draft &draft,
                             const std::vector<Extent> &extents) const;
};

} // namespace addrfuzz::search
