#include "query/exec/row_table.h"

#include <algorithm>
#include <array>

#include <absl/container/flat_hash_set.h>

#include "query/exec/finish.h"
#include "query/vector/compile.h"

namespace jfrview {

class RowSink final : public Sink {
 public:
  RowSink(RowTable& table, Filter filter, RowSource& source)
      : table_(table), source_(source), filter_(std::move(filter)) {
    for (const Expression& column : table.shape_.columns)
      columns_.push_back(Compile(column, source));
  }

  void Add(Rows rows) override {
    rows = filter_.Select(rows);
    if (rows.empty() || !table_.spilled_.ok()) return;
    int64_t newest = INT64_MIN;
    for (const uint16_t row : rows) newest = std::max(newest, source_.times[row]);
    table_.newest_ = std::max(table_.newest_, std::optional(newest));
    std::array<uint16_t, kBatchRows> room;
    if (table_.shape_.kept != UINT64_MAX) rows = Contenders(rows, room.data());
    if (rows.empty()) return;
    const size_t width = columns_.size();
    const size_t first = table_.values_.size();
    table_.values_.resize(first + rows.size() * width);
    Value scratch;
    for (size_t column = 0; column < width; ++column) {
      const Vector vector = columns_[column]->Evaluate(rows);
      Value* out = table_.values_.data() + first + column;
      for (size_t i = 0; i < rows.size(); ++i) out[i * width] = vector.At(i, scratch);
      if (table_.spill_ != nullptr)
        table_.bytes_ += NewBytes(vector, rows.size(), codes_seen_[column]);
    }
    for (const uint16_t row : rows) {
      const int64_t events = source_.events != nullptr ? source_.events[row] : 1;
      table_.stamps_.push_back({{source_.times[row], events}, source_.places[row]});
    }
    table_.bytes_ += rows.size() * (width * sizeof(Value) + sizeof(RowStamp));
    table_.Bound();
  }

 private:
  // Of the values that no earlier row has. Codes mostly come in rising order.
  static size_t NewBytes(const Vector& vector, size_t count, uint32_t& codes_seen) {
    size_t bytes = 0;
    for (size_t i = 0; vector.shape == Vector::Shape::kAny && i < count; ++i) {
      if (i == 0 || !vector.pointers[i]->Is(*vector.pointers[i - 1]))
        bytes += vector.pointers[i]->MemoryUsed();
    }
    for (size_t i = 0; vector.shape == Vector::Shape::kCoded && i < count; ++i) {
      if (vector.codes[i] < codes_seen) continue;
      codes_seen = vector.codes[i] + 1;
      bytes += vector.values[vector.codes[i]].MemoryUsed();
    }
    return bytes;
  }

  // Less those that their first key alone puts after the last row that is kept, or after enough
  // others of the batch. Nothing else of them is then decoded.
  Rows Contenders(Rows rows, uint16_t* room) {
    const RowShape& shape = table_.shape_;
    const bool is_full = table_.compacted_ == shape.kept;
    if (!shape.order || (!is_full && rows.size() <= shape.kept)) return rows;
    const bool by_time = shape.order->keys.empty();
    const auto [column, descending] = by_time ? Plan::SortKey{0, false} : shape.order->keys[0];
    std::array<int64_t, kBatchRows> numbers;
    for (size_t i = 0; by_time && i < rows.size(); ++i) numbers[i] = source_.times[rows[i]];
    const Vector vector =
        by_time ? Vector{.shape = Vector::Shape::kIntegers, .integers = numbers.data()}
                : columns_[column]->Evaluate(rows);
    std::optional<Value> worst;
    if (const size_t last = table_.compacted_ - 1; is_full) {
      worst = by_time ? Value::Integer(table_.stamps_[last].activity.newest)
                      : table_.values_[last * columns_.size() + column];
    }
    if (vector.shape == Vector::Shape::kIntegers && (!worst || Vector::FitsIntegers(*worst))) {
      // The complement turns the order round, also of null.
      const int64_t flip = descending ? -1 : 0;
      for (size_t i = 0; i < rows.size(); ++i) numbers[i] = vector.integers[i] ^ flip;
      return Lowest(rows, numbers.data(), worst ? Vector::IntegerOf(*worst) ^ flip : INT64_MAX,
                    room);
    }
    if (!worst) return rows;
    size_t count = 0;
    Value scratch;
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::weak_ordering order = Compare(vector.At(i, scratch), *worst);
      if (order == 0 || (order > 0) == descending) room[count++] = rows[i];
    }
    return {room, count};
  }

