#include "oracle/interpreter/races.h"

#include "value/lanes.h"

#include <algorithm>

namespace addrfuzz::interpreter {
namespace {

/// The work-items whose accesses are not ordered before a new one.
struct Rivals {
  bool otherWaves = false;
  uint64_t lanes = 0; ///< Of the same wave.

  bool any() const { return otherWaves || lanes != 0; }
  bool anyBut(uint64_t own) const {
    return otherWaves || (lanes != 0 && !std::has_single_bit(lanes | own));
  }
};

/// Who made one kind of access to a granule. Waves run one after the other between barriers, so
/// only the last needs its lanes kept.
class Party {
public:
  Rivals rivalsAt(const Moment &now) const {
    if (lanes_ == 0)
      return {};
    if (last_.group != now.group)
      return {true};
    if (last_.groupEpoch != now.groupEpoch)
      return {otherGroups_};
    if (last_.wave != now.wave)
      return {true};
    return {otherGroups_ || otherWaves_, last_.waveEpoch == now.waveEpoch ? lanes_ : 0};
  }

  void add(const Moment &now, uint64_t lanes) {
    if (lanes_ != 0) {
      otherGroups_ |= last_.group != now.group;
      otherWaves_ = last_.groupEpoch == now.groupEpoch && (otherWaves_ || last_.wave != now.wave);
    }
    lanes_ = rivalsAt(now).lanes | lanes;
    last_ = now;
  }

private:
  Moment last_;
  uint64_t lanes_ = 0;
  bool otherWaves_ = false, otherGroups_ = false;
};

struct Granule {
  uint64_t address = 0;
  Party writers, readers, atomics;
  std::optional<uint64_t> value; ///< None if it is vague.
  bool overwritten = false; ///< The writers stored another value before, with no barrier since.
  bool contended = false, orderMatters = false;
  const LoggedAccess *lastUpdate = nullptr;

  // The access in hand.
  uint64_t lanes = 0;
  std::optional<uint64_t> newValue;
};

bool commutes(AtomicOp op) {
  using enum AtomicOp;
  return op == Add || op == Sub || op == And || op == Or || op == Xor || op == SMin || op == SMax ||
         op == UMin || op == UMax;
}

bool read(Granule &granule, const Moment &now) {
  if (granule.atomics.rivalsAt(now).anyBut(granule.lanes))
    return false;
  const Rivals writers = granule.writers.rivalsAt(now);
  // A work-item may read back what it and others stored alike.
  if (writers.any())
    return (granule.lanes & ~writers.lanes) == 0;
  granule.readers.add(now, granule.lanes);
  return true;
}

bool write(Granule &granule, const Moment &now) {
  if (granule.readers.rivalsAt(now).anyBut(granule.lanes) ||
      granule.atomics.rivalsAt(now).anyBut(granule.lanes))
    return false;
  const Rivals writers = granule.writers.rivalsAt(now);
  const bool same = granule.value == granule.newValue;
  // Lanes in lockstep may overwrite what they stored together.
  const bool together = !writers.otherWaves && (writers.lanes & ~granule.lanes) == 0;
  if (!together && (!same || granule.overwritten))
    return false;
  granule.overwritten = writers.any() && (granule.overwritten || !same);
  granule.value = granule.newValue;
  granule.writers.add(now, granule.lanes);
  return true;
}

bool update(Granule &granule, const LoggedAccess &access) {
  const Moment &now = access.moment;
  if (granule.writers.rivalsAt(now).anyBut(granule.lanes) ||
      granule.readers.rivalsAt(now).anyBut(granule.lanes))
    return false;
  granule.contended |=
      granule.atomics.rivalsAt(now).anyBut(granule.lanes) || !std::has_single_bit(granule.lanes);
  granule.atomics.add(now, granule.lanes);
  const LoggedAccess *last = std::exchange(granule.lastUpdate, &access);
  granule.orderMatters |=
      !commutes(access.atomicOp) ||
      (last && (last->atomicOp != access.atomicOp || last->bytes != access.bytes));
  return true;
}

class Granules {
public:
  /// Granules are as large as the accesses' sizes and addresses allow.
  explicit Granules(const std::vector<LoggedAccess> &log) {
    uint64_t lowBitsUsed = 8, writes = 0;
    for (const LoggedAccess &access : log) {
      lowBitsUsed |= access.bytes;
      for (const unsigned lane : lanesOf(access.lanes))
        lowBitsUsed |= access.address.lane(lane);
      if (access.kind != AccessKind::Load)
        writes += uint64_t{access.bytes} * std::popcount(access.lanes.mask());
    }
    size_ = 1U << std::countr_zero(lowBitsUsed);
    table_.resize(std::bit_ceil(2 * writes / size_ + 2));
    granules_.reserve(writes / size_);
  }

