#include "query/threads/wait_graph.h"

#include <map>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/lists.h"
#include "query/threads/suspects.h"
#include "query/values/call_path.h"

namespace jfrview {
namespace {

using Members = std::vector<const PlacedThread*>;

// Deeper chains go on as trees of their own.
constexpr int kDeepestBlocking = 12;
// Looking for suspects goes through all threads.
constexpr size_t kMostSearches = 100;

std::string GroupKey(const PlacedThread& one) {
  return fmt::format("{}\n{}\n{}", one.pool.text(), FormatPath(one.place->path, one.place->call),
                     one.waiting_for.text());
}

ThreadGroup GroupOf(const Members& members) {
  ThreadGroup group;
  for (const PlacedThread* one : members) {
    if (group.first == nullptr || one->stayed > group.first->stayed) group.first = one;
    group.count += one->span.weight;
  }
  return group;
}

// The largest first.
std::vector<Members> Grouped(const Members& threads) {
  std::map<std::string, Members> by_key;
  absl::flat_hash_set<const PlacedThread*> seen;
  for (const PlacedThread* one : threads) {
    if (seen.insert(one).second) by_key[GroupKey(*one)].push_back(one);
  }
  std::vector<Members> groups;
  groups.reserve(by_key.size());
  for (auto& [key, members] : by_key) groups.push_back(std::move(members));
  StableSortBy<std::greater<>>(groups, [](const Members& members) {
    const ThreadGroup group = GroupOf(members);
    return std::pair(group.count, group.first->stayed);
  });
  return groups;
}

struct Resource {
  Members waiters;
  // The first is of the largest group, and is the one that the trees follow.
  Members holders;
  bool is_certain = false;
  bool is_in_cycle = false;
  bool is_shown = false;
};

class WaitGraph {
 public:
  explicit WaitGraph(std::span<const PlacedThread> threads) {
    absl::flat_hash_map<int64_t, const PlacedThread*> by_id;
    for (const PlacedThread& one : threads) {
      by_id[one.span.id] = &one;
      if (one.span.carried_id != 0) by_id[one.span.carried_id] = &one;
      if (one.place->state != ThreadState::kIdle) working_.push_back(&one);
    }
    by_id.erase(0);
    for (const PlacedThread* one : working_) {
      if (one->place->state == ThreadState::kRunning || one->place->state == ThreadState::kSleep)
        continue;
      // Each future is another, and a dump does not say who holds a lock. Their sites tell them
      // apart.
      const bool is_by_site =
          one->span.holder_id == 0 &&
          (one->place->state == ThreadState::kFuture || one->place->state == ThreadState::kLock);
      Resource& resource = resources_[{std::string(one->waiting_for.text()), one->span.holder_id,
                                       std::string(is_by_site ? one->place->site.text() : "")}];
      resource.waiters.push_back(one);
      awaited_[one] = &resource;
      resource.is_certain = one->span.holder_id != 0 || one->place->state == ThreadState::kIo;
      if (const PlacedThread* holder = by_id[one->span.holder_id]) resource.holders = {holder};
    }
    AddSuspects();
    for (auto& [key, resource] : resources_) {
      if (!resource.holders.empty()) held_by_[resource.holders.front()].push_back(&resource);
    }
  }

  std::vector<Blocking> Rows() && {
    std::vector<Blocking> rows;
    AddTrees(OneOfEachCycle(), rows);
    for (bool is_new = true; is_new;) {
      std::vector<Resource*> roots;
      for (auto& [key, resource] : resources_) {
        const Resource* next = Next(resource);
        if (!resource.is_shown && (next == nullptr || next->is_shown)) roots.push_back(&resource);
      }
      is_new = !roots.empty();
      AddTrees(roots, rows);
    }
    return rows;
  }

  absl::flat_hash_map<const PlacedThread*, Holder> Holders() && {
    OneOfEachCycle();
    absl::flat_hash_map<const PlacedThread*, Holder> holders;
    for (const auto& [waiter, resource] : awaited_) {
      if (!resource->holders.empty())
        holders[waiter] = {resource->holders.front(), resource->is_certain, resource->is_in_cycle};
    }
    return holders;
  }

 private:
  void AddSuspects() {
    std::vector<Resource*> open;
    for (auto& [key, resource] : resources_) {
      if (!resource.is_certain) open.push_back(&resource);
    }
    StableSortBy<std::greater<>>(open, [](const Resource* one) { return one->waiters.size(); });
    open.resize(std::min(open.size(), kMostSearches));
    for (Resource* resource : open) {
      for (const Members& group : Grouped(FindSuspects(resource->waiters, working_)))
        AddAll(resource->holders, group);
    }
  }

  // What its holder waits for.
  Resource* Next(const Resource& resource) const {
    const auto next =
        resource.holders.empty() ? awaited_.end() : awaited_.find(resource.holders.front());
    return next != awaited_.end() ? next->second : nullptr;
  }

