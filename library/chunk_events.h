#pragma once

#include <memory>
#include <optional>

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include "jfrview/reader.h"
#include "library/value_reader.h"
#include "parser/format/event_cursor.h"

namespace jfrview::jfr::internal {

struct PathName {
  std::string text;
};

// A UsageError if the type has no such path.
StatusOr<BoundPath> BindPath(const Type& type, std::string_view path);

// The events of one chunk, and all that is behind the current Event. Borrows the chunk.
class ChunkEvents {
 public:
  ChunkEvents(Chunk& chunk, std::vector<bool> wanted, TimeRange range)
      : chunk_(chunk),
        cursor_(chunk, std::move(wanted), range),
        values_(chunk),
        types_(chunk.metadata().types().size()) {}

  EventCursor& cursor() { return cursor_; }
  const Event& event() const { return event_; }

  const EventType& type();
  StatusOr<Value> Get(std::string_view path);
  const Value* Read(const std::shared_ptr<const PathName>& path);

 private:
  struct Binding {
    // Held so that no other can get its address.
    std::shared_ptr<const PathName> name;
    std::optional<BoundPath> path;
    Value slot;
  };
  struct PerType {
    std::optional<EventType> type;
    absl::flat_hash_map<std::string, StatusOr<BoundPath>> by_text;
    absl::node_hash_map<const PathName*, Binding> by_name;
  };

  PerType& current();
  const Value* ReadWithinLimit(const BoundPath& path, Value& slot);

  Chunk& chunk_;
  EventCursor cursor_;
  ValueReader values_;
  // By type index.
  std::vector<std::unique_ptr<PerType>> types_;
  const Event event_{*this};
};

}  // namespace jfrview::jfr::internal
