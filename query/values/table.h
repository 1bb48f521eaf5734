#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/saturating.h"
#include "query/values/value.h"

namespace jfrview {

struct Column {
  enum class Role : uint8_t {
    // What a row is about.
    kKey,
    // A count or a sum, which grows with the length of the window.
    kAmount,
    // Any other result over many events, such as a maximum.
    kLevel,
    // Of a single event.
    kDetail,
  };

  // The alias, else the expression as it was written.
  std::string name;
  // The default heading.
  std::string label;
  ValueType type;
  // The heading that it would have without an alias.
  std::string field_label;
  Role role = Role::kDetail;
};

// The events that went into a row.
struct Activity {
  void Add(Activity more) {
    newest = std::max(newest, more.newest);
    events = SaturatingAdd(events, more.events);
  }

  // When the last of them ended.
  int64_t newest = INT64_MIN;
  int64_t events = 0;
};

// The result of a query. It owns all its values.
struct Table {
  // Takes on what a table whose rows go into this one says of their source.
  void InheritFrom(const Table& part) {
    experimental |= part.experimental;
    grouped |= part.grouped;
    newest = std::max(newest, part.newest);
  }

  std::vector<Column> columns;
  // Also those past the LIMIT, which count for the widths of a text table. Only the first `shown`
  // are in order.
  std::vector<std::vector<Value>> rows;
  size_t shown = 0;
  // For each row.
  std::vector<Activity> activity;
  // The column that decides its order, if one does.
  std::optional<size_t> sorted_by;
  // Its rows are groups of events.
  bool grouped = false;
  // It draws on an event type that is marked experimental.
  bool experimental = false;
  // The end of the newest event that went into it; empty if none did.
  std::optional<int64_t> newest;
};

}  // namespace jfrview
