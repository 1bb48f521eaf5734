#include "query/state/sketch.h"

#include <hdr/hdr_histogram.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/saturating.h"

namespace jfrview {
namespace {

constexpr double kFractionScale = 0x1p42;
constexpr int64_t kMostInHistogram = INT64_MAX - 1;

}  // namespace

// Its counts are from operator new, so that the agent's limit on memory sees them.
class Sketch::Histogram {
 public:
  Histogram() {
    constexpr int kDigits = 3;
    hdr_histogram_bucket_config config{};
    hdr_calculate_bucket_config(1, kMostInHistogram, kDigits, &config);
    counts_.resize(config.counts_len);
    histogram_.counts = counts_.data();
    hdr_init_preallocated(&histogram_, &config);
  }

  void Add(int64_t number, int64_t times) {
    hdr_record_values(&histogram_, std::clamp<int64_t>(number, 0, kMostInHistogram), times);
  }

  // Calls visit(number, times), with the middle of each range of numbers that it has.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (int32_t i = 0; i < histogram_.counts_len; ++i) {
      if (const int64_t times = hdr_count_at_index(&histogram_, i); times != 0)
        visit(hdr_median_equivalent_value(&histogram_, hdr_value_at_index(&histogram_, i)), times);
    }
  }

 private:
  std::vector<int64_t> counts_;
  hdr_histogram histogram_{};
};

Sketch::Sketch() = default;
Sketch::~Sketch() = default;

Sketch::Histogram& Sketch::HistogramOf(size_t kind) {
  if (histograms_[kind] == nullptr) histograms_[kind] = std::make_unique<Histogram>();
  return *histograms_[kind];
}

void Sketch::Widen(const Value& number) {
  if (lowest_.is_null() || Compare(number, lowest_) < 0) lowest_ = number;
  if (highest_.is_null() || Compare(number, highest_) > 0) highest_ = number;
}

void Sketch::Add(const Value& number) {
  ++count_;
  Widen(number);
  if (number.is_integer() && number.integer() == kIndefinite) {
    ++largest_;
    return;
  }
  const double size = std::abs(number.real());
  const bool is_scaled = !number.is_integer() && size < 0x1p20;
  HistogramOf((number.real() < 0 ? kNegative : 0) | (is_scaled ? kScaled : 0))
      .Add(SaturatingCast(is_scaled ? size * kFractionScale : size), 1);
}

void Sketch::Merge(const Sketch& other) {
  if (other.count_ == 0) return;
  count_ += other.count_;
  largest_ += other.largest_;
  Widen(other.lowest_);
  Widen(other.highest_);
  for (size_t kind = 0; kind < histograms_.size(); ++kind) {
    if (other.histograms_[kind] == nullptr) continue;
    Histogram& own = HistogramOf(kind);
    other.histograms_[kind]->ForEach(
        [&](int64_t number, int64_t times) { own.Add(number, times); });
  }
}

Value Sketch::AtRank(uint64_t rank) const {
  if (rank <= 1) return lowest_;
  if (rank >= count_ || rank > count_ - largest_) return highest_;
  std::vector<std::pair<double, int64_t>> ranges;
  for (size_t kind = 0; kind < histograms_.size(); ++kind) {
    if (histograms_[kind] == nullptr) continue;
    const double factor =
        ((kind & kNegative) != 0 ? -1 : 1) / ((kind & kScaled) != 0 ? kFractionScale : 1);
    histograms_[kind]->ForEach([&](int64_t number, int64_t times) {
      ranges.emplace_back(static_cast<double>(number) * factor, times);
    });
  }
  std::ranges::sort(ranges);
  for (const auto& [number, times] : ranges) {
    if (rank <= static_cast<uint64_t>(times))
      return Value::Real(std::min(std::max(number, lowest_.real()), highest_.real()));
    rank -= times;
  }
  return highest_;
}

void Sketch::Store(ValueWriter& out) const {
  out.Unsigned(count_);
  out.Unsigned(largest_);
  out.Write(lowest_);
  out.Write(highest_);
  for (const std::unique_ptr<Histogram>& histogram : histograms_) {
    if (histogram != nullptr) {
      histogram->ForEach([&](int64_t number, int64_t times) {
        out.Unsigned(times);
        out.Signed(number);
      });
    }
    out.Unsigned(0);
  }
}

void Sketch::Load(ValueLoader& in) {
  count_ = in.Unsigned();
  largest_ = in.Unsigned();
  lowest_ = in.Read();
  highest_ = in.Read();
  uint64_t left = std::min<uint64_t>(count_, uint64_t{1} << 48);
  for (size_t kind = 0; kind < histograms_.size(); ++kind) {
    while (const uint64_t times = in.Unsigned()) {
      if (times > left) return in.Fail();
      left -= times;
      HistogramOf(kind).Add(in.Signed(), static_cast<int64_t>(times));
    }
  }
}

}  // namespace jfrview
