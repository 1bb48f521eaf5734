#include "agent/sampler/descriptor_tracer.h"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>

#include "agent/jvm/import_slot.h"
#include "agent/runtime/threads.h"
#include "base/budget.h"
#include "base/mutex.h"
#include "base/text.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

constexpr int kTracesInRound = 8;
constexpr int kTracedDepth = 128;
constexpr size_t kMostTraces = 64;

// What the application's threads share with the sampler's. It outlives them all.
struct Tracing {
  JavaVM* vm = nullptr;
  JavaEnv env{};
  int64_t pid = 0;
  std::atomic<int> traces_left = 0;
  // By the place in `traces`: its descriptor, until that number is given out again.
  std::array<std::atomic<int>, kMostTraces> watched{};
  Mutex mutex;
  std::array<std::optional<TracedOpen>, kMostTraces> traces ABSL_GUARDED_BY(mutex);
};

Tracing& TheTracing() {
  static auto* const kTracing = new Tracing;
  return *kTracing;
}

std::string TargetOfDescriptor(int descriptor) {
  std::string target(PATH_MAX, '\0');
  const ssize_t length =
      readlink(fmt::format("/proc/self/fd/{}", descriptor).c_str(), target.data(), target.size());
  return RepairUtf8(target.substr(0, std::max<ssize_t>(length, 0)));
}

// The methods are on this thread's stack, so none can be unloaded meanwhile.
void TraceOpen(Tracing& tracing, int descriptor) {
  JavaEnv env = tracing.env;
  if (tracing.vm->GetEnv(reinterpret_cast<void**>(&env.jni), JNI_VERSION_1_8) != JNI_OK) return;
  std::vector<jvmtiFrameInfo> frames(kTracedDepth);
  jint count = 0;
  if (env.jvmti->GetStackTrace(nullptr, 0, kTracedDepth, frames.data(), &count) != JVMTI_ERROR_NONE)
    return;
  TracedOpen trace{descriptor, TargetOfDescriptor(descriptor), Uptime(),
                   std::make_unique<MethodTable>(env, [](jclass, const std::string&) {})};
  trace.stack = trace.methods->Resolve(std::span(frames).first(count), count == kTracedDepth);
  const MutexLock lock(tracing.mutex);
  auto* const free = std::ranges::find_if(tracing.traces, [](const auto& one) { return !one; });
  if (free == tracing.traces.end()) return;
  tracing.watched[free - tracing.traces.begin()] = descriptor;
  *free = std::move(trace);
}

int Opened(int descriptor) {
  const int error = errno;
  Tracing& tracing = TheTracing();
  const auto is_it = [&](const std::atomic<int>& one) {
    return descriptor >= 0 && one == descriptor;
  };
  const bool is_wanted = tracing.traces_left > 0 && (descriptor >= 0 || error == EMFILE);
  // The JDK also opens files after vfork, in a child that shares this memory.
  if ((is_wanted || std::ranges::any_of(tracing.watched, is_it)) &&
      syscall(SYS_getpid) == tracing.pid) {
    for (std::atomic<int>& one : tracing.watched) {
      if (is_it(one)) one = -1;
    }
    if (is_wanted && tracing.traces_left.fetch_sub(1) > 0)
      Guarded([&] { TraceOpen(tracing, descriptor); });
  }
  errno = error;
  return descriptor;
}

int TracedOpenFile(const char* path, int flags, mode_t mode) {
  return Opened(open(path, flags, mode));
}
int TracedSocket(int domain, int type, int protocol) {
  return Opened(socket(domain, type, protocol));
}
int TracedEpollCreate(int size) { return Opened(epoll_create(size)); }
int TracedEpollCreate1(int flags) { return Opened(epoll_create1(flags)); }
DIR* TracedOpenDirectory(const char* path) {
  DIR* directory = opendir(path);
  Opened(directory != nullptr ? dirfd(directory) : -1);
  return directory;
}

