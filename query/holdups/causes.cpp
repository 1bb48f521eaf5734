#include "query/holdups/causes.h"

#include <ranges>

#include "base/lists.h"
#include "query/holdups/moments.h"
#include "query/values/call_path.h"
#include "query/values/episodes.h"

namespace jfrview {
namespace {

// Each can cost a pass over a chunk of samples.
constexpr std::ptrdiff_t kMostExcesses = 60;

bool WaitsAt(const PlacedThread& one, const WaitKey& key) {
  return one.place->state == key.state && key == WaitKey::Of(key.scope, one.span, *one.place);
}

bool WaitsForThread(const Place& place) {
  return place.state == ThreadState::kLock || place.state == ThreadState::kPool ||
         place.state == ThreadState::kFuture;
}

// It and those that do the same at that moment. `is_alike` tells them.
Party PartyAt(const Moment& moment, const PlacedThread& one,
              absl::FunctionRef<bool(const PlacedThread&)> is_alike) {
  Party party{*one.place, one.span};
  party.fills_pool = !one.span.is_virtual;
  for (const PlacedThread& other : moment.threads) {
    if (is_alike(other)) {
      party.threads += static_cast<double>(other.span.weight);
      party.stayed = std::max(party.stayed, other.stayed);
      party.has_other_pools |= other.pool != one.pool;
      party.has_other_paths |= other.place->path != one.place->path;
    } else if (other.pool == one.pool && other.place->state == ThreadState::kIdle) {
      party.fills_pool = false;
    }
  }
  return party;
}

Party GroupAt(const Moment& moment, const PlacedThread& one) {
  return PartyAt(moment, one, [&](const PlacedThread& other) {
    return other.place->path == one.place->path && other.waiting_for == one.waiting_for &&
           other.pool == one.pool && other.place->state == one.place->state;
  });
}

bool IsSameWait(const Party& a, const Party& b) {
  if (a.place.state != b.place.state || a.is_own_client != b.is_own_client ||
      (a.example.port != 0 && b.example.port != 0 && a.example.port != b.example.port &&
       !a.example.is_inbound))
    return false;
  const auto resource_of = [](const Party& party) {
    return WaitKey::Of(WaitKey::Scope::kResource, party.example, party.place);
  };
  const std::optional<WaitKey> resource = resource_of(a);
  // All of a class's locks have one name.
  // All sleeps can go through one helper, and so can all waits for futures.
  return (a.place.state >= ThreadState::kFuture ? a.place.path == b.place.path
                                                : a.place.site == b.place.site) ||
         (resource && a.place.state != ThreadState::kLock && resource == resource_of(b));
}

bool Overlap(const Holdup& a, const Holdup& b) { return a.first < b.end && b.first < a.end; }

class CauseFinder {
 public:
  CauseFinder(const ThreadData& data, const AllWaits& history)
      : history_(history), moments_(data, history) {}

  // Empty if it proves harmless.
  StatusOr<std::optional<Holdup>> Trace(const Excess& excess) {
    const Approach& approach = excess.wait->MainApproach(excess.first, excess.end);
    Holdup holdup{.root = {approach.place, approach.example, excess.threads, excess.usual_threads},
                  .is_minor = excess.is_minor,
                  .first = excess.first,
                  .end = excess.end,
                  .is_ongoing = excess.is_ongoing};
    holdup.root.has_other_pools = excess.wait->pools.size() > 1;
    holdup.root.has_other_paths =
        std::ranges::any_of(excess.wait->approaches, [&](const auto& one) {
          return one.second.place.path != approach.place.path &&
                 one.second.time.Sum(excess.first, excess.end) >
                     0.1 * excess.threads * (excess.end - excess.first);
        });
    ASSIGN_OR_RETURN(const std::vector<const Moment*> moments,
                     moments_.LastIn(excess.first, excess.is_ongoing ? history_.seconds.count()
                                                                     : excess.end - 1));
    const std::optional<Chain> chain = Vote(excess, approach.place, moments);
    if (const PlacedThread* last =
            moments.empty() ? nullptr : WaiterAt(*moments.back(), excess, approach.place)) {
      const Party now = PartyAt(*moments.back(), *last,
                                [&](const PlacedThread& one) { return WaitsAt(one, *excess.key); });
      holdup.root.fills_pool = now.fills_pool;
      if (now.is_stuck() || (chain && GroupAt(*chain->moment, *chain->root).is_stuck()))
        holdup.root = now;
    }
    holdup.root.is_excess = true;
    holdup.root.is_own_client = history_.IsOwnClient(approach.example, approach.place);
    if (!chain || chain->root->place->state == ThreadState::kIdle) holdup.takers = TakersOf(excess);
    if (!chain) return holdup;
    // Threads that take turns at waiting for work.
    if (chain->root->place->state == ThreadState::kIdle &&
        chain->root->place->site == approach.place.site)
      return std::nullopt;
    holdup.waiters = {std::exchange(holdup.root, GroupAt(*chain->moment, *chain->root))};
    if (!holdup.root.is_stuck()) holdup.root.threads = 0;
    holdup.root.is_own_client = history_.IsOwnClient(chain->root->span, *chain->root->place);
    holdup.is_certain = chain->is_certain;
    holdup.is_cycle = chain->is_cycle && holdup.root.is_stuck();
    return holdup;
  }

