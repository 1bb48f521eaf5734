#include "base/page_buffer.h"

#include <sys/mman.h>

#include "base/file.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace jfrview {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

StatusOr<std::span<uint8_t>> PageBuffer::Reserve(size_t size) {
  if (size > capacity_) {
    Release();
    const bool huge = size >= kHugePage;
    const size_t wanted = huge ? (size + kHugePage - 1) / kHugePage * kHugePage : size;
    RETURN_IF_ERROR(budget_.Check(wanted));
    void* pages = mmap(nullptr, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
      return absl::ResourceExhaustedError(
          fmt::format("cannot get {} bytes of memory: {}", wanted, LastSystemError()));
    }
    // Faulting in small pages costs more than reading the file into them.
    if (huge) madvise(pages, wanted, MADV_HUGEPAGE);
    pages_ = pages;
    capacity_ = wanted;
    budget_.AddMapped(static_cast<int64_t>(capacity_));
  }
  // Only under AddressSanitizer, which would take the unused rest for part of the data.
  ASAN_POISON_MEMORY_REGION(pages_, capacity_);
  ASAN_UNPOISON_MEMORY_REGION(pages_, size);
  return std::span(static_cast<uint8_t*>(pages_), size);
}

void PageBuffer::Release() {
  if (pages_ == nullptr) return;
  ASAN_UNPOISON_MEMORY_REGION(pages_, capacity_);
  munmap(pages_, capacity_);
  budget_.AddMapped(-static_cast<int64_t>(capacity_));
  pages_ = nullptr;
  capacity_ = 0;
}

}  // namespace jfrview
