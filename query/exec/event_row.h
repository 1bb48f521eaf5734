#pragma once

#include <optional>
#include <vector>

#include "parser/format/event_reader.h"
#include "query/decode/decoder.h"
#include "query/plan/plan.h"

namespace jfrview {

// The inputs of a plan, as the reader's current event has them. Borrows all its arguments.
class EventRow final : public Row {
 public:
  // Tells `event` which fields it will need.
  EventRow(const Plan& plan, EventReader& event, Decoder& decoder);

  Value Get(size_t slot) override;

  // Empty where this event type, or this chunk, lacks the field.
  const std::optional<BoundPath>& path(size_t slot) const { return paths_[slot]; }

 private:
  const Plan& plan_;
  EventReader& event_;
  Decoder& decoder_;
  std::vector<std::optional<BoundPath>> paths_;
};

}  // namespace jfrview
