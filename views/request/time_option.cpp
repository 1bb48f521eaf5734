#include "views/request/time_option.h"

#include <algorithm>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/lists.h"
#include "base/quantity.h"
#include "base/saturating.h"

namespace jfrview {

StatusOr<TimeOption> TimeOption::Parse(std::string_view text) {
  static constexpr std::pair<std::string_view, Form> kPatterns[] = {
      {"%H:%M", Form::kClock},
      {"%H:%M:%E*S", Form::kClock},
      {"%H:%M%Ez", Form::kUtcClock},
      {"%H:%M:%E*S%Ez", Form::kUtcClock},
      {"%E4Y-%m-%d", Form::kLocal},
      {"%E4Y-%m-%dT%H:%M", Form::kLocal},
      {"%E4Y-%m-%dT%H:%M:%E*S", Form::kLocal},
      {"%E4Y-%m-%dT%H:%M%Ez", Form::kAbsolute},
      {"%E4Y-%m-%dT%H:%M:%E*S%Ez", Form::kAbsolute}};
  if (text.starts_with('-')) {
    ASSIGN_OR_RETURN(const absl::Duration ago, ParseTimespan(text.substr(1)));
    return TimeOption(Form::kAgo, ago);
  }
  const std::string joined = absl::StrReplaceAll(text, {{" ", "T"}});
  for (const auto& [pattern, form] : kPatterns) {
    // Abseil also takes "infinite-future".
    if (absl::Time time; !text.empty() && absl::ascii_isdigit(text.front()) &&
                         absl::ParseTime(pattern, joined, &time, nullptr))
      return TimeOption(form, time - absl::UnixEpoch());
  }
  return UsageError("expected a time such as 14:02, 14:02:30, 2026-01-31T14:02:30+01:00 or -5m");
}

std::vector<int64_t> TimeOption::Meanings(int64_t near, const Surroundings& around) const {
  const int64_t amount = absl::ToInt64Nanoseconds(amount_);
  if (form_ == Form::kAgo) return {SaturatingSubtract(around.now, amount)};
  if (form_ == Form::kAbsolute) return {amount};
  const absl::TimeZone zone = form_ == Form::kUtcClock ? absl::UTCTimeZone() : around.zone;
  absl::Duration fraction;
  const int64_t seconds = absl::IDivDuration(amount_, absl::Seconds(1), &fraction);
  const int reach = form_ == Form::kLocal ? 0 : 2;
  const absl::CivilDay base =
      form_ == Form::kLocal ? absl::CivilDay() : absl::ToCivilDay(absl::FromUnixNanos(near), zone);
  std::vector<int64_t> times;
  for (absl::CivilDay day = base - reach; day <= base + reach; ++day) {
    const absl::TimeZone::TimeInfo shown = zone.At(absl::CivilSecond(day) + seconds);
    if (shown.kind == absl::TimeZone::TimeInfo::SKIPPED) {
      times.push_back(absl::ToUnixNanos(shown.trans));
    } else {
      for (const absl::Time time : {shown.pre, shown.post})
        AddIfNew(times, absl::ToUnixNanos(time + fraction));
    }
  }
  return times;
}

std::optional<int64_t> TimeOption::LastUpTo(int64_t time, const Surroundings& around) const {
  const std::vector<int64_t> times = Meanings(time, around);
  const auto later = std::ranges::upper_bound(times, time);
  return later == times.begin() ? std::nullopt : std::optional(later[-1]);
}

std::optional<int64_t> TimeOption::FirstFrom(int64_t time, const Surroundings& around) const {
  const std::vector<int64_t> times = Meanings(time, around);
  const auto found = std::ranges::lower_bound(times, time);
  return found == times.end() ? std::nullopt : std::optional(*found);
}

int64_t TimeOption::Resolve(const Surroundings& around) const {
  constexpr int64_t kHour = 3'600'000'000'000;
  int64_t best = 0;
  std::optional<int64_t> least;
  for (auto span = around.data.rbegin(); span != around.data.rend() && least != 0; ++span) {
    for (const auto time : {FirstFrom(span->second, around), LastUpTo(span->second, around)}) {
      if (!time) continue;
      int64_t distance = Distance(*time, std::clamp(*time, span->first, span->second));
      if (around.is_live && *time > SaturatingAdd(around.now, kHour))
        distance = SaturatingAdd(distance, 24 * kHour);
      if (least && distance >= least) continue;
      least = distance;
      best = *time;
    }
  }
  return best;
}

TimeSpan TimeOption::Resolve(const TimeOption& from, const TimeOption& to,
                             const Surroundings& around) {
  // 14:05 to 14:02 is rather a slip than nearly a day.
  constexpr int64_t kLongestByClock = int64_t{12} * 3600 * 1'000'000'000;
  constexpr int64_t kLongestRepeat = kLongestByClock / 6;
  const auto end_for = [&](int64_t start) {
    std::optional<int64_t> end = to.FirstFrom(start, around);
    // In the repeated hour it means what it would as the start of the next window.
    if (end && *end < around.data.back().second) {
      const int64_t limit =
          std::min(SaturatingAdd(*end, kLongestRepeat), around.data.back().second);
      end = to.LastUpTo(limit, around);
    }
    const auto day = [&](int64_t time) {
      return absl::ToCivilDay(absl::FromUnixNanos(time), around.zone);
    };
    const bool fits = end && (Distance(*end, start) <= kLongestByClock || day(*end) == day(start));
    return fits ? end : std::nullopt;
  };
  const auto is_daily = [](Form form) { return form == Form::kClock || form == Form::kUtcClock; };
  // With a date on one side only, the other goes by that.
  if (is_daily(from.form_) && !is_daily(to.form_)) {
    const int64_t end = to.Resolve(around);
    const int64_t start = from.LastUpTo(end, around).value_or(end);
    return {Distance(end, start) <= kLongestByClock ? start : from.Resolve(around), end};
  }
  for (auto span = around.data.rbegin(); span != around.data.rend(); ++span) {
    const std::optional<int64_t> start = from.LastUpTo(span->second, around);
    if (const auto end = start ? end_for(*start) : std::nullopt; end > span->first)
      return {*start, *end};
  }
  const int64_t start = from.Resolve(around);
  // A long night is meant if the data has both its ends.
  const int64_t last_end = to.Resolve(around);
  if (const std::optional<int64_t> evening = from.LastUpTo(last_end, around);
      !end_for(start) && evening >= around.data.front().first &&
      Distance(last_end, *evening) < 2 * kLongestByClock - kLongestRepeat)
    return {*evening, last_end};
  return {start, end_for(start).value_or(to.Resolve(around))};
}

}  // namespace jfrview
