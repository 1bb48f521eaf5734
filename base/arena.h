#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace jfrview {

// Many small pieces of memory that never move, and are freed together.
class Arena {
 public:
  // So many bytes after each piece can be read too, though they mean nothing. After the newest
  // piece they can be written.
  static constexpr size_t kSlack = 32;

  // Not initialised. Pieces of whole cache lines, if there are no others, are aligned to them.
  uint8_t* Allocate(size_t size) {
    size = (size + 7) & ~size_t{7};
    if (size > kBlockSize / 4) return AddBlock(size);
    if (size > left_) {
      next_ = AddBlock(kBlockSize);
      left_ = kBlockSize;
    }
    left_ -= size;
    next_ += size;
    return next_ - size;
  }

  // The pieces of `other` then last as long as this.
  void Adopt(Arena&& other) {
    size_ += other.size_;
    for (std::unique_ptr<uint8_t[]>& block : other.blocks_) blocks_.push_back(std::move(block));
  }

  size_t size() const { return size_; }

 private:
  // Below the size from which malloc asks the system for each block.
  static constexpr size_t kBlockSize = 60 << 10;

  [[gnu::noinline]] uint8_t* AddBlock(size_t size) {
    constexpr size_t kLine = 64;
    size_ += size;
    uint8_t* block =
        blocks_.emplace_back(std::make_unique_for_overwrite<uint8_t[]>(kLine + size + kSlack))
            .get();
    return block + (-reinterpret_cast<uintptr_t>(block) % kLine);
  }

  std::vector<std::unique_ptr<uint8_t[]>> blocks_;
  uint8_t* next_ = nullptr;
  size_t left_ = 0;
  size_t size_ = 0;
};

}  // namespace jfrview
