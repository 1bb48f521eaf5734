#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <absl/time/time.h>

#include "base/status.h"

namespace jfrview {

// The time and memory that one request may use. Long loops poll it, so a request overshoots by at
// most the work between two checks. The default has no limits. Threads may share it.
class Budget {
 public:
  struct Limits {
    absl::Duration time = absl::InfiniteDuration();
    uint64_t memory = UINT64_MAX;
    // For the message when it is passed.
    std::string_view memory_is = "the limit set by the agent option memory";
    // The bytes that the request has on the heap now; unset if nobody counts them.
    std::function<int64_t()> heap_in_use;
    // True once nobody waits for the answer.
    std::function<bool()> abandoned;
    // Hears how far a long step has come. `total` is 0 if it is unknown. One call at a time.
    std::function<void(std::string_view step, uint64_t done, uint64_t total)> progress;
  };

  Budget() : Budget(Limits{}) {}
  explicit Budget(Limits limits);

  // Fails if a limit is passed, or would be with `upcoming` more bytes.
  Status Check(uint64_t upcoming = 0) const;
  // Check(), on one call in many: for loops whose steps take nanoseconds.
  Status CheckSometimes(size_t step) const {
    return step % kStepsPerCheck == 0 ? Check() : OkStatus();
  }
  // For the rows of an answer, whose text may be about to move to a buffer of twice the size.
  Status CheckGrowing(size_t row, std::string_view text) const {
    return row % 64 == 0 ? Check(text.size()) : OkStatus();
  }

  uint64_t memory() const { return limits_.memory; }

  void ReportProgress(std::string_view step, uint64_t done, uint64_t total) const {
    if (limits_.progress) limits_.progress(step, done, total);
  }

  // For steps that run side by side. Its time starts anew.
  Budget WithoutProgress() const {
    Limits limits = limits_;
    limits.progress = nullptr;
    return Budget(std::move(limits));
  }

  // Counts memory that does not come from the heap; negative gives it back.
  void AddMapped(int64_t bytes) { mapped_ += bytes; }

 private:
  static constexpr size_t kStepsPerCheck = 1024;

  Limits limits_;
  absl::Duration started_;
  std::atomic<int64_t> mapped_ = 0;
};

// The time since an arbitrary moment. Unlike the wall clock, it never jumps.
absl::Duration Uptime();

}  // namespace jfrview
