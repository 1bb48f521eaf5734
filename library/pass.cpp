// Recording::Read and Dispatch.
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/page_buffer.h"
#include "library/chunk_events.h"
#include "library/open_recording.h"
#include "query/decode/event_filter.h"

namespace jfrview::jfr {
namespace internal {

class Pass {
 public:
  Pass(std::shared_ptr<const OpenRecording> recording, const std::string& types)
      : recording_(std::move(recording)),
        filter_{.events = types},
        scan_(recording_->recording, recording_->window, budget_, 1),
        order_(InStoredOrder(scan_.recording().chunks, scan_.window())) {}

  // Null at the end.
  const Event* Next() {
    while (!events_ || !events_->cursor().Next()) {
      if (!NextChunk()) return nullptr;
    }
    return &events_->event();
  }

  const Type& type() { return events_->cursor().event().type(); }

  Notes notes() {
    if (chunk_ != nullptr) scan_.NoteDamage(order_[next_ - 1], chunk_->damage());
    Notes notes = recording_->NotesOf(scan_);
    AddNotes(filter_.UnknownNames(recording_->scan->metadata()), notes);
    AddNotes(failure_, notes);
    return notes;
  }

 private:
  bool NextChunk() {
    events_.reset();
    if (chunk_ != nullptr) scan_.NoteDamage(order_[next_ - 1], std::move(chunk_->damage()));
    chunk_.reset();
    while (chunk_ == nullptr && next_ < order_.size()) {
      StatusOr<std::unique_ptr<Chunk>> loaded = scan_.Load(order_[next_++], buffer_);
      if (loaded.ok()) {
        chunk_ = *std::move(loaded);
      } else {
        AddIfNew(failure_, {NoteCode::kDamaged,
                            fmt::format("A chunk is left out: {}.", loaded.status().message())});
      }
    }
    if (chunk_ == nullptr) return false;
    events_.emplace(*chunk_, filter_.Select(chunk_->metadata()), scan_.window().events);
    return true;
  }

  std::shared_ptr<const OpenRecording> recording_;
  EventFilter filter_;
  Budget budget_;
  Scan scan_;
  std::vector<size_t> order_;
  size_t next_ = 0;
  PageBuffer buffer_{budget_};
  std::unique_ptr<Chunk> chunk_;
  std::optional<ChunkEvents> events_;
  ::jfrview::Notes failure_;
};

}  // namespace internal

Events::Events(std::unique_ptr<internal::Pass> pass) : pass_(std::move(pass)) {}
Events::Events(Events&&) noexcept = default;
Events& Events::operator=(Events&&) noexcept = default;
Events::~Events() = default;

const Event* Events::Next() { return pass_->Next(); }
Notes Events::notes() const { return pass_->notes(); }

Events Recording::Read(const std::string& types) const {
  return Events(std::make_unique<internal::Pass>(state_, types));
}

Notes Recording::Dispatch(const std::vector<Handler>& handlers) const {
  internal::Pass pass(
      state_, absl::StrJoin(handlers, ",",
                            [](std::string* out, const Handler& one) { *out += one.types; }));
  absl::flat_hash_map<const Type*, std::vector<const Handler*>> by_type;
  while (const Event* event = pass.Next()) {
    const auto [entry, is_new] = by_type.try_emplace(&pass.type());
    for (size_t i = 0; is_new && i < handlers.size(); ++i) {
      if (EventFilter{.events = handlers[i].types}.Passes(pass.type()))
        entry->second.push_back(&handlers[i]);
    }
    for (const Handler* handler : entry->second) {
      if (handler->handle(*event) == Flow::kStop) return pass.notes();
    }
  }
  return pass.notes();
}

}  // namespace jfrview::jfr
