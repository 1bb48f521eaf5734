#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "query/value.h"

namespace jfrview {

struct Column {
  // The alias, else the expression as it was written.
  std::string name;
  // The default heading.
  std::string label;
  ValueType type;
};

// The result of a query. It owns all its values.
struct Table {
  std::vector<Column> columns;
  // Also those past the LIMIT, which count for the widths of a text table. Only the first `shown`
  // are in order.
  std::vector<std::vector<Value>> rows;
  size_t shown = 0;
  // It draws on an event type that is marked experimental.
  bool experimental = false;
};

}  // namespace jfrview
