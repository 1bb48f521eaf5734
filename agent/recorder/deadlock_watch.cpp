#include "agent/recorder/deadlock_watch.h"

#include "agent/jvm/java_threads.h"
#include "base/budget.h"

namespace jfrview {
namespace {

// Twice this is less than a liveness probe usually takes to give up.
constexpr absl::Duration kCheckPeriod = absl::Seconds(10);
// How long a search holds while the same threads wait, and how often one counts as urgent.
constexpr absl::Duration kSearchPeriod = absl::Minutes(1);

}  // namespace

DeadlockWatch::DeadlockWatch(JvmContext& jvm) : jvm_(jvm), due_(Uptime() + kCheckPeriod) {}

Status DeadlockWatch::Check(bool on_request) {
  due_ = Uptime() + kCheckPeriod;
  const StatusOr<std::vector<jlong>> waiting = ThreadsWaitingForLocks(jvm_.env);
  if (!waiting.ok()) return OkStatus();
  std::vector<jlong> lasting;
  std::ranges::set_intersection(*waiting, waiting_, std::back_inserter(lasting));
  waiting_ = *waiting;
  // Unasked, it stops the threads only for those that waited at the last check too.
  const std::vector<jlong>& suspects = on_request ? waiting_ : lasting;
  const absl::Duration age = Uptime() - searched_at_;
  StatusOr<std::string> found = "";
  if (suspects.size() < 2) {
    searched_for_.clear();
  } else if (suspects == searched_for_ && age < (on_request ? kCheckPeriod : kSearchPeriod)) {
    found = deadlock_;
  } else {
    const Operation search{Operation::Kind::kDeadlockCheck, CountThreads(), age >= kSearchPeriod};
    RETURN_IF_ERROR(jvm_.CheckBudget(search));
    const absl::Duration pause = jvm_.hotspot.PauseOf([&] { found = DescribeDeadlock(jvm_.env); });
    jvm_.governor.Charge(search, {pause}, Uptime());
    searched_at_ = Uptime();
    searched_for_ = suspects;
  }
  const Status recorded = found.ok() ? Record(*found) : found.status();
  if (!recorded.ok()) searched_for_.clear();
  jvm_.heap.CheckForOutOfMemory(recorded);
  return OkStatus();
}

Status DeadlockWatch::Record(const std::string& deadlock) {
  // Triage may be asked without pause.
  if (deadlock == deadlock_ && Uptime() - recorded_at_ < absl::Seconds(1)) return OkStatus();
  RETURN_IF_ERROR(jvm_.deadlock_event.Commit(deadlock));
  jvm_.governor.ChargeBytes(Operation::Kind::kDeadlockCheck, deadlock.size(), Uptime());
  has_news_ = !deadlock.empty() && (deadlock_.empty() || has_news_);
  deadlock_ = deadlock;
  recorded_at_ = Uptime();
  return OkStatus();
}

}  // namespace jfrview
