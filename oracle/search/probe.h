// Watches a run for what makes its launch worth keeping, and for what its loads say of the inputs.
#pragma once

#include "oracle/interpreter/run.h"
#include "oracle/search/draft.h"

namespace addrfuzz::search {

/// What a step did in some lane. Wrong address arithmetic shows on just such launches.
enum Feature : uint8_t {
  Ran,
  SomeLanesOnly,
  Repeated,
  SeveralLanes,
  Negative,
  LeftNegative,
  RightNegative,
  UnsignedWrap,
  SignedWrap,
  Bit31,
  Beyond32Bits,
  CarryIntoHighHalf,
  OutsideObject,
  Unaligned,
  InGlobal,
  InLds,
  InPrivate,
  OutOfRange,
  Holds,
  Fails,
  DefiniteData,
  FeatureCount,
};

class Probe final : public interpreter::Observer {
public:
  Probe(Plan &plan, const Uses &uses);

  void start(const Draft &draft);
  void afterStep(interpreter::Run &run) override;

  /// For each step of the program, a bit for each Feature.
  std::vector<uint32_t> features;
  /// Around each object's pointer, what was accessed.
  std::vector<Extent> touched;
  /// The plan has changed, so this run's launch is out of date.
  bool learnt = false;

private:
  uint32_t featuresOf(interpreter::Run &run, const interpreter::Integer &integer) const;
  uint32_t featuresOf(interpreter::Run &run, const interpreter::Offset &offset) const;
  static uint32_t featuresOf(interpreter::Run &run, const interpreter::Select &choice);
  uint32_t followAccesses(interpreter::Run &run);
  void learnFrom(const interpreter::Run &run, const AccessEvent &event,
                 const std::vector<interpreter::Part> &parts);
  std::optional<Holder> holderAt(const interpreter::Run &run, uint64_t address) const;

  Plan &plan_;
  const Uses &uses_;
  std::vector<size_t> firstStep_; ///< For each function.
  std::vector<uint8_t> visits_;
  std::vector<uint64_t> pointers_;
  size_t function_ = 0, eventsSeen_ = 0;
};

} // namespace addrfuzz::search
