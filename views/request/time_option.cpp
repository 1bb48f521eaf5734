#include "views/request/time_option.h"

#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/quantity.h"

namespace jfrview {
namespace {

// The moment at which a clock in `zone` shows `day` and `time_of_day`.
absl::Time InZone(absl::CivilDay day, absl::Duration time_of_day, const absl::TimeZone& zone) {
  absl::Duration fraction;
  const int64_t seconds = absl::IDivDuration(time_of_day, absl::Seconds(1), &fraction);
  return absl::FromCivil(absl::CivilSecond(day) + seconds, zone) + fraction;
}

}  // namespace

StatusOr<TimeOption> TimeOption::Parse(std::string_view text) {
  static constexpr std::pair<std::string_view, Form> kPatterns[] = {
      {"%H:%M", Form::kClock},
      {"%H:%M:%E*S", Form::kClock},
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

int64_t TimeOption::Resolve(const Surroundings& around) const {
  if (form_ == Form::kAgo) return absl::ToUnixNanos(around.now - amount_);
  if (form_ == Form::kAbsolute) return absl::ToInt64Nanoseconds(amount_);
  if (form_ == Form::kLocal)
    return absl::ToUnixNanos(InZone(absl::CivilDay(), amount_, around.zone));
  absl::CivilDay day = absl::ToCivilDay(around.end_of_data, around.zone);
  if (InZone(day, amount_, around.zone) > around.end_of_data) --day;
  const absl::Time before = InZone(day, amount_, around.zone);
  const absl::Time after = InZone(day + 1, amount_, around.zone);
  return absl::ToUnixNanos(around.start_of_data - before <= after - around.end_of_data ? before
                                                                                       : after);
}

int64_t TimeOption::ResolveAfter(int64_t start, const Surroundings& around) const {
  const int64_t time = Resolve(around);
  if (form_ != Form::kClock || time >= start) return time;
  return absl::ToUnixNanos(
      InZone(absl::ToCivilDay(absl::FromUnixNanos(start), around.zone), amount_, around.zone));
}

}  // namespace jfrview
