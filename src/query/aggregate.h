// The aggregates. Each passes over nulls, and merges so that splitting the events among chunks
// changes nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/expression.h"

namespace jfrview {

struct Aggregate {
  enum class Function : uint8_t { kCount, kSum, kAverage, kMin, kMax, kFirst, kLast };

  static std::optional<Function> Named(std::string_view name);
  static std::vector<std::string_view> Names();
  // Checks the argument's type.
  static StatusOr<Aggregate> Of(Function function, Expression argument);

  // The default heading, from that of the argument.
  std::string Label(std::string_view argument_label) const;

  friend bool operator==(const Aggregate&, const Aggregate&) = default;

  Function function;
  Expression argument;
  ValueType type;
};

// The state of one aggregate for one group.
class Accumulator {
 public:
  // FIRST and LAST go by `time`, then by the order of the calls.
  void Add(const Aggregate& aggregate, Value value, int64_t time);
  // `later` holds events that were stored after these.
  void Merge(const Aggregate& aggregate, Accumulator&& later);
  Value Result(const Aggregate& aggregate) const;

 private:
  void Choose(Aggregate::Function function, Value&& value, int64_t time);

  // Wide enough for any sum of 64-bit numbers.
  __int128 whole_sum_ = 0;
  double real_sum_ = 0;
  int64_t count_ = 0;
  int64_t time_ = 0;
  Value chosen_;
  bool has_real_ = false;
  bool indefinite_ = false;
};

}  // namespace jfrview
