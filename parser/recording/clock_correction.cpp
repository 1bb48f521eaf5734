#include "parser/recording/clock_correction.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

namespace jfrview {
namespace {

// A smaller disagreement between two readings is spread over the time between them.
constexpr double kSmallestStep = 1e9;
// A frequency that is wrong by less than this leaves durations as the JDK shows them.
constexpr double kSmallestRateError = 0.01;
// NTP's limit.
constexpr double kLargestSlew = 0.0005;

double Since(int64_t later, int64_t earlier) {
  return static_cast<double>(SaturatingSubtract(later, earlier));
}

// The clock of some chunks that one JVM wrote with no break between them.
class RunClock {
 public:
  RunClock(std::span<ChunkLocation* const> run, std::optional<absl::Time> now)
      : run_(run), nominal_(run.front()->header.ticks_per_nano) {
    for (const ChunkLocation* chunk : run) {
      Add({chunk->header.start_ticks, chunk->header.start});
      // The next chunk's start is the same moment, read exactly.
      const size_t count = chunk->clock_readings.size() - (chunk == run.back() ? 0 : 1);
      for (const ClockReading& reading : std::span(chunk->clock_readings).first(count))
        Add(reading, chunk->clock_readings.size() > 1);
    }
    MeasureSpeed();
    if (is_behind_ && now) AddPresent(*now);
    PlacePoints();
  }

  void Apply() const {
    auto step = whole_.steps.begin();
    for (size_t i = 0; i < run_.size(); ++i) {
      ChunkLocation& chunk = *run_[i];
      const bool is_last = i + 1 == run_.size();
      CorrectedClock clock = Slice(chunk.header.start_ticks,
                                   is_last ? EndOf(chunk).ticks : run_[i + 1]->header.start_ticks);
      if (is_last && !is_behind_) clock.end = std::max(clock.points.front().time, chunk.header.end);
      for (; step != whole_.steps.end() && (is_last || step->time < clock.end); ++step)
        clock.steps.push_back(*step);
      const auto is_off = [&](const CorrectedClock::Point& point) {
        return Distance(point.time, chunk.header.TicksToTime(point.ticks)) > kClockTolerance;
      };
      if (clock.ticks_per_nano != nominal_ || !clock.steps.empty() ||
          std::ranges::any_of(clock.points, is_off))
        chunk.corrected = std::make_shared<const CorrectedClock>(std::move(clock));
    }
  }

 private:
  static const ClockReading& EndOf(const ChunkLocation& chunk) {
    return chunk.clock_readings.back();
  }

  // By the header's frequency, and by the wall clock.
  double Counted(const ClockReading& from, const ClockReading& to) const {
    return Since(to.ticks, from.ticks) / nominal_;
  }
  static double Shown(const ClockReading& from, const ClockReading& to) {
    return Since(to.time, from.time);
  }

  // The system's own nanoseconds can hardly drift from its wall clock.
  double LargestDrift(const ClockReading& to) const {
    return nominal_ == 1 && !to.is_steady ? kLargestSlew : kSmallestRateError;
  }
  bool Agree(double shown, double elapsed, const ClockReading& to) const {
    return shown >= 0 && std::abs(shown - elapsed) <= kSmallestStep + LargestDrift(to) * elapsed;
  }

  // Whether a wrong frequency can explain the two. HotSpot takes that of a processor's counter from
  // the processor's name, and real recordings have it wrong by 28%.
  bool MayBeDrift(const ClockReading& from, const ClockReading& to) const {
    const double ratio = Counted(from, to) / Shown(from, to);
    return std::abs(ratio - 1) <= LargestDrift(to) ||
           ((to.is_steady || nominal_ != 1) && ratio >= 0.5 && ratio <= 2);
  }

