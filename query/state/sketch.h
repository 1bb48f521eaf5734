#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "query/state/value_codec.h"

namespace jfrview {

// Any number of numbers in HdrHistograms, each known to within 0.1%. It does not depend on the
// order in which they come.
class Sketch {
 public:
  Sketch();
  ~Sketch();

  void Add(const Value& number);
  void Merge(const Sketch& other);
  uint64_t count() const { return count_; }
  // From 1 to count(). The lowest and the highest are exact.
  Value AtRank(uint64_t rank) const;

  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

 private:
  class Histogram;
  // A histogram takes only whole numbers from zero on. So there is one for each of: negative, and
  // small fractions, which are scaled up.
  static constexpr size_t kNegative = 1;
  static constexpr size_t kScaled = 2;

  Histogram& HistogramOf(size_t kind);
  void Widen(const Value& number);

  std::array<std::unique_ptr<Histogram>, 4> histograms_;
  Value lowest_;
  Value highest_;
  uint64_t count_ = 0;
  // Of durations that never end, which are in no histogram.
  uint64_t largest_ = 0;
};

}  // namespace jfrview
