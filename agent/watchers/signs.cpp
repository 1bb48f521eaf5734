#include "agent/watchers/signs.h"

#include <cmath>
#include <utility>

namespace jfrview {

bool Signs::Level::HasRisen(double value, double seconds, double factor, double margin) {
  const auto follow = [&](double from, double to, double period) {
    return to + (from - to) * std::exp(-seconds / period);
  };
  if (!recent_) usual_ = value;
  const double recent = follow(recent_.value_or(value), value, 2);
  recent_ = recent;
  usual_ = follow(usual_, recent, recent < usual_ ? 2 : 30);
  return recent > factor * usual_ + margin;
}

Sign Signs::Observe(const SignReading& reading) {
  // The watcher itself can be busy for a moment.
  constexpr absl::Duration kStandstill = absl::Seconds(6);
  const std::optional<SignReading> last = std::exchange(last_, reading);
  if (!last || reading.time <= last->time) return Sign::kNone;
  const absl::Duration elapsed = reading.time - last->time;
  const double seconds = absl::ToDoubleSeconds(elapsed);
  const auto share = [&](absl::Duration SignReading::* total) {
    return absl::FDivDuration(reading.*total - (*last).*total, elapsed);
  };
  const double collections = static_cast<double>(reading.collections - last->collections) / seconds;
  bool in_events = elapsed >= kStandstill;
  in_events |= cpu_.HasRisen(share(&SignReading::cpu), seconds, 1.5, 0.08);
  in_events |= collecting_.HasRisen(share(&SignReading::collecting), seconds, 2, 0.02);
  in_events |= collections_.HasRisen(collections, seconds, 3, 0.5);
  in_events |= old_share_.HasRisen(reading.old_share, seconds, 1, 0.03);
  in_events |= threads_.HasRisen(static_cast<double>(reading.threads), seconds, 1, 20);
  const bool in_samples =
      descriptors_.HasRisen(static_cast<double>(reading.descriptors), seconds, 1, 20) ||
      reading.wait_shifts != last->wait_shifts;
  if (in_events) return Sign::kInEvents;
  return in_samples ? Sign::kInSamples : Sign::kNone;
}

}  // namespace jfrview
