// Notices when threads begin or cease to wait at some place. It knows nothing of what a place
// means, so it costs next to nothing, and only says when triage is worth running.
#pragma once

#include <cmath>
#include <span>

#include <absl/container/flat_hash_map.h>

#include "agent/sampler/sampled_thread.h"

namespace jfrview {

class WaitShifts {
 public:
  // For each round. `now` is by Uptime().
  bool HasShifted(std::span<const SampledThread* const> threads, absl::Duration now) {
    const double seconds = absl::ToDoubleSeconds(now - std::exchange(last_, now));
    for (const SampledThread* one : threads) {
      const bool waits = one->state > JvmState::kInNative && one->state != JvmState::kGone;
      if (waits && one->stack != nullptr) places_[one->stack->hash].threads += one->weight;
    }
    const double quickly = 1 - std::exp(-seconds / 5);
    const double slowly = 1 - std::exp(-seconds / 40);
    bool has_shifted = false;
    absl::erase_if(places_, [&](auto& entry) {
      auto& [count, recent, usual] = entry.second;
      recent += (count - recent) * quickly;
      usual += (std::exchange(count, 0) - usual) * slowly;
      has_shifted |= std::abs(recent - usual) > 0.3 + std::min(recent, usual) / 2;
      return recent + usual < 0.01;
    });
    return has_shifted;
  }

 private:
  struct Place {
    double threads = 0;
    double recent = 0;
    double usual = 0;
  };

  absl::flat_hash_map<uint64_t, Place> places_;
  absl::Duration last_ = -absl::InfiniteDuration();
};

}  // namespace jfrview
