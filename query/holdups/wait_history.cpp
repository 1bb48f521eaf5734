#include "query/holdups/wait_history.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "query/threads/recent_spans.h"
#include "query/values/call_path.h"
#include "query/values/java_names.h"
#include "query/waits/agent_spans.h"
#include "query/waits/dump_spans.h"
#include "query/waits/event_spans.h"
#include "query/waits/resource_tables.h"

namespace jfrview {
namespace {

constexpr std::string_view kEndedWaits[] = {
    "jdk.JavaMonitorEnter", "jdk.ThreadPark", "jdk.JavaMonitorWait",
    "jdk.ThreadSleep",      "jdk.SocketRead", "jdk.SocketWrite",
    "jdk.FileRead",         "jdk.FileWrite",  "jdk.FileForce"};
// In seconds: what a wait is taken to last if only one round has seen it.
constexpr double kBriefWait = 0.005;
constexpr size_t kMostApproaches = 32;

// The sampler can see the poll of a socket where JFR records its read.
std::string KindOfWait(const Place& place) {
  return place.state == ThreadState::kIo ? place.what.substr(0, place.what.find(' ')) : place.what;
}

bool IsPinned(const ThreadSpan& span) { return span.carried_id != 0; }

class HistoryReader {
 public:
  explicit HistoryReader(const ThreadData& data)
      : data_(data), history_{Seconds(data.window)}, places_(data.decoding.own_code) {}

  StatusOr<AllWaits> Read() && {
    Notes ignored;
    const auto forget = [this] { places_.Forget(); };
    const std::vector<size_t> chunks =
        data_.ChunksOf(data_.samples, data_.window.start, data_.window.end);
    history_.is_from_agent = !chunks.empty();
    if (history_.is_from_agent) {
      end_of_samples_ = data_.samples.chunks[chunks.back()].end();
      RETURN_IF_ERROR(ReadListeningPorts());
      const auto add = [this](const ThreadSpan& span) { AddSampled(span); };
      ASSIGN_OR_RETURN(const std::vector<SampledRound> rounds,
                       ReadAgentSpans(data_, chunks, {add, forget, ignored}));
      for (const SampledRound& round : rounds) history_.rounds.push_back(round.time);
    } else {
      const auto add = [this](const ThreadSpan& span) { AddDumped(span); };
      ASSIGN_OR_RETURN(history_.rounds, ReadDumpSpans(data_, {add, forget, ignored}));
    }
    std::ranges::sort(history_.rounds);
    history_.end_of_events = static_cast<int>(At(EndOfData(data_.recording.chunks)));
    const auto add = [this](const ThreadSpan& span) { AddRecorded(span); };
    RETURN_IF_ERROR(ReadEndedWaits(data_, kEndedWaits, {add, forget, ignored}));
    return std::move(history_);
  }

 private:
  double At(int64_t time) const { return history_.seconds.At(time); }
  static double SecondsBetween(int64_t from, int64_t to) {
    return static_cast<double>(Distance(to, from)) / 1e9;
  }

  Status ReadListeningPorts() {
    ASSIGN_OR_RETURN(const ComputedTable process, ComputeProcess(data_));
    for (const std::vector<Value>& row : process.table.rows) {
      for (const std::string_view word : absl::StrSplit(row.back().text(), ' ')) {
        if (int port = 0; absl::SimpleAtoi(word, &port)) history_.listening_ports.insert(port);
      }
    }
    return OkStatus();
  }

  // What a kind of span counts for.
  using Targets = std::vector<std::pair<WaitHistory*, Approach*>>;

  Approach& ApproachOf(std::map<std::string, Approach>& approaches, const std::string& name,
                       const ThreadSpan& span, const Place& place) {
    if (approaches.size() >= kMostApproaches && !approaches.contains(name)) {
      approaches.erase(std::ranges::min_element(
          approaches, {}, [](const auto& one) { return one.second.time.total(); }));
      has_dropped_approach_ = true;
    }
    const auto [known, is_new] = approaches.try_emplace(name);
    Approach& approach = known->second;
    if (is_new || EndpointText(approach.example).empty()) {
      approach.place = place;
      approach.example = span;
      approach.place.stack = approach.example.stack = {};
    }
    return approach;
  }

