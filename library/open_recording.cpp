#include "library/open_recording.h"

#include <algorithm>

#include "base/lists.h"
#include "library/chunk_events.h"
#include "query/decode/event_filter.h"
#include "query/decode/schema.h"
#include "tool/sources/open_source.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"

namespace jfrview::jfr {
namespace internal {
namespace {

Status OpenInto(OpenRecording& state, std::span<const std::string> words, const Options& window) {
  if (words.empty()) return UsageError("a source is missing");
  RETURN_IF_ERROR(SetOptions(window, {"maxage", "maxsize", "from", "to"}, state.request));
  Source& source = state.source;
  ASSIGN_OR_RETURN(source, OpenSource(words, {}, state.budget));
  state.recording = source.Whole();
  // Views would otherwise take only the last minutes of a running JVM.
  if (!state.request.has_window()) source.live_now.reset();
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   GivenLimits(state.request, state.recording, {source.live_now, source.zone}));
  state.window = ChooseWindow(state.recording.chunks, limits);
  state.window_notes = WindowNotes(state.recording, limits, state.window, source.zone);
  return state.scan.emplace(state.recording, state.window, state.budget, 1).Prepare();
}

Status CheckPath(const Scan& scan, const EventFilter& filter, std::string_view path,
                 const Value& example) {
  Status failure;
  for (const Metadata* metadata : scan.metadata()) {
    for (const Type& type : metadata->types()) {
      if (!filter.Passes(type)) continue;
      const StatusOr<BoundPath> bound = BindPath(type, path);
      failure.Update(bound.status());
      if (!bound.ok()) continue;
      const Value has = ExampleOf(*bound);
      if (has.index() == example.index()) return OkStatus();
      failure = UsageError("{} of {} is {}, and not {}", path, type.name, Describe(has),
                           Describe(example));
    }
  }
  RETURN_IF_ERROR(failure);
  const ::jfrview::Notes unknown = filter.UnknownNames(scan.metadata());
  return UsageError("{}", unknown.empty() ? "an event type is missing" : unknown.front().message);
}

}  // namespace

Status SetOptions(const Options& options, std::initializer_list<std::string_view> names,
                  Request& request) {
  std::vector<Option<Request>> known = RequestOptions(Frontend::kTool);
  std::erase_if(known, [&](const auto& option) { return !IsIn(names, option.name); });
  OptionSetter setter(std::move(known), request);
  for (const auto& [name, value] : options) RETURN_IF_ERROR(setter.Set(name, value));
  return OkStatus();
}

Notes OpenRecording::NotesOf(const Scan& finished) const {
  Notes notes;
  for (const ::jfrview::Notes& more : {window_notes, finished.notes(), source.notes})
    AddNotes(more, notes);
  return notes;
}

}  // namespace internal

Result<Recording> Recording::Open(const std::string& source, const Options& window) {
  return OpenAll({source}, window);
}

Result<Recording> Recording::OpenAll(const std::vector<std::string>& sources,
                                     const Options& window) {
  auto state = std::make_shared<internal::OpenRecording>();
  const Status status = internal::OpenInto(*state, sources, window);
  if (!status.ok()) return internal::ErrorOf(status);
  return Recording(std::move(state));
}

Time Recording::start() const { return Time(Duration(state_->window.start)); }
Time Recording::end() const { return Time(Duration(state_->window.end)); }

std::vector<EventType> Recording::types() const {
  const Schema schema(state_->scan->metadata());
  std::vector<EventType> types;
  for (const Type* type : schema.events()) types.push_back(internal::EventTypeOf(*type));
  return types;
}

Result<std::shared_ptr<const internal::PathName>> Recording::BindAs(const std::string& types,
                                                                    std::string_view path,
                                                                    const Value& example) const {
  const Status status = internal::CheckPath(*state_->scan, {.events = types}, path, example);
  if (!status.ok()) return internal::ErrorOf(status);
  return std::make_shared<const internal::PathName>(internal::PathName{std::string(path)});
}

}  // namespace jfrview::jfr
