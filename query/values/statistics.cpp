#include "query/values/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/saturating.h"

namespace jfrview {

Value AmountOf(double amount, ValueType type) {
  return type.kind == Kind::kDuration ? Value::Integer(SaturatingCast(amount))
                                      : Value::Real(amount);
}

Value Percentile(uint64_t count, absl::FunctionRef<Value(uint64_t rank)> at_rank, double fraction,
                 ValueType type) {
  const double rank =
      std::clamp(static_cast<double>(count + 1) * fraction, 1.0, static_cast<double>(count));
  Value below = at_rank(static_cast<uint64_t>(rank));
  const double weight = rank - std::floor(rank);
  if (weight == 0) return below;
  Value above = at_rank(static_cast<uint64_t>(rank) + 1);
  if (type.kind == Kind::kDuration && above.integer() == kIndefinite) return above;
  return AmountOf(below.real() + weight * (above.real() - below.real()), type);
}

Value Percentile(std::span<Value> values, double fraction, ValueType type) {
  const auto at_rank = [&](uint64_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank - 1),
                             [](const Value& a, const Value& b) { return Compare(a, b) < 0; });
    return values[rank - 1];
  };
  return Percentile(values.size(), at_rank, fraction, type);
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
