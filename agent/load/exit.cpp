#include "agent/load/exit.h"

#include <unistd.h>

#include <cstdlib>

#include "agent/recorder/flight_recorder.h"
#include "agent/runtime/health.h"
#include "agent/runtime/threads.h"
#include "base/budget.h"

namespace jfrview {
namespace {

constexpr absl::Duration kLongestExit = absl::Seconds(1);

struct PendingExit {
  Keeper& keeper;
  bool hooks_ran;
  absl::Duration patience;
  // A program that embeds the JVM may go on, and fork.
  pid_t pid = getpid();
};

void FinishExit(int status, void* argument) {
  const auto* pending = static_cast<const PendingExit*>(argument);
  if (pending->pid != getpid()) return;
  Guarded([&] {
    RunWithDeadline("jfrview-exit", pending->patience,
                    [=] { pending->keeper.FinishAtExit(status & 0xFF, pending->hooks_ran); });
  });
}

}  // namespace

void BeginExit(const JavaEnv& env, Keeper& keeper) {
  const absl::Duration started = Uptime();
  // It can block on a full pipe.
  RunWithDeadline("jfrview-exit", kLongestExit / 10, EndReports);
  // Without one, asking could load a class.
  const bool hooks_ran = keeper.has_repository() && IsShuttingDown(env);
  on_exit(FinishExit, new PendingExit{keeper, hooks_ran, kLongestExit - (Uptime() - started)});
}

}  // namespace jfrview
