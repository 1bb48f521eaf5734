// The one budget for all that the agent costs the JVM, whoever asks for it. It is only arithmetic:
// its caller gives it the time, by Uptime(), and does the measuring.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include <absl/time/time.h>

#include "base/mutex.h"

namespace jfrview {

inline constexpr absl::Duration kBudgetWindow = absl::Minutes(10);

struct Cost {
  Cost& operator+=(const Cost& more) {
    pause += more.pause;
    bytes += more.bytes;
    return *this;
  }

  // With the time to reach the safepoint.
  absl::Duration pause;
  uint64_t bytes = 0;
};

struct Operation {
  enum class Kind : uint8_t {
    kStart,
    kRotation,
    kOldObjects,
    kRootSearch,
    kDeadlockCheck,
    kThreadDump,
    kThreadSample
  };

  Kind kind;
  // What its cost grows with: frames for a thread dump, and else threads.
  uint64_t size = 0;
  // It may use the last tenth of the budget, and need not keep to the steady pace. That is for a
  // deadlock, and for the sampler, which has a pace of its own.
  bool is_urgent = false;
};

struct Spending {
  Cost budget;
  // In the window, and since the agent was loaded.
  Cost recent;
  Cost total;
};

// Any thread may call it.
class Governor {
 public:
  // `max_size` is that of the recording.
  explicit Governor(uint64_t max_size);

  Cost Estimate(const Operation& operation, absl::Duration now) const;

  // Zero if it may be done now; infinite if even the whole budget is too little.
  absl::Duration Wait(const Operation& operation, absl::Duration now) const;

  // The period at which it would use half of the budget.
  absl::Duration SustainablePeriod(const Operation& operation, absl::Duration now) const;

  void Charge(const Operation& operation, Cost cost, absl::Duration now);
  // For the last operation of that kind, whose bytes were not known then.
  void ChargeBytes(Operation::Kind kind, uint64_t bytes, absl::Duration now);

  Spending Spent(absl::Duration now) const;

 private:
  struct Entry {
    absl::Duration time;
    Cost cost;
    uint64_t size = 0;
  };

  double ShareOfBudget(const Cost& cost) const;
  void Record(Cost cost, absl::Duration now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Cost budget_;
  mutable Mutex mutex_;
  Cost total_ ABSL_GUARDED_BY(mutex_);
  std::deque<Entry> ledger_ ABSL_GUARDED_BY(mutex_);
  // When the steady pace will have made up for all so far.
  absl::Duration paid_off_at_ ABSL_GUARDED_BY(mutex_);
  // By kind.
  std::array<std::optional<Entry>, 7> last_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
