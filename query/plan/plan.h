// What to compute for a query, with all names looked up and all types checked.
//
// A plan reads either events, or the joined rows of other plans. Either way a row has one slot for
// each of `inputs`. `filter`, `keys` and `aggregates` read that row, and make a stored row: the
// keys, the aggregates, whether it is in the last batch, and `totals`. `having` and `outputs` read
// that. With neither groups nor totals, the keys are already the outputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/note.h"
#include "query/decode/path.h"
#include "query/plan/aggregate.h"
#include "query/plan/expression.h"
#include "query/sql/syntax.h"
#include "query/values/table.h"

namespace jfrview {

struct Plan {
  struct Input {
    Path path;
    ValueType type;
    std::string label;
    size_t max_frames = kAllFrames;
    bool reads_trace = false;
    // In a join.
    size_t part = 0;
    size_t column = 0;
    Column::Role role = Column::Role::kDetail;
  };
  // One side of a join: the rows of all its plans. The first has no keys.
  struct Part {
    std::vector<Plan> plans;
    JoinKind join = JoinKind::kInner;
    // If set, it converts those rows.
    const TableSource* table_source = nullptr;
    std::shared_ptr<const TableContext> table_context;
    // Over the earlier parts, and over this one.
    std::vector<Expression> left_keys;
    std::vector<Expression> right_keys;
  };
  struct SortKey {
    size_t output;
    bool descending;
  };

  bool has_plain_rows() const { return !grouped && totals.empty(); }

  // Each chunk's declaration of each event type; none if the recording lacks them.
  std::vector<const Type*> event_types;
  // Events of types that describe a state are then read whatever the window.
  bool reads_state = false;
  // Then all events of the window's chunks are.
  bool reads_whole_chunks = false;
  std::vector<Part> parts;

  std::vector<Input> inputs;
  std::optional<Expression> filter;
  // One stored row for each distinct set of keys, instead of one for each input row.
  bool grouped = false;
  std::vector<Expression> keys;
  // This key gives a list, and a row counts once in the group of each distinct item.
  std::optional<size_t> each_key;
  std::vector<Aggregate> aggregates;
  // By key: the aggregate that shows it, if one does. A thread is one key under all its names.
  std::vector<std::optional<size_t>> key_names;
  // For each aggregate, the first that shares its state.
  std::vector<size_t> state_owners;
  std::optional<Expression> having;
  // Over all stored rows.
  std::vector<Aggregate> totals;
  // One for each column, then those that only ORDER BY needs.
  std::vector<Expression> outputs;
  std::vector<Column> columns;
  bool distinct = false;
  std::vector<SortKey> order;
  std::optional<uint64_t> limit;
  // Of the events past the limit, the table keeps as many as bring it to this number.
  uint64_t least_rows = 1;
  // Its reader needs no order, whatever the query says.
  bool is_unordered = false;
  // Its reader can take the events from temporary files.
  bool may_spill = false;
  // It is about the chunks that other plans read, and needs no others.
  bool is_companion = false;
  // Those of its parts too.
  Notes notes;
};

}  // namespace jfrview
