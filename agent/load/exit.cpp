#include "agent/load/exit.h"

#include <cxxabi.h>
#include <dlfcn.h>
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
  auto* pending = new PendingExit{keeper, hooks_ran, kLongestExit - (Uptime() - started)};
  if (const auto with_status =
          reinterpret_cast<decltype(&on_exit)>(dlsym(RTLD_DEFAULT, "on_exit"))) {
    with_status(FinishExit, pending);
  } else {
    // musl tells no handler the status.
    abi::__cxa_atexit([](void* argument) { FinishExit(0, argument); }, pending, nullptr);
  }
}

}  // namespace jfrview
