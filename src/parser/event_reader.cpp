#include "parser/event_reader.h"

#include <algorithm>

#include "base/saturating.h"
#include "parser/layout.h"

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
  starts_.resize(std::max(starts_.size(), IndexOf(field) + 1));
}

bool EventReader::Load(ByteReader payload) {
  payload_ = payload.rest();
  const Field* field = type_.fields.data();
  for (size_t& start : starts_) {
    start = payload_.size() - payload.left();
    Skip(field++->layout, payload);
    if (!payload.ok()) break;
  }
  if (!payload.ok()) ++chunk_.damage().short_events;
  return payload.ok();
}

int64_t EventReader::StartTicks() const {
  if (start_time_ == nullptr) return chunk_.header().start_ticks;
  return static_cast<int64_t>(StartOf(*start_time_).Varint());
}

int64_t EventReader::EndTicks() const {
  if (start_time_ == nullptr || duration_ == nullptr) return StartTicks();
  const auto duration = static_cast<int64_t>(StartOf(*duration_).Varint());
  return SaturatingAdd(StartTicks(), std::max<int64_t>(duration, 0));
}

int64_t EventReader::EndTime() const { return chunk_.header().TicksToTime(EndTicks()); }

}  // namespace jfrview
