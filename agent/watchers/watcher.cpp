#include "agent/watchers/watcher.h"

#include <unistd.h>

#include <absl/time/clock.h>

#include "agent/disk/disk_room.h"
#include "agent/jvm/hotspot.h"
#include "agent/runtime/health.h"
#include "agent/sampler/system_call.h"
#include "agent/watchers/history_writer.h"
#include "agent/watchers/incident_writer.h"
#include "agent/watchers/signs.h"

namespace jfrview {
namespace {

constexpr absl::Duration kTick = absl::Seconds(2);
// Between screenings: while all is calm, after a sign, and of triage's whole window.
constexpr absl::Duration kCalmPeriod = absl::Seconds(30);
constexpr absl::Duration kAlertPeriod = absl::Seconds(3);
constexpr absl::Duration kWholePeriod = absl::Minutes(5);
// Most rules want a fault to last for 8 to 15 seconds.
constexpr absl::Duration kAlertLength = absl::Seconds(25);
constexpr absl::Duration kScreenedLength = absl::Seconds(90);
// JDK 8 and 11 close a chunk for a sign only when there is enough of the fault to see.
constexpr absl::Duration kRotationDelay = absl::Seconds(10);
constexpr int kFirstJdkWithFlushes = 14;

}  // namespace

// All that the watcher's thread works with. Times are by Uptime().
class Watcher::Rounds {
 public:
  Rounds(Watcher& watcher, JavaVM* vm, int java_version, const ServiceStore& store)
      : watcher_(watcher),
        must_rotate_(java_version < kFirstJdkWithFlushes),
        hotspot_(vm, java_version),
        jvm_{watcher.keeper_.service(), getpid(), absl::ToUnixNanos(absl::Now())},
        examiner_(watcher.engine_),
        history_(examiner_, store, jvm_),
        incidents_(examiner_, store, jvm_, !watcher.options_.log.empty()) {}

  void Run(WatchState& state) {
    own_cpu_ = OwnCpuTime();
    if (watcher_.options_.captures_incidents) {
      Observe();
      incidents_.Complete();
      if (IsScreeningDue()) {
        screening_failure_ = Screen();
        ++state.screenings;
      }
      state.incidents = incidents_.captured();
      Charge(incident_cpu_, state);
      state.incident_failure = screening_failure_;
      state.incident_failure.Update(incidents_.failure());
      if (incident_cpu_.free_at() > Uptime() + kWholePeriod)
        state.incident_failure.Update(DataError("it rests, since it has used up its CPU time"));
    }
    if (watcher_.options_.history != absl::ZeroDuration() && Uptime() >= history_cpu_.free_at()) {
      if (std::optional<Status> added = history_.Tick(absl::Now())) {
        state.minutes += added->ok() ? 1 : 0;
        state.history_failure = *std::move(added);
      }
      Charge(history_cpu_, state);
    }
  }

 private:
  void Charge(Allowance& allowance, WatchState& state) {
    const absl::Duration own = OwnCpuTime();
    const absl::Duration cost = own - std::exchange(own_cpu_, own);
    allowance.Spend(cost, Uptime());
    state.cpu_time += cost;
  }

  int64_t Counter(std::string_view name) const {
    const volatile int64_t* counter = hotspot_.Counter(name);
    return counter != nullptr ? *counter : 0;
  }

