#include "views/triage/next_command.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/saturating.h"
#include "base/text.h"
#include "parser/recording/window.h"

namespace jfrview {
namespace {

// To the second, which is cut off.
std::string FormatTimeOption(int64_t time, const Source& source) {
  const absl::Time moment = absl::FromUnixNanos(time);
  if (source.is_passed_on) return absl::FormatTime("%Y-%m-%dT%H:%M:%S%Ez", moment, source.zone);
  const absl::Duration back = absl::FromUnixNanos(EndOfData(source.recording.chunks)) - moment;
  // A clock time means the latest such time.
  const bool is_plain = back < absl::Hours(12) && source.zone.At(source.zone.At(moment).cs).kind ==
                                                      absl::TimeZone::TimeInfo::UNIQUE;
  return absl::FormatTime(is_plain ? "%H:%M:%S" : "%Y-%m-%dT%H:%M:%S%Ez", moment, source.zone);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> OptionsOf(NextView next, const Source& source) {
  constexpr int64_t kAlmostASecond = 999'999'999;
  if (next.from) next.options.emplace_back("from", FormatTimeOption(*next.from, source));
  // A running JVM will have more data by the time of the command.
  const int64_t end = EndOfData(source.recording.chunks);
  const int64_t to = next.to ? SaturatingAdd(*next.to, kAlmostASecond) : INT64_MAX;
  if (const int64_t last =
          source.samples.chunks.empty() ? end : std::max(end, EndOfData(source.samples.chunks));
      source.is_passed_on && source.live_now && to > last) {
    next.options.emplace_back(
        "to", absl::FormatTime("%Y-%m-%dT%H:%M:%E*S%Ez", absl::FromUnixNanos(last), source.zone));
  } else if (next.to && (source.live_now || *next.to < end)) {
    next.options.emplace_back("to", FormatTimeOption(to, source));
  }
  return std::move(next.options);
}

std::string FormatCommand(const NextView& next, const Source& source) {
  std::string options;
  for (const auto& [key, value] : OptionsOf(next, source)) {
    if (!source.is_own_jvm) {
      options += fmt::format(" --{} {}", ShellWord(key), ShellWord(value));
    } else {
      const std::string_view quote = absl::StrContains(value, ' ') ? "\"" : "";
      options += " " + ShellWord(fmt::format("{0}={1}{2}{1}", key, quote, value));
    }
  }
  // A table would run the lines of a dump together.
  if (next.view == "ThreadDump") {
    return Printable(!source.is_own_jvm
                         ? fmt::format("jfrview print --events 'ThreadDump,*.Deadlock*'{} {}",
                                       options, source.name)
                         : fmt::format("jcmd {} Thread.print", source.name));
  }
  const std::string view = ShellWord(next.view);
  return Printable(!source.is_own_jvm
                       ? fmt::format("jfrview view {}{} {}", view, options, source.name)
                       : fmt::format("jcmd {} JFR.view {}{}", source.name, view, options));
}

std::string GlobFor(std::string_view name) {
  constexpr size_t kLongest = 200;
  std::string glob;
  for (const char c : name) {
    const bool is_plain = glob.size() < kLongest && absl::ascii_isprint(c) && c != '"' && c != '\'';
    if (is_plain || !glob.ends_with('*')) glob += is_plain ? c : '*';
  }
  return glob;
}

}  // namespace jfrview
