// Amounts over the seconds of a window.
#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "parser/recording/window.h"

namespace jfrview {

// Numbers the seconds of a window from 0.
class Seconds {
 public:
  // Of a window that is longer than two days, it has the last two.
  explicit Seconds(const Window& window);

  int count() const { return count_; }
  // With a fraction. Times outside the window are at its edges.
  double At(int64_t time) const;
  int64_t TimeOf(int second) const;

 private:
  int64_t start_ = 0;
  int64_t end_ = 0;
  int count_ = 0;
};

// Its memory follows the number of additions, however long each is.
class Series {
 public:
  // `rate` in each second from `from` to `to`, which are of Seconds::At.
  void Add(double from, double to, double rate);

  double total() const { return total_; }
  std::vector<double> BySecond(int count) const;
  double Sum(int first, int end) const;

 private:
  struct Cell {
    double amount = 0;
    // By how much the rate of all seconds changes, from this one on.
    double change = 0;
  };

  absl::flat_hash_map<int, Cell> cells_;
  double total_ = 0;
};

}  // namespace jfrview
