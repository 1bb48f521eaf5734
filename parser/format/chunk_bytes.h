#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/budget.h"
#include "base/file.h"
#include "base/status.h"

namespace jfrview {

// Part of a file as memory. ChunkBytes::kPadding bytes after it can be read.
class Mapping {
 public:
  virtual ~Mapping() = default;
  virtual std::span<const uint8_t> bytes() const = 0;
  virtual bool has_failed() const = 0;
};

// Gives null if it cannot, or should not.
using Mapper = std::unique_ptr<Mapping> (*)(const File& file, uint64_t offset, uint64_t size);

// The bytes of one chunk: either all in memory, or read from its file a stretch at a time, which
// keeps them in the processor's cache and takes no memory to speak of. Belongs to one thread.
class ChunkBytes {
 public:
  // So many bytes after any that it gives can be read too, though they mean nothing.
  static constexpr size_t kPadding = 32;

  // Threads share a larger chunk. JFR closes one at about 12 MB unless it is told otherwise.
  static constexpr uint64_t kLargestUnsliced = 24 << 20;

  // Holds the stretch that was last read through it.
  class Stretch {
    friend class ChunkBytes;
    std::unique_ptr<uint8_t[]> storage_;
    size_t capacity_ = 0;
    uint64_t offset_ = 0;
    size_t size_ = 0;
  };

  // Borrows `whole`, which kPadding bytes must follow.
  explicit ChunkBytes(std::span<const uint8_t> whole) : whole_(whole), size_(whole.size()) {}
  // Borrows the budget. `mapper` may be null.
  ChunkBytes(std::shared_ptr<const File> file, uint64_t start, uint64_t size, const Budget& budget,
             Mapper mapper)
      : file_(std::move(file)), start_(start), size_(size), budget_(&budget), mapper_(mapper) {}

  // For another thread, of bytes that are read from their file. It never maps them.
  ChunkBytes Clone() const { return {file_, start_, size_, *budget_, nullptr}; }

  // For a caller that is about to go through most of the chunk: maps it, if it may.
  void ExpectMuchReading();

  uint64_t size() const { return size_; }
  // Empty unless all bytes are in memory.
  std::span<const uint8_t> whole() const { return whole_; }
  // Null if all bytes were in memory from the start.
  const File* file() const { return file_.get(); }

  // At least `least` bytes from `offset` on, or all that the chunk has from there. If the file must
  // be read, it takes `wanted` bytes. Valid until the next use of `stretch`. Empty on a failure.
  std::span<const uint8_t> Read(Stretch& stretch, uint64_t offset, uint64_t least, uint64_t wanted);

  // False on a failure.
  bool MakeRoom(uint64_t size);
  bool Copy(uint64_t offset, std::span<uint8_t> into);

  // The first failure: of the file, or of the budget. What was read must then be thrown away.
  Status status() const;

 private:
  std::span<const uint8_t> whole_;
  std::shared_ptr<const File> file_;
  uint64_t start_ = 0;
  uint64_t size_;
  const Budget* budget_ = nullptr;
  Mapper mapper_ = nullptr;
  std::unique_ptr<Mapping> mapping_;
  Status status_;
};

}  // namespace jfrview
