// What a store remembers beyond the recording: a summary of each minute, and of each incident.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "parser/recording/recording.h"

namespace jfrview {

struct History {
  // Both are oldest first, and can be empty.
  Recording minutes;
  Recording incidents;
  // One chunk without events, which declares the types of both.
  Recording blank;
  // The folders that the minutes are from. Those of two services must not be added up.
  std::vector<std::string> folders;
};

// Most requests never need the history, so it is opened by the first that does. Threads may share
// it.
class LazyHistory {
 public:
  explicit LazyHistory(std::function<StatusOr<History>()> open) : open_(std::move(open)) {}

  const StatusOr<History>& Get() const {
    std::call_once(opening_, [this] { history_ = open_(); });
    return history_;
  }

 private:
  const std::function<StatusOr<History>()> open_;
  mutable std::once_flag opening_;
  mutable StatusOr<History> history_;
};

}  // namespace jfrview
