#include "agent/runtime/private_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>
#include <type_traits>
#include <utility>

namespace jfrview {

static_assert(std::is_trivially_destructible_v<PrivateHeap>,
              "threads use it while the process exits");

struct alignas(64) PrivateHeap::Span {
  char* start() { return reinterpret_cast<char*>(this); }
  bool is_full() const { return freed == nullptr && untouched + block_size > kSlabSize; }

  void Link(Span*& list) {
    previous = nullptr;
    next = std::exchange(list, this);
    if (next != nullptr) next->previous = this;
  }
  void Unlink(Span*& list) const {
    (previous != nullptr ? previous->next : list) = next;
    if (next != nullptr) next->previous = previous;
  }

  size_t slabs;
  Shard* shard = nullptr;
  Span* next = nullptr;
  Span* previous = nullptr;
  // Each freed block holds the address of the next.
  void* freed = nullptr;
  // One of these two is 0.
  size_t large_size = 0;
  uint32_t block_size = 0;
  uint32_t size_class = 0;
  uint32_t untouched = sizeof(Span);
  uint32_t blocks = 0;
};

namespace {

constexpr size_t kLargestSmallBlock = 8 << 10;

// Steps of 16 up to 128, and then four for each doubling.
std::pair<uint32_t, uint32_t> SizeClassOf(size_t size) {
  const auto last = static_cast<uint32_t>(std::max<size_t>(size, 1) - 1);
  const uint32_t shift = std::max<uint32_t>(std::bit_width(last), 7) - 3;
  const uint32_t steps = (last >> shift) + 1;
  return {steps + 4 * (shift - 4), steps << shift};
}

char* MapAligned(size_t size, size_t alignment) {
  void* pages =
      mmap(nullptr, size + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  const size_t before = -reinterpret_cast<uintptr_t>(pages) % alignment;
  char* start = static_cast<char*>(pages) + before;
  if (before != 0) munmap(pages, before);
  munmap(start + size, alignment - before);
  return start;
}

// Under a lock, so it need not be an atomic addition.
void AddTo(std::atomic<size_t>& sum, size_t amount) {
  sum.store(sum.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

}  // namespace

void* PrivateHeap::Allocate(size_t size) {
  const auto [account, is_inherited] = ThisThreadAccount();
  Shard& shard = shards_[static_cast<size_t>(account)][is_inherited ? 1 : 0];
  if (size > kLargestSmallBlock) return AllocateLarge(size, shard);
  const auto [size_class, block_size] = SizeClassOf(size);
  const MutexLock lock(shard.mutex);
  Span*& open = shard.open[size_class];
  if (open == nullptr) {
    Span* added = TakeSpan(1, shard);
    if (added == nullptr) return nullptr;
    added->block_size = block_size;
    added->size_class = size_class;
    added->Link(open);
  }
  Span& span = *open;
  void* block = span.freed;
  if (block != nullptr) {
    span.freed = *static_cast<void**>(block);
  } else {
    block = span.start() + std::exchange(span.untouched, span.untouched + block_size);
  }
  ++span.blocks;
  if (span.is_full()) span.Unlink(open);
  AddTo(shard.in_use, block_size);
  return block;
}

void* PrivateHeap::AllocateLarge(size_t size, Shard& shard) {
  Span* span =
      size < SIZE_MAX / 2 ? TakeSpan((sizeof(Span) + size - 1) / kSlabSize + 1, shard) : nullptr;
  if (span == nullptr) return nullptr;
  span->large_size = size;
  const MutexLock lock(shard.mutex);
  AddTo(shard.in_use, size);
  return span + 1;
}

void PrivateHeap::Free(void* block) {
  if (block == nullptr) return;
  auto* span = reinterpret_cast<Span*>(static_cast<char*>(block) -
                                       reinterpret_cast<uintptr_t>(block) % kSlabSize);
  Shard& shard = *span->shard;
  {
    const MutexLock lock(shard.mutex);
    AddTo(shard.in_use, -(span->large_size + span->block_size));
    if (span->block_size != 0) {
      Span*& open = shard.open[span->size_class];
      if (span->is_full()) span->Link(open);
      *static_cast<void**>(block) = std::exchange(span->freed, block);
      if (--span->blocks != 0) return;
      span->Unlink(open);
    }
  }
  PutSpan(span);
}

size_t PrivateHeap::in_use() const {
  size_t sum = 0;
  for (const auto& [own, inherited] : shards_) sum += own.in_use + inherited.in_use;
  return sum;
}

size_t PrivateHeap::pages_held() {
  size_t used = 0;
  for (size_t i = 0; i < kMemoryAccounts; ++i) used += footprint(static_cast<MemoryAccount>(i));
  const MutexLock lock(spare_mutex_);
  return used + spare_size_;
}

size_t PrivateHeap::footprint(MemoryAccount account) const {
  const auto& [own, inherited] = shards_[static_cast<size_t>(account)];
  return own.footprint + inherited.footprint;
}

PrivateHeap::Span* PrivateHeap::TakeSpan(size_t slabs, Shard& shard) {
  constexpr size_t kSlabsAtOnce = 32;
  const MutexLock lock(spare_mutex_);
  char* start = nullptr;
  if (slabs > kLongestSpare) {
    start = MapAligned(slabs * kSlabSize, kSlabSize);
  } else if (Span*& spare = spares_[slabs]; spare != nullptr) {
    start = std::exchange(spare, spare->next)->start();
    spare_size_ -= slabs * kSlabSize;
  } else {
    if (fresh_slabs_ < slabs) {
      if (fresh_slabs_ != 0) munmap(fresh_, fresh_slabs_ * kSlabSize);
      fresh_ = MapAligned(kSlabsAtOnce * kSlabSize, kSlabSize);
      fresh_slabs_ = fresh_ != nullptr ? kSlabsAtOnce : 0;
    }
    if (fresh_ == nullptr) return nullptr;
    start = std::exchange(fresh_, fresh_ + slabs * kSlabSize);
    fresh_slabs_ -= slabs;
  }
  if (start == nullptr) return nullptr;
  shard.footprint += slabs * kSlabSize;
  return new (start) Span{.slabs = slabs, .shard = &shard};
}

void PrivateHeap::PutSpan(Span* span) {
  span->shard->footprint -= span->slabs * kSlabSize;
  if (span->slabs > kLongestSpare) {
    munmap(span, span->slabs * kSlabSize);
    return;
  }
  // Spares serve only their own length, and no request's budget counts them.
  constexpr size_t kMostSpare = 8 << 20;
  MutexLock lock(spare_mutex_);
  span->next = std::exchange(spares_[span->slabs], span);
  spare_size_ += span->slabs * kSlabSize;
  if (spare_size_ <= kMostSpare) return;
  lock.Unlock();
  GiveBack(kMostSpare / 2);
}

// Each munmap interrupts the processors that run the application, so neighbours go in one.
void PrivateHeap::GiveBack(size_t kept) {
  for (;;) {
    std::array<Span*, 512> storage;
    size_t count = 0;
    {
      const MutexLock lock(spare_mutex_);
      for (size_t slabs = kLongestSpare; slabs > 0; --slabs) {
        for (Span*& spare = spares_[slabs];
             spare != nullptr && spare_size_ > kept && count < storage.size();) {
          storage[count++] = std::exchange(spare, spare->next);
          spare_size_ -= slabs * kSlabSize;
        }
      }
    }
    if (count == 0) return;
    std::sort(storage.begin(), storage.begin() + count);
    for (size_t i = 0; i < count;) {
      char* const start = storage[i]->start();
      char* end = start;
      while (i < count && storage[i]->start() == end) end += storage[i++]->slabs * kSlabSize;
      munmap(start, end - start);
    }
  }
}

}  // namespace jfrview
