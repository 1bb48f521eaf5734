// Cheap signs that something may have begun, for which triage is then run sooner. It is only
// arithmetic: its caller gives it the readings.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <absl/time/time.h>

namespace jfrview {

struct SignReading {
  // By Uptime().
  absl::Duration time;
  // Totals.
  absl::Duration cpu;
  absl::Duration collecting;
  int64_t collections = 0;
  int64_t wait_shifts = 0;
  // Levels.
  double old_share = 0;
  int64_t threads = 0;
  int64_t descriptors = 0;
};

enum class Sign : uint8_t {
  kNone,
  // The thread samples will show the cause.
  kInSamples,
  // Only JFR's events will, for which JDK 8 and 11 must close a chunk.
  kInEvents,
};

class Signs {
 public:
  // For a reading every few seconds.
  Sign Observe(const SignReading& reading);

 private:
  // Follows a value down quickly, and up slowly.
  class Level {
   public:
    bool HasRisen(double value, double seconds, double factor, double margin);

   private:
    std::optional<double> recent_;
    double usual_ = 0;
  };

  std::optional<SignReading> last_;
  Level cpu_;
  Level collecting_;
  Level collections_;
  Level old_share_;
  Level threads_;
  Level descriptors_;
};

}  // namespace jfrview