  unsigned size() const { return size_; }
  const std::vector<Granule> &all() const { return granules_; }

  Granule *find(uint64_t address, bool create) {
    const size_t mask = table_.size() - 1;
    for (size_t at = (address * 0x9e37'79b9'7f4a'7c15 >> 32) & mask;; at = (at + 1) & mask) {
      if (table_[at] == 0) {
        if (!create)
          return nullptr;
        granules_.emplace_back().address = address;
        table_[at] = granules_.size();
      }
      if (Granule &granule = granules_[table_[at] - 1]; granule.address == address)
        return &granule;
    }
  }

private:
  unsigned size_;
  std::vector<uint32_t> table_;
  std::vector<Granule> granules_;
};

/// Gives the lane that races, if one does.
std::optional<unsigned> replay(const LoggedAccess &access, Granules &granules,
                               std::vector<Granule *> &touched) {
  touched.clear();
  const uint64_t valueMask = lowBits(8 * granules.size());
  for (const unsigned lane : lanesOf(access.lanes)) {
    for (unsigned at = 0; at < access.bytes; at += granules.size()) {
      Granule *granule =
          granules.find(access.address.lane(lane) + at, access.kind != AccessKind::Load);
      if (!granule)
        continue;
      std::optional<uint64_t> value;
      if (access.kind == AccessKind::Store && (access.vague.lane(lane) >> 8 * at & 1) == 0)
        value = access.data.lane(lane) >> 8 * at & valueMask;
      if (granule->lanes == 0)
        touched.push_back(granule);
      else if (granule->newValue != value)
        return lane;
      granule->lanes |= uint64_t{1} << lane;
      granule->newValue = value;
    }
  }
  for (Granule *granule : touched) {
    const bool ordered = access.kind == AccessKind::Load    ? read(*granule, access.moment)
                         : access.kind == AccessKind::Store ? write(*granule, access.moment)
                                                            : update(*granule, access);
    if (!ordered)
      return std::countr_zero(granule->lanes);
    granule->lanes = 0;
  }
  return std::nullopt;
}

/// The common case, which needs no table: each lane of one wave keeps to a range of its own.
bool lanesKeepApart(const std::vector<LoggedAccess> &log) {
  LaneArray begin, end{};
  begin.fill(UINT64_MAX);
  for (const LoggedAccess &access : log) {
    if (access.moment.wave != log[0].moment.wave || access.moment.group != log[0].moment.group)
      return false;
    for (const unsigned lane : lanesOf(access.lanes)) {
      begin[lane] = std::min(begin[lane], access.address.lane(lane));
      end[lane] = std::max(end[lane], access.address.lane(lane) + access.bytes);
    }
  }
  uint64_t reached = 0;
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    if (begin[lane] < reached)
      return false;
    reached = std::max(reached, end[lane]);
  }
  return true;
}

} // namespace

std::optional<Race> findRace(const std::vector<LoggedAccess> &log, Contention &contention) {
  const auto isLoad = [](const LoggedAccess &access) { return access.kind == AccessKind::Load; };
  if (std::ranges::all_of(log, isLoad) || lanesKeepApart(log))
    return std::nullopt;
  // Only bytes that are written at some time get a granule, and early reads must find theirs.
  Granules granules(log);
  for (auto access = std::ranges::find_if(log, isLoad); access != log.end(); ++access)
    if (!isLoad(*access))
      for (const unsigned lane : lanesOf(access->lanes))
        for (unsigned at = 0; at < access->bytes; at += granules.size())
          granules.find(access->address.lane(lane) + at, true);

  std::vector<Granule *> touched;
  for (const LoggedAccess &access : log)
    if (const auto lane = replay(access, granules, touched))
      return Race{&access, *lane};
  for (const Granule &granule : granules.all())
    if (granule.contended)
      for (unsigned at = 0; at < granules.size(); ++at)
        contention.try_emplace(granule.address + at, true).first->second &= !granule.orderMatters;
  return std::nullopt;
}

} // namespace addrfuzz::interpreter
