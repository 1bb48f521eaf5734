#include "base/clock_time.h"

#include <absl/strings/strip.h>

#include "base/environment.h"
#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"

namespace jfrview {

bool NeedsDates(std::pair<int64_t, int64_t> span) {
  // The day on which summer time begins has only so many.
  return absl::Nanoseconds(SaturatingSubtract(span.second, span.first)) >= absl::Hours(23);
}

std::string FormatClockTime(int64_t time, const absl::TimeZone& zone, bool with_date) {
  const absl::Time moment = absl::FromUnixNanos(time);
  const absl::CivilSecond shown = zone.At(moment).cs;
  const bool is_repeated = zone.At(shown).kind == absl::TimeZone::TimeInfo::REPEATED;
  return fmt::format("{}{:02}:{:02}:{:02}{}",
                     with_date ? absl::FormatCivilTime(absl::CivilDay(shown)) + " " : "",
                     shown.hour(), shown.minute(), shown.second(),
                     is_repeated ? absl::FormatTime("%Ez", moment, zone) : "");
}

std::string FormatClockSpan(std::pair<int64_t, int64_t> span, const absl::TimeZone& zone) {
  return fmt::format("{} - {}", FormatClockTime(span.first, zone, NeedsDates(span)),
                     FormatClockTime(span.second, zone, NeedsDates(span)));
}

Status CheckLocalZone() {
  // These need no zone data, which many containers lack.
  constexpr std::string_view kUtc[] = {"",     "UTC0",  "UTC+0", "UTC-0",   "GMT",
                                       "GMT0", "GMT+0", "GMT-0", "Etc/UTC", "Etc/GMT"};
  const std::string_view variable = EnvironmentVariable("TZ");
  const std::string_view name = absl::StripPrefix(variable, ":");
  if (absl::TimeZone zone; IsIn(kUtc, name) || name == "localtime" || name == "/etc/localtime" ||
                           absl::LoadTimeZone(name, &zone))
    return OkStatus();
  return UsageError(
      "TZ is '{}', which is not a time zone in this machine's zone data. Use a name such as "
      "Europe/Berlin, which needs the package tzdata, or TZ=UTC",
      Printable(variable));
}

}  // namespace jfrview
