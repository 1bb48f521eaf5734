// From the rows that a rule gave to its findings.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "views/result/triage.h"
#include "views/triage/follow_up.h"

namespace jfrview {

struct RuleFinding {
  Finding finding;
  // Null for one that no rule has made.
  const View* rule = nullptr;
  // It takes passes over the data to find who is responsible, which a symptom does not need. Until
  // this has run, the finding has only its severity, title, times and any site of its own.
  std::function<Status(RuleFinding&)> completion;

  Status Complete() { return completion ? std::exchange(completion, nullptr)(*this) : OkStatus(); }

  int rank() const { return rule != nullptr ? rule->rule->rank : INT32_MAX; }
};

// `window` has the times and options that a next command needs to look at the same data. A finding
// narrows the times to its own. One that was over before `start` is left out. The findings
// borrow `view`, `sheet` and what `follow_up` does.
StatusOr<std::vector<RuleFinding>> FindingsOf(const View& view, const Sheet& sheet,
                                              const NextView& window, int64_t start,
                                              const FollowUp& follow_up);

}  // namespace jfrview