 private:
  struct Chain {
    const Moment* moment = nullptr;
    const PlacedThread* root = nullptr;
    bool is_certain = true;
    bool is_cycle = false;
    int votes = 0;
  };

  static const PlacedThread* WaiterAt(const Moment& moment, const Excess& excess,
                                      const Place& usual) {
    const PlacedThread* best = nullptr;
    const auto rank = [&](const PlacedThread& one) {
      return std::pair(one.place->path == usual.path, one.stayed);
    };
    for (const PlacedThread& one : moment.threads) {
      if (WaitsAt(one, *excess.key) && (best == nullptr || rank(one) > rank(*best))) best = &one;
    }
    return best;
  }

  // A guess is wrong if its thread was at that place long before anybody had to wait.
  bool IsPlausible(const PlacedThread& suspect, int onset) const {
    constexpr int kLead = 20;
    if (suspect.place->has(kInRequest | kInDatabaseClient)) return true;
    if (!suspect.place->has(kInExecutor) && history_.IsOwnClient(suspect.span, *suspect.place))
      return false;
    if (history_.seconds.At(suspect.span.since.value_or(INT64_MAX)) < onset - kLead) return false;
    const auto wait = history_.waits.find(
        WaitKey::Of(WaitKey::Scope::kPath, suspect.span, *suspect.place).value_or(WaitKey()));
    return wait == history_.waits.end() || onset < kStuckAfter ||
           wait->second.sampled.threads.Sum(onset - kStuckAfter, onset - kStuckAfter / 2) <
               0.45 * kStuckAfter;
  }

  Chain Follow(const Moment& moment, const PlacedThread* at, int onset) const {
    Chain chain{&moment};
    std::vector<const PlacedThread*> seen;
    for (; !IsIn(seen, at) && seen.size() < 64; at = chain.root) {
      seen.push_back(at);
      const auto found = moment.holders.find(at);
      if (found == moment.holders.end() ||
          (!found->second.is_certain && !IsPlausible(*found->second.thread, onset)))
        return chain;
      chain.root = found->second.thread;
      chain.is_certain &= found->second.is_certain;
    }
    const auto start = std::ranges::find(seen, at);
    if (start == seen.end()) return chain;
    // The same thread stands for the cycle, wherever it was entered.
    chain.root = *std::ranges::min_element(start, seen.end(), {}, [](const PlacedThread* one) {
      return std::tuple(!one->place->has_own_code, one->place->site.text(), one->span.id);
    });
    chain.is_cycle = true;
    return chain;
  }

  // A lock or a connection changes hands, so this is where its holders mostly were.
  std::optional<Chain> Vote(const Excess& excess, const Place& usual,
                            std::span<const Moment* const> moments) const {
    if (!WaitsForThread(usual)) return std::nullopt;
    std::map<std::string, Chain> by_path;
    int seen = 0;
    int held = 0;
    for (const Moment* moment : moments) {
      const PlacedThread* waiter = WaiterAt(*moment, excess, usual);
      if (waiter == nullptr) continue;
      ++seen;
      Chain chain = Follow(*moment, waiter, excess.first);
      if (chain.root == nullptr) continue;
      ++held;
      Chain& known = by_path[FormatPath(chain.root->place->path)];
      chain.votes = known.votes + 1;
      known = chain;
    }
    if (held == 0 || 3 * held < seen) return std::nullopt;
    return std::ranges::max(by_path | std::views::values, {}, &Chain::votes);
  }

  static std::vector<Value> TakersOf(const Excess& excess) {
    std::vector<const Approach*> approaches;
    approaches.reserve(excess.wait->approaches.size());
    for (const auto& [name, one] : excess.wait->approaches) approaches.push_back(&one);
    StableSortBy<std::greater<>>(approaches, [](const Approach* one) { return one->time.total(); });
    std::vector<Value> takers;
    for (const Approach* one : approaches) {
      const std::vector<Value> path = one->place.path.items().ToVector();
      AddIfNew(takers,
               PathValue({path.end() - std::min<std::ptrdiff_t>(std::ssize(path), 2), path.end()}));
    }
    return takers;
  }