// The JDK never unloads these.
void RedirectOpens() {
  std::array<const void*, 3> libraries{};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* data) {
        constexpr std::array<std::string_view, 3> kNames = {"/libjava.so", "/libnio.so",
                                                            "/libnet.so"};
        for (size_t i = 0; i < kNames.size(); ++i) {
          if (std::string_view(info->dlpi_name).ends_with(kNames[i]))
            (*static_cast<std::array<const void*, 3>*>(data))[i] = info->dlpi_phdr;
        }
        return 0;
      },
      &libraries);
  const std::pair<std::string_view, void*> hooks[] = {
      {"open", reinterpret_cast<void*>(TracedOpenFile)},
      {"open64", reinterpret_cast<void*>(TracedOpenFile)},
      {"opendir", reinterpret_cast<void*>(TracedOpenDirectory)},
      {"socket", reinterpret_cast<void*>(TracedSocket)},
      {"epoll_create", reinterpret_cast<void*>(TracedEpollCreate)},
      {"epoll_create1", reinterpret_cast<void*>(TracedEpollCreate1)}};
  for (const void* library : libraries) {
    for (const auto& [symbol, hook] : hooks) {
      if (library != nullptr) RedirectImport(library, symbol, hook).IgnoreError();
    }
  }
}

}  // namespace

bool DescriptorTracer::IsSuspicious(const ProcessFacts& facts) {
  constexpr size_t kRemembered = 600;
  constexpr size_t kRecent = 5;
  constexpr int64_t kGrowth = 32;
  const int64_t all = facts.sockets + facts.files + facts.pipes + facts.other_descriptors;
  // Sockets come with clients, so it takes more of those.
  const int64_t count = all - facts.sockets + facts.sockets / 2;
  if (counts_.size() == kRemembered) counts_.pop_front();
  counts_.push_back(count);
  if (facts.descriptor_limit && all >= *facts.descriptor_limit / 10 * 9) return true;
  // A step, as when a service starts or a pool fills, is no leak.
  int rises = 0;
  for (size_t i = counts_.size() - std::min(counts_.size() - 1, kRecent); i < counts_.size(); ++i)
    rises += counts_[i] > counts_[i - 1] ? 1 : 0;
  const int64_t growth = count - std::ranges::min(counts_);
  return count == std::ranges::max(counts_) &&
         (rises >= 4 ? growth >= kGrowth : rises > 0 && growth >= 8 * kGrowth);
}

std::vector<TracedOpen> DescriptorTracer::Update(const ProcessFacts& facts) {
  constexpr absl::Duration kLongOpen = absl::Seconds(4);
  const bool is_suspicious = IsSuspicious(facts);
  if (!is_suspicious && !is_installed_) return {};
  Tracing& tracing = TheTracing();
  if (!std::exchange(is_installed_, true)) {
    tracing.vm = vm_;
    tracing.env = env_;
    tracing.pid = getpid();
    for (std::atomic<int>& one : tracing.watched) one = -1;
  }
  // A library can be loaded later.
  if (is_suspicious && !std::exchange(was_suspicious_, true)) RedirectOpens();
  was_suspicious_ = is_suspicious;
  tracing.traces_left = is_suspicious ? kTracesInRound : 0;
  std::vector<TracedOpen> due;
  MutexLock lock(tracing.mutex);
  for (size_t i = 0; i < kMostTraces; ++i) {
    std::optional<TracedOpen>& trace = tracing.traces[i];
    const bool is_reused = trace && tracing.watched[i] != trace->descriptor;
    if (!trace || (!is_reused && trace->descriptor >= 0 && Uptime() - trace->time < kLongOpen))
      continue;
    if (!is_reused) due.push_back(*std::move(trace));
    trace.reset();
    tracing.watched[i] = -1;
  }
  lock.Unlock();
  std::erase_if(due, [](const TracedOpen& one) {
    // JFR keeps a chunk open until the next one.
    return one.descriptor >= 0 && (one.target.empty() || IsChunkOf(one.target, getpid()) ||
                                   TargetOfDescriptor(one.descriptor) != one.target);
  });
  return due;
}

}  // namespace jfrview