  void Observe() {
    const ThreadSampler::State sampler = watcher_.sampler_.state();
    const auto ratio = [](int64_t part, int64_t whole) {
      return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
    };
    timespec cpu{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    const absl::Duration now = Uptime();
    const double old_share = ratio(Counter("sun.gc.generation.1.space.0.used"),
                                   Counter("sun.gc.generation.1.space.0.maxCapacity"));
    const Sign sign =
        signs_.Observe({.time = now,
                        .cpu = absl::DurationFromTimespec(cpu),
                        .collecting = absl::Seconds(
                            ratio(hotspot_.CollectionTicks(), Counter("sun.os.hrt.frequency"))),
                        .collections = Counter("sun.gc.collector.0.invocations"),
                        .wait_shifts = sampler.wait_shifts,
                        .old_share = old_share,
                        .threads = Counter("java.threads.live"),
                        .descriptors = sampler.descriptors});
    if (sign != Sign::kNone) alert_until_ = now + kAlertLength;
    // A heap that fills this fast may end the JVM before the next screening.
    if (old_share > std::max(0.4, std::exchange(old_share_, old_share) + 0.05))
      screened_at_ = std::min(screened_at_, now - kAlertPeriod);
    if (sign == Sign::kInEvents && must_rotate_) {
      if (now > rotate_until_) rotation_due_ = now + kRotationDelay;
      rotate_until_ = alert_until_;
    }
  }

  bool IsScreeningDue() const {
    const absl::Duration now = Uptime();
    return now >= std::max({first_due_, incident_cpu_.free_at(),
                            screened_at_ + (now < alert_until_ ? kAlertPeriod : kCalmPeriod)});
  }

  Status Screen() {
    const absl::Duration now = screened_at_ = Uptime();
    const bool rotates =
        now >= std::max(rotation_due_, rotations_.free_at()) && now < rotate_until_;
    if (rotates) {
      rotations_.Spend(absl::Seconds(1), now);
      rotation_due_ = now + kRotationDelay;
    }
    std::optional<int64_t> from;
    if (now >= whole_due_) {
      whole_due_ = now + kWholePeriod;
    } else {
      // What the last one has not seen in full is looked at again.
      from = absl::ToUnixNanos(
          std::min(absl::Now() - kScreenedLength, screened_to_ - kScreenedLength / 3));
    }
    StatusOr<Examination> seen = examiner_.Screen(from, rotates);
    // JDK 8 and 11 have nothing to read at first.
    if (!seen.ok()) return IsDataError(seen.status()) ? OkStatus() : seen.status();
    screened_to_ = absl::FromUnixNanos(seen->end_of_events);
    // A busy machine can keep a JVM from answering once.
    const bool is_sick = !seen->findings.empty() && seen->findings.back().rule == kNoDataRule;
    if (!std::exchange(was_sick_, is_sick) && is_sick) {
      seen->findings.pop_back();
      alert_until_ = now + kAlertLength;
    }
    return incidents_.Take(*seen);
  }

  Watcher& watcher_;
  const bool must_rotate_;
  const HotSpot hotspot_;
  Subject jvm_;
  Examiner examiner_;
  HistoryWriter history_;
  IncidentWriter incidents_;
  Signs signs_;
  // The bursts are for an onset, and for the minutes that JDK 8 and 11 hand over at once.
  Allowance incident_cpu_{0.004, absl::Milliseconds(1500)};
  Allowance history_cpu_{0.002, absl::Milliseconds(500)};
  // A second stands for a rotation: four at once, and then one in two minutes.
  Allowance rotations_{1.0 / 120, absl::Seconds(3)};
  absl::Duration own_cpu_;
  // No rule blames the start-up.
  const absl::Duration first_due_ = Uptime() + absl::Seconds(10);
  absl::Duration whole_due_ = Uptime() + kWholePeriod;
  absl::Duration screened_at_ = Uptime() - kCalmPeriod / 3;
  absl::Duration alert_until_;
  absl::Duration rotation_due_;
  absl::Duration rotate_until_;
  absl::Time screened_to_ = absl::Now();
  double old_share_ = 0;
  bool was_sick_ = false;
  Status screening_failure_;
};

void Watcher::Start(JavaVM* vm, int java_version) {
  const ServiceStore* store = keeper_.store();
  if (store == nullptr) return;
  const Status started =
      StartThread("jfrview-watcher", [=, this] { Run(vm, java_version, *store); });
  if (!started.ok()) {
    ReportProblem(Concern::kWatcher,
                  fmt::format("no incidents or history are kept: {}", started.message()));
  }
}

void Watcher::Stop() {
  const MutexLock lock(mutex_);
  is_stopping_ = true;
  stopped_.NotifyAll();
}

bool Watcher::Sleep() {
  const MutexLock lock(mutex_);
  return !stopped_.Await(
      mutex_, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return is_stopping_; }, kTick);
}

void Watcher::Run(JavaVM* vm, int java_version, const ServiceStore& store) {
  SetThisThreadAccount({MemoryAccount::kWatcher});
  LowerOwnPriority();
  std::optional<Rounds> rounds;
  WatchState state;
  absl::Duration search_due;
  const auto tick = [&] {
    const auto written = std::pair(state.incidents, state.minutes);
    if (!keeper_.SampleDirectory().empty()) {
      if (!rounds) rounds.emplace(*this, vm, java_version, store);
      rounds->Run(state);
    }
    // Another JVM of the service may make the store, and a cleaner may remove it.
    if (Uptime() >= search_due || written != std::pair(state.incidents, state.minutes)) {
      if (std::string folder = store.FolderOf(keeper_.service()); !folder.empty())
        state.folder = std::move(folder);
      search_due = Uptime() + kCalmPeriod;
    }
    engine_.SetWatchState(state);
  };
  do {
    if (DescriptorsAreShort()) {
      RunWithOwnDescriptors("jfrview-watcher", tick);
    } else {
      Guarded(tick);
    }
  } while (Sleep());
}

}  // namespace jfrview
