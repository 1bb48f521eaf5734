#include "agent/sampler/sampler.h"

#include <random>

#include <absl/cleanup/cleanup.h>

#include "agent/jvm/agent_thread.h"
#include "agent/jvm/allowance.h"
#include "agent/runtime/health.h"
#include "agent/sampler/sample_files.h"
#include "agent/sampler/system_call.h"
#include "agent/sampler/wait_shifts.h"

namespace jfrview {
namespace {

constexpr int kSampledDepth = 512;
constexpr absl::Duration kRoundPatience = absl::Milliseconds(500);
constexpr absl::Duration kShortestGap = absl::Milliseconds(100);
constexpr absl::Duration kVirtualPeriod = absl::Seconds(10);
constexpr absl::Duration kAwaitingRecording = absl::Milliseconds(250);

void AddSamplingCapabilities(jvmtiEnv* jvmti) {
  // HotSpot grants these at any time, and they change nothing in how it runs the application.
  jvmtiCapabilities capabilities{};
  capabilities.can_get_line_numbers = 1;
  capabilities.can_get_bytecodes = 1;
  capabilities.can_get_constant_pool = 1;
  jvmti->AddCapabilities(&capabilities);
}

}  // namespace

// All that the sampler's thread works with.
class ThreadSampler::Rounds {
 public:
  Rounds(ThreadSampler& sampler, JavaVM* vm, const JavaEnv& env, const ThreadFields& fields)
      : sampler_(sampler),
        period_(sampler.options_.sample_period),
        hotspot_(vm, env.version),
        walker_(vm, env, hotspot_, fields, std::max(kSampledDepth, sampler.options_.stack_depth),
                sampler.options_.app),
        descriptors_(vm, env),
        files_(sampler.options_, sampler.keeper_) {}

  absl::Duration due() const { return std::max({due_, cpu_.free_at(), pauses_.free_at()}); }
  const State& state() const { return state_; }

  void Run(bool on_request) {
    const absl::Duration now = Uptime();
    // A request may run up a little debt, unless it would meet the same slow safepoint again.
    const absl::Duration credit = last_pause_ < kSlowPause / 2 ? kSlowPause : absl::ZeroDuration();
    const absl::Duration allowed =
        on_request ? std::max({last_request_ + kShortestGap, cpu_.free_at(3 * kSlowPause),
                               pauses_.free_at(credit)})
                   : due();
    if (now < allowed) return;
    // With even gaps, a periodic job would be seen in every round or in none.
    if (!on_request) due_ = now + period_ * std::uniform_real_distribution(0.5, 1.5)(random_);
    const std::string directory = sampler_.keeper_.SampleDirectory();
    state_.is_sampling = !directory.empty();
    if (directory.empty()) return files_.RemoveAll();
    const Operation operation{Operation::Kind::kThreadSample, 0, true};
    if (sampler_.governor_.Wait(operation, now) != absl::ZeroDuration()) return;
    const absl::Duration cpu_before = OwnCpuTime();
    const bool with_virtual = now >= (on_request ? virtual_cpu_.free_at(absl::Milliseconds(300))
                                                 : std::max(virtual_due_, virtual_cpu_.free_at()));
    const std::optional<Round> round = walker_.Walk(with_virtual);
    if (with_virtual) {
      const int64_t sampled = round ? round->sampled_virtual_threads : INT32_MAX;
      virtual_due_ = now + std::clamp(sampled * absl::Milliseconds(10), period_ * 3 / 2,
                                      std::max(kVirtualPeriod, 2 * period_));
      virtual_cpu_.Spend(OwnCpuTime() - cpu_before, now);
    }
    if (round) Write(directory, *round);
    const absl::Duration pause = walker_.TakePause();
    const absl::Duration cpu = OwnCpuTime() - cpu_before;
    if (!round && pause >= kSlowPause) pauses_.Forfeit(now);
    pauses_.Spend(pause, now);
    last_pause_ = pause;
    // The JVM's own thread does the work during a pause.
    cpu_.Spend(cpu + pause, now);
    sampler_.governor_.Charge(operation, {pause}, Uptime());
    if (on_request) last_request_ = now;
    ++state_.rounds;
    state_.cpu_time += cpu;
    state_.pauses += pause;
    state_.period = due() - now > 2 * period_ ? due() - now : period_;
  }