  Targets TargetsOf(const ThreadSpan& span, const Place& place) {
    const std::string approach = FormatPath(place.path, place.call);
    if (const Items path = place.path.items(); path.size() > 1)
      history_.callers[std::string(place.site.text())].emplace(path[path.size() - 2].text());
    if (span.port != 0 && history_.IsOwnClient(span, place))
      history_.paths_to_own_ports.insert(FormatPath(place.path));
    Targets targets;
    using enum WaitKey::Scope;
    for (const WaitKey::Scope scope : {kPath, kSite, kResource}) {
      const std::optional<WaitKey> key = WaitKey::Of(scope, span, place);
      if (!key) continue;
      WaitHistory& wait = history_.waits[*key];
      wait.pools.emplace(PoolValue(span).text());
      wait.has_virtual_threads |= span.is_virtual;
      targets.emplace_back(&wait, &ApproachOf(wait.approaches, approach, span, place));
    }
    return targets;
  }

  // `age` is how long its wait has lasted by the end of the span.
  void Count(const Targets& targets, const ThreadSpan& span, WaitHistory::Load WaitHistory::* load,
             double age) const {
    const double from = At(span.from);
    const double to = At(span.to);
    const auto weight = static_cast<double>(span.weight);
    const int64_t since = std::min(span.since.value_or(span.from), span.from);
    for (const auto& [wait, approach] : targets) {
      (wait->*load).threads.Add(from, to, weight);
      (wait->*load).delay.Add(from, to, weight * age);
      // The earlier spans of the wait knew of only so much of it.
      if (since < span.from)
        (wait->*load).delay.Add(At(since), from, weight * (age - SecondsBetween(since, span.from)));
      approach->time.Add(from, to, weight);
    }
  }

  bool Counts(const ThreadSpan& span, const Place& place) const {
    return !place.site.is_null() && At(span.to) > At(span.from);
  }

  void AddWait(const ThreadSpan& span, const Place& place, WaitHistory::Load WaitHistory::* load,
               double age) {
    if (Counts(span, place)) Count(TargetsOf(span, place), span, load, age);
  }

  void AddSampled(const ThreadSpan& span) {
    if (!IsOfApplication(span)) return;
    const Place& place = places_.Of(span);
    const std::pair time(At(span.from), At(span.to));
    PoolHistory& pool = history_.pools[std::string(PoolValue(span).text())];
    AddCpuTime(span, history_.seconds, pool.cpu);
    AddCpuTime(span, history_.seconds, history_.cpu);
    pool.threads.Add(time.first, time.second, 1);
    if (place.state == ThreadState::kIdle || place.state == ThreadState::kSleep)
      pool.resting.Add(time.first, time.second, 1);
    if (place.has_own_code) {
      ApproachOf(pool.places, FormatPath(place.path), span, place)
          .time.Add(time.first, time.second, static_cast<double>(span.weight));
    }
    const bool is_idle = place.state == ThreadState::kIdle;
    const bool listens = span.is_unasked && place.what.ends_with("read") && !place.handles_work() &&
                         !place.has(kInDatabaseClient | kInOtherClient);
    // A client gets the end of a long answer unasked too.
    if ((is_idle && span.is_inbound) || (listens && span.last_seen > span.since))
      serving_sites_.emplace(place.site.text());
    if (listens) return;
    // A call that does not block is work.
    if (place.state == ThreadState::kRunning || span.state == JvmState::kInNative ||
        (is_idle && (!place.has_own_code || place.has(kListens) || span.is_inbound)))
      return;
    const int64_t since = span.since.value_or(span.from);
    const bool has_lasted = span.last_seen > since || (span.continues && span.to < end_of_samples_);
    AddWait(span, place, &WaitHistory::sampled,
            has_lasted ? SecondsBetween(since, span.to) : kBriefWait);
  }

  // Dumps are far apart, so only a thread that has not moved between two counts.
  void AddDumped(ThreadSpan span) {
    const Place& place = places_.Of(span);
    if (!span.since || *span.since >= span.from || place.state == ThreadState::kRunning ||
        place.state == ThreadState::kIdle)
      return;
    span.from = std::max(*span.since, std::exchange(dumped_up_to_[span.id], span.to));
    AddWait(span, place, &WaitHistory::sampled, SecondsBetween(*span.since, span.to));
  }

  void AddRecorded(const ThreadSpan& span) {
    const Place& place = places_.Of(span);
    if (place.state == ThreadState::kIdle || place.state == ThreadState::kRunning ||
        !Counts(span, place))
      return;
    if (std::exchange(has_dropped_approach_, false)) recent_.Clear();
    std::optional<Targets>& targets = recent_.Of(span, place);
    if (!targets) targets = TargetsOfRecorded(span, place);
    Count(*targets, span, &WaitHistory::recorded, SecondsBetween(span.from, span.to));
  }

