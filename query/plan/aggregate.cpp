#include "query/plan/aggregate.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "query/values/arithmetic.h"
#include "query/values/statistics.h"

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

// An integer that sorts as the number does.
int64_t RankOfNumber(double number) {
  const auto bits = std::bit_cast<int64_t>(number);
  return bits < 0 ? INT64_MIN - bits : bits;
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

void Accumulator::Add(const Aggregate& aggregate, Value&& value, int64_t time) {
  if (value.is_null()) return;
  if (aggregate.distinct || aggregate.function >= Function::kDifference) {
    Keep(aggregate, {time, std::move(value)});
  } else {
    Fold(aggregate, std::move(value), time);
  }
}

void Accumulator::AddRow(const Aggregate& aggregate, Row& row, int64_t time) {
  if (aggregate.order) {
    const Value order = aggregate.order->Evaluate(row);
    if (order.is_null()) return;
    time =
        aggregate.order->type.kind == Kind::kNumber ? RankOfNumber(order.real()) : order.integer();
  }
  if (!Wants(aggregate.function, time) ||
      (aggregate.filter && !aggregate.filter->Evaluate(row).is_true()))
    return;
  // It takes a null too, so that several of them are from the same row.
  if (aggregate.order && !aggregate.distinct)
    return Fold(aggregate, aggregate.argument.Evaluate(row), time);
  Add(aggregate, aggregate.argument.Evaluate(row), time);
}

size_t Accumulator::MemoryUsed() const {
  if (collection_ == nullptr) return chosen_.MemoryUsed();
  size_t size = sizeof(Collection) + collection_->values.capacity() * sizeof(Kept) +
                collection_->places.capacity() * (sizeof(Kept) + 1);
  for (const Kept& kept : collection_->values) size += kept.value.MemoryUsed();
  return size;
}

void Accumulator::Keep(const Aggregate& aggregate, Kept&& kept) {
  if (collection_ == nullptr) collection_ = std::make_unique<Collection>();
  std::vector<Kept>& values = collection_->values;
  if (aggregate.distinct) {
    const auto [place, is_new] = collection_->places.try_emplace(kept.value, values.size());
    if (!is_new) {
      int64_t& time = values[place->second].time;
      time = aggregate.function == Function::kLast ? std::max(time, kept.time)
                                                   : std::min(time, kept.time);
      return;
    }
  }
  values.push_back(std::move(kept));
}

void Accumulator::Fold(const Aggregate& aggregate, Value&& value, int64_t time) {
  ++count_;
  if (aggregate.function == Function::kCount) return;
  if (!Sums(aggregate.function)) {
    Choose(aggregate.function, std::move(value), time);
  } else if (value.is_integer()) {
    whole_sum_ += value.integer();
    indefinite_ |= aggregate.type.kind == Kind::kDuration && value.integer() == kIndefinite;
  } else if (value.is_huge()) {
    whole_sum_ += value.huge();
  } else {
    real_sum_ += value.real();
    has_real_ = true;
  }
}

void Accumulator::Choose(Function function, Value&& value, int64_t time) {
  const bool better = !has_chosen_ || (function == Function::kFirst && time < time_) ||
                      (function == Function::kLast && time >= time_) ||
                      (function == Function::kMin && Compare(value, chosen_) < 0) ||
                      (function == Function::kMax && Compare(value, chosen_) > 0);
  if (!better) return;
  has_chosen_ = true;
  chosen_ = std::move(value);
  time_ = time;
}

void Accumulator::Merge(const Aggregate& aggregate, const Accumulator& later) {
  if (later.collection_ != nullptr) {
    for (const Kept& kept : later.collection_->values) Keep(aggregate, Kept(kept));
  }
  whole_sum_ += later.whole_sum_;
  real_sum_ += later.real_sum_;
  count_ += later.count_;
  has_real_ |= later.has_real_;
  indefinite_ |= later.indefinite_;
  if (later.has_chosen_) Choose(aggregate.function, Value(later.chosen_), later.time_);
}

Value Accumulator::Result(const Aggregate& aggregate) const {
  if (collection_ != nullptr) return Collected(aggregate);
  return Folded(aggregate);
}

Value Accumulator::Collected(const Aggregate& aggregate) const {
  const std::vector<Kept>& kept = collection_->values;
  if (aggregate.function < Function::kDifference) {
    Accumulator plain;
    for (const Kept& one : kept) plain.Fold(aggregate, Value(one.value), one.time);
    return plain.Folded(aggregate);
  }
  if (aggregate.function == Function::kRise || aggregate.function == Function::kRiseStart) {
    const std::optional<Rise> rise = FindRise(kept);
    if (!rise) return {};
    const ValueType type = aggregate.argument.type;
    return aggregate.function == Function::kRise ? Calculate('-', rise->to, type, rise->from, type)
                                                 : Value::Integer(rise->start);
  }
  std::vector<Value> values;
  values.reserve(kept.size());
  if (aggregate.function == Function::kDifference || aggregate.function == Function::kList) {
    std::vector<std::pair<int64_t, const Value*>> order;
    order.reserve(kept.size());
    for (const Kept& one : kept) order.emplace_back(one.time, &one.value);
    std::sort(order.begin(), order.end());
    for (const auto& [time, value] : order) values.push_back(*value);
  } else {
    for (const Kept& one : kept) values.push_back(one.value);
  }
  const ValueType type = aggregate.argument.type;
  switch (aggregate.function) {
    case Function::kPercentile:
      return Percentile(values, aggregate.fraction, type);
    case Function::kDeviation:
      return StandardDeviation(values, type);
    case Function::kRunStart:
      return LongestRun(values, aggregate.gap).first;
    case Function::kRunEnd:
      return LongestRun(values, aggregate.gap).second;
    case Function::kDifference:
      // One sample says nothing about a change.
      return values.size() < 2 ? Value()
                               : Calculate('-', values.back(), type, values.front(), type);
    default:
      return Value::List(std::move(values));
  }
}

Value Accumulator::Folded(const Aggregate& aggregate) const {
  if (aggregate.function == Function::kCount) return Value::Integer(count_);
  if (!Sums(aggregate.function)) return chosen_;
  if (count_ == 0) return {};
  if (indefinite_) return Value::Integer(kIndefinite);
  const bool average = aggregate.function == Function::kAverage;
  if (aggregate.type.kind == Kind::kDuration) {
    const __int128 half = (whole_sum_ < 0 ? -count_ : count_) / 2;
    const __int128 nanos = average ? (whole_sum_ + half) / count_ : whole_sum_;
    return Value::Integer(static_cast<int64_t>(std::clamp<__int128>(nanos, -INT64_MAX, INT64_MAX)));
  }
  if (!average && !has_real_ && whole_sum_ == static_cast<int64_t>(whole_sum_)) {
    return Value::Integer(static_cast<int64_t>(whole_sum_));
  }
  const double sum = static_cast<double>(whole_sum_) + real_sum_;
  return Value::Real(average ? sum / static_cast<double>(count_) : sum);
}

}  // namespace jfrview
