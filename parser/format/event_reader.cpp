#include "parser/format/event_reader.h"

#include <algorithm>

#include "parser/format/layout.h"

namespace jfrview {

EventReader::EventReader(Chunk& chunk, const Type& type)
    : chunk_(chunk),
      type_(type),
      start_time_(NeedTicks("startTime")),
      duration_(NeedTicks("duration")) {}

// Writers differ in where they put these fields, and many types have no duration.
const Field* EventReader::NeedTicks(std::string_view name) {
  const Field* field = type_.FindField(name);
  if (field == nullptr || field->pooled || field->array) return nullptr;
  const bool in_ticks = field->measure == Measure::kTimestampTicks ||
                        field->measure == Measure::kTimespanTicks ||
                        field->measure == Measure::kNone;
  if (field->type->encoding != Encoding::kLong || !in_ticks) return nullptr;
  Need(*field);
  return field;
}

void EventReader::Need(const Field& field) {
  starts_.resize(std::max(starts_.size(), field.index + 2));
  for (; simple_fields_ + 1 < starts_.size() && simple_fields_ < 32; ++simple_fields_) {
    const Field& next = type_.fields[simple_fields_];
    if (!IsOneVarint(next) && (next.array || next.type->encoding != Encoding::kString)) break;
    if (!IsOneVarint(next)) strings_ |= uint32_t{1} << simple_fields_;
    if (strings_ == 0) ++leading_varints_;
  }
}

bool EventReader::LoadFrom(size_t field) {
  // With the padding, even the last varints are read a word at a time.
  const size_t room = payload_.size() + ChunkBytes::kPadding;
  ByteReader in(std::span(payload_.data(), room).subspan(starts_[field]));
  for (; field + 1 < starts_.size(); ++field) {
    Skip(type_.fields[field].layout, in);
    if (in.left() < ChunkBytes::kPadding) {
      ++chunk_.damage().short_events;
      return false;
    }
    starts_[field + 1] = room - in.left();
  }
  return true;
}

}  // namespace jfrview
