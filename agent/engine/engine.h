// Answers questions about the JVM that the agent is in, for jcmd and for anything else in the
// agent. It owns the cache and the limits, and runs one question at a time.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include <absl/functional/function_ref.h>

#include "agent/engine/watch_state.h"
#include "agent/recorder/recorder_thread.h"
#include "agent/runtime/threads.h"
#include "agent/sampler/sampler.h"
#include "protocol/agent_options.h"
#include "protocol/agent_report.h"
#include "views/answer_question.h"

namespace jfrview {

// Never destroy a started one.
class Engine {
 public:
  // Gets the answer while the question's budget still counts, which rendering it must keep to.
  using Consumer = absl::FunctionRef<Status(const Answer&, const Budget&)>;
  using Work = absl::FunctionRef<Status(const Source&, Budget&)>;

  // Borrows all but the name of the service.
  Engine(const AgentOptions& options, const Catalog& catalog, RecorderThread& recorder,
         ThreadSampler& sampler, std::string service)
      : options_(options),
        catalog_(catalog),
        recorder_(recorder),
        sampler_(sampler),
        service_(std::move(service)) {}

  Status Start();

  // The engine's thread, which gives way to the application's.
  Worker& worker() { return worker_; }
  const Catalog& catalog() const { return catalog_; }

  // Only from a task of worker(). It gives up once `is_abandoned`, which may be unset, says so.
  Status Ask(Request request, std::function<bool()> is_abandoned, Consumer consume);
  // For the watcher's thread, on which it runs `work`, so that no request waits for that. It leaves
  // the cache alone. With no `preparation`, it reads what is on disk.
  Status Examine(std::optional<Preparation> preparation, Work work);

  // These read no events, so any thread may call them. The first two wait briefly for the JVM.
  StatusOr<Answer> GetStatus();
  AgentReport GetReport(std::optional<Preparation> preparation);
  void RequestRecording() { recorder_.RequestRecording(); }
  void SetWatchState(WatchState state);

 private:
  WatchState watch_state();
  // Null without a store.
  std::shared_ptr<const LazyHistory> OwnHistory();
  LiveState Prepare(std::optional<Preparation> preparation);
  Budget::Limits Limits() const;
  void TrimCache();
  void ClearCache();

  const AgentOptions& options_;
  const Catalog& catalog_;
  RecorderThread& recorder_;
  ThreadSampler& sampler_;
  const std::string service_;
  Worker worker_;
  ResultCache cache_;
  Mutex mutex_;
  WatchState watch_state_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
