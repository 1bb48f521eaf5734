// Finding deadlocks without a thread dump, and with no pause at all while no two threads wait for
// locks.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "agent/recorder/jvm_context.h"

namespace jfrview {

// Times are by Uptime().
class DeadlockWatch {
 public:
  // Borrows `jvm`.
  explicit DeadlockWatch(JvmContext& jvm);

  // Records what it finds as an event. Fails only if the budget forbids the search: whatever else
  // goes wrong leaves no event, and triage then says that it has not checked.
  Status Check(bool on_request);

  absl::Duration due() const { return due_; }
  void PostponeTo(absl::Duration time) { due_ = std::max(due_, time); }

  // It has found a deadlock since the last call of Published.
  bool has_news() const { return has_news_; }
  void Published() { has_news_ = false; }

 private:
  Status Record(const std::string& deadlock);

  JvmContext& jvm_;
  absl::Duration due_;
  // At the last check.
  std::vector<jlong> waiting_;
  std::vector<jlong> searched_for_;
  absl::Duration searched_at_ = -absl::InfiniteDuration();
  // What the last event says.
  std::string deadlock_;
  absl::Duration recorded_at_ = -absl::InfiniteDuration();
  bool has_news_ = false;
};

}  // namespace jfrview