  Rows Lowest(Rows rows, const int64_t* numbers, int64_t most, uint16_t* room) const {
    const uint64_t kept = table_.shape_.kept;
    // Events come nearly in order, so the best are mostly at one end of the batch.
    if (table_.shape_.distinct_columns == 0 && kept < rows.size()) {
      const int64_t* const end = numbers + rows.size();
      most = std::min(
          {most, *std::max_element(numbers, numbers + kept), *std::max_element(end - kept, end)});
    }
    size_t count = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      room[count] = rows[i];
      count += numbers[i] <= most ? 1 : 0;
    }
    return {room, count};
  }

  RowTable& table_;
  RowSource& source_;
  Filter filter_;
  std::vector<std::unique_ptr<Node>> columns_;
  std::vector<uint32_t> codes_seen_ = std::vector<uint32_t>(table_.width());
};

RowShape RowShape::Of(const Plan& plan) {
  RowShape shape{.columns = plan.keys, .filter = &plan.filter};
  if (!plan.has_plain_rows()) return shape;
  shape.order = RowOrder{plan.order, plan.parts.empty()};
  shape.distinct_columns = plan.distinct ? plan.columns.size() : 0;
  shape.limit = plan.limit.value_or(UINT64_MAX);
  if (plan.parts.empty()) shape.kept = std::max(shape.limit, plan.least_rows);
  return shape;
}

RowTable::RowTable(RowShape shape, std::shared_ptr<SpillFile> spill) : shape_(std::move(shape)) {
  if (shape_.order && shape_.distinct_columns == 0) spill_ = std::move(spill);
}

std::unique_ptr<Sink> RowTable::Connect(RowSource& source) {
  Filter filter(shape_.filter != nullptr ? *shape_.filter : std::nullopt, source);
  if (filter.passes_none()) return nullptr;
  return std::make_unique<RowSink>(*this, std::move(filter), source);
}

void RowTable::Bound() {
  constexpr size_t kBytesInRun = 6 << 20;
  const bool can_drop = shape_.distinct_columns != 0 || size() > shape_.kept;
  if (can_drop && size() > 2 * compacted_ + kBatchRows / 2) Compact();
  if (spill_ != nullptr && bytes_ > kBytesInRun && spill_->Open()) Spill();
}

void RowTable::Compact() {
  if (!shape_.order || compacted_ == size()) return;
  const size_t distinct = shape_.distinct_columns;
  const std::vector<uint32_t> order =
      shape_.order->Sort(values_, width(), stamps_,
                         distinct != 0 ? SIZE_MAX : (drops_rows() ? shape_.kept : shape_.limit));
  std::vector<Value> values;
  std::vector<RowStamp> stamps;
  // The spans in `seen` must not move.
  values.reserve(std::min<uint64_t>(size(), shape_.kept) * width());
  stamps.reserve(std::min<uint64_t>(size(), shape_.kept));
  absl::flat_hash_set<absl::Span<const Value>> seen;
  for (const uint32_t row : order) {
    if (stamps.size() == shape_.kept) break;
    Value* const first = values_.data() + row * width();
    if (distinct != 0 && seen.contains(absl::Span<const Value>(first, distinct))) continue;
    std::move(first, first + width(), std::back_inserter(values));
    stamps.push_back(stamps_[row]);
    if (distinct != 0) seen.emplace(&values[values.size() - width()], distinct);
  }
  bytes_ = bytes_ / size() * stamps.size();
  values_ = std::move(values);
  stamps_ = std::move(stamps);
  compacted_ = size();
}

