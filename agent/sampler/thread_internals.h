// What only HotSpot's own structures say of a thread: its id in the system, and the monitor that
// it waits for. JVMTI tells the owner of a monitor only at a safepoint, and ThreadMXBean needs
// heap.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/jvm/hotspot.h"
#include "base/unique_fd.h"

namespace jfrview {

// A thread can end at any time, and its memory be freed. So the kernel does all reading, through a
// pipe, and a bad address gives zero rather than a crash. What a JDK does not describe is zero too.
class ThreadInternals {
 public:
  using Address = uintptr_t;

  struct Identity {
    bool HasOnStack(Address slot) const { return slot < stack_top && slot >= stack_bottom; }
    // A new thread is listed before it has noted where its stack is.
    bool is_complete() const { return os_id > 0 && stack_bottom < stack_top; }

    // Of HotSpot's JavaThread.
    Address address = 0;
    int os_id = 0;
    Address stack_top = 0;
    Address stack_bottom = 0;
  };

  // One of these is set, if the monitor has an owner.
  struct Owner {
    // From JDK 24 on.
    int64_t thread_id = 0;
    // Of a JavaThread, or in the stack of one.
    Address address = 0;
    // The owner has this object among its LightLocks.
    Address object = 0;
  };

  ThreadInternals(JavaVM* vm, int java_version, const HotSpot& hotspot);

  // `thread` is the value of Thread.eetop.
  Identity Identify(Address thread) const;
  Address PendingMonitor(Address thread) const;
  Owner OwnerOf(Address monitor) const;
  // The objects that it has locked without a monitor.
  std::vector<Address> LightLocks(Address thread) const;
  // As the JVM spells it. Empty if the collector is moving the object.
  std::string ClassOfMonitor(Address monitor) const;
  // For any memory of the process.
  bool Copy(Address from, void* to, size_t size) const;

 private:
  using Offset = std::optional<uint64_t>;

  template <typename Value = Address>
  Value Read(Address base, Offset offset) const {
    Value value{};
    return base != 0 && offset && Copy(base + *offset, &value, sizeof value) ? value : Value();
  }
  Address ObjectOf(Address monitor) const;

  const int version_;
  const bool has_colored_roots_;
  const bool has_compact_headers_;
  const bool has_narrow_classes_;
  UniqueFd pipe_out_;
  UniqueFd pipe_in_;
  Offset os_thread_, os_id_, stack_top_, stack_size_, pending_monitor_, waiting_monitor_;
  Offset lock_stack_, lock_stack_top_, lock_stack_base_;
  Offset owner_, object_, class_name_, symbol_length_, symbol_body_;
  Address class_base_ = 0;
  int class_shift_ = 0;
};

}  // namespace jfrview
