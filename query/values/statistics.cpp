#include "query/values/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/saturating.h"

namespace jfrview {
namespace {

Value AmountOf(double amount, ValueType type) {
  return type.kind == Kind::kDuration ? Value::Integer(SaturatingCast(amount))
                                      : Value::Real(amount);
}

}  // namespace

Value Percentile(std::span<Value> values, double fraction, ValueType type) {
  const auto less = [](const Value& a, const Value& b) { return Compare(a, b) < 0; };
  const double rank = std::clamp(static_cast<double>(values.size() + 1) * fraction, 1.0,
                                 static_cast<double>(values.size()));
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::nth_element(values.begin(), below, values.end(), less);
  const double weight = rank - std::floor(rank);
  if (weight == 0) return *below;
  const Value& above = *std::min_element(below + 1, values.end(), less);
  if (type.kind == Kind::kDuration && above.integer() == kIndefinite) return above;
  return AmountOf(below->real() + weight * (above.real() - below->real()), type);
}

Value StandardDeviation(std::span<const Value> values, ValueType type) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const Value& value : values) {
    if (type.kind == Kind::kDuration && value.integer() == kIndefinite) return {};
    mean += value.real();
  }
  mean /= count;
  double squares = 0;
  for (const Value& value : values) squares += (value.real() - mean) * (value.real() - mean);
  return AmountOf(std::sqrt(squares / count), type);
}

int64_t StartOfLastBatch(std::vector<int64_t> times) {
  constexpr int64_t kLongestPause = 100'000'000;
  if (times.empty()) return INT64_MIN;
  std::sort(times.begin(), times.end(), std::greater<>());
  // Most batches share one timestamp. Others end at the first real pause.
  if (times.size() > 1 && times[0] == times[1]) return times[0];
  size_t last = 0;
  while (last + 1 < times.size() &&
         SaturatingSubtract(times[last], times[last + 1]) < kLongestPause)
    ++last;
  return times[last];
}

std::pair<Value, Value> LongestRun(std::vector<Value>& times, int64_t gap) {
  std::ranges::sort(times, {}, &Value::integer);
  const auto between = [&](size_t first, size_t last) {
    return SaturatingSubtract(times[last].integer(), times[first].integer());
  };
  std::pair<size_t, size_t> longest;
  for (size_t first = 0, last = 0; last < times.size(); ++last) {
    if (last > 0 && between(last - 1, last) > gap) first = last;
    if (between(first, last) >= between(longest.first, longest.second)) longest = {first, last};
  }
  return {times[longest.first], times[longest.second]};
}

std::optional<Rise> FindRise(std::span<const TimedValue> series) {
  const auto [first, last] = std::ranges::minmax(series, {}, &TimedValue::time);
  const auto length = static_cast<double>(SaturatingSubtract(last.time, first.time));
  std::array<Value, 4> lows;
  for (const auto& [time, value] : series) {
    const double place = static_cast<double>(SaturatingSubtract(time, first.time)) / (length + 1);
    Value& low = lows[std::min<size_t>(static_cast<size_t>(place * 4), 3)];
    if (low.is_null() || Compare(value, low) < 0) low = value;
  }
  if (std::ranges::any_of(lows, &Value::is_null)) return std::nullopt;
  const double tenth = (lows[3].real() - lows[0].real()) / 10;
  const auto step = [&](size_t to) { return lows[to].real() - lows[to - 1].real(); };
  const bool rises = tenth > 0 && step(1) >= -tenth && step(2) >= tenth && step(3) >= tenth;
  if (!rises) return std::nullopt;
  Rise rise{lows[0], lows[3], first.time};
  for (const auto& [time, value] : series) {
    if (value.real() <= lows[0].real() + tenth / 4) rise.start = std::max(rise.start, time);
  }
  return rise;
}

}  // namespace jfrview
