#pragma once

#include <cstdint>
#include <vector>

namespace jfrview {

// Remembers a number for each of the keys that were seen lately. It forgets rather than grows.
class KeyMemo {
 public:
  // What was remembered for `key`, or else what compute() gives.
  template <typename Compute>
  [[gnu::always_inline]] size_t Get(uint64_t key, const Compute& compute) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    // Most event types have only a few events.
    if (entries_.empty()) {
      if (++calls_ < kCallsBeforeUse) return compute();
      MakeRoom();
    }
    Entry& entry = entries_[key * kGoldenRatio >> (64 - kBits)];
    if (entry.key != key || entry.number == SIZE_MAX) entry = {key, compute()};
    return entry.number;
  }

 private:
  static constexpr int kBits = 11;
  static constexpr int kCallsBeforeUse = 32;

  struct Entry {
    uint64_t key = 0;
    size_t number = SIZE_MAX;
  };

  [[gnu::noinline]] void MakeRoom() { entries_.resize(size_t{1} << kBits); }

  std::vector<Entry> entries_;
  int calls_ = 0;
};

}  // namespace jfrview
