#include "agent/recorder/java_recorder.h"

#include <algorithm>

#include "agent/jvm/agent_thread.h"
#include "agent/jvm/jvm_properties.h"
#include "agent/recorder/heap_watch.h"
#include "agent/recorder/own_recording.h"
#include "agent/recorder/publisher.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/recording/repository_search.h"

namespace jfrview {
namespace {

class JavaRecorder final : public Recorder {
 public:
  JavaRecorder(JavaVM* vm, const JavaEnv& env, const AgentOptions& options, Keeper& keeper,
               DiskGuard& disk, Governor& governor)
      : options_(options),
        jvm_(vm, env, governor),
        own_(jvm_, options, keeper, disk, JvmProperty(env.jvmti, "java.home")),
        publisher_(jvm_, options),
        state_{.properties = std::make_shared<const std::vector<Fact>>(JvmProperties(env.jvmti))} {}

  void StartRecording() override {
    // Somebody may have stopped it a moment ago.
    if (own_.runs()) Refresh(std::nullopt);
    own_.Start();
  }

  void Refresh(std::optional<Preparation> preparation) override;

  void Maintain() override {
    if (own_.needs_maintenance() && own_.Maintain()) Refresh(std::nullopt);
  }

  void RunTimers() override {
    if (own_.runs() && heap_watch_.HasGrown(jvm_.heap.ShareInUse(), Uptime()) &&
        !jvm_.heap.IsFull() && jvm_.heap.CheckRoomToStart().ok())
      UpdateState(publisher_.ForGrowingHeap(state_.repository));
    if (Uptime() < publisher_.next_due(own_.runs())) return;
    if (jvm_.heap.IsFull() || !jvm_.recorder.CheckAvailable().ok()) return publisher_.Postpone();
    UpdateState(publisher_.ForTimer(own_.runs(), state_.repository));
  }

  absl::Duration next_due() const override {
    return std::min(publisher_.next_due(own_.runs()),
                    Uptime() + (own_.needs_maintenance() ? kGuardPeriod : absl::Hours(24)));
  }

  const LiveState& state() const override { return state_; }

 private:
  void UpdateState(Publication published);

  const AgentOptions& options_;
  JvmContext jvm_;
  OwnRecording own_;
  Publisher publisher_;
  HeapWatch heap_watch_;
  LiveState state_;
};

void JavaRecorder::Refresh(std::optional<Preparation> preparation) {
  FlightRecorder& recorder = jvm_.recorder;
  const bool heap_is_full = jvm_.heap.IsFull();
  const Status available = heap_is_full ? OkStatus() : recorder.CheckAvailable();
  if (!heap_is_full && available.ok()) {
    return UpdateState(preparation ? publisher_.ForRequest(*preparation, state_.repository)
                                   : publisher_.CheckRotation(state_.repository));
  }
  if (preparation) recorder.Flush().IgnoreError();
  // By the JVM's descriptors, since Java is not to be asked.
  const bool writing = available.ok() && !FindOwnRepositories().empty();
  state_.failure = OkStatus();
  state_.withheld.clear();
  state_.heap_is_full = heap_is_full;
  state_.start_failure = available.ok() ? own_.failure() : available;
  state_.spending = jvm_.governor.Spent(Uptime());
  state_.delay = !writing ? Delay::kNotWriting
                          : (recorder.can_flush() ? Delay::kNone : Delay::kNoHeapToRotate);
  if (writing && preparation && preparation->pauses()) {
    state_.withheld.emplace_back(
        "The agent did not take a thread dump, sample old objects, look for a deadlock or close "
        "the chunk, since the heap is full.");
  }
}

void JavaRecorder::UpdateState(Publication published) {
  FlightRecorder& recorder = jvm_.recorder;
  const StatusOr<FlightRecorder::RepositoryStatus> status =
      published.failure.ok() ? recorder.GetRepositoryStatus() : published.failure;
  jvm_.heap.CheckForOutOfMemory(status.status());
  if (status.ok()) own_.Update(*status);

  state_.failure = status.ok() ? published.cause : status.status();
  state_.withheld = std::move(published.withheld);
  state_.own_recording_is_wanted = options_.record;
  state_.start_failure = own_.failure();
  state_.heap_is_full = false;
  state_.max_size = own_.max_size();
  state_.wanted_max_size = options_.max_size;
  state_.rotation_period = publisher_.rotation_period();
  state_.spending = jvm_.governor.Spent(Uptime());
  if (!status.ok()) {
    state_.delay = Delay::kNoAnswer;
    return;
  }
  state_.delay = !status->writing ? Delay::kNotWriting
                                  : (recorder.can_flush() ? Delay::kNone : published.obstacle);
  state_.own_recording_runs = status->recordings.own_runs;
  if (!status->directories.empty()) state_.repository = status->directories.front();
  for (const std::string& directory : status->directories) AddIfNew(state_.directories, directory);
  if (status->zone) state_.zone = status->zone;
}

}  // namespace

StatusOr<std::unique_ptr<Recorder>> MakeJavaRecorder(JavaVM* vm, jvmtiEnv* jvmti, int java_version,
                                                     const AgentOptions& options, Keeper& keeper,
                                                     DiskGuard& disk, Governor& governor) {
  return std::make_unique<JavaRecorder>(vm, JavaEnv{JniOfThisThread(vm), jvmti, java_version},
                                        options, keeper, disk, governor);
}

}  // namespace jfrview
