// An allocation sample weighs all that its thread has allocated since its sample before. So the
// first one in a recording can weigh the thread's whole past.
#pragma once

#include <cstdint>
#include <vector>

#include "views/run/foresight.h"

namespace jfrview {

struct AllocationHistory {
  // These two tell which sample it is.
  int64_t time = 0;
  int64_t weight = 0;
  // The part of its weight that is older than the recording.
  int64_t bytes = 0;
  // Nothing in the recording says how much that is, so all of it counts as old.
  bool is_guess = false;
};

// Borrows its arguments.
class AllocationHistories {
 public:
  AllocationHistories(const RunContext& context, Foresight& foresight)
      : context_(context), foresight_(foresight) {}

  // For the samples in the window's chunks. It reads as many earlier chunks as it takes to know, so
  // the result for a sample does not depend on the window.
  StatusOr<std::vector<AllocationHistory>> Find();

 private:
  const RunContext& context_;
  Foresight& foresight_;
  // The last search: for which threads, in which chunks, and what it has found.
  Value threads_;
  std::vector<size_t> chunks_;
  std::vector<AllocationHistory> found_;
};

}  // namespace jfrview
