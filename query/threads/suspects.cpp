#include "query/threads/suspects.h"

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>
#include <absl/strings/match.h>

namespace jfrview {
namespace {

bool HasMethod(const Value& methods, absl::FunctionRef<bool(const Value&)> fits) {
  return std::ranges::any_of(methods.items(), fits);
}

// The site and its caller, in which a thread is also while it uses what it has waited for. An
// entry says nothing, since all requests share it.
absl::flat_hash_set<Value> MethodsThatTake(std::span<const PlacedThread* const> waiters) {
  absl::flat_hash_set<Value> methods;
  for (const PlacedThread* waiter : waiters) {
    const Items path = waiter->place->path.items();
    if (!waiter->place->has_own_code || path.empty()) continue;
    methods.insert(path.back());
    if (path.size() > 2) methods.insert(path[path.size() - 2]);
  }
  return methods;
}

// It mostly reads the console there, which a thread dump does not say.
bool IsInMainItself(const Place& place) { return absl::StrContains(place.site.text(), ".main("); }

// Any thread can count down a latch, but a task's result comes from a worker. A worker that waits
// for a task may well wait for its own pool.
bool MayComplete(const PlacedThread& one, const PlacedThread& waiter) {
  const std::string& what = waiter.place->what;
  if (!absl::StrContains(what, "Future") && !what.ends_with("Task") && !what.ends_with("executor"))
    return true;
  return one.place->has(kInExecutor) &&
         (what != "FutureTask" || !waiter.place->has(kInExecutor) || one.pool == waiter.pool);
}

}  // namespace

std::vector<const PlacedThread*> FindSuspects(std::span<const PlacedThread* const> waiters,
                                              std::span<const PlacedThread* const> working) {
  const PlacedThread& first = *waiters.front();
  const Place& wait = *first.place;
  const auto select = [&](absl::FunctionRef<bool(const PlacedThread&)> fits) {
    std::vector<const PlacedThread*> found;
    for (const PlacedThread* one : working) {
      // Two threads can each wait for the other's class.
      const bool is_waiter =
          one->waiting_for == first.waiting_for && wait.state != ThreadState::kLock;
      if (!is_waiter && one != &first && fits(*one)) found.push_back(one);
    }
    return found;
  };
  if (first.span.state == JvmState::kInitializing) {
    return select([](const PlacedThread& one) {
      return HasMethod(one.place->stack, [](const Value& method) {
        return absl::StrContains(method.text(), ".<clinit>(");
      });
    });
  }
  // A lock that has an owner can be between two, and in a dump its waiters are not its holders.
  const bool is_lock = wait.state == ThreadState::kLock;
  if (is_lock && first.stayed.value_or(kLastingWait) < kLastingWait) return {};
  const absl::flat_hash_set<Value> takers =
      wait.state != ThreadState::kFuture ? MethodsThatTake(waiters) : absl::flat_hash_set<Value>();
  std::vector<const PlacedThread*> found = select([&](const PlacedThread& one) {
    if (one.waiting_for == first.waiting_for || (is_lock && one.place->state == ThreadState::kLock))
      return false;
    return HasMethod(one.place->path,
                     [&](const Value& method) { return takers.contains(method); }) ||
           (!wait.users.empty() && HasMethod(one.place->stack, [&](const Value& method) {
             return method.text().starts_with(wait.users);
           }));
  });
  if (!found.empty() || (is_lock && !absl::StrContains(wait.what, "ReadWriteLock"))) return found;
  // Whoever took it last has not moved since the waiters came.
  int64_t longest = kLastingWait;
  for (const PlacedThread* waiter : waiters)
    longest = std::max(longest, waiter->stayed.value_or(0) - kLastingWait);
  // Only the end of a chain is taken on so little evidence, or unrelated waits would form cycles.
  const auto is_stuck = [&](const PlacedThread& one) {
    const Place& place = *one.place;
    return place.has_own_code && !IsInMainItself(place) &&
           (place.state == ThreadState::kIo || place.state == ThreadState::kSleep) &&
           one.stayed.value_or(longest) >= longest &&
           (wait.state != ThreadState::kFuture || MayComplete(one, first));
  };
  // A loop that sleeps between its jobs is at one place for long too, so it is the last resort.
  found = select([&](const PlacedThread& one) {
    return is_stuck(one) && (one.place->handles_work() || one.place->state != ThreadState::kSleep);
  });
  return found.empty() ? select(is_stuck) : found;
}

}  // namespace jfrview
