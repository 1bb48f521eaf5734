#include "query/plan/aggregate.h"

#include <algorithm>

#include "query/values/arithmetic.h"

namespace jfrview {
namespace {

using Function = Aggregate::Function;

struct Signature {
  std::string_view name;
  Function function;
  std::string_view label_prefix;
  double fraction = 0;
};

constexpr Signature kSignatures[] = {
    {"COUNT", Function::kCount, ""},
    {"SUM", Function::kSum, "Total "},
    {"AVG", Function::kAverage, "Avg. "},
    {"MIN", Function::kMin, "Min. "},
    {"MAX", Function::kMax, "Max. "},
    {"FIRST", Function::kFirst, ""},
    {"LAST", Function::kLast, ""},
    {"MAX_BY", Function::kLast, ""},
    {"DIFF", Function::kDifference, "Difference "},
    {"MEDIAN", Function::kPercentile, "Median ", 0.5},
    {"P90", Function::kPercentile, "P90 ", 0.9},
    {"P95", Function::kPercentile, "P95 ", 0.95},
    {"P99", Function::kPercentile, "P99 ", 0.99},
    {"P999", Function::kPercentile, "P99.9 ", 0.999},
    {"PERCENTILE", Function::kPercentile, "Percentile of "},
    {"STDDEV", Function::kDeviation, "Std. Dev. "},
    {"LIST", Function::kList, ""},
    {"RISE", Function::kRise, "Rise of "},
    {"RISE_START", Function::kRiseStart, "Start of Rise of "},
    {"RUN_START", Function::kRunStart, "Start of Run of "},
    {"RUN_END", Function::kRunEnd, "End of Run of "},
};

const Signature* FindSignature(std::string_view name) {
  const auto* found = std::find_if(std::begin(kSignatures), std::end(kSignatures),
                                   [&](const Signature& one) { return one.name == name; });
  return found == std::end(kSignatures) ? nullptr : found;
}

bool Sums(Function function) {
  return function == Function::kSum || function == Function::kAverage;
}

bool FindsRun(Function function) { return function >= Function::kRunStart; }

// Empty if the function does not take the type.
std::optional<ValueType> AggregateType(Function function, ValueType given) {
  if (function == Function::kCount) return ValueType{Kind::kNumber};
  if (function == Function::kDifference) return ArithmeticType('-', given, given);
  if (function == Function::kList) {
    return given.kind == Kind::kList
               ? std::nullopt
               : std::optional(ValueType{Kind::kList, given.unit, given.kind});
  }
  if (FindsRun(function)) {
    const bool is_time = given.kind == Kind::kTimestamp || given.kind == Kind::kNull;
    return is_time ? std::optional(given) : std::nullopt;
  }
  const bool is_amount =
      given.kind == Kind::kNumber || given.kind == Kind::kDuration || given.kind == Kind::kNull;
  if (function == Function::kRiseStart && is_amount) return ValueType{Kind::kTimestamp};
  const bool needs_amount = function >= Function::kRise || Sums(function) ||
                            function == Function::kPercentile || function == Function::kDeviation;
  return needs_amount && !is_amount ? std::nullopt : std::optional(given);
}

}  // namespace

bool Aggregate::IsName(std::string_view name) { return FindSignature(name) != nullptr; }

std::vector<std::string_view> Aggregate::Names() {
  std::vector<std::string_view> names;
  for (const Signature& signature : kSignatures) names.push_back(signature.name);
  return names;
}

std::string Aggregate::Label(std::string_view name, std::string_view argument_label) {
  return name == "COUNT" ? "Count"
                         : fmt::format("{}{}", FindSignature(name)->label_prefix, argument_label);
}

StatusOr<Aggregate> Aggregate::Of(std::string_view name, std::vector<Expression> arguments) {
  const Signature& signature = *FindSignature(name);
  Aggregate aggregate{.function = signature.function, .fraction = signature.fraction};
  if (name == "PERCENTILE") {
    const Value percent = arguments.size() == 2 ? arguments[1].constant : Value();
    if (percent.is_null() || percent.is_object() || percent.real() < 0 || percent.real() > 100) {
      return UsageError("PERCENTILE takes a value and a number from 0 to 100");
    }
    aggregate.fraction = percent.real() / 100;
  } else if (FindsRun(aggregate.function)) {
    if (arguments.size() != 2 || arguments[1].type.kind != Kind::kDuration ||
        arguments[1].constant.is_null())
      return UsageError("{} takes a time and a duration, such as 5s", name);
    aggregate.gap = arguments[1].constant.integer();
  } else if (name == "MAX_BY") {
    if (arguments.size() != 2 || arguments[1].type.is_textual())
      return UsageError("MAX_BY takes a value, and a number, duration or time to choose it by");
    aggregate.order = std::move(arguments[1]);
  } else if (arguments.size() != 1) {
    return UsageError("{} takes one argument", name);
  }
  aggregate.argument = std::move(arguments.front());
  const std::optional<ValueType> type = AggregateType(aggregate.function, aggregate.argument.type);
  if (!type) return UsageError("{} cannot take {}", name, Describe(aggregate.argument.type));
  aggregate.type = *type;
  return aggregate;
}

bool Aggregate::SharesStateWith(const Aggregate& other) const {
  const auto family = [](Function one) {
    if (one == Function::kAverage) return Function::kSum;
    if (one == Function::kRiseStart) return Function::kRise;
    return one == Function::kRunEnd ? Function::kRunStart : one;
  };
  return family(function) == family(other.function) && gap == other.gap &&
         distinct == other.distinct && argument == other.argument && filter == other.filter &&
         order == other.order;
}

}  // namespace jfrview
