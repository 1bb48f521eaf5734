#include "query/exec/event_sink.h"

#include <algorithm>
#include <utility>

namespace jfrview {
namespace {

// The field whose key alone decides the values of all `paths`; null if there is none.
const Field* DeciderOf(std::span<const BoundPath* const> paths) {
  if (paths.empty()) return nullptr;
  const Field* root = paths.front()->root();
  for (const BoundPath* path : paths) {
    if (!path->is_from_root() || path->root() != root) return nullptr;
  }
  return !root->array && (root->pooled || root->type->encoding == Encoding::kString) ? root
                                                                                     : nullptr;
}

}  // namespace

EventSink::EventSink(const Plan& plan, EventReader& event, Decoder& decoder, Partial& partial)
    : plan_(plan), event_(event), decoder_(decoder), partial_(partial), row_(plan, event, decoder) {
  filter_ = BindCondition(plan.filter);
  for (size_t index = 0; index < plan.aggregates.size(); ++index) {
    const Aggregate& aggregate = plan.aggregates[index];
    Expression argument = Folded(aggregate.argument);
    std::unique_ptr<Condition> filter = BindCondition(aggregate.filter);
    if ((argument.is_constant() && argument.constant.is_null()) ||
        (filter && filter->expression.is_constant()))
      continue;
    const bool only_counts = aggregate.function == Aggregate::Function::kCount &&
                             !aggregate.distinct && argument.is_constant();
    const BoundPath* path =
        argument.slot != Expression::kNoSlot ? &*row_.path(argument.slot) : nullptr;
    const bool is_integer = path != nullptr && path->is_plain_integer() && !aggregate.distinct;
    aggregates_.push_back({index, aggregate.function, only_counts, aggregate.order.has_value(),
                           is_integer ? path : nullptr, std::move(filter), std::move(argument)});
  }
  if (!plan.grouped || plan.each_key) return;
  const std::vector<const BoundPath*> key_paths = PathsIn(plan.keys);
  one_group_ = key_paths.empty();
  grouping_field_ = DeciderOf(key_paths);
  if (grouping_field_ != nullptr && grouping_field_->pooled && key_paths.size() == 1)
    grouping_path_ = key_paths.front();
}

Expression EventSink::Folded(const Expression& expression) {
  if (expression.slot != Expression::kNoSlot) {
    const std::optional<BoundPath>& path = row_.path(expression.slot);
    if (path && !path->is_constant()) return expression;
    return {.type = expression.type, .constant = row_.Get(expression.slot)};
  }
  if (expression.is_constant()) return expression;
  Expression call{.type = expression.type, .function = expression.function};
  bool is_constant = true;
  for (const Expression& argument : expression.arguments)
    is_constant &= call.arguments.emplace_back(Folded(argument)).is_constant();
  return is_constant ? Expression{.type = call.type, .constant = call.Evaluate(row_)} : call;
}

// Null if it always holds.
std::unique_ptr<EventSink::Condition> EventSink::BindCondition(
    const std::optional<Expression>& condition) {
  if (!condition) return nullptr;
  auto bound = std::make_unique<Condition>(Condition{Folded(*condition)});
  if (bound->expression.constant.is_true()) return nullptr;
  bound->decider = DeciderOf(PathsIn({&bound->expression, 1}));
  return bound;
}

// Those whose values can differ between events, each once.
std::vector<const BoundPath*> EventSink::PathsIn(std::span<const Expression> expressions) const {
  std::vector<const BoundPath*> paths;
  for (const Expression& expression : expressions) {
    expression.ForEachSlot([&](size_t slot) {
      if (row_.path(slot) && !row_.path(slot)->is_constant()) paths.push_back(&*row_.path(slot));
    });
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

[[gnu::always_inline]] inline bool EventSink::Holds(Condition& condition) {
  const auto judge = [&] { return condition.expression.Evaluate(row_).is_true(); };
  uint64_t key = 0;
  const bool has_key = condition.decider != nullptr && event_.ReadKey(*condition.decider, key);
  return has_key ? condition.verdicts.Get(key, judge) != 0 : judge();
}

[[gnu::always_inline]] inline size_t EventSink::StoredRow() {
  if (only_row_) return *only_row_;
  uint64_t key = 0;
  if (grouping_path_ != nullptr && grouping_path_->MethodKeyNearTop(event_, decoder_, key))
    return RowOfLastKey(key);
  if (grouping_field_ != nullptr && event_.ReadKey(*grouping_field_, key))
    return recent_rows_.Get(key, [&] { return RowOfKey(key); });
  const size_t row = partial_.RowFor(plan_, row_);
  if (!one_group_) return row;
  only_row_ = row;
  only_tallies_ = !filter_ && std::all_of(aggregates_.begin(), aggregates_.end(),
                                          [](const BoundAggregate& bound) {
                                            return bound.only_counts && !bound.filter;
                                          });
  return row;
}

size_t EventSink::RowOfKey(uint64_t key) {
  const std::optional<uint64_t> last =
      grouping_path_ != nullptr ? grouping_path_->LastKey(event_, decoder_) : key;
  return last ? RowOfLastKey(*last) : partial_.RowFor(plan_, row_);
}

size_t EventSink::RowOfLastKey(uint64_t key) {
  if (const auto known = row_by_key_.find(key); known != row_by_key_.end()) return known->second;
  return row_by_key_[key] = partial_.RowFor(plan_, row_);
}

[[gnu::always_inline]] inline void EventSink::Accumulate(size_t row, int64_t time) {
  Accumulator* const accumulators = partial_.Touch(row, {time, 1});
  for (BoundAggregate& bound : aggregates_) {
    Accumulator& accumulator = accumulators[bound.index];
    if (bound.has_order) [[unlikely]] {
      accumulator.AddRow(plan_.aggregates[bound.index], row_, time);
      continue;
    }
    if (!accumulator.Wants(bound.function, time) || (bound.filter && !Holds(*bound.filter)))
      continue;
    if (bound.only_counts) {
      accumulator.Count(1);
    } else if (bound.integer == nullptr) {
      accumulator.Add(plan_.aggregates[bound.index], bound.argument.Evaluate(row_), time);
    } else if (Value value = bound.integer->ReadInteger(event_);
               !accumulator.AddQuickly(bound.function, value, time)) {
      accumulator.Add(plan_.aggregates[bound.index], std::move(value), time);
    }
  }
}

void EventSink::AddInFull(int64_t time) {
  if (filter_ && !Holds(*filter_)) return;
  if (plan_.each_key) return AddToEachRow(time);
  Accumulate(StoredRow(), time);
}

void EventSink::AddToEachRow(int64_t time) {
  partial_.RowsFor(plan_, row_, rows_of_event_);
  // One deep stack trace can stand in any number of events.
  event_.chunk().Spend(plan_.keys[plan_.each_key.value_or(0)].Evaluate(row_).items().size());
  for (const size_t row : rows_of_event_) Accumulate(row, time);
}

void EventSink::Flush() {
  if (tally_ == 0) return;
  Accumulator* const accumulators = partial_.Touch(*only_row_, {newest_tallied_, tally_});
  for (const BoundAggregate& bound : aggregates_) accumulators[bound.index].Count(tally_);
  tally_ = 0;
}

}  // namespace jfrview
