// The events of one type in one chunk as a source of rows.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "parser/format/event_batch.h"
#include "query/decode/decoder.h"
#include "query/plan/plan.h"
#include "query/vector/vector.h"

namespace jfrview {

// What all plans that read the type share. Borrows its arguments.
class EventColumns {
 public:
  EventColumns(Chunk& chunk, const Type& type, Decoder& decoder);
  ~EventColumns();

  EventBatch& batch() { return batch_; }
  // Makes the events that were added to the batch the current rows, and gives those.
  Rows Decode();
  // The codes of keys are computed only once for these rows.
  void ExpectRows(Rows rows) { usual_rows_ = rows; }

 private:
  friend class EventSource;
  class Keys;

  // Null unless a key decides the path.
  KeyColumn* KeyOf(const BoundPath& path);

  EventBatch batch_;
  Decoder& decoder_;
  std::vector<std::unique_ptr<Keys>> keys_;
  Rows usual_rows_;
};

// The inputs of one plan. Borrows its arguments, and must be made before the first Decode.
class EventSource final : public RowSource {
 public:
  EventSource(const Plan& plan, EventColumns& columns);

  std::optional<Value> ConstantOf(size_t slot) override;
  KeyColumn* KeyOf(size_t slot) override;
  std::unique_ptr<Node> ReaderOf(size_t slot) override;
  bool Spend(uint64_t units) override { return columns_.batch_.chunk().Spend(units); }

 private:
  const Plan& plan_;
  EventColumns& columns_;
  // Empty where this event type, or this chunk, lacks the field.
  std::vector<std::optional<BoundPath>> paths_;
};

}  // namespace jfrview
