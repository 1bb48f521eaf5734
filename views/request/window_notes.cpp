#include "views/request/window_notes.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/saturating.h"
#include "base/units.h"

namespace jfrview {

namespace {

// Empty if the step does not bear on the window.
std::optional<Note> StepNote(const ClockStep& step, const Window& window,
                             absl::FunctionRef<std::string(int64_t)> clock) {
  // From JDK 17 on, a step is known to the second.
  constexpr int64_t kVague = 5'000'000'000;
  const auto overlaps = [&](int64_t from, int64_t to) {
    return window.events.earliest < to && window.events.latest >= from;
  };
  const int64_t known_by = SaturatingAdd(step.time, step.uncertainty);
  const std::string amount = FormatDuration(Distance(step.amount, 0));
  if (step.amount == 0) {
    if (!overlaps(step.time, INT64_MAX)) return std::nullopt;
    return Note{NoteCode::kClock,
                fmt::format("The JVM's clock fell behind after {}, as it does when it is set back. "
                            "Later times are shown as if it had kept running.",
                            clock(step.time))};
  }
  if (step.amount < 0) {
    if (!overlaps(INT64_MIN, known_by)) return std::nullopt;
    return Note{NoteCode::kClock,
                fmt::format("The JVM's clock was set back by {} between {} and {}. Times before "
                            "that are moved back by as much, so they differ from those in logs.",
                            amount, clock(step.time), clock(known_by))};
  }
  const int64_t before = SaturatingSubtract(step.time, step.amount);
  const bool is_vague = step.uncertainty > kVague;
  if (!overlaps(before, is_vague ? known_by : step.time)) return std::nullopt;
  return Note{
      overlaps(before, step.time) ? NoteCode::kGap : NoteCode::kClock,
      fmt::format("The JVM's clock jumped forward by {}, so there is no data from {} to {}. "
                  "The clock was set, or the machine was suspended.{}",
                  amount, clock(before), clock(step.time),
                  is_vague ? fmt::format(" The exact moment is unknown, so the events up to "
                                         "{} may be that much older than they show.",
                                         clock(known_by))
                           : "")};
}

// Takes out of `gaps` those that it explains.
Notes ClockNotes(const Recording& recording, const Window& window, const absl::TimeZone& zone,
                 std::vector<TimeSpan>& gaps) {
  constexpr size_t kMaxStepsListed = 5;
  const auto clock = [&](int64_t time) { return NameOfTime(time, recording, zone); };
  Notes notes;
  absl::flat_hash_set<int> streams;
  for (const size_t index : window.chunks) {
    const ChunkLocation& chunk = recording.chunks[index];
    // One stream of a JVM is enough to tell of its clock.
    if (chunk.header.has_thread_samples() !=
        recording.chunks[window.chunks.front()].header.has_thread_samples())
      continue;
    streams.insert(chunk.origin.stream);
    const double rate = chunk.header.ticks_per_nano;
    if (!notes.empty() || chunk.corrected == nullptr || chunk.corrected->ticks_per_nano == rate)
      continue;
    const double error = chunk.corrected->ticks_per_nano / rate - 1;
    notes.push_back({NoteCode::kClock,
                     fmt::format("The JVM's tick counter runs {:.0f}% too {}. Views correct times "
                                 "and durations for that. print and the JDK's tools do not.",
                                 std::abs(error) * 100, error > 0 ? "fast" : "slow")});
  }
  for (const ChunkLocation& chunk : recording.chunks) {
    if (chunk.corrected == nullptr || (!streams.empty() && !streams.contains(chunk.origin.stream)))
      continue;
    for (const ClockStep& step : chunk.corrected->steps) {
      std::optional<Note> note = StepNote(step, window, clock);
      if (!note || notes.size() == kMaxStepsListed) continue;
      notes.push_back(*std::move(note));
      std::erase_if(gaps, [&](const TimeSpan& gap) { return gap.second == step.time; });
    }
  }
  return notes;
}

}  // namespace

std::string NameOfTime(int64_t time, const Recording& recording, const absl::TimeZone& zone) {
  const auto day = [&](int64_t nanos) {
    return absl::ToCivilDay(absl::FromUnixNanos(nanos), zone);
  };
  const bool is_plain = day(time) == day(recording.chunks.front().start()) &&
                        day(time) == day(EndOfData(recording.chunks));
  return FormatClockTime(time, zone, !is_plain);
}

std::string DescribeCoverage(const Recording& recording, const absl::TimeZone& zone) {
  return fmt::format("The recording covers {} - {}.",
                     NameOfTime(recording.chunks.front().start(), recording, zone),
                     NameOfTime(EndOfData(recording.chunks), recording, zone));
}

Notes WindowNotes(const Recording& recording, const WindowLimits& limits, const Window& window,
                  const absl::TimeZone& zone) {
  constexpr size_t kMaxGapsListed = 5;
  const auto clock = [&](int64_t time) { return NameOfTime(time, recording, zone); };
  Notes notes;
  if (window.chunks.empty()) {
    std::string when =
        limits.from || limits.to ? "" : " from the last " + FormatDuration(limits.max_age);
    if (limits.from || (limits.to && limits.max_age != 0))
      when = " from " + NameOfTime(window.events.earliest, recording, zone);
    if (limits.to) when += " up to " + NameOfTime(*limits.to, recording, zone);
    notes.push_back({NoteCode::kNoData, fmt::format("There is no data{}. {}", when,
                                                    DescribeCoverage(recording, zone))});
  }
  if (window.cut_by_size) {
    notes.push_back(
        {NoteCode::kMaxsize,
         fmt::format("maxsize ({}) leaves out the data before {}. A larger "
                     "maxsize, or 0, reads further back.",
                     FormatBytes(static_cast<int64_t>(limits.max_size)), clock(window.start))});
  }
  std::vector<TimeSpan> gaps = window.gaps;
  AddAll(notes, ClockNotes(recording, window, zone, gaps));
  for (size_t i = 0; i < std::min(gaps.size(), kMaxGapsListed); ++i) {
    const auto [from, to] = gaps[i];
    notes.push_back({NoteCode::kGap, fmt::format("There is no data for {}, from {} to {}.",
                                                 FormatDuration(SaturatingSubtract(to, from)),
                                                 clock(from), clock(to))});
  }
  if (gaps.size() > kMaxGapsListed) {
    notes.push_back(
        {NoteCode::kGap, fmt::format("There are {} more gaps.", gaps.size() - kMaxGapsListed)});
  }
  return notes;
}

}  // namespace jfrview
