#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// Reads a file or a pipe from where it stands, and can go back. Borrows the descriptor.
class StreamReader {
 public:
  explicit StreamReader(int fd);

  // Has at least a magic's worth of bytes waiting, unless the stream has ended.
  Status Fill();
  // Valid until the next Fill.
  std::string_view waiting() const { return std::string_view(buffer_).substr(next_, end_ - next_); }
  void Pass(size_t count) { next_ += count; }
  // Of the first byte that waits.
  uint64_t offset() const { return start_ + next_; }

  // Has a pipe keep what GoBack needs to reach the next `magic`, which must outlive this.
  void KeepNext(std::string_view magic) {
    magic_ = magic;
    mark_ = offset() + 1;
  }
  // To `target`, or as near to it as a pipe allows.
  void GoBack(uint64_t target);
  // Passes all before the next `magic`. False if there is none.
  StatusOr<bool> PassUpTo(std::string_view magic);

 private:
  // How many of the bytes that have been passed must stay in the buffer.
  size_t BytesToKeep();

  int fd_;
  bool can_seek_;
  bool ended_ = false;
  std::string buffer_;
  // The buffer's offset in the stream, and two places in the buffer.
  uint64_t start_ = 0;
  size_t next_ = 0;
  size_t end_ = 0;
  // No `magic_` that is wanted starts before `mark_`.
  std::string_view magic_;
  uint64_t mark_ = UINT64_MAX;
};

}  // namespace jfrview
