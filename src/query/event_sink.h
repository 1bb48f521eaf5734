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
  // Must follow the last Add.
  void Flush();

 private:
  struct KnownKey {
    uint64_t key = 0;
    size_t row = SIZE_MAX;
  };

  Value Get(size_t slot) override;
  void ChooseGrouping();
  KnownKey& PlaceOf(uint64_t key);
  void Process();
  size_t StoredRow();

  const Plan& plan_;
  Chunk& chunk_;
  Decoder& decoder_;
  Partial& partial_;
  int64_t earliest_;
  EventReader event_;
  // By slot; empty where this chunk lacks the field.
  std::vector<std::optional<BoundPath>> paths_;

  // All events of this type are in one group.
  bool one_group_ = false;
  std::optional<size_t> only_row_;
  // Set if one pooled field decides the group. Events are then grouped by pool key: first by that
  // field's, and failing that by the last key on `grouping_path_`, if there is only one.
  const Field* grouping_field_ = nullptr;
  const BoundPath* grouping_path_ = nullptr;
  std::vector<KnownKey> recent_keys_;
  absl::flat_hash_map<uint64_t, size_t> row_by_key_;
  // By slot and the key of the stack trace.
  absl::flat_hash_map<std::pair<size_t, uint64_t>, Value> found_frames_;

  // Events that wait for their constants to reach the processor's cache.
  std::vector<ByteReader> waiting_;
  std::vector<uint64_t> waiting_keys_;
};

}  // namespace jfrview
