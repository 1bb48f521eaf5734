#include "views/run/history_source.h"

#include <map>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/saturating.h"
#include "views/request/request_window.h"

namespace jfrview {

StatusOr<Source> SourceOfHistory(Question::HistoryUse use, const Source& whole) {
  if (use.has_others) {
    return UsageError(
        "the events of the history cannot be read together with those of the recording. Put their "
        "part of the query in HISTORY((SELECT ...))");
  }
  if (whole.history == nullptr) {
    return DataError("{}",
                     whole.is_own_jvm
                         ? "the agent keeps no history and no incidents, since it has store=false"
                         : "the source has no history and no incidents. Name a JVM with the agent, "
                           "or the folder of its store");
  }
  const StatusOr<History>& history = whole.history->Get();
  RETURN_IF_ERROR(history.status());
  if (use.has_minutes && history->folders.size() > 1) {
    return DataError("the source has the history of several services. Name one of: {}",
                     absl::StrJoin(history->folders, ", "));
  }
  Source source{.live_now = whole.live_now,
                .zone = whole.zone,
                .threads = whole.threads,
                .is_own_jvm = whole.is_own_jvm,
                .name = whole.name};
  if (use.has_minutes) Append(Recording(history->minutes), source.recording);
  if (use.has_incidents) Append(Recording(history->incidents), source.recording);
  if (use.has_minutes && use.has_incidents) SortAndNumber(source.recording.chunks);
  if (source.recording.chunks.empty()) source.recording.chunks = history->blank.chunks;
  return source;
}

WindowLimits InWholeMinutes(const WindowLimits& limits, const Recording& recording) {
  constexpr int64_t kMinute = 60'000'000'000;
  const auto floor = [](int64_t time) { return time - time % kMinute; };
  const TimeRange range = ChooseWindow(recording.chunks, limits).events;
  WindowLimits whole{.max_size = limits.max_size, .now = limits.now};
  if (range.earliest > 0) whole.from = floor(range.earliest);
  if (limits.to) whole.to = floor(SaturatingAdd(*limits.to, kMinute - 1));
  return whole;
}

StatusOr<WindowLimits> LimitsInHistory(const Request& request, const Source& whole) {
  const History& history = *whole.history->Get();
  Recording all = WithSamples(history.minutes, history.incidents);
  if (all.chunks.empty()) all = history.blank;
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   GivenLimits(request, all, {whole.live_now, whole.zone}));
  return InWholeMinutes(limits, all);
}

Notes NotesOnCompany(const Recording& recording, const Window& window) {
  // Two files of one JVM meet, and a successor can start a little early.
  constexpr int64_t kLongestOverlap = 15'000'000'000;
  std::map<int64_t, int> changes;
  for (const size_t index : window.chunks) {
    const ChunkLocation& chunk = recording.chunks[index];
    const int64_t from = SaturatingAdd(std::max(chunk.start(), window.start), kLongestOverlap);
    const int64_t to = SaturatingSubtract(std::min(chunk.end(), window.end), kLongestOverlap);
    if (chunk.header.has_incident() || from >= to) continue;
    ++changes[from];
    --changes[to];
  }
  int most = 0;
  for (int now = 0; const auto& [time, change] : changes) most = std::max(most, now += change);
  if (most < 2) return {};
  return {{NoteCode::kJoined, fmt::format("Up to {} JVMs of the service ran at once. CPU is their "
                                          "average, and the amounts are their sums.",
                                          most)}};
}

void ExplainEmptyHistory(Question::HistoryUse use, const Source& whole, Reading& reading) {
  const History& history = *whole.history->Get();
  const bool is_blank = (use.has_minutes ? history.minutes : history.incidents).chunks.empty();
  // Between two incidents, nothing is missing.
  if (is_blank || !use.has_minutes) {
    std::erase_if(reading.notes, [](const Note& note) {
      return note.code == NoteCode::kGap || note.code == NoteCode::kNoData;
    });
  }
  if (is_blank) reading.span.reset();
  if (!std::ranges::all_of(reading.sheets, &Sheet::empty) || (use.has_minutes && !is_blank)) return;
  for (Sheet& sheet : reading.sheets) sheet.notes.clear();
  if (use.has_minutes) {
    reading.notes.push_back({NoteCode::kNoData,
                             "The store has no history yet. An agent begins it once its JVM has "
                             "run for a minute, unless it has history=false."});
  } else if (is_blank || !reading.span) {
    reading.notes.push_back({NoteCode::kNoEvents, is_blank ? "The store has no incident."
                                                           : "The window has no incident."});
  }
}

bool HasHistoryForRules(const Source& source, int64_t end) {
  constexpr int64_t kEnough = 1'800'000'000'000;
  if (source.history == nullptr) return false;
  const StatusOr<History>& history = source.history->Get();
  return history.ok() && history->folders.size() == 1 && !history->minutes.chunks.empty() &&
         SaturatingAdd(history->minutes.chunks.front().start(), kEnough) <= end;
}

Notes NotesForRules(const Source& source) {
  if (source.history == nullptr) return {};
  const StatusOr<History>& history = source.history->Get();
  if (!history.ok() || history->folders.size() > 1) {
    return {{NoteCode::kHistory,
             fmt::format(
                 "The rules that need the history were not checked, since {}.",
                 history.ok() ? "the source has several services" : history.status().message())}};
  }
  if (history->minutes.notes.empty()) return {};
  return {
      {NoteCode::kHistory, "The history is incomplete. " + history->minutes.notes.front().message}};
}

}  // namespace jfrview
