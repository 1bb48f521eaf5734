#include "agent/engine/engine.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "agent/engine/live_facts.h"
#include "agent/engine/own_source.h"
#include "agent/engine/status_view.h"
#include "agent/runtime/private_heap.h"
#include "agent/runtime/spare_memory.h"

namespace jfrview {
namespace {

// How long what a request has computed is kept for the next.
constexpr absl::Duration kCacheLifetime = absl::Minutes(2);
// With the library itself and the agent's own account, these keep the agent under 16 MB between
// requests.
constexpr size_t kLargestCache = 9 << 20;
constexpr size_t kLargestIdleHeap = 10 << 20;

size_t EngineFootprint() { return agent_heap.footprint(MemoryAccount::kEngine); }

std::function<int64_t()> GrowthFromNow(MemoryAccount account) {
  return [account, before = agent_heap.footprint(account)] {
    return static_cast<int64_t>(agent_heap.footprint(account) - before);
  };
}

// Pages that stay spare the next request its page faults.
void GiveBackPages() {
  agent_heap.GiveBack(kLargestIdleHeap - std::min(kLargestIdleHeap, EngineFootprint()));
}

}  // namespace

Status Engine::Start() {
  // The limit on memory would count nothing.
  if (!CanKeepAccounts())
    return absl::UnavailableError("the process has no thread-specific key left");
  return worker_.Start("jfrview-worker", {.low_priority = true,
                                          .account = MemoryAccount::kEngine,
                                          .after_task = [this] { TrimCache(); },
                                          .when_idle = [this] { ClearCache(); },
                                          .idle_after = kCacheLifetime});
}

Status Engine::Ask(Request request, std::function<bool()> is_abandoned, Consumer consume) {
  Budget::Limits limits = Limits();
  // A small share, since what is kept counts against the request that keeps it.
  if (request.uses_cache) cache_.Expect(std::min<uint64_t>(kLargestCache, limits.memory / 8));
  if (request.clears_cache) ClearCache();
  limits.heap_in_use = GrowthFromNow(MemoryAccount::kEngine);
  limits.abandoned = std::move(is_abandoned);
  Budget budget(std::move(limits));
  ASSIGN_OR_RETURN(const Question question, Question::Resolve(std::move(request), catalog_));
  const Preparation preparation = question.NeededPreparation();
  Source source;
  if (preparation.only_history) {
    source = SourceOfOwnHistory(Prepare(std::nullopt));
  } else {
    ASSIGN_OR_RETURN(source, OpenOwnSource(Prepare(preparation), preparation.only_threads, budget));
  }
  source.history = OwnHistory();
  ResultCache* cache = question.request.uses_cache ? &cache_ : nullptr;
  ASSIGN_OR_RETURN(const Answer answer, AnswerQuestion(question, source, {budget, cache}));
  return consume(answer, budget);
}

Status Engine::Examine(std::optional<Preparation> preparation, Work work) {
  Budget::Limits limits = Limits();
  // A request may be running beside it.
  limits.memory /= 2;
  limits.memory_is = "half of the memory for a request";
  limits.heap_in_use = GrowthFromNow(MemoryAccount::kWatcher);
  const absl::Cleanup give_back = GiveBackPages;
  Budget budget(std::move(limits));
  ASSIGN_OR_RETURN(Source source, OpenOwnSource(Prepare(preparation), false, budget));
  source.threads = 1;
  source.history = OwnHistory();
  return work(source, budget);
}

StatusOr<Answer> Engine::GetStatus() {
  return AnswerStatus(service_, Prepare(std::nullopt), sampler_.state(), watch_state(), cache_,
                      Limits());
}

AgentReport Engine::GetReport(std::optional<Preparation> preparation) {
  AgentReport report = ReportOf(Prepare(preparation));
  if (options_.has_store) report.store = watch_state().folder;
  return report;
}

void Engine::SetWatchState(WatchState state) {
  const MutexLock lock(mutex_);
  watch_state_ = std::move(state);
}

WatchState Engine::watch_state() {
  const MutexLock lock(mutex_);
  return watch_state_;
}

std::shared_ptr<const LazyHistory> Engine::OwnHistory() {
  if (!options_.has_store) return nullptr;
  return std::make_shared<const LazyHistory>(
      [folder = watch_state().folder] { return OpenOwnHistory(folder); });
}

LiveState Engine::Prepare(std::optional<Preparation> preparation) {
  // First, so that the recording has each wait that ends before the sampler looks.
  if (preparation && preparation->sample_threads) sampler_.Refresh();
  if (preparation && sampler_.state().is_sampling && sampler_.state().failure.ok()) {
    if (preparation->only_threads) preparation.reset();
  } else if (preparation) {
    preparation->dump_threads |= preparation->needs_all_threads;
  }
  LiveState state = recorder_.Refresh(preparation);
  if (preparation) GatherFacts(*preparation, state);
  return state;
}

Budget::Limits Engine::Limits() const {
  Budget::Limits limits;
  if (options_.timeout != absl::ZeroDuration()) limits.time = options_.timeout;
  LimitMemory(options_.memory, limits);
  return limits;
}

void Engine::TrimCache() {
  cache_.Trim(Uptime() - kCacheLifetime);
  // What is kept can pin pages that are otherwise empty.
  while (EngineFootprint() > kLargestIdleHeap && cache_.DropSome()) {
  }
  GiveBackPages();
}

void Engine::ClearCache() {
  cache_.Trim(absl::InfiniteDuration());
  agent_heap.GiveBack(0);
}

}  // namespace jfrview
