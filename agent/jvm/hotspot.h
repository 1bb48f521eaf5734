// What HotSpot keeps in its own memory for debuggers and jstat. Reading it runs no Java code, takes
// no heap, and waits for no safepoint.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>
#include <absl/time/time.h>
#include <jni.h>

#include "agent/jvm/debug_tables.h"

namespace jfrview {

// Make it once the JVM has started.
class HotSpot {
 public:
  HotSpot(JavaVM* vm, int java_version);

  // The value of a -XX option; zero if this JVM has none of that name.
  template <typename Value>
  Value Flag(std::string_view name) const {
    const void* address = FlagAddress(name);
    return address != nullptr ? *static_cast<const Value*>(address) : Value();
  }

  // Null if there is none, as under -XX:-UsePerfData.
  const volatile int64_t* Counter(std::string_view name) const;

  // For how long all threads have been stopped so far, with the time that it took to stop them,
  // and without collections.
  std::optional<absl::Duration> TimeAtSafepoints() const;
  // For how long the application stood still during `work`, other than for collections: those would
  // have come anyway. Calls that overlap share their pauses. Without HotSpot's counters, all of the
  // time counts.
  absl::Duration PauseOf(absl::FunctionRef<void()> work) const;

  // It rises with each collection.
  int64_t CollectionTicks() const;

 private:
  const void* FlagAddress(std::string_view name) const;

  const char* flags_ = nullptr;
  size_t flag_count_ = 0;
  size_t flag_size_ = 0;
  size_t name_offset_ = 0;
  size_t address_offset_ = 0;
  std::string_view counters_;
  const volatile int64_t* safepoint_ticks_ = nullptr;
  const volatile int64_t* stopping_ticks_ = nullptr;
  std::vector<const volatile int64_t*> collection_ticks_;
  const volatile int64_t* ticks_per_second_ = nullptr;
};

}  // namespace jfrview
