#include "agent/jvm/java_heap.h"

#include <algorithm>
#include <deque>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "base/budget.h"
#include "base/units.h"

namespace jfrview {
namespace {

// A recording keeps under 3 MB, and needs as much again while it starts.
constexpr int64_t kHeapToStart = 6 << 20;
// Epsilon frees nothing: not the 20 MB of garbage of the start, nor that of each second after.
constexpr int64_t kHeapToStartWithoutCollector = 256 << 20;
// No application fills this in the moment for which the heap is watched.
constexpr int64_t kAmpleHeap = 1 << 30;

}  // namespace

JavaHeap::JavaHeap(const JavaEnv& env, const HotSpot& hotspot) : env_(env), needed_(kHeapToStart) {
  const auto uses = [&](std::string_view flag) { return hotspot.Flag<bool>(flag); };
  if (uses("UseEpsilonGC")) {
    needed_ = kHeapToStartWithoutCollector;
  } else if (uses("UseG1GC")) {
    // It allocates only in empty regions, and the last of each kind is partly filled.
    unusable_bytes_ = 2 * std::max<int64_t>(hotspot.Flag<int64_t>("G1HeapRegionSize"), 1 << 20);
    tenured_ = hotspot.Counter("sun.gc.generation.1.space.0.used");
  } else if (uses("UseZGC")) {
    // The same, with pages of 2 MB. Before JDK 14, one large array takes a page of 32 MB.
    unusable_bytes_ = (env.version < 14 ? 40 : 8) << 20;
  } else if (uses("UseShenandoahGC")) {
    // Its reserve for evacuation.
    unusable_share_ = 0.05;
  } else {
    // Serial, Parallel and CMS. A full heap still has a survivor space free.
    old_limit_ = hotspot.Counter("sun.gc.generation.1.space.0.maxCapacity");
    old_collections_ = hotspot.Counter("sun.gc.collector.1.invocations");
    if (old_limit_ != nullptr && old_collections_ != nullptr)
      old_used_ = hotspot.Counter("sun.gc.generation.1.space.0.used");
    if (old_used_ == nullptr) unusable_share_ = 1.0 / 8;
  }
}

// Not by JVMTI's ResourceExhausted, for which HotSpot prints a line at each OutOfMemoryError.
JavaHeap::Usage JavaHeap::ReadUsage() const {
  JavaCalls java(env_);
  jobject runtime =
      java.CallStatic(java.Class("java/lang/Runtime"), "getRuntime", "()Ljava/lang/Runtime;").l;
  const jlong most = java.Call(runtime, "maxMemory", "()J").j;
  const jlong used =
      java.Call(runtime, "totalMemory", "()J").j - java.Call(runtime, "freeMemory", "()J").j;
  if (!java.status().ok()) return {};
  const auto usable = static_cast<int64_t>(static_cast<double>(most) * (1 - unusable_share_));
  return {most, std::max<int64_t>(usable - unusable_bytes_ - used, 0)};
}

int64_t JavaHeap::FreeInOldGeneration() const {
  return old_used_ != nullptr ? std::max<int64_t>(*old_limit_ - *old_used_, 0) : INT64_MAX;
}

bool JavaHeap::IsFull() {
  constexpr int64_t kLeastHeadroom = 1 << 20;
  constexpr int64_t kEnoughHeadroom = 16 << 20;
  if (Uptime() < full_until_) return true;
  // This waits for a collection that is going on, so the counters below are from after it.
  const Usage usage = ReadUsage();
  const int64_t headroom = std::clamp(usage.most / 20, kLeastHeadroom, kEnoughHeadroom);
  if (old_used_ == nullptr) return usage.free < headroom;
  // Until its next collection, an old generation may be full of garbage.
  if (const int64_t count = *old_collections_; std::exchange(collections_seen_, count) != count)
    free_after_collection_ = FreeInOldGeneration();
  return std::min(usage.free, std::max(free_after_collection_, FreeInOldGeneration())) < headroom;
}

double JavaHeap::ShareInUse() const {
  const auto share = [](int64_t part, int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  };
  if (old_used_ != nullptr) return share(*old_used_, *old_limit_);
  const Usage usage = ReadUsage();
  return share(tenured_ != nullptr ? *tenured_ : usage.most - usage.free, usage.most);
}

void JavaHeap::CheckForOutOfMemory(const Status& failure) {
  if (absl::StrContains(failure.message(), "OutOfMemoryError"))
    full_until_ = Uptime() + absl::Seconds(10);
}

int64_t JavaHeap::RoomToStart() const {
  return Uptime() < full_until_ ? 0 : std::min(ReadUsage().free, FreeInOldGeneration());
}

Status JavaHeap::CheckRoom(int64_t room) const {
  if (room >= needed_) return OkStatus();
  return DataError(
      "the Java heap has {} to spare, and a recording needs {}{}", FormatBytes(room),
      FormatBytes(needed_),
      needed_ == kHeapToStart ? "" : " with the Epsilon collector, which never frees memory");
}

Status JavaHeap::WatchForRoom(absl::FunctionRef<bool()> is_stopping) const {
  constexpr absl::Duration kPause = absl::Milliseconds(50);
  constexpr int kFewestLooks = 10;
  constexpr int kMostLooks = 60;
  constexpr size_t kRecent = 5;
  // In spans of the recent looks: two seconds.
  constexpr int kForecast = 10;
  std::deque<int64_t> recent;
  for (int looks = 1;; ++looks) {
    recent.push_back(RoomToStart());
    if (recent.size() > kRecent) recent.pop_front();
    if (is_stopping()) return absl::CancelledError("the JVM is shutting down");
    if (recent.back() >= kAmpleHeap) return OkStatus();
    // A collection has shown that some of what was in use is garbage.
    const bool has_risen = !std::ranges::is_sorted(recent, std::greater());
    const int64_t room = has_risen ? std::ranges::max(recent) : recent.back();
    const bool is_filling =
        room >= needed_ && room - kForecast * (recent.front() - recent.back()) < needed_;
    if (looks >= kMostLooks || (looks >= kFewestLooks && (has_risen || !is_filling)))
      return CheckRoom(room);
    absl::SleepFor(kPause);
  }
}

}  // namespace jfrview
