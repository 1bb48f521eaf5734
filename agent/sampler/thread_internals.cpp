#include "agent/sampler/thread_internals.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "agent/jvm/debug_tables.h"
#include "base/text.h"

namespace jfrview {

ThreadInternals::ThreadInternals(JavaVM* vm, int java_version, const HotSpot& hotspot)
    : version_(java_version),
      has_colored_roots_(hotspot.Flag<bool>("UseZGC") &&
                         (java_version >= 24 || hotspot.Flag<bool>("ZGenerational"))),
      has_compact_headers_(hotspot.Flag<bool>("UseCompactObjectHeaders")),
      has_narrow_classes_(hotspot.Flag<bool>("UseCompressedClassPointers")) {
  if (int ends[2]; pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0) {
    pipe_out_ = UniqueFd(ends[0]);
    pipe_in_ = UniqueFd(ends[1]);
  }
  const DebugTable fields(vm, "Struct");
  const auto offset = [&](std::string_view type, std::string_view field) -> Offset {
    const void* cell = fields.CellOf(type, field, "Offset");
    // Releases differ in which of the two classes has a field.
    if (cell == nullptr && type == "JavaThread") cell = fields.CellOf("Thread", field, "Offset");
    return cell != nullptr ? Offset(ValueAt<uint64_t>(cell)) : std::nullopt;
  };
  os_thread_ = offset("JavaThread", "_osthread");
  os_id_ = offset("OSThread", "_thread_id");
  stack_top_ = offset("JavaThread", "_stack_base");
  stack_size_ = offset("JavaThread", "_stack_size");
  pending_monitor_ = offset("JavaThread", "_current_pending_monitor");
  waiting_monitor_ = offset("JavaThread", "_current_waiting_monitor");
  lock_stack_ = offset("JavaThread", "_lock_stack");
  lock_stack_top_ = offset("LockStack", "_top");
  lock_stack_base_ = offset("LockStack", "_base[0]");
  owner_ = offset("ObjectMonitor", "_owner");
  object_ = offset("ObjectMonitor", "_object");
  class_name_ = offset("Klass", "_name");
  symbol_length_ = offset("Symbol", "_length");
  symbol_body_ = offset("Symbol", "_body");
  for (const auto& [type, prefix] : {std::pair("Universe", "_narrow_klass."),
                                     std::pair("CompressedKlassPointers", "_narrow_klass."),
                                     std::pair("CompressedKlassPointers", "")}) {
    class_base_ |= fields.Static<Address>(type, fmt::format("{}_base", prefix));
    class_shift_ |= fields.Static<int>(type, fmt::format("{}_shift", prefix));
  }
}

bool ThreadInternals::Copy(Address from, void* to, size_t size) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the kernel follows it.
  const ssize_t written = write(pipe_in_.get(), reinterpret_cast<const void*>(from), size);
  return written > 0 && read(pipe_out_.get(), to, written) == static_cast<ssize_t>(size);
}

ThreadInternals::Identity ThreadInternals::Identify(Address thread) const {
  const Address top = Read(thread, stack_top_);
  return {thread, Read<int>(Read(thread, os_thread_), os_id_), top,
          top - Read(thread, stack_size_)};
}

ThreadInternals::Address ThreadInternals::PendingMonitor(Address thread) const {
  const Address monitor = Read(thread, pending_monitor_);
  // One that was notified waits to enter again.
  return monitor != 0 ? monitor : Read(thread, waiting_monitor_);
}

ThreadInternals::Address ThreadInternals::ObjectOf(Address monitor) const {
  Address object = Read(monitor, object_);
  // From JDK 16 on it is a weak handle.
  if (version_ >= 16) object = Read(object, 0);
  if (!has_colored_roots_) return object;
#if defined(__x86_64__)
  // The address follows whichever of bits 12 to 15 is set.
  return object >> (13 + std::countr_zero(object >> 12 | 8));
#else
  return object >> 16;
#endif
}

ThreadInternals::Owner ThreadInternals::OwnerOf(Address monitor) const {
  constexpr Address kAnonymous = 1;
  constexpr Address kBeingDeflated = 2;
  const Address owner = Read(monitor, owner_);
  if (owner == kAnonymous) return {.object = ObjectOf(monitor)};
  if (owner == kBeingDeflated) return {};
  return version_ >= 24 ? Owner{.thread_id = static_cast<int64_t>(owner)} : Owner{.address = owner};
}

std::vector<ThreadInternals::Address> ThreadInternals::LightLocks(Address thread) const {
  constexpr size_t kCapacity = 8;
  if (!lock_stack_ || !lock_stack_base_ || thread == 0) return {};
  // The top is an offset in the thread.
  const uint64_t base = *lock_stack_ + *lock_stack_base_;
  const size_t count =
      (Read<uint32_t>(thread + *lock_stack_, lock_stack_top_) - base) / sizeof(Address);
  std::vector<Address> objects(count <= kCapacity ? count : 0);
  if (!objects.empty() && !Copy(thread + base, objects.data(), count * sizeof(Address))) return {};
  return objects;
}

std::string ThreadInternals::ClassOfMonitor(Address monitor) const {
  constexpr size_t kLongestName = 1000;
  constexpr int kCompactClassShift = 42;
  const Address object = ObjectOf(monitor);
  const Address mark = Read(object, 0);
  // The mark of an object that has a monitor ends in binary 10. What a collector has left behind
  // does not.
  if ((mark & 3) != 2 || !symbol_body_) return "";
  const Address narrow =
      has_compact_headers_ ? mark >> kCompactClassShift : Read<uint32_t>(object, 8);
  const Address type =
      has_narrow_classes_ ? class_base_ + (narrow << class_shift_) : Read(object, 8);
  const Address symbol = Read(type, class_name_);
  std::string name(Read<uint16_t>(symbol, symbol_length_), '\0');
  if (name.empty() || name.size() > kLongestName ||
      !Copy(symbol + *symbol_body_, name.data(), name.size()) || ObjectOf(monitor) != object ||
      std::ranges::any_of(name, [](uint8_t c) { return c < ' '; }))
    return "";
  return RepairUtf8(name);
}

}  // namespace jfrview
