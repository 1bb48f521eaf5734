#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/event_reader.h"
#include "query/decoder.h"
#include "query/partial.h"
#include "query/plan.h"

namespace jfrview {

// A plan, bound to one event type of one chunk: it feeds those events to a partial result.
// Borrows all its arguments.
class EventSink final : private Row {
 public:
  // Events that ended before `earliest` are passed over.
  EventSink(const Plan& plan, const Type& type, Chunk& chunk, Decoder& decoder, int64_t earliest,
            Partial& partial);

  void Add(ByteReader payload);

 private:
  Value Get(size_t slot) override;
  const Field* OnlyFieldOfKeys() const;
  size_t StoredRow();

  const Plan& plan_;
  Decoder& decoder_;
  Partial& partial_;
  int64_t earliest_;
  EventReader event_;
  // By slot; empty where this chunk lacks the field.
  std::vector<std::optional<BoundPath>> paths_;
  // If one pooled field decides the group, each of its keys is resolved once.
  const Field* grouping_field_ = nullptr;
  absl::flat_hash_map<uint64_t, size_t> row_by_key_;
};

}  // namespace jfrview
