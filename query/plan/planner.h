#pragma once

#include <cstddef>
#include <string>

#include "base/status.h"
#include "query/decode/schema.h"
#include "query/plan/plan.h"
#include "query/sql/syntax.h"

namespace jfrview {

struct PlanOptions {
  // A view is written for every JDK and window. So an event type or field that the recording lacks
  // gives nulls instead of an error, and events that describe a state are read from outside the
  // window too.
  bool is_view = false;
  // How much of a stack trace is decoded where it is only displayed.
  size_t frames_shown = kAllFrames;
  // The option `thread`, and whether the option `stack` is given. Only the events that pass both
  // are read, unless a query asks IS_SELECTED() itself.
  std::string thread_pattern;
  bool has_stack_pattern = false;
  // For WINDOW_START() and its like, in nanoseconds.
  int64_t now = 0;
  int64_t window_start = 0;
  int64_t window_end = 0;
  int64_t window_length = 0;
  int64_t window_step = 1'000'000'000;
  // SHARE(x) gives x, since only amounts can be compared as rates.
  bool wants_amounts = false;
};

// The plan borrows the schema's metadata. Errors point into the query's text.
StatusOr<Plan> MakePlan(const Select& select, const Schema& schema, const PlanOptions& options);

}  // namespace jfrview
