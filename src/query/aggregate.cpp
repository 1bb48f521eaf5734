#include "query/aggregate.h"

#include <algorithm>

namespace jfrview {
namespace {

using Function = Aggregate::Function;

struct Spelling {
  std::string_view name;
  std::string_view label_prefix;
};

// In the order of Function.
constexpr Spelling kSpellings[] = {{"COUNT", ""},    {"SUM", "Total "}, {"AVG", "Avg. "},
                                   {"MIN", "Min. "}, {"MAX", "Max. "},  {"FIRST", ""},
                                   {"LAST", ""}};

bool Sums(Function function) {
  return function == Function::kSum || function == Function::kAverage;
}

}  // namespace

std::optional<Function> Aggregate::Named(std::string_view name) {
  for (size_t i = 0; i < std::size(kSpellings); ++i) {
    if (kSpellings[i].name == name) return static_cast<Function>(i);
  }
  return std::nullopt;
}

std::vector<std::string_view> Aggregate::Names() {
  std::vector<std::string_view> names;
  for (const Spelling& spelling : kSpellings) names.push_back(spelling.name);
  return names;
}

StatusOr<Aggregate> Aggregate::Of(Function function, Expression argument) {
  const ValueType given = argument.type;
  const bool addable =
      given.kind == Kind::kNumber || given.kind == Kind::kDuration || given.kind == Kind::kNull;
  if (Sums(function) && !addable) {
    return UsageError("{} needs a number or a duration, not {}",
                      kSpellings[static_cast<size_t>(function)].name, Describe(given));
  }
  const ValueType type = function == Function::kCount ? ValueType{Kind::kNumber} : given;
  return Aggregate{function, std::move(argument), type};
}

std::string Aggregate::Label(std::string_view argument_label) const {
  if (function == Function::kCount) return "Count";
  return fmt::format("{}{}", kSpellings[static_cast<size_t>(function)].label_prefix,
                     argument_label);
}

void Accumulator::Add(const Aggregate& aggregate, Value value, int64_t time) {
  if (value.is_null()) return;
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
  const bool better = chosen_.is_null() || (function == Function::kFirst && time < time_) ||
                      (function == Function::kLast && time >= time_) ||
                      (function == Function::kMin && Compare(value, chosen_) < 0) ||
                      (function == Function::kMax && Compare(value, chosen_) > 0);
  if (!better) return;
  chosen_ = std::move(value);
  time_ = time;
}

void Accumulator::Merge(const Aggregate& aggregate, Accumulator&& later) {
  whole_sum_ += later.whole_sum_;
  real_sum_ += later.real_sum_;
  count_ += later.count_;
  has_real_ |= later.has_real_;
  indefinite_ |= later.indefinite_;
  if (!later.chosen_.is_null()) Choose(aggregate.function, std::move(later.chosen_), later.time_);
}

Value Accumulator::Result(const Aggregate& aggregate) const {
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
