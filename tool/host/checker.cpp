#include "tool/host/checker.h"

#include <atomic>
#include <map>
#include <set>

#include <absl/cleanup/cleanup.h>

#include "base/cgroups.h"
#include "base/condition.h"
#include "base/thread.h"
#include "query/cache/result_cache.h"
#include "tool/host/jvm_identity.h"
#include "tool/sources/open_source.h"
#include "views/answer_question.h"
#include "views/run/make_tables.h"

namespace jfrview {
namespace {

// They mostly wait for JVMs.
constexpr size_t kMostCheckThreads = 64;
// The other processors, and the memory, are the JVMs'.
constexpr int kMostComputing = 4;
// Longer than an agent is waited for.
constexpr absl::Duration kLongestSilence = absl::Seconds(5);
constexpr size_t kCacheOfSource = 8 << 20;

}  // namespace

Notes Checkup::NotesOfPartial() const {
  if (!source.lack.ok()) return {NoteOfLack(source)};
  const std::string name = (PidIn(source.word) ? "JVM " : "") + source.word;
  if (!triage.ok())
    return {{NoteCode::kFailed,
             fmt::format("{} was not checked: {}", name, triage.status().message())}};
  Notes notes;
  for (const Note& note : triage->notes) {
    if (MeansPartial(note.code) && !note.is_routine)
      notes.push_back({note.code, fmt::format("{}: {}", name, note.message)});
  }
  return notes;
}

// Shared with the threads, one of which can hang in a file system for ever.
struct Checker::State {
  Status Examine(Checkup& checkup, ResultCache* cache, Budget& budget);
  Status AddRecent(const Source& source, Resources resources, Checkup& checkup) const;
  StatusOr<Sheet> RecentSheet(Request request, const Source& source, Resources resources) const;

  const CheckOptions options;
  const Catalog catalog;
  Question triage;
  std::atomic<bool> is_cancelled = false;

  Mutex mutex;
  Condition changed;
  int free_processors ABSL_GUARDED_BY(mutex) = std::min(UsableProcessors(), kMostComputing);
  std::set<std::string> busy ABSL_GUARDED_BY(mutex);
  std::map<std::string, std::shared_ptr<ResultCache>> caches ABSL_GUARDED_BY(mutex);
};

// The mutex of the state guards all of it that is not atomic.
struct Checker::Round {
  void Work(State& state);
  bool IsOver(const State& state) {
    last_progress = absl::ToInt64Nanoseconds(Uptime());
    return state.is_cancelled || Uptime() > deadline;
  }
  absl::Duration silence() const { return Uptime() - absl::Nanoseconds(last_progress.load()); }

