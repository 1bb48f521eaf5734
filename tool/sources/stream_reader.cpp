#include "tool/sources/stream_reader.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/file.h"

namespace jfrview {

StreamReader::StreamReader(int fd) : fd_(fd), can_seek_(lseek(fd, 0, SEEK_CUR) >= 0) {}

size_t StreamReader::BytesToKeep() {
  // A decoder can take a whole block, of up to 4 MB in LZ4, before it finds a fault.
  constexpr size_t kMostKept = 5 << 20;
  if (can_seek_ || mark_ >= offset()) return 0;
  const size_t from = next_ - std::min({offset() - mark_, kMostKept, next_});
  const auto* found = static_cast<const char*>(
      memmem(buffer_.data() + from, end_ - from, magic_.data(), magic_.size()));
  const size_t at =
      found != nullptr ? found - buffer_.data() : end_ - std::min(end_ - from, magic_.size() - 1);
  mark_ = start_ + at;
  return next_ - std::min(at, next_);
}

Status StreamReader::Fill() {
  constexpr size_t kLongestMagic = 4;
  constexpr size_t kReadAtOnce = 256 << 10;
  while (end_ - next_ < kLongestMagic && !ended_) {
    const size_t kept = BytesToKeep();
    // Waiting until as much can go as must stay moves each byte at most once.
    if (const size_t spent = next_ - kept; spent >= kept) {
      std::memmove(buffer_.data(), buffer_.data() + spent, end_ - spent);
      start_ += spent;
      next_ -= spent;
      end_ -= spent;
    }
    buffer_.resize(std::max(buffer_.size(), end_ + kReadAtOnce));
    const ssize_t count = read(fd_, buffer_.data() + end_, kReadAtOnce);
    if (count < 0 && errno != EINTR && errno != EAGAIN) return DataError("{}", LastSystemError());
    if (pollfd state{fd_, POLLIN, 0}; count < 0) poll(&state, 1, -1);
    ended_ = count == 0;
    end_ += std::max<ssize_t>(count, 0);
  }
  return OkStatus();
}

void StreamReader::GoBack(uint64_t target) {
  if (target < start_ && can_seek_ &&
      lseek(fd_, -static_cast<off_t>(start_ + end_ - target), SEEK_CUR) >= 0) {
    start_ = target;
    end_ = 0;
    ended_ = false;
  }
  next_ = std::min(target - std::min(target, start_), end_);
}

StatusOr<bool> StreamReader::PassUpTo(std::string_view magic) {
  for (;;) {
    RETURN_IF_ERROR(Fill());
    const std::string_view bytes = waiting();
    if (bytes.size() < magic.size()) return false;
    const size_t at = bytes.find(magic);
    Pass(std::min(at, bytes.size() - (magic.size() - 1)));
    if (at != std::string_view::npos) return true;
  }
}

}  // namespace jfrview
