// What to compute for a query, with all names looked up and all types checked.
//
// An event's row has one slot for each of `inputs`. `filter`, `keys` and the arguments of
// `aggregates` read that row, and make a stored row: the keys, then the aggregates, then `totals`.
// `outputs` read the stored row.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/note.h"
#include "query/aggregate.h"
#include "query/expression.h"
#include "query/path.h"
#include "query/table.h"

namespace jfrview {

struct Plan {
  struct Input {
    Path path;
    ValueType type;
    std::string label;
    size_t max_frames = kAllFrames;
  };
  struct SortKey {
    size_t output;
    bool descending;
  };

  // Each chunk's declaration of the event type; none if the recording lacks it.
  std::vector<const Type*> event_types;
  std::vector<Input> inputs;
  std::optional<Expression> filter;
  // One stored row for each distinct set of keys, instead of one for each event.
  bool grouped = false;
  std::vector<Expression> keys;
  std::vector<Aggregate> aggregates;
  // Over all stored rows.
  std::vector<Aggregate> totals;
  // One for each column, then those that only ORDER BY needs.
  std::vector<Expression> outputs;
  std::vector<Column> columns;
  std::vector<SortKey> order;
  std::optional<uint64_t> limit;
  Notes notes;
};

}  // namespace jfrview
