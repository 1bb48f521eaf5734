#include "agent/sampler/thread_walker.h"

#include <absl/strings/match.h>

#include "agent/disk/disk_room.h"
#include "agent/jvm/java_fields.h"
#include "agent/jvm/java_threads.h"
#include "agent/sampler/class_init.h"
#include "agent/sampler/system_call.h"
#include "base/budget.h"
#include "base/text.h"

namespace jfrview {
namespace {

constexpr size_t kLongestThreadName = 200;
// HotSpot has one waiter of a monitor wake up now and then, which takes less than this.
constexpr absl::Duration kMonitorPolling = absl::Microseconds(300);

JvmState StateOf(jint bits, const JavaStack& stack) {
  const bool is_native = !stack.frames.empty() && stack.frames.front().method->is_native();
  if ((bits & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0) return JvmState::kBlocked;
  if ((bits & JVMTI_THREAD_STATE_SLEEPING) != 0) return JvmState::kSleeping;
  if ((bits & JVMTI_THREAD_STATE_IN_OBJECT_WAIT) != 0) return JvmState::kWaiting;
  if ((bits & JVMTI_THREAD_STATE_WAITING) != 0) return JvmState::kParked;
  return is_native ? JvmState::kInNative : JvmState::kRunnable;
}

bool IsInClassInitializer(const SampledThread& one) {
  return one.stack != nullptr && std::ranges::any_of(one.stack->frames, [](const auto& frame) {
           return frame.method->name == "<clinit>";
         });
}

// That blocks it at the monitor without running it.
bool WasNotified(const JavaEnv& env, jthread thread) {
  jint state = 0;
  env.jvmti->GetThreadState(thread, &state);
  return (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0;
}

// Reflection and method handles wait for a class there.
bool InitializesByName(const JavaMethod& method) {
  return method.name == "forName0" || method.name.starts_with("ensureClassInitialized") ||
         method.name == "allocateInstance";
}

}  // namespace

ThreadWalker::ThreadWalker(JavaVM* vm, const JavaEnv& env, const HotSpot& hotspot,
                           const ThreadFields& fields, int depth, std::optional<OwnCode> app)
    : env_(env),
      fields_(fields),
      internals_(vm, env.version, hotspot),
      has_exact_cpu_times_(HasExactCpuTimes()),
      own_code_(env, std::move(app)),
      methods_(env, [this](jclass type, const std::string& name) { own_code_.See(type, name); }),
      stacks_(env, hotspot, depth),
      virtual_threads_(env, fields) {
  const JavaCalls java(env);
  if (jthread self = nullptr; env.jvmti->GetCurrentThread(&self) == JVMTI_ERROR_NONE)
    own_id_ = env.jni->GetLongField(self, fields.id);
}

ThreadName ThreadWalker::NameOf(jthread thread) const {
  if (thread == nullptr) return {};
  const JavaCalls java(env_);
  ThreadName name{.id = env_.jni->GetLongField(thread, fields_.id),
                  .is_virtual = virtual_threads_.IsVirtual(thread)};
  if (const auto known = tracked_.find(name.id); known != tracked_.end())
    name.os_id = known->second.identity.os_id;
  name.name = Head(TextOfString(env_.jni, env_.jni->GetObjectField(thread, fields_.name)),
                   kLongestThreadName);
  return name;
}

ThreadWalker::Tracked& ThreadWalker::Track(jthread thread) {
  Tracked& tracked = tracked_[env_.jni->GetLongField(thread, fields_.id)];
  tracked.is_listed = true;
  return tracked;
}

void ThreadWalker::SetHolder(Tracked& tracked, const ThreadName& holder) {
  if (tracked.holder == holder) return;
  tracked.holder = holder;
  tracked.has_changed = true;
}

jthread ThreadWalker::OwnerOfBlocker(jthread thread) const {
  if (jobject lock = fields_.OwnableBlocker(env_.jni, thread))
    return env_.jni->GetObjectField(lock, fields_.owner);
  jobject task = env_.jni->GetObjectField(thread, fields_.blocker);
  return task != nullptr && env_.jni->IsInstanceOf(task, fields_.future_task) != JNI_FALSE
             ? env_.jni->GetObjectField(task, fields_.runner)
             : nullptr;
}

// A lock can change hands while its waiter sleeps on.
void ThreadWalker::UpdateOwner(Tracked& tracked, jthread thread) {
  const JavaCalls java(env_);
  if (tracked.carried.id != 0) thread = virtual_threads_.CarriedBy(thread);
  if (thread != nullptr) SetHolder(tracked, NameOf(OwnerOfBlocker(thread)));
}

void ThreadWalker::FindBlocker(Tracked& tracked, jthread thread) {
  if (tracked.state == JvmState::kParked) {
    jobject blocker = env_.jni->GetObjectField(thread, fields_.blocker);
    tracked.blocker = ClassNameOf(env_, blocker);
    tracked.has_owner =
        blocker != nullptr && (env_.jni->IsInstanceOf(blocker, fields_.ownable) != JNI_FALSE ||
                               env_.jni->IsInstanceOf(blocker, fields_.future_task) != JNI_FALSE);
    if (tracked.has_owner) tracked.holder = NameOf(OwnerOfBlocker(thread));
  } else if (tracked.state == JvmState::kBlocked) {
    tracked.monitor = internals_.PendingMonitor(tracked.identity.address);
  } else if (tracked.state == JvmState::kInNative && may_open_files_) {
    const std::optional<Endpoint> call =
        BlockedCallOf(tracked.identity.os_id, internals_, listening_ports_);
    if (call) tracked.state = JvmState::kWaitingInNative;
    tracked.endpoint = call.value_or(Endpoint());
  }
}

void ThreadWalker::Update(const Visit& visit, jint state, std::span<const jvmtiFrameInfo> frames) {
  const JavaCalls java(env_);
  Tracked& tracked = *visit.tracked;
  const Tracked before = tracked;
  const bool is_carrying = visit.subject != visit.thread;
  // It would show as pinned.
  if (is_carrying &&
      env_.jni->IsSameObject(virtual_threads_.CarriedBy(visit.thread), visit.subject) == JNI_FALSE)
    frames = {};
  static_cast<SampledThread&>(tracked) = {
      .thread = NameOf(visit.thread),
      .carried = is_carrying && !frames.empty() ? NameOf(visit.subject) : ThreadName(),
      .stack = methods_.Resolve(frames, frames.size() == stacks_.depth()),
      .since = now_,
      .weight = before.weight};
  tracked.state = frames.empty() ? JvmState::kRunnable : StateOf(state, *tracked.stack);
  tracked.cpu_total = visit.cpu_total;
  if (visit.cpu_total && before.cpu_total) tracked.cpu_time = *visit.cpu_total - *before.cpu_total;
  tracked.monitor = 0;
  tracked.has_owner = false;
  FindBlocker(tracked, visit.subject);
  const bool is_same_place = before.stack != nullptr && before.stack->hash == tracked.stack->hash &&
                             before.carried == tracked.carried;
  const bool has_stayed =
      is_same_place && (tracked.monitor != 0 ? tracked.monitor == before.monitor &&
                                                   tracked.cpu_time < kMonitorPolling
                                             : tracked.cpu_time == absl::ZeroDuration());
  tracked.is_examined = has_stayed;
  if (!has_stayed) return;
  tracked.since = before.since;
  if (tracked.state == JvmState::kBlocked) {
    tracked.blocker = before.blocker;
    tracked.holder = before.holder;
  } else if (!frames.empty() && InitializesByName(*tracked.stack->frames.front().method)) {
    tracked.state = JvmState::kInitializing;
  } else if (tracked.state == JvmState::kInNative) {
    tracked.state = JvmState::kWaitingInNative;
  } else if (tracked.state == JvmState::kRunnable && !frames.empty() && visit.cpu_total) {
    tracked.blocker = ClassNeededAt(env_, frames.front());
    if (!tracked.blocker.empty()) tracked.state = JvmState::kInitializing;
  }
  tracked.has_changed = before.has_changed || tracked.cpu_time != absl::ZeroDuration() ||
                        std::tie(tracked.state, tracked.blocker, tracked.holder, tracked.thread) !=
                            std::tie(before.state, before.blocker, before.holder, before.thread);
}

bool ThreadWalker::Walk(std::vector<Visit> visits, bool are_virtual) {
  std::vector<jthread> subjects;
  subjects.reserve(visits.size());
  for (const Visit& visit : visits) {
    subjects.push_back(visit.subject);
    // Until its stack shows that it is still there.
    visit.tracked->is_listed = false;
  }
  return stacks_.Read(subjects, are_virtual, [&](size_t place, jint state, auto frames) {
    visits[place].tracked->is_listed = true;
    Update(visits[place], state, frames);
  });
}

bool ThreadWalker::WalkPlatformThreads(const std::vector<jthread>& threads) {
  std::vector<Visit> moved;
  for (jthread thread : threads) {
    if (env_.jni->GetLongField(thread, fields_.id) == own_id_) continue;
    Tracked& tracked = Track(thread);
    if (!tracked.identity.is_complete())
      tracked.identity = internals_.Identify(env_.jni->GetLongField(thread, fields_.address));
    const std::optional<absl::Duration> cpu = CpuTimeOfThread(tracked.identity.os_id);
    // One that should be running and is not needs a second look.
    const bool is_in_doubt = (!tracked.is_examined && tracked.state <= JvmState::kInNative) ||
                             (tracked.state == JvmState::kWaiting && WasNotified(env_, thread));
    if (!cpu || cpu != tracked.cpu_total || !has_exact_cpu_times_ || is_in_doubt) {
      jthread carried = virtual_threads_.CarriedBy(thread);
      moved.push_back({&tracked, thread, cpu, carried != nullptr ? carried : thread});
    } else if (tracked.has_owner) {
      UpdateOwner(tracked, thread);
    }
  }
  return Walk(std::move(moved), false);
}

bool ThreadWalker::WalkVirtualThreads(const std::vector<jthread>& platform_threads) {
  VirtualThreads::Sample sample = virtual_threads_.Draw(platform_threads);
  virtual_total_ = sample.total;
  virtual_sampled_ = std::ssize(sample.members);
  // Their carriers stand for those that are mounted.
  absl::flat_hash_set<int64_t> taken;
  for (const auto& [id, tracked] : tracked_) {
    if (tracked.is_listed) taken.insert(tracked.carried.id);
  }
  std::vector<Visit> visits;
  for (size_t i = 0; i < sample.members.size(); ++i) {
    const auto [thread, weight] = sample.members[i];
    if (!taken.insert(env_.jni->GetLongField(thread, fields_.id)).second) continue;
    Tracked& tracked = Track(thread);
    tracked.has_changed |= std::exchange(tracked.weight, weight) != weight;
    visits.push_back({&tracked, thread, std::nullopt, thread});
    // Whoever holds it up is wanted too, though it stands for no other.
    jthread owner = OwnerOfBlocker(thread);
    if (owner != nullptr && virtual_threads_.IsVirtual(owner)) sample.members.push_back({owner, 1});
  }
  return Walk(std::move(visits), true);
}

bool ThreadWalker::MayHaveKeptLocks(const ThreadName& thread) const {
  const auto known = tracked_.find(thread.id);
  if (known == tracked_.end()) return thread.is_virtual;
  return known->second.since < now_ || known->second.state <= JvmState::kInNative;
}

void ThreadWalker::FindMonitorOwners() {
  using Address = ThreadInternals::Address;
  std::optional<absl::flat_hash_map<Address, const Tracked*>> by_light_lock;
  const auto owner_of = [&](Address monitor) -> ThreadName {
    const ThreadInternals::Owner owner = internals_.OwnerOf(monitor);
    if (owner.object != 0 && !by_light_lock) {
      by_light_lock.emplace();
      for (const auto& [id, one] : tracked_) {
        for (const Address object : internals_.LightLocks(one.identity.address))
          by_light_lock->emplace(object, &one);
      }
    }
    const Tracked* found = owner.object != 0 ? (*by_light_lock)[owner.object] : nullptr;
    for (auto at = tracked_.begin(); found == nullptr && at != tracked_.end(); ++at) {
      const Tracked& one = at->second;
      const bool is_it = owner.thread_id != 0
                             ? owner.thread_id == at->first || owner.thread_id == one.carried.id
                             : owner.address != 0 && (owner.address == one.identity.address ||
                                                      one.identity.HasOnStack(owner.address));
      if (is_it && one.is_listed) found = &one;
    }
    // It can be a virtual thread that is not in the sample.
    if (found == nullptr) return {.id = owner.thread_id, .is_virtual = owner.thread_id != 0};
    return found->carried.id != 0 ? found->carried : found->thread;
  };
  absl::flat_hash_map<Address, std::pair<ThreadName, std::string>> monitors;
  for (auto& [id, tracked] : tracked_) {
    if (tracked.monitor == 0 || !tracked.is_listed) continue;
    const auto [known, is_new] = monitors.try_emplace(tracked.monitor);
    auto& [owner, type] = known->second;
    if (is_new) owner = owner_of(tracked.monitor);
    if (tracked.blocker.empty()) {
      if (type.empty()) type = internals_.ClassOfMonitor(tracked.monitor);
      tracked.blocker = type;
      tracked.has_changed |= !type.empty();
    }
    // The little time that it has run was enough to take the monitor, unless its owner has kept it.
    if (tracked.cpu_time != absl::ZeroDuration() &&
        (owner != tracked.holder || !MayHaveKeptLocks(owner)))
      tracked.since = now_;
    // It has got the monitor since its stack was read.
    SetHolder(tracked, owner.id == id || owner.id == tracked.carried.id ? ThreadName() : owner);
  }
}

void ThreadWalker::FindInitializers() {
  std::optional<std::vector<const Tracked*>> initializers;
  for (auto& [id, tracked] : tracked_) {
    if (tracked.state != JvmState::kInitializing) continue;
    if (!initializers) {
      initializers.emplace();
      for (const auto& [other, one] : tracked_) {
        if (one.is_listed && IsInClassInitializer(one)) initializers->push_back(&one);
      }
    }
    const auto holder = std::ranges::find_if(*initializers, [&](const Tracked* one) {
      return one != &tracked && std::ranges::any_of(one->stack->frames, [&](const auto& frame) {
               return frame.method->name == "<clinit>" &&
                      frame.method->class_name == tracked.blocker;
             });
    });
    SetHolder(tracked, holder != initializers->end() ? (*holder)->thread : ThreadName());
    if (std::ranges::any_of(*initializers, [&](const Tracked* one) { return one != &tracked; }))
      continue;
    // It only lacks a processor.
    tracked.state = JvmState::kRunnable;
    tracked.blocker.clear();
  }
}

std::optional<Round> ThreadWalker::Walk(bool with_virtual_threads) {
  const JavaCalls java(env_);
  now_ = Uptime();
  may_open_files_ = !DescriptorsAreShort();
  if (virtual_threads_.AreInUse()) stacks_.CountHandshakesAsPauses();
  // What a round that was given up has found is still to be written.
  if (!std::exchange(was_given_up_, true)) {
    std::erase_if(tracked_, [](const auto& one) { return one.second.state == JvmState::kGone; });
    for (auto& [id, tracked] : tracked_) {
      tracked.has_changed = false;
      tracked.cpu_time = absl::ZeroDuration();
    }
  }
  for (auto& [id, tracked] : tracked_)
    tracked.is_listed = tracked.thread.is_virtual && !with_virtual_threads;
  const std::vector<jthread> threads = AllThreads(env_, 5);
  const bool is_whole = !threads.empty() && WalkPlatformThreads(threads) &&
                        (!with_virtual_threads || WalkVirtualThreads(threads));
  methods_.EndRound();
  if (!is_whole) return std::nullopt;
  was_given_up_ = false;
  for (const auto& [id, tracked] : tracked_) {
    const auto mounted = tracked.is_listed ? tracked_.find(tracked.carried.id) : tracked_.end();
    if (mounted != tracked_.end()) mounted->second.is_listed = false;
  }
  std::erase_if(tracked_, [](const auto& one) { return one.second.stack == nullptr; });
  FindMonitorOwners();
  FindInitializers();
  Round round{.time = now_,
              .virtual_threads = virtual_total_,
              .sampled_virtual_threads = virtual_sampled_,
              .has_seen_virtual = with_virtual_threads,
              .own_code = own_code_.Current()};
  for (auto& [id, tracked] : tracked_) {
    if (!tracked.is_listed) {
      static_cast<SampledThread&>(tracked) = {
          .thread = tracked.thread, .state = JvmState::kGone, .since = now_};
    } else if (!tracked.thread.is_virtual) {
      ++round.platform_threads;
    }
    round.threads.push_back(&tracked);
  }
  return round;
}

void ThreadWalker::Compact() {
  absl::flat_hash_set<const JavaStack*> stacks;
  for (const auto& [id, tracked] : tracked_) {
    if (tracked.stack != nullptr) stacks.insert(tracked.stack.get());
  }
  methods_.KeepOnly(stacks);
}

}  // namespace jfrview