  void Add(ClockReading reading, bool has_flushes = false) {
    const std::optional<ClockReading> previous = std::exchange(previous_, reading);
    if (!previous) return readings_.push_back(reading);
    const ClockReading& last = readings_.back();
    if (reading.ticks <= last.ticks) return;
    // From JDK 17 on, a clock that was set back stands still until it has caught up.
    const double advance = Shown(*previous, reading);
    const bool stands = advance >= 0 && advance < Counted(*previous, reading) / 1000;
    const double lead = Shown(last, reading) - Counted(last, reading);
    if (is_behind_) stood_until_.insert(reading.ticks);
    // A chunk that was slow to close looks like a step back, unless flushes show that it is none.
    const bool lags = !reading.is_exact && lead < -kSmallestStep && !MayBeDrift(last, reading);
    if (lags && has_flushes && !stands && !is_behind_) return;
    is_behind_ = lags || (stands && lead < -kSmallestStep / 2);
    is_frequency_right_ |= Counted(last, reading) > 10 * kSmallestStep &&
                           std::abs(lead) <= kSmallestRateError * Counted(last, reading);
    const bool drifts = nominal_ != 1 && std::abs(lead) > kClockTolerance &&
                        std::abs(lead) < kSmallestRateError * Counted(last, reading);
    if (!stands && !is_behind_ && (reading.is_exact || drifts || std::abs(lead) > kSmallestStep))
      readings_.push_back(reading);
  }

  // By the median over time, since some of the disagreements may be steps. Both results are
  // rounded, so that the next flush does not change what the agent has cached.
  void MeasureSpeed() {
    std::vector<std::pair<double, double>> speeds;
    for (size_t i = 1; i < readings_.size(); ++i) {
      const ClockReading& from = readings_[i - 1];
      const ClockReading& to = readings_[i];
      if (stood_until_.contains(to.ticks) || !MayBeDrift(from, to)) continue;
      speeds.emplace_back(Counted(from, to) / Shown(from, to), Counted(from, to));
    }
    // A wrong frequency shows all the time, so what differs from a right one is a step.
    if (is_frequency_right_)
      std::erase_if(speeds,
                    [](const auto& one) { return std::abs(one.first - 1) > kSmallestRateError; });
    double total = 0;
    for (const auto& [speed, length] : speeds) total += length;
    std::ranges::sort(speeds);
    double below = 0;
    for (const auto& [speed, length] : speeds) {
      if (below < total / 2) speed_ = std::round(speed * 1e5) / 1e5;
      below += length;
    }
    const double error = std::abs(speed_ - 1);
    const bool is_wrong = error > kSmallestRateError && error * total > kSmallestStep;
    whole_.ticks_per_nano = is_wrong ? nominal_ * std::round(speed_ * 1e3) / 1e3 : nominal_;
  }

  // The data cannot be newer than the present, or than its file.
  void AddPresent(absl::Time now) {
    ClockReading present{EndOf(*run_.back()).ticks, absl::ToUnixNanos(now)};
    if (const auto file = run_.back()->Open(); file.ok())
      present.time = std::min(present.time, (*file)->LastModified());
    const ClockReading& last = readings_.back();
    if (Shown(last, present) >= Counted(last, present) / speed_ - kSmallestStep) return;
    stood_until_.insert(present.ticks);
    readings_.push_back(present);
  }

  // From the newest reading back, since a step back shows that the earlier times were too late.
  void PlacePoints() {
    std::vector<CorrectedClock::Point>& points = whole_.points;
    const ClockReading& newest = readings_.back();
    points.push_back({newest.ticks, newest.time});
    const int64_t end_ticks = EndOf(*run_.back()).ticks;
    if (is_behind_ && newest.ticks < end_ticks)
      whole_.steps.push_back({newest.time, 0, whole_.NanosOf(Distance(end_ticks, newest.ticks))});
    for (size_t i = readings_.size() - 1; i > 0; --i) {
      const ClockReading& from = readings_[i - 1];
      const ClockReading& to = readings_[i];
      const int64_t shown = SaturatingSubtract(to.time, from.time);
      const double counted = Counted(from, to) / speed_;
      const bool is_step =
          !Agree(Shown(from, to), counted, to) ||
          (stood_until_.contains(to.ticks) && Shown(from, to) < counted - kSmallestStep);
      const int64_t elapsed = is_step ? SaturatingCast(counted) : shown;
      const int64_t time = SaturatingSubtract(points.back().time, elapsed);
      points.push_back({from.ticks, time});
      if (from.time < time) {
        whole_.steps.push_back({time, SaturatingSubtract(time, from.time), elapsed});
        points.push_back({from.ticks, from.time});
      } else if (shown < elapsed) {
        whole_.steps.push_back({time, SaturatingSubtract(shown, elapsed), elapsed});
      }
    }
    std::ranges::reverse(points);
    std::ranges::reverse(whole_.steps);
  }

