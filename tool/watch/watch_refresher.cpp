#include "tool/watch/watch_refresher.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <system_error>

#include "base/file.h"
#include "base/lists.h"
#include "tool/console/signals.h"
#include "views/run/make_tables.h"

namespace jfrview {
namespace {

constexpr absl::Duration kRefreshPeriod = absl::Seconds(1);
constexpr size_t kWatchCacheSize = 64 << 20;
// Going back to a view within this time finds its results.
constexpr absl::Duration kWatchCacheAge = absl::Minutes(1);

}  // namespace

Refresher::Refresher(WatchedSource source, Request options, const Catalog& catalog)
    : source_(std::move(source)), options_(std::move(options)), catalog_(catalog) {}

Refresher::~Refresher() {
  {
    const MutexLock lock(mutex_);
    stopping_ = interrupted_ = true;
  }
  changed_.NotifyAll();
  if (thread_.joinable()) thread_.join();
}

Status Refresher::Start() {
  news_ = UniqueFd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!news_) return DataError("cannot start to watch: {}", LastSystemError());
  // Signals are for the thread that draws, which could otherwise draw on the restored screen.
  const BlockedSignals blocked(SignalsFromOutside());
  try {
    thread_ = std::thread([this] { Run(); });
  } catch (const std::system_error& error) {
    return DataError("cannot start a thread: {}", error.what());
  }
  return OkStatus();
}

void Refresher::Ask(const WatchTarget& target) {
  const MutexLock lock(mutex_);
  if (target_ == target) return;
  target_ = target;
  interrupted_ = true;
  changed_.NotifyAll();
}

std::shared_ptr<const Snapshot> Refresher::Latest() {
  eventfd_t count = 0;
  eventfd_read(news_.get(), &count);
  const MutexLock lock(mutex_);
  return latest_;
}

void Refresher::Run() {
  const SignalStack signal_stack;
  // The source has just been opened.
  absl::Duration due = Uptime() + kRefreshPeriod;
  MutexLock lock(mutex_);
  changed_.Await(mutex_, [this] { return interrupted_.load(); });
  while (!stopping_) {
    interrupted_ = false;
    const WatchTarget target = *target_;
    lock.Unlock();
    // A key gets its answer from the data at hand, so that holding one down costs the JVM nothing.
    const absl::Duration started = Uptime();
    const bool is_due = started >= due;
    Refresh(target, is_due);
    if (is_due) due = started + kRefreshPeriod;
    lock.Lock();
    // A slow view gets half of the time.
    if (!interrupted_) due = std::max(due, Uptime() + (Uptime() - started));
    changed_.Await(mutex_, [this] { return interrupted_.load(); }, due - Uptime());
  }
}

void Refresher::Refresh(const WatchTarget& target, bool is_due) {
  auto snapshot = std::make_shared<Snapshot>(Snapshot{target});
  Status status;
  try {
    const StatusOr<std::vector<Question>> questions = QuestionsFor(target, options_, catalog_);
    const Preparation wanted = questions.ok() ? PreparationFor(*questions) : Preparation();
    const Budget until_the_end({.abandoned = [this] { return stopping_.load(); }});
    if (is_due && source_.Update(wanted, until_the_end)) answered_.reset();
    if (answered_ == target) return;
    snapshot->notes = source_.NotesOn(wanted);
    Budget budget({.abandoned = [this] { return interrupted_.load(); }});
    cache_.Expect(kWatchCacheSize);
    status = ComputeVitalSigns(*snapshot, budget);
    status.Update(questions.status());
    if (status.ok()) snapshot->page = ComputePage(*questions, source_.source(), {budget, &cache_});
    status.Update(snapshot->page.status());
    if (status.ok()) AddAll(snapshot->notes, snapshot->page->notes);
    cache_.Trim(Uptime() - kWatchCacheAge);
  } catch (const std::bad_alloc&) {
    cache_.Trim(absl::InfiniteDuration());
    status = absl::ResourceExhaustedError("out of memory. Choose a shorter window");
  }
  if (absl::IsCancelled(status)) return;
  if (!status.ok()) snapshot->page = status;
  snapshot->state = source_.state();
  answered_ = target;
  const MutexLock lock(mutex_);
  latest_ = std::move(snapshot);
  eventfd_write(news_.get(), 1);
}

Status Refresher::ComputeVitalSigns(Snapshot& snapshot, Budget& budget) {
  // Filters are for the view. The vital signs are those of the whole JVM.
  ASSIGN_OR_RETURN(const std::vector<Question> questions,
                   QuestionsFor({{std::string(kVitalSignsView)}, snapshot.target.window},
                                {.max_size = options_.max_size}, catalog_));
  const StatusOr<Tables> signs = MakeTables(questions.front(), source_.source(), {budget, &cache_});
  if (absl::IsCancelled(signs.status())) return signs.status();
  if (signs.ok()) {
    snapshot.vital_signs = FormatVitalSigns(signs->sheets.front());
  } else {
    snapshot.notes.push_back({NoteCode::kVitalSigns, fmt::format("There are no vital signs: {}.",
                                                                 signs.status().message())});
  }
  return OkStatus();
}

}  // namespace jfrview
