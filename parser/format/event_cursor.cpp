#include "parser/format/event_cursor.h"

namespace jfrview {

bool EventCursor::Next() {
  while (offset_ < chunk_.bytes().size()) {
    const std::optional<Record> record = chunk_.RecordAt(offset_);
    if (!record) {
      chunk_.ReportUnreadableTail(chunk_.bytes().size() - offset_);
      offset_ = chunk_.bytes().size();
      break;
    }
    offset_ += record->size;
    const Type* type = chunk_.EventTypeOf(*record);
    if (type == nullptr && record->type_id > Record::kCheckpoint) ++undeclared_;
    if (type == nullptr || !wanted_[type->index]) continue;
    std::unique_ptr<EventReader>& reader = readers_[type->index];
    if (reader == nullptr) {
      reader = std::make_unique<EventReader>(chunk_, *type);
      if (!type->fields.empty()) reader->Need(type->fields.back());
    }
    if (!reader->Load(record->payload)) continue;
    if (!range_.is_everything() && !reader->IsIn(range_)) continue;
    event_ = reader.get();
    payload_ = record->payload.rest();
    return true;
  }
  return false;
}

void EventCursor::ReportUndeclared() {
  if (undeclared_ == 0) return;
  chunk_.damage().losses.push_back(
      fmt::format("events of undeclared types are left out ({} in total)", undeclared_));
}

}  // namespace jfrview
