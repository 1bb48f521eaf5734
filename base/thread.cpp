#include "base/thread.h"

#include <csignal>
#include <memory>
#include <system_error>

#include "base/memory_account.h"

namespace jfrview {
namespace {

constexpr size_t kStackSize = size_t{2} << 20;

struct Launch {
  const char* name;
  std::function<void()> body;
  MemoryAccount account = ThisThreadAccount().account;
};

void* RunThread(void* argument) {
  const std::unique_ptr<Launch> launch(static_cast<Launch*>(argument));
  pthread_setname_np(pthread_self(), launch->name);
  SetThisThreadAccount({launch->account, true});
  launch->body();
  return nullptr;
}

}  // namespace

StatusOr<Thread> Thread::Start(const char* name, std::function<void()> body) {
  auto launch = std::make_unique<Launch>(Launch{name, std::move(body)});
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault must still reach the JVM's handler, which writes the crash report.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  sigset_t previous;
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  pthread_t id{};
  const int error = pthread_create(&id, &attributes, RunThread, launch.get());
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    return absl::UnavailableError(
        fmt::format("cannot start a thread: {}", std::generic_category().message(error)));
  }
  std::ignore = launch.release();
  return Thread(id);
}

Thread::~Thread() {
  if (id_) pthread_join(*id_, nullptr);
}

void Thread::Detach() {
  if (id_) pthread_detach(*id_);
  id_.reset();
}

}  // namespace jfrview