  const absl::Duration deadline;
  std::vector<Checkup> checkups;
  std::vector<size_t> waiting;
  size_t unfinished = 0;
  std::atomic<int64_t> last_progress = absl::ToInt64Nanoseconds(Uptime());
};

StatusOr<Sheet> Checker::State::RecentSheet(Request request, const Source& source,
                                            Resources resources) const {
  request.from_end_of_data = true;
  request.max_age = kRecentWindow;
  request.app = options.request.app;
  ASSIGN_OR_RETURN(const Question question, Question::Resolve(std::move(request), catalog));
  ASSIGN_OR_RETURN(Tables tables, MakeTables(question, source, resources));
  return std::move(tables.sheets.front());
}

Status Checker::State::AddRecent(const Source& source, Resources resources,
                                 Checkup& checkup) const {
  ASSIGN_OR_RETURN(checkup.recent_signs,
                   RecentSheet({.view = std::string(kVitalSignsView)}, source, resources));
  // Without the agent's samples, most waiting threads would be missing.
  if (source.samples.chunks.empty()) return OkStatus();
  ASSIGN_OR_RETURN(checkup.thread_states,
                   RecentSheet({.query = "SELECT state, SUM(weight) FROM THREADS() GROUP BY 1"},
                               source, resources));
  return OkStatus();
}

Status Checker::State::Examine(Checkup& checkup, ResultCache* cache, Budget& budget) {
  Preparation preparation = triage.NeededPreparation();
  preparation.contact = options.contact;
  ASSIGN_OR_RETURN(Source source, OpenSource({&checkup.source.word, 1}, preparation, budget));
  source.threads = 1;
  if (source.live_now) {
    checkup.age =
        std::max(*source.live_now - absl::FromUnixNanos(EndOfData(source.recording.chunks)),
                 absl::ZeroDuration());
  }
  // Triage watches the threads of a sick JVM for a while, which must keep no other waiting.
  const int needed = source.stall && source.stall->cause == Stall::Cause::kJvmIsSick ? 0 : 1;
  {
    const MutexLock lock(mutex);
    changed.Await(mutex,
                  [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return free_processors >= needed; });
    free_processors -= needed;
  }
  const absl::Cleanup give_back = [&] {
    const MutexLock lock(mutex);
    free_processors += needed;
    changed.NotifyAll();
  };
  if (checkup.source.service.empty()) {
    const StatusOr<std::string> service = ServiceOf(source, catalog, budget);
    // Metrics would put one service's numbers under another's name.
    if (options.with_recent) RETURN_IF_ERROR(service.status());
    checkup.source.service = service.value_or("");
  }
  if (cache != nullptr) cache->Expect(kCacheOfSource);
  ASSIGN_OR_RETURN(Answer answer, AnswerQuestion(triage, source, {budget, cache}));
  if (options.with_recent) RETURN_IF_ERROR(AddRecent(source, {budget, cache}, checkup));
  if (cache != nullptr) cache->Trim(Uptime() - absl::Minutes(5));
  checkup.triage = std::get<Triage>(std::move(answer.content));
  return OkStatus();
}

void Checker::Round::Work(State& state) {
  MutexLock lock(state.mutex);
  while (!waiting.empty()) {
    const size_t place = waiting.back();
    waiting.pop_back();
    Checkup checkup = checkups[place];
    const std::shared_ptr<ResultCache> cache = state.caches[checkup.source.word];
    lock.Unlock();
    Budget budget({.abandoned = [&] { return IsOver(state); }});
    Status status;
    try {
      status = state.Examine(checkup, cache.get(), budget);
    } catch (const std::bad_alloc&) {
      status = absl::ResourceExhaustedError("out of memory");
    }
    if (!status.ok() && !absl::IsCancelled(status)) checkup.triage = status;
    IsOver(state);
    lock.Lock();
    state.busy.erase(checkup.source.word);
    checkups[place] = std::move(checkup);
    --unfinished;
    state.changed.NotifyAll();
  }
}

StatusOr<Checker> Checker::Make(CheckOptions options) {
  if (options.request.compares_with_source())
    return UsageError("the triage of several JVMs can be compared only with previous or yesterday");
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Load(options.request.view_file));
  options.request.view = kTriageView;
  const auto state = std::make_shared<State>(std::move(options), std::move(catalog));
  ASSIGN_OR_RETURN(state->triage, Question::Resolve(state->options.request, state->catalog));
  if (state->triage.kind != Question::Kind::kTriage)
    return UsageError("a view of your own is called triage, and hides the built-in one");
  return Checker(state);
}

std::vector<Checkup> Checker::Check(std::span<const ChosenSource> sources) const {
  State& state = *state_;
  const auto round = std::make_shared<Round>(Uptime() + state.options.patience);
  std::vector<Thread> threads;
  const MutexLock lock(state.mutex);
  auto caches = std::exchange(state.caches, {});
  for (const ChosenSource& source : sources) {
    Checkup& checkup = round->checkups.emplace_back(Checkup{source});
    if (!source.lack.ok()) checkup.triage = source.lack;
    if (!source.lack.ok() || !state.busy.insert(source.word).second) continue;
    round->waiting.insert(round->waiting.begin(), round->checkups.size() - 1);
    std::shared_ptr<ResultCache>& cache = state.caches[source.word] = caches[source.word];
    if (cache == nullptr && state.options.repeats) cache = std::make_shared<ResultCache>();
  }
  round->unfinished = round->waiting.size();
  while (threads.size() < std::min(round->unfinished, kMostCheckThreads)) {
    StatusOr<Thread> thread =
        Thread::Start("jfrview-check", [round, shared = state_] { round->Work(*shared); });
    if (!thread.ok()) break;
    threads.push_back(*std::move(thread));
  }
  const auto is_done = [&] { return round->unfinished == 0; };
  while (!state.changed.Await(state.mutex, is_done, absl::Milliseconds(200)) &&
         round->silence() < kLongestSilence) {
  }
  for (const size_t place : std::exchange(round->waiting, {}))
    state.busy.erase(round->checkups[place].source.word);
  for (Thread& thread : threads) {
    if (!is_done()) thread.Detach();
  }
  return round->checkups;
}

void Checker::Cancel() const { state_->is_cancelled = true; }

}  // namespace jfrview