  // A step forward at `first` is before the slice, and one at `last` is after it.
  CorrectedClock Slice(int64_t first, int64_t last) const {
    using Point = CorrectedClock::Point;
    CorrectedClock slice{{{first, whole_.TimeOf(first)}}, whole_.ticks_per_nano};
    auto point = std::ranges::upper_bound(whole_.points, first, {}, &Point::ticks);
    for (; point != whole_.points.end() && point->ticks < last; ++point)
      slice.points.push_back(*point);
    const bool is_reading = point != whole_.points.end() && point->ticks == last;
    slice.points.push_back(is_reading ? *point : Point{last, whole_.TimeOf(last)});
    slice.end = slice.points.back().time;
    return slice;
  }

  std::span<ChunkLocation* const> run_;
  const double nominal_;
  // Those that can be believed.
  std::vector<ClockReading> readings_;
  std::optional<ClockReading> previous_;
  // The newest reading shows less time than has passed, but not where the wall clock is.
  bool is_behind_ = false;
  // The two clocks have agreed for a while.
  bool is_frequency_right_ = false;
  // The ticks of the readings that follow such a one.
  std::set<int64_t> stood_until_;
  // Of the tick counter, as a multiple of what its frequency says.
  double speed_ = 1;
  CorrectedClock whole_;
};

bool Continues(const ChunkLocation& earlier, const ChunkLocation& later) {
  return later.header.start == earlier.header.stored_end &&
         later.header.start_ticks > earlier.header.start_ticks &&
         later.header.ticks_per_second == earlier.header.ticks_per_second;
}

// Datadog's profiler has no readings, but takes its frequency from the JVM beside it.
void BorrowRates(std::span<ChunkLocation> chunks) {
  constexpr size_t kReach = 4;
  for (size_t i = 0; i < chunks.size(); ++i) {
    const ChunkHeader& header = chunks[i].header;
    if (!chunks[i].clock_readings.empty() || header.ticks_per_nano == 1) continue;
    for (size_t j = i - std::min(i, kReach); j < std::min(chunks.size(), i + kReach + 1); ++j) {
      const ChunkLocation& other = chunks[j];
      if (other.clock_readings.empty() || other.corrected == nullptr ||
          other.corrected->ticks_per_nano == header.ticks_per_nano ||
          other.header.ticks_per_second != header.ticks_per_second || other.end() <= header.start ||
          other.start() >= header.end)
        continue;
      chunks[i].corrected = std::make_shared<const CorrectedClock>(CorrectedClock{
          {{header.start_ticks, header.start}}, other.corrected->ticks_per_nano, header.end});
    }
  }
}

}  // namespace

void CorrectClocks(std::span<ChunkLocation> chunks, std::optional<absl::Time> now) {
  std::map<int, std::vector<ChunkLocation*>> run_of_stream;
  for (ChunkLocation& chunk : chunks) {
    chunk.corrected = nullptr;
    if (chunk.clock_readings.empty()) continue;
    std::vector<ChunkLocation*>& run = run_of_stream[chunk.origin.stream];
    if (!run.empty() && !Continues(*run.back(), chunk)) {
      RunClock(run, std::nullopt).Apply();
      run.clear();
    }
    run.push_back(&chunk);
  }
  for (const auto& [stream, run] : run_of_stream) RunClock(run, now).Apply();
  BorrowRates(chunks);
}

}  // namespace jfrview