  std::vector<Resource*> OneOfEachCycle() {
    std::vector<Resource*> starts;
    absl::flat_hash_map<const Resource*, const Resource*> reached_from;
    for (auto& [key, origin] : resources_) {
      Resource* at = &origin;
      while (at != nullptr && reached_from.try_emplace(at, &origin).second) at = Next(*at);
      if (at == nullptr || reached_from[at] != &origin) continue;
      // Alike cycles then start alike, and share their rows.
      Resource*& start = starts.emplace_back(at);
      for (; !at->is_in_cycle; at = Next(*at)) {
        at->is_in_cycle = true;
        if (GroupKey(*at->holders.front()) < GroupKey(*start->holders.front())) start = at;
      }
    }
    return starts;
  }

  // Of resources whose rows would look the same.
  static std::vector<std::vector<Resource*>> Alike(const std::vector<Resource*>& resources) {
    std::map<std::pair<std::string_view, std::string>, std::vector<Resource*>> by_key;
    for (Resource* one : resources) {
      one->is_shown = true;
      by_key[{one->waiters.front()->waiting_for.text(),
              one->holders.empty() ? "" : GroupKey(*one->holders.front())}]
          .push_back(one);
    }
    std::vector<std::vector<Resource*>> classes;
    classes.reserve(by_key.size());
    for (auto& [key, alike] : by_key) classes.push_back(std::move(alike));
    return classes;
  }

  static bool IsWorthShowing(const std::vector<Blocking>& tree) {
    return std::ranges::any_of(tree, [](const Blocking& row) {
      const PlacedThread* waiter = row.waiters.first;
      if (waiter == nullptr || !waiter->is_selected) return false;
      return waiter->stayed.value_or(kLastingWait) >= kLastingWait ||
             waiter->place->state == ThreadState::kLock ||
             waiter->place->state == ThreadState::kPool;
    });
  }

  void AddTrees(const std::vector<Resource*>& roots, std::vector<Blocking>& rows) {
    std::multimap<int64_t, std::vector<Blocking>, std::greater<>> by_waiters;
    for (const std::vector<Resource*>& alike : Alike(roots)) {
      std::vector<Blocking> tree;
      AddRows(alike, 0, tree);
      int64_t waiters = 0;
      for (const Blocking& row : tree) waiters += row.waiters.count;
      if (IsWorthShowing(tree)) by_waiters.emplace(waiters, std::move(tree));
    }
    for (const auto& [waiters, tree] : by_waiters) AddAll(rows, tree);
  }

  void AddRows(const std::vector<Resource*>& alike, int depth, std::vector<Blocking>& rows) {
    constexpr size_t kMostSuspectGroups = 4;
    Members waiters;
    Members holders;
    for (const Resource* one : alike) {
      AddAll(waiters, one->waiters);
      AddAll(holders, one->holders);
    }
    const std::vector<Members> holder_groups = Grouped(holders);
    const PlacedThread& any = *waiters.front();
    Blocking row{.depth = depth,
                 .holders = holder_groups.empty() ? ThreadGroup() : GroupOf(holder_groups.front()),
                 .remote = any.place->state == ThreadState::kIo ? EndpointText(any.span) : "",
                 .resource = any.waiting_for,
                 .is_certain = alike.front()->is_certain};
    for (const Members& group : Grouped(waiters)) {
      std::vector<Resource*> held;
      row.waiters = GroupOf(group);
      row.is_in_cycle = false;
      for (const PlacedThread* one : group) {
        for (Resource* resource : held_by_[one]) {
          row.is_in_cycle |= resource->is_in_cycle;
          if (!resource->is_shown && depth < kDeepestBlocking) held.push_back(resource);
        }
      }
      rows.push_back(row);
      for (const std::vector<Resource*>& next : Alike(held)) AddRows(next, depth + 1, rows);
    }
    row.waiters = {};
    row.is_in_cycle = false;
    for (size_t i = 1; i < std::min(holder_groups.size(), kMostSuspectGroups); ++i) {
      row.holders = GroupOf(holder_groups[i]);
      rows.push_back(row);
    }
  }

  Members working_;
  // By what is waited for, the id of its holder, and a site.
  std::map<std::tuple<std::string, int64_t, std::string>, Resource> resources_;
  absl::flat_hash_map<const PlacedThread*, Resource*> awaited_;
  absl::flat_hash_map<const PlacedThread*, std::vector<Resource*>> held_by_;
};

}  // namespace

absl::flat_hash_map<const PlacedThread*, Holder> FindHolders(
    std::span<const PlacedThread> threads) {
  return WaitGraph(threads).Holders();
}

std::vector<Blocking> FindBlockings(std::span<const PlacedThread> threads) {
  return WaitGraph(threads).Rows();
}

}  // namespace jfrview
