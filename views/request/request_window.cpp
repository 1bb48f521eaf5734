#include "views/request/request_window.h"

#include "base/saturating.h"
#include "base/units.h"
#include "views/request/window_notes.h"

namespace jfrview {
namespace {

// Thread samples go on while a sick JVM records nothing, and what led up to that is wanted too.
std::optional<int64_t> EndOfEventsBeforeSamples(const Recording& recording) {
  std::optional<int64_t> end;
  for (const ChunkLocation& chunk : recording.chunks) {
    if (!chunk.header.has_thread_samples()) end = std::max(end, std::optional(chunk.end()));
  }
  return end < EndOfData(recording.chunks) ? end : std::nullopt;
}

}  // namespace

StatusOr<WindowLimits> GivenLimits(const Request& request, const Recording& recording,
                                   const Clock& clock) {
  WindowLimits limits{absl::ToInt64Nanoseconds(request.max_age.value_or(absl::ZeroDuration())),
                      request.max_size.value_or(0)};
  if (clock.live_now && !request.from_end_of_data) limits.now = absl::ToUnixNanos(*clock.live_now);
  if (!request.from && !request.to) {
    const std::optional<int64_t> end = EndOfEventsBeforeSamples(recording);
    if (end && !limits.now && limits.max_age != 0)
      limits.from = SaturatingSubtract(*end, std::exchange(limits.max_age, 0));
    return limits;
  }
  if (request.from && request.max_age)
    return UsageError("from and maxage both say where the window starts. Give one of them");
  const std::vector<TimeSpan> data = CoverageOf(recording.chunks);
  const TimeOption::Surroundings around{
      std::max(limits.now.value_or(INT64_MIN), data.back().second), data, clock.zone,
      clock.live_now.has_value()};
  if (request.from && request.to) {
    std::tie(limits.from, limits.to) = TimeOption::Resolve(*request.from, *request.to, around);
  } else if (request.from) {
    limits.from = request.from->Resolve(around);
  } else {
    limits.to = request.to->Resolve(around);
  }
  if (!limits.from || !limits.to || *limits.from <= *limits.to) return limits;
  return UsageError(
      "from ({}) is after to ({}). {}", NameOfTime(*limits.from, recording, clock.zone),
      NameOfTime(*limits.to, recording, clock.zone), DescribeCoverage(recording, clock.zone));
}

StatusOr<WindowLimits> LimitsOfView(const Request& request, const Recording& recording,
                                    const Clock& clock) {
  constexpr int64_t kDefaultAge = int64_t{600} * 1'000'000'000;
  constexpr uint64_t kDefaultSize = 32 << 20;
  if (!clock.live_now || request.has_window()) return GivenLimits(request, recording, clock);
  // A JVM that has been stuck for longer than the default still has something to show.
  const int64_t now = absl::ToUnixNanos(*clock.live_now);
  const bool has_recent_data = EndOfData(recording.chunks) >= now - kDefaultAge;
  return WindowLimits{kDefaultAge, kDefaultSize,
                      has_recent_data ? std::optional(now) : std::nullopt};
}

WindowLimits LimitsBefore(const Window& window) {
  return {.from = SaturatingSubtract(window.start, SaturatingSubtract(window.end, window.start)),
          .to = window.start};
}

WindowLimits LimitsOfDayBefore(const Window& window) {
  constexpr int64_t kDay = int64_t{86'400} * 1'000'000'000;
  return {.from = SaturatingSubtract(window.start, kDay),
          .to = SaturatingSubtract(window.end, kDay)};
}

int64_t StepOf(const Window& window) {
  constexpr int64_t kSecond = 1'000'000'000;
  constexpr int64_t kDay = 86'400;
  const int64_t least = SaturatingSubtract(window.end, window.start) / (40 * kSecond);
  // From 2, since much is recorded about once a second, and each part should have some of it.
  for (const int64_t seconds :
       {2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21'600}) {
    if (seconds >= least) return seconds * kSecond;
  }
  return (least / kDay + 1) * kDay * kSecond;
}

}  // namespace jfrview
