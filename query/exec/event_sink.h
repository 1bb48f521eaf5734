#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/format/event_reader.h"
#include "query/decode/decoder.h"
#include "query/decode/key_memo.h"
#include "query/exec/event_row.h"
#include "query/exec/partial.h"
#include "query/plan/plan.h"

namespace jfrview {

// A plan, bound to one event type of one chunk: it feeds those events to a partial result.
// Borrows all its arguments.
//
// What is the same for all events of the type is computed once, and what one pool key decides, once
// for each key.
class EventSink {
 public:
  EventSink(const Plan& plan, EventReader& event, Decoder& decoder, Partial& partial);

  // For the reader's current event, which ended at `time`.
  void Add(int64_t time) {
    if (!only_tallies_) return AddInFull(time);
    ++tally_;
    newest_tallied_ = std::max(newest_tallied_, time);
  }

  // Must follow the last Add.
  void Flush();

  // The field with the stack trace that decides an event's group; null if there is none.
  const Field* grouping_trace() const {
    const bool is_trace = grouping_field_ != nullptr &&
                          KindOfStruct(grouping_field_->type->name) == Kind::kStackTrace;
    return is_trace ? grouping_field_ : nullptr;
  }

 private:
  struct Condition {
    Expression expression;
    // Set if the key in this field decides it.
    const Field* decider = nullptr;
    KeyMemo verdicts;
  };
  struct BoundAggregate {
    size_t index;
    Aggregate::Function function;
    // It counts whatever passes the filter.
    bool only_counts;
    bool has_order;
    // Set if the argument is an integer of the event, and there is no DISTINCT.
    const BoundPath* integer;
    std::unique_ptr<Condition> filter;
    Expression argument;
  };

  void AddInFull(int64_t time);
  void AddToEachRow(int64_t time);
  void Accumulate(size_t row, int64_t time);
  Expression Folded(const Expression& expression);
  std::unique_ptr<Condition> BindCondition(const std::optional<Expression>& condition);
  std::vector<const BoundPath*> PathsIn(std::span<const Expression> expressions) const;
  bool Holds(Condition& condition);
  size_t StoredRow();
  size_t RowOfKey(uint64_t key);
  size_t RowOfLastKey(uint64_t key);

  // Once their row is known, events that are only counted need nothing but this.
  bool only_tallies_ = false;
  int64_t tally_ = 0;
  int64_t newest_tallied_ = INT64_MIN;

  const Plan& plan_;
  EventReader& event_;
  Decoder& decoder_;
  Partial& partial_;
  EventRow row_;
  std::unique_ptr<Condition> filter_;
  // Without those that no event of this type adds to.
  std::vector<BoundAggregate> aggregates_;

  // All events of this type are in one group.
  bool one_group_ = false;
  std::optional<size_t> only_row_;
  // Set if the key in one field decides the group. Events are then grouped by key: first by that
  // field's, and failing that by the last key on `grouping_path_`, if there is only one.
  const Field* grouping_field_ = nullptr;
  const BoundPath* grouping_path_ = nullptr;
  std::vector<size_t> rows_of_event_;
  KeyMemo recent_rows_;
  absl::flat_hash_map<uint64_t, size_t> row_by_key_;
};

}  // namespace jfrview
