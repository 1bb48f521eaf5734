#include "agent/disk/disk_guard.h"

#include <sys/stat.h>

#include "agent/runtime/threads.h"

namespace jfrview {

void DiskGuard::Start() {
  const MutexLock lock(mutex_);
  is_active_ = true;
  reserve_.ExpectChunk();
  // If the system refuses a thread, the recorder thread's own checks must do until the next start.
  if (!has_thread_) has_thread_ = StartThread("jfrview-disk", [this] { Run(); }).ok();
  started_.NotifyAll();
}

void DiskGuard::Stop() {
  const MutexLock lock(mutex_);
  is_active_ = false;
  reserve_ = ChunkReserve();
}

void DiskGuard::Run() {
  for (;;) {
    MutexLock lock(mutex_);
    started_.Await(mutex_, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return is_active_; });
    started_.Await(mutex_, [] { return false; }, kGuardPeriod);
    lock.Unlock();
    Guarded([this] { Check(); });
  }
}

DiskGuard::Reading DiskGuard::Check() {
  MutexLock lock(mutex_);
  if (!is_active_) return {};
  // A braced list is evaluated in order.
  Reading reading{reserve_.Refresh(), reserve_.chunk_size(), reserve_.directory(), changed_};
  // Each rotation makes a file, and each start or stop of a recording makes or deletes one.
  if (struct stat info{}; stat(reading.directory.c_str(), &info) == 0)
    reading.changed = absl::TimeFromTimespec(info.st_mtim);
  const bool has_changed = std::exchange(changed_, reading.changed) != reading.changed;
  lock.Unlock();
  if (has_changed) keeper_.Protect(reading.directory);
  return reading;
}

}  // namespace jfrview