  const AllWaits& history_;
  Moments moments_;
};

void Absorb(Holdup&& other, Holdup& holdup) {
  // A waiter's excess says less of the root than its own does.
  if (other.root.is_excess && !holdup.root.is_excess) holdup.root = std::move(other.root);
  for (Party& party : other.waiters) {
    const auto known = std::ranges::find_if(holdup.waiters, [&](const Party& one) {
      return one.place.state == party.place.state && one.place.what == party.place.what;
    });
    if (known == holdup.waiters.end()) {
      holdup.waiters.push_back(std::move(party));
    } else if (party.threads > 1.1 * known->threads) {
      *known = std::move(party);
    }
  }
  if (other.takers.size() > holdup.takers.size()) holdup.takers = std::move(other.takers);
  holdup.is_certain &= other.is_certain;
  holdup.is_cycle |= other.is_cycle;
  holdup.is_minor &= other.is_minor;
  holdup.first = std::min(holdup.first, other.first);
  holdup.end = std::max(holdup.end, other.end);
  holdup.is_ongoing |= other.is_ongoing;
}

bool HasNoHolder(const Holdup& one) {
  return !one.is_cycle && one.root.is_excess && WaitsForThread(one.root.place);
}

// Where the graph names no holder, a fault that began just before is the likely cause.
void JoinByOnset(std::vector<Holdup>& all) {
  constexpr int kLead = 30;
  constexpr int kRounding = 3;
  for (size_t i = all.size(); i-- > 0;) {
    Holdup& effect = all[i];
    if (!HasNoHolder(effect)) continue;
    const auto cause = std::ranges::find_if(all, [&](const Holdup& one) {
      if (&one == &effect || !Overlap(one, effect)) return false;
      const auto is_same = [&](const Party& party) {
        return party.place.state == effect.root.place.state &&
               party.place.what == effect.root.place.what;
      };
      // Of two groups that wait for futures, the one in an executor has the work of the other.
      if (HasNoHolder(one) && is_same(one.root))
        return one.root.place.has(kInRequest) <= effect.root.place.has(kInRequest);
      return std::ranges::any_of(one.waiters, is_same) ||
             (effect.root.place.state != ThreadState::kLock && !HasNoHolder(one) && !one.is_minor &&
              !one.root.is_own_client && one.first >= effect.first - kLead &&
              one.first <= effect.first + kRounding);
    });
    if (cause == all.end()) continue;
    if (!HasNoHolder(*cause) ||
        (effect.root.place.state == ThreadState::kFuture && effect.root.place.has(kInRequest) &&
         !cause->root.place.has(kInRequest))) {
      effect.waiters.push_back(std::exchange(effect.root, {}));
      effect.takers.clear();
      effect.is_certain = effect.waiters.back().place.state == ThreadState::kLock;
    }
    Absorb(std::move(effect), *cause);
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

// The clients of a server in this JVM wait for whatever holds that up.
void JoinOwnClients(const AllWaits& history, std::vector<Holdup>& all) {
  for (size_t i = all.size(); i-- > 0;) {
    if (!all[i].root.is_own_client) continue;
    const auto cause = std::ranges::find_if(all, [&](const Holdup& one) {
      return !one.root.is_own_client && !one.is_minor && Overlap(one, all[i]);
    });
    if (cause == all.end()) continue;
    const Place& place = all[i].root.place;
    if (const Value caller = history.CallerOfHelper(place);
        place.site != cause->root.place.site || !caller.is_null())
      cause->client = caller.is_null() ? place.site : caller;
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace

bool Party::is_stuck() const { return stayed >= (kStuckAfter - 2) * kNanosInSecond; }

StatusOr<std::vector<Holdup>> FindHoldups(const ThreadData& data, const AllWaits& history,
                                          std::span<const Excess> excesses) {
  CauseFinder finder(data, history);
  std::vector<Holdup> all;
  std::vector<Excess> chosen(
      excesses.begin(),
      excesses.begin() + std::min<std::ptrdiff_t>(std::ssize(excesses), kMostExcesses));
  StableSortBy(chosen, [](const Excess& one) { return one.key->scope == WaitKey::Scope::kSite; });
  for (const Excess& excess : chosen) {
    ASSIGN_OR_RETURN(std::optional<Holdup> found, finder.Trace(excess));
    if (!found) continue;
    const auto known = std::ranges::find_if(all, [&](const Holdup& one) {
      return Overlap(one, *found) && IsSameWait(one.root, found->root);
    });
    // A site's excess can be the sum of two that have nothing to do with each other.
    if (excess.key->scope == WaitKey::Scope::kSite &&
        std::ranges::any_of(all, [&](const Holdup& one) {
          return Overlap(one, *found) && one.root.place.site == found->root.place.site;
        }))
      continue;
    if (known == all.end()) {
      all.push_back(*std::move(found));
    } else {
      Absorb(*std::move(found), *known);
    }
  }
  JoinByOnset(all);
  JoinOwnClients(history, all);
  for (Holdup& one : all) {
    StableSortBy<std::greater<>>(one.waiters, &Party::threads);
    one.root.caller = history.CallerOfHelper(one.root.place);
    for (Party& party : one.waiters) party.caller = history.CallerOfHelper(party.place);
  }
  return all;
}

}  // namespace jfrview
