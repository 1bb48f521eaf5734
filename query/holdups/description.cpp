#include "query/holdups/description.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "query/values/call_path.h"
#include "query/values/episodes.h"
#include "query/values/value_format.h"
#include "query/waits/thread_rows.h"

namespace jfrview {
namespace {

std::string WithArticle(std::string_view what) {
  if (what.empty() || what.starts_with("room")) return std::string(what);
  for (const std::string_view start :
       {"monitor ", "initialization", "read lock", "write lock", "end of"}) {
    if (what.starts_with(start)) return fmt::format("the {}", what);
  }
  const bool has_vowel = absl::StrContains("aeioAEIO", what.front()) || what.starts_with("HTTP");
  return fmt::format("{} {}", has_vowel ? "an" : "a", what);
}

// Counted at one moment, unlike an average.
bool IsCounted(const Party& party) { return party.stayed.has_value(); }
bool IsOne(const Party& party) { return IsCounted(party) && party.threads == 1; }

std::string SubjectOf(const Party& party) {
  const ThreadSpan& span = party.example;
  const bool is_virtual = span.is_virtual || span.carried_id != 0;
  if (IsOne(party)) {
    return fmt::format("the {}thread {}", is_virtual ? "virtual " : "",
                       (span.carried_id != 0 ? span.carried : span.thread).text());
  }
  const std::string count = IsCounted(party) ? fmt::format("{:.0f}", party.threads)
                                             : fmt::format("{:.1f}", party.threads);
  if (is_virtual) return count + " virtual threads";
  const Value pool = PoolValue(span);
  return pool.is_null() || party.has_other_pools
             ? count + " threads"
             : fmt::format("{} threads of {}", count, pool.text());
}

std::string SiteOf(const Party& party) {
  const Place& place = party.place;
  if (place.site.is_null()) return "the JDK's code";
  return FormatPath(PathValue({party.caller.is_null() ? place.site : party.caller, place.site})) +
         (party.has_other_paths ? " and elsewhere" : "");
}

std::string ActivityOf(const Party& party) {
  const Place& place = party.place;
  if (place.state == ThreadState::kRunning) return "running";
  std::string text = "waiting for " + WithArticle(place.what.empty() ? "signal" : place.what);
  if (place.state == ThreadState::kSleep) text = "sleeping";
  if (const std::string endpoint = EndpointText(party.example);
      place.state == ThreadState::kIo && !endpoint.empty())
    text += (place.what.ends_with("read") ? " from " : " to ") + endpoint;
  return party.example.carried_id != 0 ? text + " while pinned" : text;
}

// "4 threads of http-* have been in OrderDao.place for 15 s, waiting for a socket read from
// db:5432"
std::string ClauseOf(const Party& party) {
  if (!party.is_stuck()) {
    return fmt::format("on average {} were in {}, {}", SubjectOf(party), SiteOf(party),
                       ActivityOf(party));
  }
  return fmt::format("{} {} been in {} for {}{}, {}", SubjectOf(party),
                     IsOne(party) ? "has" : "have", SiteOf(party), IsOne(party) ? "" : "up to ",
                     FormatDuration(*party.stayed), ActivityOf(party));
}

std::string ClauseOfWaiters(std::span<const Party> waiters) {
  constexpr size_t kMostNamed = 3;
  return absl::StrJoin(waiters.first(std::min(waiters.size(), kMostNamed)), " and ",
                       [](std::string* out, const Party& party) {
                         *out += fmt::format(
                             "{}{} {} for {} in {}", IsCounted(party) ? "" : "on average ",
                             SubjectOf(party),
                             IsOne(party) ? "waits" : (IsCounted(party) ? "wait" : "waited"),
                             WithArticle(party.place.what), SiteOf(party));
                       });
}

std::string Sentence(std::string clause) {
  clause.front() = absl::ascii_toupper(clause.front());
  return clause + ".";
}

std::string StoryOf(const Holdup& holdup) {
  const Party& root = holdup.root;
  if (holdup.waiters.empty()) return Sentence(ClauseOf(root));
  const std::string waiters = ClauseOfWaiters(holdup.waiters);
  if (holdup.is_cycle) {
    const std::string_view holder = root.example.holder.text();
    return Sentence(fmt::format("{}{}, in a cycle of waits. In all, {}", ClauseOf(root),
                                holder.empty() ? "" : fmt::format(" that {} holds", holder),
                                waiters));
  }
  if (root.place.state == ThreadState::kIdle) {
    return fmt::format(
        "{} The thread {} holds it but is idle, so it has probably never released it.",
        Sentence(waiters), root.example.thread.text());
  }
  if (root.is_stuck() || root.is_excess)
    return Sentence(fmt::format("{}, {}because {}", waiters, holdup.is_certain ? "" : "probably ",
                                ClauseOf(root)));
  return fmt::format("{} Those that {} it were mostly in {}, {}.", Sentence(waiters),
                     holdup.is_certain ? "held" : "probably held", SiteOf(root), ActivityOf(root));
}

}  // namespace

std::string ResourceOf(const Party& party) {
  const std::string endpoint = EndpointText(party.example);
  return party.place.state == ThreadState::kIo && !endpoint.empty() ? endpoint
                                                                    : WithArticle(party.place.what);
}

std::string Describe(const Holdup& holdup) {
  constexpr size_t kMostTakers = 4;
  const Party& root = holdup.root;
  std::string text = StoryOf(holdup);
  if (root.usual_threads && !root.is_stuck()) {
    text += *root.usual_threads < 0.05
                ? " Before, hardly any thread waited there."
                : fmt::format(" Before, the average was {:.1f}.", *root.usual_threads);
  }
  if (root.fills_pool && root.threads > 1 && root.example.carried_id == 0 &&
      !root.has_other_pools && root.place.state != ThreadState::kIdle &&
      root.place.has(kInExecutor) && !root.place.has(kInRequest))
    text += " Their executor has no idle thread.";
  const bool is_leak =
      root.place.state == ThreadState::kPool && !root.place.what.starts_with("room");
  if (is_leak) text += " No thread was seen using one, so some were probably never given back.";
  if ((is_leak || (root.place.state == ThreadState::kIdle && !holdup.waiters.empty())) &&
      !holdup.takers.empty()) {
    text += fmt::format(
        " The methods that take it include {}.",
        absl::StrJoin(std::span(holdup.takers).first(std::min(holdup.takers.size(), kMostTakers)),
                      ", ", [](std::string* out, const Value& path) { *out += FormatPath(path); }));
  }
  return text;
}

std::string Describe(const StoppedWork& work) {
  return fmt::format("The {} {} had work for {}, and then {}.",
                     work.has_died ? "thread" : "threads of", work.pool,
                     FormatDuration((work.stopped - work.began) * kNanosInSecond),
                     work.has_died ? "ended, while other threads go on working"
                                   : "stopped. That is expected if no more work has come");
}

}  // namespace jfrview
