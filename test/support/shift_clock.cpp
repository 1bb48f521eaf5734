// Preloaded into a JVM, it moves that process's wall clock by the nanoseconds in the file that
// CLOCK_SHIFT names. The tests may not set the machine's clock.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace {

int64_t Shift() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  static const char* const kPath = getenv("CLOCK_SHIFT");
  if (kPath == nullptr) return 0;
  static const auto* const kMapped = static_cast<const volatile int64_t*>(
      mmap(nullptr, sizeof(int64_t), PROT_READ, MAP_SHARED, open(kPath, O_RDONLY), 0));
  return *kMapped;
}

timespec Now(clockid_t clock) {
  constexpr int64_t kSecond = 1'000'000'000;
  timespec now{};
  syscall(SYS_clock_gettime, clock, &now);
  if (clock != CLOCK_REALTIME) return now;
  const int64_t nanos = now.tv_sec * kSecond + now.tv_nsec + Shift();
  return {nanos / kSecond, nanos % kSecond};
}

}  // namespace

#pragma GCC visibility push(default)

int ShiftedClock(clockid_t clock, timespec* time) __asm__("clock_gettime");
int ShiftedTimeOfDay(timeval* time, void* zone) __asm__("gettimeofday");

int ShiftedClock(clockid_t clock, timespec* time) {
  *time = Now(clock);
  return 0;
}

int ShiftedTimeOfDay(timeval* time, void* /*zone*/) {
  const timespec now = Now(CLOCK_REALTIME);
  *time = {now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

#pragma GCC visibility pop
