// How many threads were in each kind of wait in each second of a window, and how much their pools
// worked.
#pragma once

#include <map>
#include <set>

#include "query/threads/places.h"
#include "query/waits/series.h"
#include "query/waits/thread_data.h"

namespace jfrview {

// A fault can be on one path through a shared helper, at one site that has many callers, or in one
// thing that many sites wait for, such as a port or a pool. So each wait counts for all three.
struct WaitKey {
  enum class Scope : uint8_t { kPath, kSite, kResource };

  // Empty for a resource that has no name.
  static std::optional<WaitKey> Of(Scope scope, const ThreadSpan& span, const Place& place);

  friend auto operator<=>(const WaitKey&, const WaitKey&) = default;

  Scope scope = Scope::kPath;
  // The path and the port, or the site.
  std::string where;
  ThreadState state = ThreadState::kIdle;
  std::string what;
  // The virtual threads keep their carriers meanwhile.
  bool is_pinned = false;
};

// One way by which threads came to a wait.
struct Approach {
  Place place;
  ThreadSpan example;
  Series time;
};

struct WaitHistory {
  // The one whose time grew the most in those seconds. There is at least one.
  const Approach& MainApproach(int first, int end) const;

  // The first is in threads. The second multiplies each thread by the length of its wait, so it
  // also grows where the same threads wait for longer.
  struct Load {
    Series threads;
    Series delay;
  };
  // The samples have all waits, and JFR has those that took long enough and have ended.
  Load sampled;
  Load recorded;
  std::set<std::string> pools;
  bool has_virtual_threads = false;
  std::map<std::string, Approach> approaches;
};

struct PoolHistory {
  Series cpu;
  Series threads;
  // Those that were idle or asleep.
  Series resting;
  // By path.
  std::map<std::string, Approach> places;
};

struct AllWaits {
  // A thread that calls a server in the same JVM, and serves no request itself, only shows what
  // that server does.
  bool IsOwnClient(const ThreadSpan& span, const Place& place) const;
  // Null unless the site has several callers, or is named like a helper. It then says little alone.
  Value CallerOfHelper(const Place& place) const;

  Seconds seconds;
  // The times at which all threads were seen, in order.
  std::vector<int64_t> rounds;
  bool is_from_agent = false;
  // Where JFR's events end, which can be before the samples do.
  int end_of_events = 0;
  std::map<WaitKey, WaitHistory> waits;
  std::map<std::string, PoolHistory> pools;
  // Of all the application's threads.
  Series cpu;
  // By the sites at which threads have waited.
  std::map<std::string, std::set<std::string>> callers;
  std::set<int64_t> listening_ports;
  // Those that have led to such a port, which the samples do not have for a virtual thread.
  std::set<std::string> paths_to_own_ports;
};

StatusOr<AllWaits> ReadAllWaits(const ThreadData& data);

// Whether it carries virtual threads.
bool IsPoolOfCarriers(std::string_view pool);

}  // namespace jfrview
