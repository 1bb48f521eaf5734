#include "query/event_sink.h"

namespace jfrview {

EventSink::EventSink(const Plan& plan, const Type& type, Chunk& chunk, Decoder& decoder,
                     int64_t earliest, Partial& partial)
    : plan_(plan), decoder_(decoder), partial_(partial), earliest_(earliest), event_(chunk, type) {
  for (const Plan::Input& input : plan.inputs) {
    std::optional<BoundPath>& path = paths_.emplace_back();
    StatusOr<BoundPath> bound = BoundPath::Bind(type, input.path);
    if (!bound.ok() || bound->type() != input.type) continue;
    event_.Need(bound->root());
    path = *std::move(bound);
  }
  if (plan.grouped) grouping_field_ = OnlyFieldOfKeys();
}

const Field* EventSink::OnlyFieldOfKeys() const {
  const Field* only = nullptr;
  bool several = false;
  for (const Expression& key : plan_.keys) {
    key.ForEachSlot([&](size_t slot) {
      const std::optional<BoundPath>& path = paths_[slot];
      if (!path) return;
      several |= only != nullptr && only != &path->root();
      only = &path->root();
    });
  }
  return only != nullptr && !several && only->pooled && !only->array ? only : nullptr;
}

void EventSink::Add(ByteReader payload) {
  if (!event_.Load(payload)) return;
  const int64_t time = event_.EndTime();
  if (time < earliest_) return;
  if (plan_.filter && !plan_.filter->Evaluate(*this).is_true()) return;
  partial_.Accumulate(StoredRow(), *this, time);
}

size_t EventSink::StoredRow() {
  if (grouping_field_ == nullptr) return partial_.RowFor(*this);
  const auto [entry, is_new] = row_by_key_.try_emplace(event_.KeyOf(*grouping_field_));
  if (is_new) entry->second = partial_.RowFor(*this);
  return entry->second;
}

Value EventSink::Get(size_t slot) {
  const std::optional<BoundPath>& path = paths_[slot];
  return path ? path->Read(event_, decoder_, plan_.inputs[slot].max_frames) : Value();
}

}  // namespace jfrview
