#include "views/run/event_settings.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"
#include "query/decode/state_events.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

namespace {

// The value is from the recording, and goes into a command for a shell.
bool IsPlainInSetting(char c) { return absl::ascii_isalnum(c) || c == '/' || c == ' '; }

bool IsWaitOfApplication(std::string_view type) {
  return std::ranges::any_of(
      std::array{".Socket", ".File", ".JavaMonitorEnter", ".JavaMonitorWait", ".Thread",
                 ".Virtual"},
      [&](std::string_view start) { return absl::StrContains(type, start); });
}

}  // namespace

EventSettings::EventSettings(const Table& settings, const Schema& schema, const Source& source)
    : schema_(schema), source_(source) {
  for (const std::vector<Value>& row : settings.rows) {
    values_[fmt::format("{}#{}", row[0].text(), row[1].text())] = row[2].text();
    if (row[1].text() == "throttle" && !row[3].is_null()) throttles_[row[0].text()] = row[3].text();
    if (row[1].text() == "enabled" && !row[4].is_null() && !row[5].is_null())
      switched_[row[0].text()] = {row[4].integer(), row[5].integer(), row[6].integer()};
  }
}

std::string EventSettings::Setting(const std::string& type, std::string_view name) const {
  const auto found = values_.find(fmt::format("{}#{}", type, name));
  return found == values_.end() ? "" : found->second;
}

std::vector<std::string> EventSettings::PresentTypes(const Select& query) const {
  std::vector<std::string> types;
  for (const std::string& name : EventNamesIn(query)) {
    const std::vector<const Type*> matches = schema_.Matches(name);
    if (IsPattern(name) || matches.empty()) continue;
    AddIfNew(types, matches[0]->name);
  }
  return types;
}

EventSettings::Settings EventSettings::ToSwitchOn(const std::string& type) const {
  const bool is_on = Setting(type, "enabled") == "true";
  Settings settings = {{"enabled", "true"}};
  // They must be repeated, as a recording starts with none.
  for (const char* name : {"stackTrace", "threshold", "period", "throttle"}) {
    std::string value = Setting(type, name);
    if (value.empty() || !std::ranges::all_of(value, IsPlainInSetting)) continue;
    if (value == "false") value = "true";
    // The JVM's own events are few, and their thresholds hide nearly all of them.
    if (name == std::string_view("threshold") && !value.starts_with("0 ") &&
        (is_on || !IsWaitOfApplication(type)))
      value = IsWaitOfApplication(type) ? "1 ms" : "0 ms";
    if (name == std::string_view("period") && is_on && type.ends_with("ExecutionSample"))
      value = "10 ms";
    settings.emplace_back(name, std::move(value));
  }
  return settings;
}

// Empty on JDK 8 and 11, whose JFR.start takes settings only from a file.
std::string EventSettings::CommandOfJdk(const std::vector<std::string>& types) const {
  const auto takes_settings = [](const ChunkLocation& chunk) {
    return chunk.header.minor > 0 && !chunk.header.has_thread_samples();
  };
  if (std::ranges::none_of(source_.recording.chunks, takes_settings)) return "";
  // A recording that ends with no file named writes one into the JVM's working directory.
  std::string command =
      fmt::format("jcmd {} JFR.start duration=10m filename=/dev/null settings=none", source_.name);
  for (const std::string& type : types) {
    for (const auto& [name, value] : ToSwitchOn(type))
      command += fmt::format(" +{}#{}={}", type, name, absl::StrReplaceAll(value, {{" ", ""}}));
  }
  return command;
}

Note EventSettings::SwitchedOffNote(const std::vector<std::string>& types) const {
  // Whoever uses jcmd may not have the tool.
  const std::string other = source_.is_own_jvm ? CommandOfJdk(types) : "";
  return {
      NoteCode::kSwitchedOff,
      fmt::format("{} {} switched off. To switch {} on for 10 minutes, run: jfrview record "
                  "--duration 10m --events {} {}{}{}",
                  absl::StrJoin(types, " and "), types.size() == 1 ? "is" : "are",
                  types.size() == 1 ? "it" : "them", ShellWord(absl::StrJoin(types, ",")),
                  source_.live_now ? source_.name : "PID", other.empty() ? "" : " or: ", other)};
}

