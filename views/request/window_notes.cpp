#include "views/request/window_notes.h"

#include <algorithm>

#include "base/saturating.h"
#include "base/units.h"

namespace jfrview {

std::string NameOfTime(int64_t time, const Recording& recording, const absl::TimeZone& zone) {
  const auto day = [&](int64_t nanos) {
    return absl::ToCivilDay(absl::FromUnixNanos(nanos), zone);
  };
  const bool is_plain = day(time) == day(recording.chunks.front().header.start) &&
                        day(time) == day(EndOfData(recording.chunks));
  return (is_plain ? "" : absl::FormatCivilTime(day(time)) + " ") + FormatClockTime(time, zone);
}

std::string DescribeCoverage(const Recording& recording, const absl::TimeZone& zone) {
  return fmt::format("The recording covers {} - {}.",
                     NameOfTime(recording.chunks.front().header.start, recording, zone),
                     NameOfTime(EndOfData(recording.chunks), recording, zone));
}

Notes WindowNotes(const Recording& recording, const WindowLimits& limits, const Window& window,
                  const absl::TimeZone& zone) {
  constexpr size_t kMaxGapsListed = 5;
  const auto clock = [&](int64_t time) { return FormatClockTime(time, zone); };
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
  for (size_t i = 0; i < std::min(window.gaps.size(), kMaxGapsListed); ++i) {
    const auto [from, to] = window.gaps[i];
    notes.push_back({NoteCode::kGap, fmt::format("There is no data for {}, from {} to {}.",
                                                 FormatDuration(SaturatingSubtract(to, from)),
                                                 clock(from), clock(to))});
  }
  if (window.gaps.size() > kMaxGapsListed) {
    notes.push_back({NoteCode::kGap,
                     fmt::format("There are {} more gaps.", window.gaps.size() - kMaxGapsListed)});
  }
  return notes;
}

}  // namespace jfrview