  Targets TargetsOfRecorded(const ThreadSpan& span, const Place& known) {
    constexpr int64_t kFirstPortOfClients = 32768;
    // JDK 25 leaves the frames of the call itself out.
    std::optional<Place> named;
    if (known.what.starts_with("native"))
      named.emplace(known).what = span.port != 0 ? "socket call" : "file call";
    const Place& place = named ? *named : known;
    // JFR does not say which side has connected. A server that waits for a client is well.
    if (span.port != 0 && place.what != "socket write" && !place.handles_work() &&
        !place.has(kInDatabaseClient | kInOtherClient) &&
        (history_.is_from_agent ? serving_sites_.contains(place.site.text())
                                : span.port >= kFirstPortOfClients))
      return {};
    return TargetsOf(span, place);
  }

  const ThreadData& data_;
  AllWaits history_;
  Places places_;
  RecentSpans<Targets> recent_;
  bool has_dropped_approach_ = false;
  int64_t end_of_samples_ = 0;
  absl::flat_hash_set<std::string> serving_sites_;
  absl::flat_hash_map<int64_t, int64_t> dumped_up_to_;
};

}  // namespace

std::optional<WaitKey> WaitKey::Of(Scope scope, const ThreadSpan& span, const Place& place) {
  WaitKey key{scope, "", place.state, KindOfWait(place), IsPinned(span)};
  // Sleeps have nothing in common but a helper.
  if (scope != Scope::kPath && place.state >= ThreadState::kSleep) return std::nullopt;
  if (scope != Scope::kResource) {
    key.where = scope == Scope::kSite
                    ? std::string(place.site.text())
                    : fmt::format("{} {}", FormatPath(place.path), span.is_inbound ? 0 : span.port);
    return key;
  }
  if (place.state == ThreadState::kLock || place.state == ThreadState::kPool ||
      place.has(kLooksUpName))
    return key;
  if (place.state != ThreadState::kIo || span.port == 0 || span.is_inbound) return std::nullopt;
  // By the port alone, since JFR has a name where the sampler has an address.
  key.what = fmt::format("socket {}", span.port);
  return key;
}

const Approach& WaitHistory::MainApproach(int first, int end) const {
  constexpr int kBefore = 10;
  const auto growth = [&](const auto& one) {
    const Series& time = one.second.time;
    return time.Sum(first, end) / (end - first) - 0.9 * time.Sum(first - kBefore, first) / kBefore;
  };
  return std::ranges::max_element(approaches, {}, growth)->second;
}

bool AllWaits::IsOwnClient(const ThreadSpan& span, const Place& place) const {
  if (place.state != ThreadState::kIo || span.is_inbound || place.has(kInRequest | kOnEventLoop))
    return false;
  if (span.port == 0) return paths_to_own_ports.contains(FormatPath(place.path));
  const std::string_view host = span.address.text();
  return listening_ports.contains(span.port) &&
         (host.starts_with("127.") || host == "localhost" || host == "0:0:0:0:0:0:0:1");
}

Value AllWaits::CallerOfHelper(const Place& place) const {
  constexpr std::string_view kWords[] = {"sleep",  "pause",   "nap",  "delay", "wait",    "await",
                                         "borrow", "acquire", "conn", "query", "execute", "retry"};
  const Items path = place.path.items();
  if (path.size() < 2 || absl::StrContains(path[path.size() - 2].text(), ".lambda$")) return {};
  const std::string name = absl::AsciiStrToLower(ShortMethodName(place.site.text()));
  const std::string_view method = std::string_view(name).substr(name.rfind('.') + 1);
  const auto known = callers.find(std::string(place.site.text()));
  const bool is_helper =
      (known != callers.end() && known->second.size() > 1) ||
      std::ranges::any_of(kWords, [&](std::string_view word) { return method.starts_with(word); });
  return is_helper ? path[path.size() - 2] : Value();
}

StatusOr<AllWaits> ReadAllWaits(const ThreadData& data) { return HistoryReader(data).Read(); }

bool IsPoolOfCarriers(std::string_view pool) {
  return pool.starts_with("ForkJoinPool-") && absl::StrContains(pool, "-worker-");
}

}  // namespace jfrview
