#include "query/holdups/holdup_table.h"

#include "query/holdups/description.h"
#include "query/values/episodes.h"

namespace jfrview {
namespace {

std::string_view CauseOf(const Holdup& holdup) {
  const Party& root = holdup.root;
  const Place& place = root.place;
  const Party& first = holdup.waiters.empty() ? root : holdup.waiters.front();
  if (holdup.is_cycle) return "deadlock";
  if (place.has(kInFinalizer)) return "finalizer";
  if (place.has(kLooksUpName)) return "lookup";
  if (place.has(kOnEventLoop) && place.state != ThreadState::kRunning) return "event loop";
  if (root.example.carried_id != 0 && root.fills_pool && place.state != ThreadState::kRunning)
    return "carriers";
  if (root.is_own_client && holdup.waiters.empty()) return "own server";
  if (place.state == ThreadState::kIo && (root.is_excess || root.is_stuck())) {
    if (place.what.starts_with("file")) return "file";
    if (!place.what.starts_with("native")) return "socket";
  }
  if (first.place.state == ThreadState::kLock) return "lock";
  if (place.state == ThreadState::kPool && !place.what.starts_with("room")) return "leak";
  if (first.place.state == ThreadState::kPool) return "pool";
  if (root.fills_pool && place.has(kInExecutor) && !place.has(kInRequest) &&
      (first.place.state == ThreadState::kFuture || root.threads > 1))
    return "executor";
  return root.is_stuck() || first.is_stuck() ? "stuck" : "slow";
}

std::string_view SeverityOf(const Holdup& holdup) {
  double threads = holdup.root.threads;
  for (const Party& party : holdup.waiters) threads += party.threads;
  const bool is_outage = holdup.root.is_stuck() &&
                         (threads >= 8 || (holdup.root.fills_pool && holdup.root.threads > 1));
  if (holdup.is_cycle) return "critical";
  if (holdup.is_minor) return "info";
  const bool is_felt = !holdup.waiters.empty() || holdup.root.place.handles_work() ||
                       holdup.root.place.state == ThreadState::kIo ||
                       holdup.root.place.state == ThreadState::kFuture;
  return is_felt && (is_outage || threads >= 20) ? "critical" : "warning";
}

class HoldupRows {
 public:
  HoldupRows(const ThreadData& data, const AllWaits& history, int64_t end)
      : history_(history), seconds_(history.seconds), start_(data.window.start), end_(end) {}

  void Add(const Holdup& holdup) {
    const Party& root = holdup.root;
    const Party& first = holdup.waiters.empty() ? root : holdup.waiters.front();
    // The holder may be a library's thread, or be done with what it holds.
    const bool is_root_to_blame = root.place.state != ThreadState::kIdle &&
                                  (root.place.has_own_code || !first.place.has_own_code);
    const Party& blamed = is_root_to_blame ? root : first;
    int64_t since = std::max(seconds_.TimeOf(holdup.first), start_);
    // It can have been stuck since long before the window.
    if (holdup.first == 0 && blamed.is_stuck())
      since = std::min(since, blamed.example.since.value_or(since));
    const std::string_view cause = CauseOf(holdup);
    const bool is_about_root = cause != "lock" && cause != "pool";
    AddRow({Value::Text(cause), Value::Text(SeverityOf(holdup)), Value::Integer(since),
            Value::Integer(holdup.is_ongoing ? end_ : std::min(end_, seconds_.TimeOf(holdup.end))),
            Value::Boolean(holdup.is_ongoing), Value::Boolean(root.is_stuck() || first.is_stuck()),
            Value::Text(Describe(holdup)),
            Value::TextOrNull(ResourceOf(is_about_root ? root : first)), PoolValue(blamed.example),
            blamed.place.site, blamed.place.path, blamed.place.call, first.place.site,
            blamed.caller, holdup.client});
  }

  void Add(const StoppedWork& work) {
    const Place& place = work.approach->place;
    AddRow({Value::Text("stopped"), Value::Text(work.has_died ? "warning" : "info"),
            Value::Integer(seconds_.TimeOf(work.stopped)), Value::Integer(end_),
            Value::Boolean(true), Value::Boolean(false), Value::Text(Describe(work)), Value(),
            Value::Text(work.pool), place.site, place.path, Value(), Value(),
            history_.CallerOfHelper(place), Value()});
  }

  Table table;

 private:
  void AddRow(std::vector<Value> row) {
    table.activity.push_back({row[3].integer(), 1});
    table.newest = std::max(table.newest, std::optional(row[3].integer()));
    table.rows.push_back(std::move(row));
    table.shown = table.rows.size();
  }

  const AllWaits& history_;
  const Seconds& seconds_;
  const int64_t start_;
  const int64_t end_;
};

}  // namespace

StatusOr<ComputedTable> ComputeHoldups(const ThreadData& data, int64_t end) {
  ASSIGN_OR_RETURN(const AllWaits history, ReadAllWaits(data));
  ASSIGN_OR_RETURN(const std::vector<Excess> excesses, FindExcesses(history, data.budget));
  ASSIGN_OR_RETURN(const std::vector<Holdup> holdups, FindHoldups(data, history, excesses));
  HoldupRows rows(data, history, end);
  for (const Holdup& holdup : holdups) rows.Add(holdup);
  // Threads that are held up, or get no work from those that are, have stopped too.
  if (std::ranges::none_of(holdups,
                           [](const Holdup& one) { return one.is_ongoing && !one.is_minor; })) {
    for (const StoppedWork& work : FindStoppedWork(history)) rows.Add(work);
  }
  return ComputedTable{std::move(rows.table)};
}

}  // namespace jfrview
