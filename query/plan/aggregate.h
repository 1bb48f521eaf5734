// The aggregates. Each passes over nulls, and merges so that splitting the events among chunks
// changes nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/status.h"
#include "query/plan/expression.h"
#include "query/values/statistics.h"

namespace jfrview {

struct Aggregate {
  enum class Function : uint8_t {
    kCount,
    kSum,
    kAverage,
    kMin,
    kMax,
    kFirst,
    kLast,
    // These need all values at the end.
    kDifference,
    kPercentile,
    kDeviation,
    kList,
    kRise,
    kRiseStart,
    kRunStart,
    kRunEnd,
  };

  static bool IsName(std::string_view name);
  static std::vector<std::string_view> Names();
  // The default heading, from that of the argument.
  static std::string Label(std::string_view name, std::string_view argument_label);
  // Checks the arguments. PERCENTILE, RUN_START and RUN_END have a second, a constant.
  static StatusOr<Aggregate> Of(std::string_view name, std::vector<Expression> arguments);

  friend bool operator==(const Aggregate&, const Aggregate&) = default;

  Function function = Function::kCount;
  Expression argument;
  ValueType type;
  // For a percentile, from 0 to 1.
  double fraction = 0;
  // For a run, the most nanoseconds between two of its times.
  int64_t gap = 0;
  bool distinct = false;
  std::optional<Expression> filter;
  // For MAX_BY, which is a LAST that goes by this in place of the time.
  std::optional<Expression> order;
};

// The state of one aggregate for one group.
class Accumulator {
 public:
  // False if no value at this time could change the result, which spares decoding it.
  bool Wants(Aggregate::Function function, int64_t time) const {
    if (function == Aggregate::Function::kFirst) return !has_chosen_ || time < time_;
    return function != Aggregate::Function::kLast || !has_chosen_ || time >= time_;
  }

  // For a value that has passed the filter. What depends on order goes by `time`, then by the order
  // of the calls.
  void Add(const Aggregate& aggregate, Value&& value, int64_t time);

  // The same as Add for the commonest cases, where there is no DISTINCT and it Wants the value.
  // False, with nothing done, for the others.
  [[gnu::always_inline]] bool AddQuickly(Aggregate::Function function, const Value& value,
                                         int64_t time) {
    using enum Aggregate::Function;
    if (!value.is_integer() || value.integer() == kIndefinite) return false;
    if (function <= kAverage) {
      whole_sum_ += value.integer();
    } else if (function > kLast || !chosen_.is_integer()) {
      return false;
    } else if (function >= kFirst || (function == kMin ? value.integer() < chosen_.integer()
                                                       : value.integer() > chosen_.integer())) {
      chosen_ = Value::Integer(value.integer());
      time_ = time;
    }
    ++count_;
    return true;
  }

  // The same as Add, for a COUNT without DISTINCT.
  void Count(int64_t values) { count_ += values; }
  // Applies the filter, and takes the value from the row.
  void AddRow(const Aggregate& aggregate, Row& row, int64_t time);

  // `later` holds events that were stored after these.
  void Merge(const Aggregate& aggregate, const Accumulator& later);

  // On the heap, as if it shared nothing.
  size_t MemoryUsed() const;

  Value Result(const Aggregate& aggregate) const;

 private:
  using Kept = TimedValue;
  struct Collection {
    std::vector<Kept> values;
    // For DISTINCT: the place of each value.
    absl::flat_hash_map<Value, size_t> places;
  };

  void Fold(const Aggregate& aggregate, Value&& value, int64_t time);
  void Keep(const Aggregate& aggregate, Kept&& kept);
  void Choose(Aggregate::Function function, Value&& value, int64_t time);
  Value Folded(const Aggregate& aggregate) const;
  Value Collected(const Aggregate& aggregate) const;

  // Wide enough for any sum of 64-bit numbers.
  __int128 whole_sum_ = 0;
  int64_t count_ = 0;
  int64_t time_ = 0;
  Value chosen_;
  double real_sum_ = 0;
  std::unique_ptr<Collection> collection_;
  bool has_chosen_ = false;
  bool has_real_ = false;
  bool indefinite_ = false;
};

}  // namespace jfrview
