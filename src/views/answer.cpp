#include "views/answer.h"

#include <algorithm>

#include <set>
#include "base/text.h"
#include "query/sql_parser.h"
#include "query/state_events.h"
#include "views/make_sheets.h"
#include "views/render.h"
#include "views/value_format.h"
#include "views/window_notes.h"

namespace jfrview {
namespace {

constexpr absl::Duration kDefaultLiveAge = absl::Minutes(10);
constexpr uint64_t kDefaultLiveSize = 32 << 20;

WindowLimits LimitsOf(const Request& request, const Source& source) {
  if (!source.live_now || request.max_age || request.max_size) return GivenLimits(request, source);
  // A JVM that has been stuck for longer than the default still has something to show.
  const int64_t age = absl::ToInt64Nanoseconds(kDefaultLiveAge);
  const int64_t now = absl::ToUnixNanos(*source.live_now);
  const bool has_recent_data = EndOfData(source.recording.chunks) >= now - age;
  return {age, kDefaultLiveSize, has_recent_data ? std::optional(now) : std::nullopt};
}

std::vector<std::string> EventTypesOfViews(const Request& request, const Catalog& catalog) {
  std::vector<std::string> names;
  for (const View* view : ViewsNamed(request, catalog)) {
    for (const View::Recipe& recipe : view->recipes) {
      for (std::string& name : EventNamesIn(recipe.query)) names.push_back(std::move(name));
    }
  }
  return names;
}

// Events that describe a state may be in no chunk of the window. The newest finished one has them.
void AddChunkForState(std::span<const ChunkLocation> chunks, Window& window) {
  size_t newest = chunks.size() - 1;
  while (newest > 0 && !chunks[newest].header.finished) --newest;
  if (window.chunks.empty() || newest < window.chunks.front())
    window.chunks.insert(window.chunks.begin(), newest);
}

// Rows share their values, so a small recording can spell out to any size.
Status CheckExpansion(std::span<const Sheet> sheets, const Scan& scan) {
  constexpr uint64_t kAlwaysAllowed = 32 << 20;
  constexpr uint64_t kMaxTimesData = 500;
  uint64_t allowed = kAlwaysAllowed;
  for (const size_t index : scan.window().chunks)
    allowed += kMaxTimesData * scan.recording().chunks[index].header.size;
  uint64_t weight = 0;
  for (const Sheet& sheet : sheets) {
    for (const std::vector<Value>& row : std::span(sheet.table.rows).first(sheet.table.shown)) {
      for (const Value& value : row) weight += value.weight();
    }
  }
  if (weight <= allowed) return OkStatus();
  return absl::ResourceExhaustedError(fmt::format(
      "the answer expands to {}, over {} times its data, which is the limit. Narrow it with limit",
      FormatBytes(static_cast<int64_t>(weight)), kMaxTimesData));
}

// Among many sheets a note says which it is about, and "nothing happened" goes without saying.
void AddSheetNotes(const Report& report, Notes& notes) {
  for (const Sheet& sheet : report.sheets) {
    for (const Note& note : sheet.notes) {
      if (!report.is_collection) {
        notes.push_back(note);
      } else if (note.code != "no-events") {
        notes.push_back({note.code, sheet.name + ": " + note.message});
      }
    }
  }
}

}  // namespace

WindowLimits GivenLimits(const Request& request, const Source& source) {
  WindowLimits limits{absl::ToInt64Nanoseconds(request.max_age.value_or(absl::ZeroDuration())),
                      request.max_size.value_or(0)};
  if (source.live_now && !request.from_end_of_data)
    limits.now = absl::ToUnixNanos(*source.live_now);
  return limits;
}

Preparation PreparationFor(const Request& request, const Catalog& catalog) {
  Preparation preparation;
  for (const std::string& name : EventTypesOfViews(request, catalog)) {
    preparation.close_chunk |= StateEventOf(name) == StateEvent::kAtChunkEnd;
    preparation.emit_old_objects |= name.ends_with("OldObjectSample");
  }
  return preparation;
}

StatusOr<Answer> AnswerRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget) {
  const absl::Duration started = Uptime();
  const std::vector<ChunkLocation>& chunks = source.recording.chunks;
  const WindowLimits limits = LimitsOf(request, source);
  Window window = ChooseWindow(chunks, limits);
  Notes notes = WindowNotes(source.recording, limits, window, source.zone);
  std::set<int> in_window;
  for (const size_t index : window.chunks) in_window.insert(chunks[index].origin.jvm);
  if (const size_t jvms = in_window.size(); jvms > 1) {
    notes.push_back({"joined", fmt::format("The data is from {} JVMs or profilers. Counts are "
                                           "their sums, and a latest value is that of the newest.",
                                           jvms)});
  }
  Answer answer;
  if (!window.chunks.empty()) answer.span = {window.start, window.end};
  const std::vector<std::string> event_types = EventTypesOfViews(request, catalog);
  const auto is_state = [](const std::string& name) {
    return StateEventOf(name) != StateEvent::kNo;
  };
  if (std::any_of(event_types.begin(), event_types.end(), is_state))
    AddChunkForState(chunks, window);

  Scan scan(source.recording, std::move(window), budget, source.threads,
            source.cache != nullptr ? &source.cache->chunks() : nullptr);
  RETURN_IF_ERROR(scan.Prepare());
  const Schema schema(scan.metadata());
  const bool takes_inline_settings =
      chunks.back().header.major == 2 && chunks.back().header.minor > 0;
  ASSIGN_OR_RETURN(const std::vector<Sheet> sheets,
                   MakeSheets(catalog, {request, schema, scan, source.zone, takes_inline_settings,
                                        source.cache}));
  for (const Notes& more : {scan.notes(), source.notes})
    notes.insert(notes.end(), more.begin(), more.end());

  RETURN_IF_ERROR(CheckExpansion(sheets, scan));
  const absl::Duration computed = Uptime();
  const Report report{sheets, IsCollection(request), notes, answer.span, source.zone};
  RETURN_IF_ERROR(Render(report, request, budget, answer.text));
  if (request.verbose && request.format == Format::kText) {
    answer.text += fmt::format("\nExecution: aggregation={}, formatting={}\n",
                               FormatDuration(absl::ToInt64Nanoseconds(computed - started)),
                               FormatDuration(absl::ToInt64Nanoseconds(Uptime() - computed)));
  }
  AddSheetNotes(report, answer.notes);
  answer.notes.insert(answer.notes.end(), notes.begin(), notes.end());
  for (Note& note : answer.notes) note.message = Printable(note.message);
  return answer;
}

std::string PrintableMessage(const Status& status) { return PrintableLines(status.message()); }

}  // namespace jfrview
