// Recording::Rewrite.
#include <algorithm>

#include "base/text.h"
#include "library/chunk_events.h"
#include "library/content_maker.h"
#include "library/open_recording.h"
#include "parser/format/layout.h"
#include "writer/rewrite.h"

namespace jfrview::jfr {
namespace internal {

// The rewriting of one chunk.
class Change {
 public:
  Change(Chunk& source, ChunkWriter& target, TimeRange window)
      : events_(source, std::vector(source.metadata().types().size(), true), window),
        target_(target),
        maker_(target.encoder(), source.header(), source.location().corrected.get()) {}

  Status Run(const std::function<Verdict(EditableEvent&)>& decide, TimeRange& span) {
    EditableEvent event(events_, *this);
    EventCursor& cursor = events_.cursor();
    while (cursor.Next()) {
      payload_ = cursor.payload();
      start_.reset();
      duration_.reset();
      const Verdict verdict = decide(event);
      RETURN_IF_ERROR(status_);
      if (verdict == Verdict::kDrop) continue;
      target_.AddEvent(cursor.event().type(), payload_);
      if (!start_ && !duration_) continue;
      const int64_t end = SaturatingAdd(start_.value_or(event.start()).time_since_epoch().count(),
                                        duration_.value_or(event.duration()).count());
      span = {std::min(span.earliest, end), std::max(span.latest, end)};
    }
    cursor.ReportUndeclared();
    return OkStatus();
  }

  void Set(std::string_view name, const Value& value) { status_.Update(Replace(name, value)); }

 private:
  Status Replace(std::string_view name, const Value& value) {
    const Type& type = events_.cursor().event().type();
    ASSIGN_OR_RETURN(const StoredField* field, FieldNamed(type, name));
    ASSIGN_OR_RETURN(const Content content, maker_.Make(type, *field, value));
    ByteReader in(payload_);
    for (const StoredField& before : std::span(type.fields).first(field->index))
      Skip(before.layout, in);
    std::string changed(AsChars({payload_.data(), in.position()}));
    if (const Status status = target_.encoder().AppendField(*field, content, changed); !status.ok())
      return UsageError("{}.{}: {}", type.name, name, status.message());
    changed += AsChars(AfterValue(field->layout, in).rest());
    changed_ = std::move(changed);
    payload_ = AsBytes(changed_);
    if (const auto* time = value.As<Time>(); time != nullptr && name == "startTime") start_ = *time;
    if (const auto* length = value.As<Duration>(); length != nullptr && name == "duration")
      duration_ = *length;
    return OkStatus();
  }

  ChunkEvents events_;
  ChunkWriter& target_;
  ContentMaker maker_;
  Status status_;
  // Of the current event, as it will be written.
  std::span<const uint8_t> payload_;
  std::string changed_;
  std::optional<Time> start_;
  std::optional<Duration> duration_;
};

}  // namespace internal

void EditableEvent::Set(std::string_view field, const Value& value) { change_.Set(field, value); }

Result<Notes> Recording::Rewrite(const std::string& path,
                                 const std::function<Verdict(EditableEvent&)>& decide) const {
  StatusOr<OutputFile> output = OutputFile::Create(path, 0);
  if (!output.ok()) return internal::ErrorOf(output.status());
  Budget budget;
  Scan scan(state_->recording, state_->window, budget, 1);
  const Status status = ::jfrview::Rewrite(
      scan, *output, nullptr,
      [&](Chunk& source, TimeRange part, ChunkWriter& target, TimeRange& span) {
        const TimeRange window = scan.window().events;
        part = {std::max(part.earliest, window.earliest), std::min(part.latest, window.latest)};
        return internal::Change(source, target, part).Run(decide, span);
      });
  if (!status.ok()) return internal::ErrorOf(status);
  return state_->NotesOf(scan);
}

}  // namespace jfrview::jfr
