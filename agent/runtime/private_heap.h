#pragma once

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace jfrview {

// The agent's memory, on pages of its own. malloc would keep what a request has freed, mixed in
// with the JVM's, and the only way to get that back holds up every thread of the process. It would
// also have a thread of low priority hold locks that the application's own malloc needs.
class PrivateHeap {
 public:
  // Aligned to 16 bytes. Null if the system has no memory.
  void* Allocate(size_t size);
  void Free(void* block);

  // The calling thread gets a lock and pages to itself.
  void ReserveForThisThread() { reserved_for_ = pthread_self(); }

  // Returns unused pages to the system, all but `kept` bytes.
  void GiveBack(size_t kept);

  // In blocks.
  size_t in_use() const { return shards_[0].in_use + shards_[1].in_use; }
  // In pages that hold blocks.
  size_t footprint() const { return footprint_; }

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
    std::mutex mutex;
    // By size class: the spans that have room.
    std::array<Span*, kSizeClasses> open{};
    std::atomic<size_t> in_use = 0;
  };

  void* AllocateLarge(size_t size, Shard& shard);
  Span* TakeSpan(size_t slabs);
  void PutSpan(Span* span);

  std::array<Shard, 2> shards_;
  std::atomic<pthread_t> reserved_for_{};
  std::atomic<size_t> footprint_ = 0;
  std::mutex spare_mutex_;
  // By length in slabs.
  std::array<Span*, kLongestSpare + 1> spares_{};
  size_t spare_size_ = 0;
  // Slabs that were mapped ahead, and have not been touched.
  char* fresh_ = nullptr;
  size_t fresh_slabs_ = 0;
};

// The operator new in main.cpp uses it, which serves only this library.
inline constinit PrivateHeap agent_heap;

}  // namespace jfrview
