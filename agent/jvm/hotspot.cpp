#include "agent/jvm/hotspot.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "agent/jvm/pause_shares.h"
#include "base/budget.h"
#include "base/mutex.h"
#include "base/perf_data.h"

namespace jfrview {
namespace {

// Each thread has a HotSpot of its own.
constinit Mutex shares_mutex;
constinit PauseShares pause_shares ABSL_GUARDED_BY(shares_mutex);

}  // namespace

HotSpot::HotSpot(JavaVM* vm, int java_version) {
  const DebugTable fields(vm, "Struct");
  const DebugTable types(vm, "Type");
  // The second is JDK 8's name.
  for (const std::string_view type : {"JVMFlag", "Flag"}) {
    flag_size_ = types.Find<uint64_t>(type, "", "Size");
    if (flag_size_ == 0) continue;
    flags_ = fields.Static<const char*>(type, "flags");
    name_offset_ = fields.Find<uint64_t>(type, "_name", "Offset");
    address_offset_ = fields.Find<uint64_t>(type, "_addr", "Offset");
    if (flags_ != nullptr && name_offset_ != address_offset_)
      flag_count_ = fields.Static<size_t>(type, "numFlags");
    break;
  }
  const auto* start = fields.Static<const char*>("PerfMemory", "_start");
  const auto* top = fields.Static<const char*>("PerfMemory", "_top");
  if (start != nullptr && top > start) counters_ = {start, top};
  safepoint_ticks_ = Counter("sun.rt.safepointTime");
  // From JDK 13 on, that leaves out the time to stop the threads.
  if (java_version >= 13) stopping_ticks_ = Counter("sun.rt.safepointSyncTime");
  for (int collector = 0; collector < 4; ++collector) {
    if (const auto* ticks = Counter(fmt::format("sun.gc.collector.{}.time", collector)))
      collection_ticks_.push_back(ticks);
  }
  ticks_per_second_ = Counter("sun.os.hrt.frequency");
}

const void* HotSpot::FlagAddress(std::string_view name) const {
  for (size_t i = 0; i < flag_count_; ++i) {
    const char* flag = flags_ + i * flag_size_;
    const auto* its_name = ValueAt<const char*>(flag + name_offset_);
    if (its_name != nullptr && its_name == name)
      return ValueAt<const void*>(flag + address_offset_);
  }
  return nullptr;
}

const volatile int64_t* HotSpot::Counter(std::string_view name) const {
  return FindPerfCounter(counters_, name);
}

int64_t HotSpot::CollectionTicks() const {
  int64_t ticks = 0;
  for (const volatile int64_t* collecting : collection_ticks_) ticks += *collecting;
  return ticks;
}

absl::Duration HotSpot::PauseOf(absl::FunctionRef<void()> work) const {
  const absl::Duration started = Uptime();
  const std::optional<absl::Duration> before = TimeAtSafepoints();
  if (!before) {
    work();
    return Uptime() - started;
  }
  absl::Duration pause;
  {
    const absl::Cleanup end = [&] {
      const MutexLock lock(shares_mutex);
      pause = pause_shares.End(*before, TimeAtSafepoints().value_or(*before));
    };
    {
      const MutexLock lock(shares_mutex);
      pause_shares.Begin(*before);
    }
    work();
  }
  return std::min(pause, Uptime() - started);
}

std::optional<absl::Duration> HotSpot::TimeAtSafepoints() const {
  if (safepoint_ticks_ == nullptr || ticks_per_second_ == nullptr || *ticks_per_second_ <= 0)
    return std::nullopt;
  const int64_t ticks =
      *safepoint_ticks_ + (stopping_ticks_ != nullptr ? *stopping_ticks_ : 0) - CollectionTicks();
  return absl::Seconds(static_cast<double>(ticks) / static_cast<double>(*ticks_per_second_));
}

}  // namespace jfrview
