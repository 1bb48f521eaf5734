#include "query/exec/finish.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "query/values/statistics.h"

namespace jfrview {
namespace {

class Finisher {
 public:
  Finisher(const Plan& plan, const Partial& partial, const Budget& budget)
      : plan_(plan), partial_(partial), activity_(partial.activity()), budget_(budget) {}

  Status AddRowsTo(Table& table) {
    RETURN_IF_ERROR(FillSlots());
    AddTotals();
    std::vector<Value> outputs;
    for (Stored& row : rows_) {
      RETURN_IF_ERROR(budget_.Check());
      StoredRow stored(row.values);
      outputs.clear();
      for (const Expression& output : plan_.outputs) outputs.push_back(output.Evaluate(stored));
      row.values.swap(outputs);
    }
    const size_t limit = plan_.limit.value_or(SIZE_MAX);
    const auto precedes = [this](const Stored& a, const Stored& b) { return Precedes(a, b); };
    if (plan_.distinct || limit >= rows_.size()) {
      std::sort(rows_.begin(), rows_.end(), precedes);
    } else {
      std::partial_sort(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(limit),
                        rows_.end(), precedes);
    }
    absl::flat_hash_set<std::vector<Value>> seen;
    table.rows.reserve(rows_.size());
    for (Stored& row : rows_) {
      row.values.resize(plan_.columns.size());
      if (plan_.distinct && !seen.insert(row.values).second) continue;
      table.rows.push_back(std::move(row.values));
      table.activity.push_back(activity_[row.row]);
    }
    table.shown = std::min(table.rows.size(), limit);
    return OkStatus();
  }

 private:
  struct Stored {
    size_t row;
    // First its slots, then its outputs.
    std::vector<Value> values;
  };

  // Each stored row that HAVING lets through, with room for its totals.
  Status FillSlots() {
    std::vector<int64_t> times;
    for (size_t row = 0; plan_.having && row < activity_.size(); ++row)
      times.push_back(activity_[row].newest);
    const int64_t last_batch = StartOfLastBatch(std::move(times));
    for (size_t row = 0; row < activity_.size(); ++row) {
      RETURN_IF_ERROR(budget_.CheckSometimes(row));
      std::vector<Value> slots;
      slots.reserve(plan_.keys.size() + plan_.aggregates.size() + 1 + plan_.totals.size());
      slots.assign(partial_.KeysOf(row).begin(), partial_.KeysOf(row).end());
      for (size_t i = 0; i < plan_.aggregates.size(); ++i)
        slots.push_back(partial_.AccumulatorsOf(row)[i].Result(plan_.aggregates[i]));
      slots.push_back(Value::Boolean(activity_[row].newest >= last_batch));
      if (StoredRow stored(slots); !plan_.having || plan_.having->Evaluate(stored).is_true())
        rows_.push_back({row, std::move(slots)});
    }
    return OkStatus();
  }

  void AddTotals() {
    for (const Aggregate& total : plan_.totals) {
      Accumulator sum;
      for (const Stored& row : rows_) {
        StoredRow stored(row.values);
        sum.AddRow(total, stored, 0);
      }
      const Value result = sum.Result(total);
      for (Stored& row : rows_) row.values.push_back(result);
    }
  }

  // Ties go by key among groups and by time among events, so the order never depends on hashing.
  bool Precedes(const Stored& a, const Stored& b) const {
    for (const Plan::SortKey& key : plan_.order) {
      const std::weak_ordering order = Compare(a.values[key.output], b.values[key.output]);
      if (order != 0) return key.descending ? order > 0 : order < 0;
    }
    for (size_t i = 0; plan_.grouped && i < plan_.keys.size(); ++i) {
      const std::weak_ordering order =
          Compare(partial_.KeysOf(a.row)[i], partial_.KeysOf(b.row)[i]);
      if (order != 0) return order < 0;
    }
    // The rows of a subquery keep its order.
    if (!plan_.parts.empty()) return a.row < b.row;
    return std::pair(activity_[a.row].newest, a.row) < std::pair(activity_[b.row].newest, b.row);
  }

  const Plan& plan_;
  const Partial& partial_;
  std::span<const Activity> activity_;
  const Budget& budget_;
  std::vector<Stored> rows_;
};

}  // namespace

void AddRowForNothing(const Plan& plan, Partial& partial) {
  if (StoredRow nothing({}); plan.grouped && plan.keys.empty()) partial.RowFor(plan, nothing);
}

StatusOr<Table> FinishTable(const Plan& plan, const Partial& partial, const Budget& budget) {
  Table table{.columns = plan.columns, .grouped = plan.grouped};
  for (const Activity& row : partial.activity()) {
    if (row.events != 0) table.newest = std::max(table.newest, std::optional(row.newest));
  }
  if (!plan.order.empty() && plan.order.front().output < plan.columns.size())
    table.sorted_by = plan.order.front().output;
  for (const Type* type : plan.event_types) table.experimental |= type->experimental;
  RETURN_IF_ERROR(Finisher(plan, partial, budget).AddRowsTo(table));
  return table;
}

}  // namespace jfrview
