#pragma once

#include "base/budget.h"

namespace jfrview {

inline constexpr absl::Duration kLongestCall = absl::Seconds(30);

// The time and memory of one call. An assistant's SQL runs beside the JVMs, and nobody watches it.
class CallBudget {
 public:
  CallBudget();

  // Says which limit was passed, if one was.
  template <typename Result>
  StatusOr<Result> Explained(StatusOr<Result> result) const {
    if (!absl::IsCancelled(result.status())) return result;
    return absl::DeadlineExceededError(
        fmt::format("the request took more than {}. Narrow it with maxage",
                    absl::FormatDuration(kLongestCall)));
  }

  Budget budget;
};

}  // namespace jfrview
