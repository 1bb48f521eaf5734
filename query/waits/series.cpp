#include "query/waits/series.h"

#include <algorithm>

#include "base/saturating.h"
#include "query/values/episodes.h"

namespace jfrview {

Seconds::Seconds(const Window& window) : end_(std::max(window.end, window.start)) {
  constexpr int64_t kLongest = 48 * 3600 * kNanosInSecond;
  start_ = SaturatingMultiply(SecondOf(std::max(window.start, SaturatingSubtract(end_, kLongest))),
                              kNanosInSecond);
  count_ = static_cast<int>(SecondOf(Distance(end_, start_))) + 1;
}

double Seconds::At(int64_t time) const {
  return static_cast<double>(std::clamp(time, start_, end_) - start_) / 1e9;
}

int64_t Seconds::TimeOf(int second) const { return SaturatingAdd(start_, second * kNanosInSecond); }

void Series::Add(double from, double to, double rate) {
  if (to <= from || rate <= 0) return;
  total_ += rate * (to - from);
  const auto first = static_cast<int>(from);
  const auto last = static_cast<int>(to);
  cells_[first].amount += rate * (std::min<double>(to, first + 1) - from);
  if (last == first) return;
  cells_[first + 1].change += rate;
  Cell& cell = cells_[last];
  cell.change -= rate;
  cell.amount += rate * (to - last);
}

std::vector<double> Series::BySecond(int count) const {
  constexpr double kRounding = 1e-7;
  std::vector<double> amounts(count);
  std::vector<double> changes(count);
  for (const auto& [second, cell] : cells_) {
    if (second >= count) continue;
    amounts[second] = cell.amount;
    changes[second] = cell.change;
  }
  double rate = 0;
  for (int second = 0; second < count; ++second) {
    rate += changes[second];
    if (rate > kRounding) amounts[second] += rate;
  }
  return amounts;
}

double Series::Sum(int first, int end) const {
  const std::vector<double> amounts = BySecond(end);
  double sum = 0;
  for (int second = std::max(first, 0); second < end; ++second) sum += amounts[second];
  return sum;
}

}  // namespace jfrview
