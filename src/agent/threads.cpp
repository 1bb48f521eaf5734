#include "agent/threads.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <memory>
#include <system_error>
#include <utility>

#include "agent/log.h"

namespace jfrview {
namespace {

constexpr size_t kStackSize = size_t{2} << 20;

struct Launch {
  const char* name;
  std::function<void()> body;
};

void* RunThread(void* argument) {
  const std::unique_ptr<Launch> launch(static_cast<Launch*>(argument));
  pthread_setname_np(pthread_self(), launch->name);
  Guarded(launch->body);
  return nullptr;
}

// Two steps give a thread two thirds of the share of one of the application's. Much lower, and a
// JVM that is out of processor time would get no answer.
void LowerOwnPriority() {
  constexpr int kSteps = 2;
  const auto thread = static_cast<id_t>(syscall(SYS_gettid));
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kSteps);
}

}  // namespace

Status StartThread(const char* name, ThreadKind kind, std::function<void()> body) {
  auto launch = std::make_unique<Launch>(Launch{name, std::move(body)});
  sigset_t blocked;
  sigemptyset(&blocked);
  if (kind == ThreadKind::kNative) {
    sigfillset(&blocked);
    // A fault must still reach the JVM's handler, which writes the crash report.
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  sigset_t previous;
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, RunThread, launch.get());
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    return absl::UnavailableError(
        fmt::format("cannot start a thread: {}", std::generic_category().message(error)));
  }
  std::ignore = launch.release();
  return OkStatus();
}

void RunWithDeadline(const char* name, absl::Duration patience, std::function<void()> body) {
  auto task = std::make_shared<std::packaged_task<void()>>(std::move(body));
  const std::future<void> done = task->get_future();
  if (StartThread(name, ThreadKind::kNative, [task] { (*task)(); }).ok())
    done.wait_for(absl::ToChronoNanoseconds(patience));
}

void LogCurrentException() noexcept {
  try {
    try {
      throw;
    } catch (const std::exception& exception) {
      Log(fmt::format("internal error: {}", exception.what()));
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): not even a log line can be made.
  }
}

Status Worker::Start(const char* name, Habits habits) {
  return StartThread(name, ThreadKind::kNative, [this, habits = std::move(habits)] {
    if (habits.low_priority) LowerOwnPriority();
    for (;;) {
      Guarded(TakeTask(habits));
      if (habits.after_task) Guarded(habits.after_task);
    }
  });
}

void Worker::Post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
  posted_.notify_one();
}

std::function<void()> Worker::TakeTask(const Habits& habits) {
  std::unique_lock lock(mutex_);
  const auto has_task = [this] { return !tasks_.empty(); };
  if (habits.when_idle && !std::exchange(is_idle_, true) &&
      !posted_.wait_for(lock, absl::ToChronoNanoseconds(habits.idle_after), has_task))
    return habits.when_idle;
  posted_.wait(lock, has_task);
  is_idle_ = false;
  std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace jfrview
