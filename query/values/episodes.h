// The stretches of time in which something was high. docs/query-language.md has the definition.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace jfrview {

inline constexpr int64_t kNanosInSecond = 1'000'000'000;

// The number of the whole second that `time` is in.
inline int64_t SecondOf(int64_t time) {
  return time / kNanosInSecond - (time % kNanosInSecond < 0 ? 1 : 0);
}

struct AmountInSecond {
  int64_t second = 0;
  double amount = 0;
};

struct Episode {
  // The seconds from `first` up to `end`.
  int64_t first = 0;
  int64_t end = 0;
  // The most that its amounts add up to in the sliding window.
  double peak = 0;
  // It may pause for so many seconds without being over.
  int64_t patience = 0;

  bool LastsTo(int64_t second) const { return second - end <= patience; }
};

// Oldest first. `amounts` are positive and in order, one for a second at most. `window` is in
// seconds.
std::vector<Episode> FindEpisodes(std::span<const AmountInSecond> amounts, int64_t window,
                                  double threshold);

}  // namespace jfrview
