#include "query/partial.h"

#include <algorithm>

#include "query/statistics.h"

namespace jfrview {

size_t Partial::HashKeys::operator()(size_t row) const {
  size_t hash = 0;
  for (const Value& key : partial->KeysOf(row)) hash = absl::HashOf(hash, key.Hash());
  return hash;
}

bool Partial::SameKeys::operator()(size_t a, size_t b) const {
  const std::span<const Value> keys = partial->KeysOf(a);
  return std::equal(keys.begin(), keys.end(), partial->KeysOf(b).begin());
}

size_t Partial::RowFor(Row& event) {
  for (const Expression& key : plan_.keys) keys_.push_back(key.Evaluate(event));
  return PlaceLastKeys();
}

// The keys at the end of keys_ either start a row, or join the group that has them.
size_t Partial::PlaceLastKeys() {
  const size_t row = times_.size();
  if (plan_.grouped) {
    if (const auto [group, is_new] = groups_.insert(row); !is_new) {
      // The later of two equal keys has a renamed thread's newer name.
      std::move(KeysOf(row).begin(), KeysOf(row).end(), KeysOf(*group).begin());
      keys_.resize(row * plan_.keys.size());
      return *group;
    }
  }
  times_.push_back(INT64_MIN);
  accumulators_.resize(times_.size() * plan_.aggregates.size());
  return row;
}

void Partial::Accumulate(size_t row, Row& event, int64_t time) {
  times_[row] = std::max(times_[row], time);
  size_t at = row * plan_.aggregates.size();
  for (const Aggregate& aggregate : plan_.aggregates) {
    accumulators_[at++].Add(aggregate, event, time);
  }
}

Status Partial::Merge(Partial& later, const Budget& budget) {
  const size_t aggregates = plan_.aggregates.size();
  for (size_t from = 0; from < later.times_.size(); ++from) {
    RETURN_IF_ERROR(budget.CheckSometimes(from));
    for (Value& key : later.KeysOf(from)) keys_.push_back(std::move(key));
    const size_t row = PlaceLastKeys();
    times_[row] = std::max(times_[row], later.times_[from]);
    for (size_t i = 0; i < aggregates; ++i) {
      accumulators_[row * aggregates + i].Merge(
          plan_.aggregates[i], std::move(later.accumulators_[from * aggregates + i]));
    }
  }
  return OkStatus();
}

// Each stored row that HAVING lets through, with room for its totals.
StatusOr<std::vector<Partial::Stored>> Partial::StoredRows(const Budget& budget) const {
  const int64_t last_batch = StartOfLastBatch(plan_.having ? times_ : std::vector<int64_t>());
  std::vector<Stored> rows;
  for (size_t row = 0; row < times_.size(); ++row) {
    RETURN_IF_ERROR(budget.CheckSometimes(row));
    std::vector<Value> slots;
    slots.reserve(plan_.keys.size() + plan_.aggregates.size() + 1 + plan_.totals.size());
    slots.assign(KeysOf(row).begin(), KeysOf(row).end());
    size_t at = row * plan_.aggregates.size();
    for (const Aggregate& aggregate : plan_.aggregates)
      slots.push_back(accumulators_[at++].Result(aggregate));
    slots.push_back(Value::Boolean(times_[row] >= last_batch));
    if (StoredRow stored(slots); !plan_.having || plan_.having->Evaluate(stored).is_true()) {
      rows.push_back({row, std::move(slots)});
    }
  }
  return rows;
}

void Partial::AddTotals(std::vector<Stored>& rows) const {
  for (const Aggregate& total : plan_.totals) {
    Accumulator sum;
    for (const Stored& row : rows) {
      StoredRow stored(row.values);
      sum.Add(total, stored, 0);
    }
    const Value result = sum.Result(total);
    for (Stored& row : rows) row.values.push_back(result);
  }
}

// Ties go by key among groups and by time among events, so the order never depends on hashing.
bool Partial::Precedes(const Stored& a, const Stored& b) const {
  for (const Plan::SortKey& key : plan_.order) {
    const std::weak_ordering order = Compare(a.values[key.output], b.values[key.output]);
    if (order != 0) return key.descending ? order > 0 : order < 0;
  }
  for (size_t i = 0; plan_.grouped && i < plan_.keys.size(); ++i) {
    const std::weak_ordering order = Compare(KeysOf(a.row)[i], KeysOf(b.row)[i]);
    if (order != 0) return order < 0;
  }
  // The rows of a subquery keep its order.
  if (!plan_.parts.empty()) return a.row < b.row;
  return std::pair(times_[a.row], a.row) < std::pair(times_[b.row], b.row);
}

StatusOr<Table> Partial::Finish(const Budget& budget) {
  Table table{.columns = plan_.columns, .grouped = plan_.grouped};
  if (!times_.empty()) table.newest = *std::max_element(times_.begin(), times_.end());
  for (const Type* type : plan_.event_types) table.experimental |= type->experimental;
  // Aggregates with no GROUP BY give one row, even for no events.
  if (plan_.grouped && plan_.keys.empty()) PlaceLastKeys();
  ASSIGN_OR_RETURN(std::vector<Stored> rows, StoredRows(budget));
  AddTotals(rows);
  std::vector<Value> outputs;
  for (size_t i = 0; i < rows.size(); ++i) {
    RETURN_IF_ERROR(budget.Check());
    StoredRow stored(rows[i].values);
    outputs.clear();
    for (const Expression& output : plan_.outputs) outputs.push_back(output.Evaluate(stored));
    rows[i].values.swap(outputs);
  }

  const size_t limit = plan_.limit.value_or(SIZE_MAX);
  const auto precedes = [this](const Stored& a, const Stored& b) { return Precedes(a, b); };
  const auto cut = plan_.distinct || limit >= rows.size()
                       ? rows.end()
                       : rows.begin() + static_cast<std::ptrdiff_t>(limit);
  std::nth_element(rows.begin(), cut, rows.end(), precedes);
  std::sort(rows.begin(), cut, precedes);
  absl::flat_hash_set<std::vector<Value>> seen;
  for (Stored& row : rows) {
    row.values.resize(plan_.columns.size());
    if (plan_.distinct && !seen.insert(row.values).second) continue;
    table.rows.push_back(std::move(row.values));
    table.times.push_back(times_[row.row]);
  }
  table.shown = std::min(table.rows.size(), limit);
  return table;
}

}  // namespace jfrview