Notes EventSettings::SwitchedOff(const Select& query) const {
  std::vector<std::string> types = PresentTypes(query);
  std::erase_if(types,
                [this](const std::string& type) { return Setting(type, "enabled") != "false"; });
  return types.empty() ? Notes() : Notes{SwitchedOffNote(types)};
}

std::string EventSettings::Throttles(const Select& query) const {
  std::vector<std::string> limits;
  for (const std::string& type : PresentTypes(query)) {
    const auto rate = throttles_.find(type);
    // Samples are meant to be few.
    if (rate != throttles_.end() && !type.ends_with("Sample"))
      limits.push_back(fmt::format("{} of {}", rate->second, type));
  }
  return absl::StrJoin(limits, ", ");
}

std::vector<std::string> EventSettings::PartlyOn(const Select& query, TimeSpan span) const {
  // A recording that starts or stops goes through other settings for a moment.
  constexpr int64_t kMoment = 1'000'000'000;
  std::vector<std::string> types = PresentTypes(query);
  std::erase_if(types, [&](const std::string& type) {
    const auto found = switched_.find(type);
    if (found == switched_.end()) return true;
    const auto [first_on, first_off, last_off] = found->second;
    const bool was_off_before = SaturatingSubtract(std::min(first_on, span.second),
                                                   std::max(first_off, span.first)) > kMoment;
    const bool was_off_after =
        last_off > first_on &&
        SaturatingSubtract(span.second, std::max(first_on, first_off)) > kMoment;
    return !was_off_before && !was_off_after;
  });
  return types;
}

std::string EventSettings::WhyNotRecorded(std::span<const std::string> types,
                                          const Table& seen) const {
  std::string reason;
  for (const std::string& name : types) {
    for (const Type* type : schema_.Matches(name)) {
      const std::string enabled = Setting(type->name, "enabled");
      const auto is_it = [&](const std::vector<Value>& row) { return row[0].text() == type->name; };
      if (enabled == "true" || std::ranges::any_of(seen.rows, is_it)) return "";
      if (!reason.empty()) continue;
      reason = enabled == "false" ? type->name + " is switched off"
                                  : "the recording has none of the required events, and does not "
                                    "say whether they were switched on";
    }
  }
  return reason.empty()
             ? "the JDK or profiler that wrote the recording does not provide the required events"
             : reason;
}

Note EventSettings::ExplainEmpty(const View& view) const {
  for (const View::Recipe& recipe : view.recipes) {
    // A query names what it is about first. Any other type only adds to that.
    const std::string subject = EventNamesIn(recipe.query).front();
    if (subject == "jfrview.ThreadRound")
      return {NoteCode::kNoEvents, "No thread had work in this window."};
    if (schema_.Matches(subject).empty()) continue;
    const std::vector<std::string> types = PresentTypes(recipe.query);
    if (types.empty()) return {NoteCode::kNoEvents, "There are no matching events in this window."};
    const std::string& type = types.front();
    if (Setting(type, "enabled") == "false") return SwitchedOff(recipe.query).front();
    if (StateEventOf(type) == StateEvent::kAtChunkEnd) {
      return {NoteCode::kNoEvents, fmt::format("There is no matching {} event. These events are "
                                               "written only when a chunk is closed.",
                                               type)};
    }
    const std::string threshold = Setting(type, "threshold");
    const bool has_threshold = !threshold.empty() && !threshold.starts_with("0 ");
    return {
        NoteCode::kNoEvents,
        fmt::format("Nothing happened: there is no matching {} event in this window.{}", type,
                    has_threshold
                        ? fmt::format(" Only events that last {} or more are recorded.", threshold)
                        : "")};
  }
  return {NoteCode::kNoEventType, fmt::format("The recording has no event type {}: the JDK or "
                                              "profiler that wrote it does not provide that type.",
                                              EventNamesIn(view.recipes.front().query).front())};
}

}  // namespace jfrview
