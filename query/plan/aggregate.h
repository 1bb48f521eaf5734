// The aggregates, and the types that they take and give.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "query/plan/expression.h"

namespace jfrview {

struct Aggregate {
  // Fingerprints hold these numbers, so a new one goes at the end.
  enum class Function : uint8_t {
    kCount,
    kSum,
    kAverage,
    kMin,
    kMax,
    kFirst,
    kLast,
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

  // Whether one state gives the results of both, as of two percentiles of one value.
  bool SharesStateWith(const Aggregate& other) const;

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

}  // namespace jfrview
