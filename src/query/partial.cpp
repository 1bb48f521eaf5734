#include "query/partial.h"

#include <algorithm>
#include <numeric>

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
    accumulators_[at++].Add(aggregate, aggregate.argument.Evaluate(event), time);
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

void Partial::LoadRow(size_t row, std::span<Value> into) const {
  auto next = std::copy(KeysOf(row).begin(), KeysOf(row).end(), into.begin());
  size_t at = row * plan_.aggregates.size();
  for (const Aggregate& aggregate : plan_.aggregates)
    *next++ = accumulators_[at++].Result(aggregate);
}

// A stored row with only its totals filled in.
std::vector<Value> Partial::Totals() const {
  std::vector<Value> slots(plan_.keys.size() + plan_.aggregates.size());
  for (const Aggregate& total : plan_.totals) {
    Accumulator sum;
    for (size_t row = 0; row < times_.size(); ++row) {
      LoadRow(row, slots);
      StoredRow stored(slots);
      sum.Add(total, total.argument.Evaluate(stored), 0);
    }
    slots.push_back(sum.Result(total));
  }
  return slots;
}

// Ties go by key among groups and by time among events, so the order never depends on hashing.
std::vector<size_t> Partial::Order(const std::vector<std::vector<Value>>& rows,
                                   size_t shown) const {
  const auto before = [&](size_t a, size_t b) {
    for (const Plan::SortKey& key : plan_.order) {
      const std::weak_ordering order = Compare(rows[a][key.output], rows[b][key.output]);
      if (order != 0) return key.descending ? order > 0 : order < 0;
    }
    for (size_t i = 0; plan_.grouped && i < plan_.keys.size(); ++i) {
      const std::weak_ordering order = Compare(KeysOf(a)[i], KeysOf(b)[i]);
      if (order != 0) return order < 0;
    }
    return std::pair(times_[a], a) < std::pair(times_[b], b);
  };
  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cut = order.begin() + static_cast<std::ptrdiff_t>(shown);
  std::nth_element(order.begin(), cut, order.end(), before);
  std::sort(order.begin(), cut, before);
  return order;
}

StatusOr<Table> Partial::Finish(const Budget& budget) {
  // Aggregates with no GROUP BY give one row, even for no events.
  if (plan_.grouped && plan_.keys.empty()) PlaceLastKeys();
  std::vector<Value> slots = Totals();
  std::vector<std::vector<Value>> rows(times_.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    RETURN_IF_ERROR(budget.CheckSometimes(row));
    LoadRow(row, slots);
    StoredRow stored(slots);
    rows[row].reserve(plan_.outputs.size());
    for (const Expression& output : plan_.outputs) rows[row].push_back(output.Evaluate(stored));
  }
  Table table{.columns = plan_.columns,
              .shown = std::min<size_t>(rows.size(), plan_.limit.value_or(SIZE_MAX))};
  table.rows.reserve(rows.size());
  for (const size_t row : Order(rows, table.shown)) {
    table.rows.push_back(std::move(rows[row]));
    table.rows.back().resize(plan_.columns.size());
  }
  for (const Type* type : plan_.event_types) table.experimental |= type->experimental;
  return table;
}

}  // namespace jfrview
