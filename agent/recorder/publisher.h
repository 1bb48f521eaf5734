// Making the newest events readable, for a request or on a timer. All in it that pauses the JVM or
// adds to the recording goes through the governor.
#pragma once

#include <string>
#include <vector>

#include "agent/recorder/deadlock_watch.h"
#include "agent/recorder/jvm_context.h"
#include "agent/recorder/live_state.h"
#include "agent/recorder/rotation_schedule.h"
#include "parser/recording/preparation.h"

namespace jfrview {

struct Publication {
  // What keeps a chunk from being closed, on a JDK that needs that.
  Delay obstacle = Delay::kNone;
  // For kNoRoomForChunk and kOverBudget.
  Status cause;
  // What the JVM threw.
  Status failure;
  // Sentences on what was asked for and not done.
  std::vector<std::string> withheld;
};

class Publisher {
 public:
  // Borrows both.
  Publisher(JvmContext& jvm, const AgentOptions& options);

  // `repository` is where the next chunk would go, if that is known. The heap is not full.
  Publication ForRequest(Preparation wanted, const std::string& repository);
  Publication ForTimer(bool own_recording_runs, const std::string& repository);
  // Saves who has made what stays on the heap, which takes heap and so cannot wait until it is
  // full.
  Publication ForGrowingHeap(const std::string& repository);

  // For when the timer is due and nothing can be done.
  void Postpone();

  // Why no chunk could be closed now, whatever the budget says.
  Publication CheckRotation(const std::string& repository) const;

  // By Uptime(); infinite if never.
  absl::Duration next_due(bool own_recording_runs) const;
  absl::Duration rotation_period() const { return schedule_.period(); }

 private:
  void Govern(const Operation& operation, std::string_view what, Publication& result,
              absl::FunctionRef<Status()> work);
  bool MayRotate(bool is_urgent, const std::string& repository, Publication& result) const;
  void Rotate(bool on_request, Publication& result);
  bool CheckForDeadlock(bool on_request, Publication& result);
  void DumpThreads(Publication& result);

  JvmContext& jvm_;
  const AgentOptions& options_;
  RotationSchedule schedule_;
  DeadlockWatch deadlocks_;
  // On JDK 8 and 11: what the open chunk has of ours, whose size shows only when it is closed.
  std::vector<Operation::Kind> unmeasured_;
};

}  // namespace jfrview
