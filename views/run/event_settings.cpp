#include "views/run/event_settings.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "query/decode/state_events.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

EventSettings::EventSettings(const Table& settings, const Schema& schema,
                             bool takes_inline_settings)
    : schema_(schema), takes_inline_settings_(takes_inline_settings) {
  for (const std::vector<Value>& row : settings.rows) {
    values_[fmt::format("{}#{}", row[0].text(), row[1].text())] = row[2].text();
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

Note EventSettings::SwitchedOffNote(const std::vector<std::string>& types) const {
  const auto setting = [](std::string* out, const std::string& type) {
    *out += fmt::format("+{}#enabled=true", type);
  };
  const std::string_view them = types.size() == 1 ? "it" : "them";
  std::string how = fmt::format(
      "enable {} in a copy of the JDK's default.jfc, and run: jcmd PID JFR.start settings=COPY.jfc",
      them);
  if (takes_inline_settings_) {
    how = "run: jcmd PID JFR.start settings=none " + absl::StrJoin(types, " ", setting);
  } else if (types.front().ends_with("TLAB")) {
    how = "run: jcmd PID JFR.start settings=profile";
  }
  return {NoteCode::kSwitchedOff,
          fmt::format("{} {} switched off. To switch {} on, {}", absl::StrJoin(types, " and "),
                      types.size() == 1 ? "is" : "are", them, how)};
}

Notes EventSettings::SwitchedOff(const Select& query) const {
  std::vector<std::string> types = PresentTypes(query);
  // Where samples serve, nobody should be told to switch on these costly events.
  const std::string samples = "jdk.ObjectAllocationSample";
  if (std::ranges::count(types, samples) != 0)
    std::erase_if(types, [](const std::string& type) { return type.ends_with("TLAB"); });
  std::erase_if(types,
                [this](const std::string& type) { return Setting(type, "enabled") != "false"; });
  return types.empty() ? Notes() : Notes{SwitchedOffNote(types)};
}

Notes EventSettings::Throttled(const Select& query) const {
  std::vector<std::string> limits;
  for (const std::string& type : PresentTypes(query)) {
    const std::string rate = Setting(type, "throttle");
    // Samples are meant to be few.
    if (!rate.empty() && rate != "off" && !type.ends_with("Sample"))
      limits.push_back(fmt::format("{} of {}", rate, type));
  }
  if (limits.empty()) return {};
  return {{NoteCode::kThrottled,
           fmt::format("Counts and sums may be too low: the recording keeps at most {}.",
                       absl::StrJoin(limits, ", "))}};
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
