#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/budget.h"
#include "base/status.h"

namespace jfrview {

// A reusable buffer of many megabytes, on pages of its own. malloc would keep such a block after
// use, and would raise its thresholds for the whole host process.
class PageBuffer {
 public:
  explicit PageBuffer(Budget& budget) : budget_(budget) {}
  PageBuffer(const PageBuffer&) = delete;
  PageBuffer& operator=(const PageBuffer&) = delete;
  ~PageBuffer() { Release(); }

  // Room for `size` bytes, valid until the next call. Earlier contents are lost.
  StatusOr<std::span<uint8_t>> Reserve(size_t size);

 private:
  void Release();

  Budget& budget_;
  void* pages_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace jfrview
