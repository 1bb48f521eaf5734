#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/memory_account.h"
#include "base/mutex.h"

namespace jfrview {

// The agent's memory, on pages of its own. malloc would keep what a request has freed, mixed in
// with the JVM's, and the only way to get that back holds up every thread of the process. It would
// also have a thread of low priority hold locks that the application's own malloc needs.
class PrivateHeap {
 public:
  // Aligned to 16 bytes. Null if the system has no memory. It is charged to the calling thread's
  // account until any thread frees it.
  void* Allocate(size_t size);
  void Free(void* block);

  // Returns unused pages to the system, all but `kept` bytes.
  void GiveBack(size_t kept);

  // In blocks, of all accounts.
  size_t in_use() const;
  // In pages that hold its blocks. No two accounts share a page.
  size_t footprint(MemoryAccount account) const;
  // In those of all accounts, and in the unused ones that it keeps.
  size_t pages_held();

 private:
  // A multiple of the size of a page, which on ARM can be 64 kB.
#if defined(__x86_64__)
  static constexpr size_t kSlabSize = 32 << 10;
#else
  static constexpr size_t kSlabSize = 64 << 10;
#endif
  static constexpr size_t kSizeClasses = 33;
  static constexpr size_t kLongestSpare = 32;

  // The start of one slab with small blocks of one size, or of several with one large block.
  struct Span;
  struct alignas(64) Shard {
    Mutex mutex;
    // By size class: the spans that have room.
    std::array<Span*, kSizeClasses> open ABSL_GUARDED_BY(mutex){};
    std::atomic<size_t> in_use = 0;
    std::atomic<size_t> footprint = 0;
  };

  void* AllocateLarge(size_t size, Shard& shard);
  Span* TakeSpan(size_t slabs, Shard& shard);
  void PutSpan(Span* span);

  // Each account has two, so that a thread and its helpers do not wait for each other's lock.
  std::array<std::array<Shard, 2>, kMemoryAccounts> shards_;
  Mutex spare_mutex_;
  // By length in slabs.
  std::array<Span*, kLongestSpare + 1> spares_ ABSL_GUARDED_BY(spare_mutex_){};
  size_t spare_size_ ABSL_GUARDED_BY(spare_mutex_) = 0;
  // Slabs that were mapped ahead, and have not been touched.
  char* fresh_ ABSL_GUARDED_BY(spare_mutex_) = nullptr;
  size_t fresh_slabs_ ABSL_GUARDED_BY(spare_mutex_) = 0;
};

// The operator new in main.cpp uses it, which serves only this library.
inline constinit PrivateHeap agent_heap;

}  // namespace jfrview
