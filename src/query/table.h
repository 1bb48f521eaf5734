#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "query/value.h"

namespace jfrview {

struct Column {
  // The alias, else the expression as it was written.
  std::string name;
  // The default heading.
  std::string label;
  ValueType type;
  // The heading that it would have without an alias.
  std::string field_label;
};

// The result of a query. It owns all its values.
struct Table {
  // Takes on what a table whose rows go into this one says of their source.
  void DrawOn(const Table& part) {
    experimental |= part.experimental;
    grouped |= part.grouped;
    newest = std::max(newest, part.newest);
  }

  std::vector<Column> columns;
  // Also those past the LIMIT, which count for the widths of a text table. Only the first `shown`
  // are in order.
  std::vector<std::vector<Value>> rows;
  size_t shown = 0;
  // For each row, the end of the newest event in it.
  std::vector<int64_t> times;
  // Its rows are groups of events.
  bool grouped = false;
  // It draws on an event type that is marked experimental.
  bool experimental = false;
  // The end of the newest event that went into it; empty if none did.
  std::optional<int64_t> newest;
};

}  // namespace jfrview
