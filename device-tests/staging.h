// Between the oracle's launches and the runner's jobs, in both directions.
#pragma once

#include "device-tests/runner/job.h"
#include "oracle/machine.h"

namespace addrfuzz::device {

/// How many low bits of its address an object may keep, the cheapest to grant first: those within
/// the largest page, those that decide a carry at 4 GiB, and all.
inline constexpr std::array<unsigned, 3> keptBitChoices = {21, 32, 64};

/// Why HIP cannot run code for this target, if it cannot.
std::optional<std::string> whyHipCannotRun(const Target &target);

/// Makes the shared object that HIP loads. The error is one line.
std::expected<std::string, std::string> link(const std::string &objectFile);

Launch relocated(Launch launch, std::span<const uint64_t> addresses);

/// Whether it is a store beyond LDS, which the hardware drops without a fault.
inline bool isDropped(const Incident &incident) {
  return incident.kind == Incident::Kind::Stray && incident.family == Family::Ds;
}

/// What the emulator expects of the hardware if it follows `readings`.
struct Prediction {
  Readings readings; ///< Only the unsettled rules that mattered.
  Observation observation;
};

/// One for each combination of readings that can be told apart.
std::vector<Prediction> predict(const MachineCode &code, const Signature &signature,
                                const Dispatch &dispatch, const RunOptions &options = {});

/// Builds a job that backs all the memory that is said to be touched, and the memory around it.
class JobBuilder {
public:
  JobBuilder(const Launch &launch, const Dispatch &dispatch);

  /// Takes the interpreter's trace or the emulator's. An access outside the objects goes with the
  /// nearest one, unless all are far.
  template <typename Event>
  void touch(const std::vector<Event> &trace) {
    for (const Event &event : trace)
      if (event.space == Space::Global)
        touch(event.address, event.bytes, event.active);
  }

  /// `keptBits` has one number for each object.
  Job build(const Signature &signature, const Target &target, std::string linkedCode,
            std::span<const unsigned> keptBits) const;

private:
  /// From the start of each range to its end.
  using Ranges = std::multimap<int64_t, int64_t>;

  void touch(const Value &address, unsigned bytes, const Value &active);
  void addMemory(Job &job, size_t object) const;

  const Launch &launch_;
  const Dispatch &dispatch_;
  std::vector<Ranges> touched_; ///< For each object, by offset.
};

/// A byte in or around an object.
using Place = std::pair<size_t, int64_t>;
/// The bytes that a launch left other than it found them.
using Changes = std::map<Place, uint8_t>;

/// A job whose objects lie where `launch` has them.
class PlacedJob {
public:
  PlacedJob(const Job &job, const Launch &launch, const Dispatch &dispatch)
      : job_(job), launch_(launch), before_(dispatch.memories->global()) {}

  /// What the runner would report, had the GPU left memory like this.
  Changes changesIn(const Memory &after) const;
  /// Whether the GPU may fault or hang instead of running to the end.
  bool mayFault(const Observation &observation) const;
  /// Nothing if they are equal but for the bits that are set in `unspecified`; else one line.
  std::optional<std::string> difference(const Changes &wanted, const Changes &actual,
                                        const Memory *unspecified = nullptr) const;

private:
  std::optional<Place> placeOf(uint64_t address) const;
  uint64_t addressOf(const Place &place) const;

  const Job &job_;
  const Launch &launch_;
  std::unique_ptr<Memory> before_;
};

Changes changesOf(const std::vector<Bytes> &reported);
std::vector<Bytes> reportOf(const Changes &changes);

} // namespace addrfuzz::device