 private:
  void Write(const std::string& directory, const Round& round) {
    std::optional<ProcessFacts> facts;
    std::vector<TracedOpen> opens;
    if (const absl::Duration now = Uptime(); now >= facts_cpu_.free_at()) {
      const absl::Duration before = OwnCpuTime();
      facts = process_.Read();
      facts_cpu_.Spend(OwnCpuTime() - before, now);
      walker_.SetListeningPorts(facts->listening_ports);
      opens = descriptors_.Update(*facts);
      state_.descriptors = facts->sockets + facts->pipes + facts->files + facts->other_descriptors;
    }
    if (shifts_.HasShifted(round.threads, round.time)) ++state_.wait_shifts;
    const StatusOr<bool> is_new_chunk = files_.Write(directory, round, facts, opens);
    state_.own_code = round.own_code;
    state_.failure = is_new_chunk.status();
    if (is_new_chunk.value_or(true)) walker_.Compact();
  }

  ThreadSampler& sampler_;
  const absl::Duration period_;
  const HotSpot hotspot_;
  ThreadWalker walker_;
  ProcessReader process_;
  DescriptorTracer descriptors_;
  SampleFiles files_;
  WaitShifts shifts_;
  Allowance cpu_{0.009, absl::Milliseconds(300)};
  // The governor's budget has room for this beside the rotations of JDK 8 and 11.
  Allowance pauses_{0.0018, absl::Milliseconds(150)};
  Allowance virtual_cpu_{0.004, absl::Milliseconds(100)};
  // The burst is for the first minute of a leak, in which each reading takes longer.
  Allowance facts_cpu_{0.0003, absl::Milliseconds(50)};
  // By Uptime().
  absl::Duration due_;
  absl::Duration virtual_due_;
  absl::Duration last_request_;
  absl::Duration last_pause_;
  State state_;
  std::minstd_rand random_{static_cast<uint32_t>(absl::ToInt64Nanoseconds(Uptime()))};
};

void ThreadSampler::Start(JavaVM* vm, jvmtiEnv* jvmti, int java_version) {
  if (options_.sample_period == absl::ZeroDuration()) return;
  const Status started =
      StartAgentThread({JniOfThisThread(vm), jvmti, java_version}, "jfrview-sampler",
                       "jfrview-sampler", [=, this] { Run(vm, jvmti, java_version); });
  if (!started.ok())
    ReportProblem(Concern::kSampler, fmt::format("threads are not sampled: {}", started.message()));
}

bool ThreadSampler::Sleep(absl::Duration until, bool& on_request) {
  const MutexLock lock(mutex_);
  changed_.Await(
      mutex_,
      [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return is_stopping_ || is_requested_; },
      until - Uptime());
  on_request = is_requested_;
  return !is_stopping_;
}

void ThreadSampler::Run(JavaVM* vm, jvmtiEnv* jvmti, int java_version) {
  bool on_request = false;
  // Looking up classes takes a little heap, and a recording starts only where there is room.
  while (keeper_.SampleDirectory().empty()) {
    if (!Sleep(Uptime() + kAwaitingRecording, on_request)) return;
  }
  const JavaEnv env{JniOfThisThread(vm), jvmti, java_version};
  AddSamplingCapabilities(jvmti);
  const StatusOr<ThreadFields> fields = ThreadFields::Find(env);
  if (!fields.ok()) {
    return ReportProblem(Concern::kSampler,
                         fmt::format("threads are not sampled: {}", fields.status().message()));
  }
  Rounds rounds(*this, vm, env, *fields);
  // An exception may have left its tables in any state, so it ends the sampling.
  const absl::Cleanup end = [this] {
    const MutexLock lock(mutex_);
    state_.is_sampling = false;
  };
  while (Sleep(rounds.due(), on_request)) {
    rounds.Run(on_request);
    const MutexLock lock(mutex_);
    state_ = rounds.state();
    if (on_request) is_requested_ = false;
    changed_.NotifyAll();
  }
}

void ThreadSampler::Stop() {
  const MutexLock lock(mutex_);
  is_stopping_ = true;
  changed_.NotifyAll();
}

void ThreadSampler::Refresh() {
  const bool is_expected =
      options_.sample_period != absl::ZeroDuration() && !keeper_.SampleDirectory().empty();
  const MutexLock lock(mutex_);
  if (!is_expected) return;
  // The first round of a recording that has just started is worth waiting for too.
  changed_.Await(
      mutex_, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return state_.rounds > 0; },
      kRoundPatience);
  if (!state_.is_sampling) return;
  if (!std::exchange(is_requested_, true)) requested_at_ = Uptime();
  changed_.NotifyAll();
  // If an earlier request has waited in vain, this one need not wait as well.
  changed_.Await(
      mutex_, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !is_requested_; },
      requested_at_ + kRoundPatience - Uptime());
}

ThreadSampler::State ThreadSampler::state() {
  const MutexLock lock(mutex_);
  return state_;
}

}  // namespace jfrview
