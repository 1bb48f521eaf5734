#pragma once

#include <array>
#include <optional>

#include "base/code_table.h"
#include "query/threads/places.h"

namespace jfrview {

// A busy thread has thousands of spans that differ only in their times. This remembers something
// for the latest few kinds of them.
template <typename Kept>
class RecentSpans {
 public:
  // Empty unless it was set for a span of this kind.
  std::optional<Kept>& Of(const ThreadSpan& span, const Place& place) {
    Entry& entry = entries_[MixBits(place.number + span.thread.Hash() + span.port) % kEntries];
    if (!entry.kept || entry.place != place.number || !IsAlike(entry.span, span))
      entry = {place.number, span};
    return entry.kept;
  }
  void Clear() { entries_ = {}; }

 private:
  static constexpr size_t kEntries = 64;

  struct Entry {
    uint64_t place = 0;
    ThreadSpan span;
    std::optional<Kept> kept;
  };

  // In all that their place does not already say.
  static bool IsAlike(const ThreadSpan& a, const ThreadSpan& b) {
    return a.thread.Is(b.thread) && a.carried.Is(b.carried) && a.address == b.address &&
           a.file == b.file && a.port == b.port && a.jvm == b.jvm && a.carried_id == b.carried_id &&
           a.is_virtual == b.is_virtual && a.is_truncated == b.is_truncated &&
           a.is_inbound == b.is_inbound;
  }

  std::array<Entry, kEntries> entries_;
};

}  // namespace jfrview
