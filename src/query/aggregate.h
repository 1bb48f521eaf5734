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
#include "query/expression.h"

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
  };

  static bool IsName(std::string_view name);
  static std::vector<std::string_view> Names();
  // The default heading, from that of the argument.
  static std::string Label(std::string_view name, std::string_view argument_label);
  // Checks the arguments. PERCENTILE has a second, a constant.
  static StatusOr<Aggregate> Of(std::string_view name, std::vector<Expression> arguments);

  friend bool operator==(const Aggregate&, const Aggregate&) = default;

  Function function = Function::kCount;
  Expression argument;
  ValueType type;
  // For a percentile, from 0 to 1.
  double fraction = 0;
  bool distinct = false;
  std::optional<Expression> filter;
};

// The state of one aggregate for one group.
class Accumulator {
 public:
  // What depends on order goes by `time`, then by the order of the calls.
  void Add(const Aggregate& aggregate, Row& row, int64_t time);
  // `later` holds events that were stored after these.
  void Merge(const Aggregate& aggregate, Accumulator&& later);
  Value Result(const Aggregate& aggregate) const;

 private:
  struct Kept {
    int64_t time;
    Value value;
  };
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
  double real_sum_ = 0;
  int64_t count_ = 0;
  int64_t time_ = 0;
  Value chosen_;
  std::unique_ptr<Collection> collection_;
  bool has_real_ = false;
  bool indefinite_ = false;
};

}  // namespace jfrview
