#include "query/values/episodes.h"

#include <algorithm>
#include <map>
#include <queue>

namespace jfrview {
namespace {

// It takes the highest window first, and ends it at a quarter of its height. So a burst stands out
// as an episode of its own from a milder fault around it.
class EpisodeFinder {
 public:
  EpisodeFinder(std::span<const AmountInSecond> amounts, int64_t window, double threshold)
      : amounts_(amounts), window_(window), threshold_(threshold), sums_(1) {
    for (const AmountInSecond& one : amounts) sums_.push_back(sums_.back() + one.amount);
  }

  std::vector<Episode> Run() && {
    std::priority_queue<std::pair<double, size_t>> highest;
    const auto offer = [&](size_t last, Range room) {
      if (const double sum = SumUpTo(last, room); Reaches(sum)) highest.emplace(sum, last);
    };
    for (size_t i = 0; i < amounts_.size(); ++i) offer(i, {0, amounts_.size()});
    std::vector<Episode> episodes;
    while (!highest.empty()) {
      const auto [sum, last] = highest.top();
      highest.pop();
      const Range room = RoomAround(last);
      if (last < room.first) continue;
      if (SumUpTo(last, room) < sum) {
        offer(last, room);
        continue;
      }
      const double floor = std::max(threshold_ / 2, sum / 4);
      const Range range = Trimmed(Widened(last, room, floor), floor);
      taken_.insert(range);
      if (const Episode episode = Describe(range); Reaches(episode.peak))
        episodes.push_back(episode);
      if (last < range.first || last >= range.second) highest.emplace(sum, last);
    }
    std::ranges::sort(episodes, {}, &Episode::first);
    return episodes;
  }

 private:
  // Indices, from the first up to the second.
  using Range = std::pair<size_t, size_t>;

  // The sums are differences of rounded numbers.
  bool Reaches(double sum) const { return sum >= threshold_ * (1 - 1e-9); }
  int64_t TimeAt(size_t index) const { return amounts_[index].second; }
  size_t FirstFrom(int64_t second) const {
    return std::ranges::lower_bound(amounts_, second, {}, &AmountInSecond::second) -
           amounts_.begin();
  }
  size_t StartOfWindow(size_t last, Range room) const {
    return std::max(room.first, FirstFrom(TimeAt(last) - window_ + 1));
  }
  double SumUpTo(size_t last, Range room) const {
    return sums_[last + 1] - sums_[StartOfWindow(last, room)];
  }
  double SumFrom(size_t first, Range room) const {
    return sums_[std::min(room.second, FirstFrom(TimeAt(first) + window_))] - sums_[first];
  }

  // Between two episodes. It starts after `index` if that is taken.
  Range RoomAround(size_t index) const {
    const auto next = taken_.upper_bound(index);
    return {next == taken_.begin() ? 0 : std::prev(next)->second,
            next == taken_.end() ? amounts_.size() : next->first};
  }

  Range Widened(size_t last, Range room, double floor) const {
    size_t first = StartOfWindow(last, room);
    while (first > room.first && TimeAt(first) - TimeAt(first - 1) <= window_ &&
           SumFrom(first - 1, room) >= floor)
      --first;
    while (last + 1 < room.second && TimeAt(last + 1) - TimeAt(last) <= window_ &&
           SumUpTo(last + 1, room) >= floor)
      ++last;
    return {first, last + 1};
  }

  // The part that is furthest above the floor, since a sliding window blurs both edges.
  Range Trimmed(Range range, double floor) const {
    const double rate = floor / static_cast<double>(window_);
    const auto excess = [&](size_t index, int64_t second) {
      return sums_[index] - rate * static_cast<double>(second - TimeAt(range.first));
    };
    Range best = {range.first, range.first + 1};
    double most = -rate;
    for (size_t first = range.first, last = first; last < range.second; ++last) {
      if (excess(last, TimeAt(last)) < excess(first, TimeAt(first))) first = last;
      const double gain = excess(last + 1, TimeAt(last) + 1) - excess(first, TimeAt(first));
      if (gain < most) continue;
      most = gain;
      best = {first, last + 1};
    }
    return best;
  }

  Episode Describe(Range range) const {
    // Much is recorded about once a second, and is written a second later.
    constexpr int64_t kLeastPatience = 3;
    Episode episode{TimeAt(range.first), TimeAt(range.second - 1) + 1, 0, kLeastPatience};
    for (size_t i = range.first; i < range.second; ++i) {
      episode.peak = std::max(episode.peak, SumUpTo(i, range));
      if (i == range.first) continue;
      episode.patience =
          std::max(episode.patience, std::min(window_, 2 * (TimeAt(i) - TimeAt(i - 1))));
    }
    return episode;
  }

  const std::span<const AmountInSecond> amounts_;
  const int64_t window_;
  const double threshold_;
  // Of all amounts before each index.
  std::vector<double> sums_;
  std::map<size_t, size_t> taken_;
};

}  // namespace

std::vector<Episode> FindEpisodes(std::span<const AmountInSecond> amounts, int64_t window,
                                  double threshold) {
  return EpisodeFinder(amounts, window, threshold).Run();
}

}  // namespace jfrview
