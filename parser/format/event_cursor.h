#pragma once

#include <memory>
#include <span>
#include <vector>

#include "parser/format/event_reader.h"
#include "parser/format/time_range.h"

namespace jfrview {

// Steps through the events of a chunk that is all in memory, as they are stored. Each that it stops
// at has all its fields. What it cannot read goes to the chunk's damage. Borrows the chunk.
class EventCursor {
 public:
  // `wanted` is by type index.
  EventCursor(Chunk& chunk, std::vector<bool> wanted, TimeRange range)
      : chunk_(chunk), wanted_(std::move(wanted)), range_(range), readers_(wanted_.size()) {}
  // For all events.
  explicit EventCursor(Chunk& chunk)
      : EventCursor(chunk, std::vector(chunk.metadata().types().size(), true), {}) {}

  // False at the end.
  bool Next();

  // The same object for all events of one type.
  EventReader& event() const { return *event_; }
  std::span<const uint8_t> payload() const { return payload_; }

  // For a copy, which loses them: adds the events of undeclared types to the chunk's damage.
  void ReportUndeclared();

 private:
  Chunk& chunk_;
  std::vector<bool> wanted_;
  TimeRange range_;
  std::vector<std::unique_ptr<EventReader>> readers_;
  uint64_t offset_ = ChunkHeader::kSize;
  EventReader* event_ = nullptr;
  std::span<const uint8_t> payload_;
  uint64_t undeclared_ = 0;
};

}  // namespace jfrview
