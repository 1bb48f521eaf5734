#include "parser/recording/origin.h"

#include <cmath>

#include "base/saturating.h"

namespace jfrview {
namespace {

// JDK 8 and 11 read the wall clock in milliseconds, and some while after the ticks.
constexpr double kClockSlack = 5e6;
// NTP corrects the wall clock by up to this share.
constexpr double kClockDrift = 0.0005;
// HotSpot takes the frequency of an Intel processor's counter from its name: a Xeon "@ 2.60GHz"
// counts at 2.594.
constexpr double kCounterDrift = 0.005;
// Keeps a file of many tiny chunks from taking quadratic time.
constexpr size_t kMaxCandidates = 256;

// In nanoseconds; infinite if `later` cannot follow `earlier`.
double Mismatch(const ChunkHeader& earlier, const ChunkHeader& later) {
  if (later.minor != earlier.minor || later.start_ticks < earlier.start_ticks) return HUGE_VAL;
  if (later.start == earlier.end) return -1;
  // Our own writer has the wall clock for its ticks, and its chunks can overlap.
  if (earlier.start == earlier.start_ticks && later.start == later.start_ticks) return 0;
  const auto since = [&](int64_t time) {
    return static_cast<double>(SaturatingSubtract(later.start, time));
  };
  const double mismatch = std::abs(since(earlier.TicksToTime(later.start_ticks)));
  const double drift = earlier.ticks_per_nano == 1 ? kClockDrift : kCounterDrift;
  const bool fits =
      since(earlier.end) > -kClockSlack && mismatch < kClockSlack + drift * since(earlier.start);
  return fits ? mismatch : HUGE_VAL;
}

}  // namespace

int JvmNumbering::Next(const ChunkHeader& header) {
  size_t best = newest_.size();
  double least = HUGE_VAL;
  for (size_t i = newest_.size() - std::min(newest_.size(), kMaxCandidates); i < newest_.size();
       ++i) {
    if (const double mismatch = Mismatch(newest_[i], header); mismatch < least) {
      least = mismatch;
      best = i;
    }
  }
  (best == newest_.size() ? newest_.emplace_back() : newest_[best]) = header;
  return static_cast<int>(best) + 1;
}

}  // namespace jfrview