void RowTable::Spill() {
  if (!stamps_.empty() && spilled_.ok() && shape_.order) {
    StatusOr<SpilledRun> run = spill_->Write(
        values_, width(), stamps_, shape_.order->Sort(values_, width(), stamps_, SIZE_MAX));
    spilled_ = run.status();
    if (run.ok()) runs_.push_back(*std::move(run));
  }
  values_.clear();
  stamps_.clear();
  compacted_ = bytes_ = 0;
}

Status RowTable::Merge(Partial& later, uint64_t base, const Budget& budget) {
  auto& more = static_cast<RowTable&>(later);
  RETURN_IF_ERROR(more.spilled_);
  RETURN_IF_ERROR(budget.Check(more.values_.size() * sizeof(Value)));
  newest_ = std::max(newest_, more.newest_);
  std::ranges::move(more.values_, std::back_inserter(values_));
  for (const RowStamp& stamp : more.stamps_)
    stamps_.push_back({stamp.activity, stamp.place + base});
  for (SpilledRun& run : more.runs_) {
    run.base += base;
    run.first_stamp.place += base;
    runs_.push_back(std::move(run));
  }
  bytes_ += more.bytes_;
  Bound();
  return spilled_;
}

bool RowTable::IsSettledBefore(int64_t time) {
  if (!shape_.order || !shape_.order->keys.empty() || size() < shape_.kept) return false;
  Compact();
  return size() == shape_.kept && stamps_.back().activity.newest < time;
}

Status RowTable::Close() {
  if (runs_.empty()) {
    Compact();
  } else {
    Spill();
    values_ = {};
  }
  return spilled_;
}

StatusOr<Table> RowTable::ToTable(size_t columns, const Budget& budget) const {
  Table table;
  if (!runs_.empty() && shape_.order) {
    table.stream = MergeRuns(spill_, runs_, *shape_.order, columns, shape_.limit);
    const SpilledRun& run = *std::ranges::min_element(runs_, [&](const auto& a, const auto& b) {
      return shape_.order->Precedes(a.first.data(), a.first_stamp, b.first.data(), b.first_stamp);
    });
    table.rows.emplace_back(run.first.data(), run.first.data() + columns);
    table.activity.push_back(run.first_stamp.activity);
  }
  table.rows.reserve(size());
  table.activity.reserve(size());
  for (size_t row = 0; row < size(); ++row) {
    RETURN_IF_ERROR(budget.CheckSometimes(row + 1));
    const Value* const first = values_.data() + row * width();
    table.rows.emplace_back(first, first + columns);
    table.activity.push_back(stamps_[row].activity);
  }
  table.shown = std::min<uint64_t>(table.rows.size(), shape_.limit);
  return table;
}

StatusOr<Table> RowTable::Finish(const Plan& plan, const Budget& budget) const {
  if (!plan.has_plain_rows()) {
    const auto value_at = [&](size_t row, size_t slot) -> const Value& {
      return values_[row * width() + slot];
    };
    return FinishStored(plan, {size(), value_at, [&](size_t row) { return stamps_[row]; }}, budget);
  }
  ASSIGN_OR_RETURN(Table table, ToTable(plan.columns.size(), budget));
  table.shown = std::min<uint64_t>(table.rows.size(), plan.limit.value_or(UINT64_MAX));
  table.newest = newest_;
  DescribeTable(plan, table);
  return table;
}

void RowTable::Store(ValueWriter& out) {
  if (drops_rows()) Compact();
  out.Write(newest_ ? Value::Integer(*newest_) : Value());
  out.Unsigned(size());
  for (const RowStamp& stamp : stamps_) {
    out.Signed(stamp.activity.newest);
    out.Signed(stamp.activity.events);
    out.Unsigned(stamp.place);
  }
  for (const Value& value : values_) out.Write(value);
}

void RowTable::Load(ValueLoader& in) {
  if (const Value newest = in.Read(); !newest.is_null()) newest_ = newest.integer();
  stamps_.resize(in.Count());
  for (RowStamp& stamp : stamps_) stamp = {{in.Signed(), in.Signed()}, in.Unsigned()};
  while (values_.size() < size() * width() && in.ok()) values_.push_back(in.Read());
}

}  // namespace jfrview
