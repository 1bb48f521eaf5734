#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/saturating.h"
#include "base/status.h"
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

using RowVisitor = absl::FunctionRef<Status(std::span<const Value> row)>;

// More rows than fit in memory. They can be gone through any number of times.
class RowStream {
 public:
  virtual ~RowStream() = default;
  // Stops at the first failure.
  virtual Status ForEach(RowVisitor visit) const = 0;
  // The sum of Value::weight.
  virtual uint64_t weight() const = 0;
};

// The result of a query. It owns all its values.
struct Table {
  // Takes on what a table whose rows go into this one says of their source.
  void InheritFrom(const Table& part) {
    experimental |= part.experimental;
    grouped |= part.grouped;
    has_estimates |= part.has_estimates;
    newest = std::max(newest, part.newest);
  }

  Status ForEachShown(RowVisitor visit) const {
    if (stream != nullptr) return stream->ForEach(visit);
    for (size_t row = 0; row < shown; ++row) {
      // Sorting has left the texts of many rows all over the heap.
      for (const Value& value : rows[std::min(row + 8, shown - 1)]) value.Prefetch();
      RETURN_IF_ERROR(visit(rows[row]));
    }
    return OkStatus();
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
  // Some percentiles are from a sketch.
  bool has_estimates = false;
  // Set only if its plan may spill. It then has all rows that are shown, and `rows` the first.
  std::shared_ptr<const RowStream> stream;
};

}  // namespace jfrview
