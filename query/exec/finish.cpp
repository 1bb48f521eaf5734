#include "query/exec/finish.h"

#include <algorithm>
#include <array>

#include "base/lists.h"
#include "query/exec/row_table.h"
#include "query/state/states.h"
#include "query/values/statistics.h"
#include "query/vector/compile.h"

namespace jfrview {
namespace {

class Finisher final : public RowSource {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arrays are written before use.
  Finisher(const Plan& plan, const StoredRows& stored, const Budget& budget)
      : plan_(plan),
        stored_(stored),
        budget_(budget),
        last_batch_slot_(plan.keys.size() + plan.aggregates.size()) {
    times = times_.data();
    places = places_.data();
    events = events_.data();
  }

  StatusOr<Table> Run() {
    std::vector<int64_t> all_times;
    std::optional<int64_t> newest;
    for (size_t row = 0; row < stored_.size; ++row) {
      const Activity activity = stored_.stamp_at(row).activity;
      if (plan_.having) all_times.push_back(activity.newest);
      if (activity.events != 0) newest = std::max(newest, std::optional(activity.newest));
    }
    last_batch_ = StartOfLastBatch(std::move(all_times));
    for (const Aggregate& total : plan_.totals) RETURN_IF_ERROR(AddTotal(total));

    std::vector<Expression> columns = plan_.outputs;
    RowOrder order{plan_.order, plan_.parts.empty()};
    // Ties go by key among groups.
    for (size_t i = 0; plan_.grouped && !plan_.is_unordered && i < plan_.keys.size(); ++i) {
      const auto same = std::ranges::find(columns, i, &Expression::slot);
      order.keys.push_back({static_cast<size_t>(same - columns.begin()), false});
      if (same == columns.end()) columns.push_back(Expression::Slot(i, plan_.keys[i].type));
    }
    RowShape shape{.columns = columns,
                   .filter = &plan_.having,
                   .distinct_columns = plan_.distinct ? plan_.columns.size() : 0,
                   .limit = plan_.limit.value_or(UINT64_MAX)};
    if (!plan_.is_unordered) shape.order = std::move(order);
    RowTable rows(std::move(shape), nullptr);
    if (const std::unique_ptr<Sink> sink = rows.Connect(*this))
      RETURN_IF_ERROR(ForEachBatch([&](Rows batch) { sink->Add(batch); }));
    RETURN_IF_ERROR(rows.Close());
    ASSIGN_OR_RETURN(Table table, rows.ToTable(plan_.columns.size(), budget_));
    table.newest = newest;
    return table;
  }

  std::optional<Value> ConstantOf(size_t slot) override {
    if (slot <= last_batch_slot_) return std::nullopt;
    return totals_[slot - last_batch_slot_ - 1];
  }

  std::unique_ptr<Node> ReaderOf(size_t slot) override {
    return BorrowingNode([this, slot](size_t row) -> const Value& {
      if (slot != last_batch_slot_) return stored_.value_at(first_ + row, slot);
      return booleans_[times_[row] >= last_batch_ ? 1 : 0];
    });
  }

 private:
  template <typename Visit>
  Status ForEachBatch(const Visit& visit) {
    for (first_ = 0; first_ < stored_.size; first_ += kBatchRows) {
      RETURN_IF_ERROR(budget_.Check());
      const size_t count = std::min(kBatchRows, stored_.size - first_);
      for (size_t row = 0; row < count; ++row) {
        const RowStamp stamp = stored_.stamp_at(first_ + row);
        times_[row] = stamp.activity.newest;
        events_[row] = stamp.activity.events;
        places_[row] = stamp.place;
      }
      visit(FirstRows(count));
    }
    return OkStatus();
  }

  Status AddTotal(const Aggregate& total) {
    static constexpr std::array<uint32_t, kBatchRows> kOneGroup{};
    const std::unique_ptr<States> sum = States::For(total);
    sum->Resize(1);
    Filter having(plan_.having, *this);
    const std::unique_ptr<Node> part = Compile(total.argument, *this);
    RETURN_IF_ERROR(ForEachBatch([&](Rows batch) {
      if (const Rows rows = having.Select(batch); !rows.empty())
        sum->Add({kOneGroup.data(), rows.size()}, part->Evaluate(rows), nullptr);
    }));
    totals_.push_back(sum->Result(total, 0));
    return OkStatus();
  }

  const Plan& plan_;
  const StoredRows& stored_;
  const Budget& budget_;
  const size_t last_batch_slot_;
  const Value booleans_[2] = {Value::Boolean(false), Value::Boolean(true)};
  int64_t last_batch_ = 0;
  std::vector<Value> totals_;
  // The stored row with which the batch starts.
  size_t first_ = 0;
  std::array<int64_t, kBatchRows> times_;
  std::array<uint64_t, kBatchRows> places_;
  std::array<int64_t, kBatchRows> events_;
};

}  // namespace

StatusOr<Table> FinishStored(const Plan& plan, const StoredRows& rows, const Budget& budget) {
  ASSIGN_OR_RETURN(Table table, Finisher(plan, rows, budget).Run());
  DescribeTable(plan, table);
  return table;
}

void DescribeTable(const Plan& plan, Table& table) {
  table.columns = plan.columns;
  table.grouped = plan.grouped;
  if (!plan.order.empty() && plan.order.front().output < plan.columns.size())
    table.sorted_by = plan.order.front().output;
  for (const Type* type : plan.event_types) table.experimental |= type->experimental;
}

}  // namespace jfrview
