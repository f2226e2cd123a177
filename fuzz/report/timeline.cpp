#include "fuzz/report/timeline.h"

#include <algorithm>
#include <numeric>

namespace addrfuzz {
namespace {

double secondsOf(Timestamp time) { return static_cast<double>(time) / 1000; }

/// From seconds since 1970 to seconds of the campaign.
class BusyClock {
public:
  /// `runs` are ordered by their start.
  explicit BusyClock(const std::vector<RunRecord> &runs) {
    for (const RunRecord &run : runs) {
      const double start = secondsOf(run.started), end = start + std::max(run.seconds, 0.0);
      if (spans_.empty() || start > spans_.back().end)
        spans_.push_back({start, end, total()});
      else
        spans_.back().end = std::max(spans_.back().end, end);
    }
  }

  double total() const { return spans_.empty() ? 0 : at(spans_.back().end); }

  double at(double moment) const {
    const auto after = std::ranges::upper_bound(spans_, moment, {}, &Span::start);
    if (after == spans_.begin())
      return 0;
    const Span &span = *std::prev(after);
    return span.before + std::min(moment, span.end) - span.start;
  }

private:
  struct Span {
    double start, end, before;
  };
  std::vector<Span> spans_;
};

/// Shares `amount` evenly over the steps from `from` to `to`, which may be fractions.
void spread(std::vector<double> &series, double from, double to, double amount) {
  for (auto step = static_cast<size_t>(std::max(from, 0.0));
       step < series.size() && static_cast<double>(step) < to && from < to; ++step) {
    const auto start = static_cast<double>(step);
    series[step] += amount * (std::min(to, start + 1) - std::max(from, start)) / (to - from);
  }
}

} // namespace

Timeline timelineOf(const Summary &summary, size_t steps) {
  const BusyClock clock(summary.runs);
  const std::vector<double> zeros(steps);
  Timeline timeline{clock.total(), zeros, zeros, zeros};
  if (timeline.seconds <= 0)
    return timeline;
  const double stepSeconds = timeline.seconds / static_cast<double>(steps);
  const auto stepAt = [&](double moment) {
    return std::min(static_cast<size_t>(clock.at(moment) / stepSeconds), steps - 1);
  };

  for (const SummaryFinding &finding : summary.findings)
    ++timeline.findings[stepAt(secondsOf(finding.time))];
  std::map<std::string_view, size_t> modeSteps;
  for (const RunRecord &run : summary.runs) {
    const double start = secondsOf(run.started);
    for (const auto &[mode, milliseconds] : run.modeFirstMilliseconds) {
      size_t &step = modeSteps.try_emplace(mode, steps).first->second;
      step = std::min(step, stepAt(start + static_cast<double>(milliseconds) / 1000));
    }
    std::vector<Sample> samples = run.samples;
    samples.push_back({run.seconds, run.tally.accesses});
    Sample last;
    for (const Sample &sample : samples) {
      // Work is counted when its batch ends, so shorter spans would only show noise.
      if (&sample != &samples.back() && sample.seconds < last.seconds + 4)
        continue;
      spread(timeline.accessesPerSecond, clock.at(start + last.seconds) / stepSeconds,
             clock.at(start + sample.seconds) / stepSeconds,
             static_cast<double>(sample.accesses - last.accesses) / stepSeconds);
      last = sample;
    }
  }
  for (const auto &[mode, step] : modeSteps)
    ++timeline.modes[step];
  for (std::vector<double> *series : {&timeline.findings, &timeline.modes})
    std::partial_sum(series->begin(), series->end(), series->begin());
  return timeline;
}

} // namespace addrfuzz
