#include "query/holdups/excess.h"

#include <numeric>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/lists.h"
#include "query/values/episodes.h"
#include "query/values/java_names.h"

namespace jfrview {
namespace {

// In seconds.
constexpr int kSlidingWindow = 10;
constexpr int kShortestExcess = 8;
constexpr int kShortestBaseline = 8;
constexpr int kLongestBaseline = 120;
// A wait that is there by then has always been.
constexpr int kSettlingTime = 12;
// On average. It takes three threads, of which one is now and then between two waits.
constexpr double kCrowd = 2.4;

enum class Verdict : uint8_t { kUsual, kMinor, kFault };

double MeanOf(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) /
         static_cast<double>(std::max<size_t>(values.size(), 1));
}

// Of each four seconds, since a round of the sampler falls into only some seconds.
std::vector<double> SortedBlockMeans(std::span<const double> values) {
  constexpr size_t kBlock = 4;
  std::vector<double> means;
  for (; values.size() >= kBlock; values = values.first(values.size() - kBlock))
    means.push_back(MeanOf(values.last(kBlock)));
  std::ranges::sort(means);
  return means;
}

// Without the highest quarter, which may have the start of the fault or of the JVM.
double UsualOf(std::span<const double> values) {
  const std::vector<double> means = SortedBlockMeans(values);
  return MeanOf(std::span(means).first(means.size() - (means.size() + 2) / 4));
}

// Averages over some seconds.
struct WaitLevel {
  // The length of the wait that a waiting thread is in, in seconds.
  double duration() const { return threads > 0 ? delay / threads : 0; }

  double threads = 0;
  double delay = 0;
  // In cores, of the pools that wait there. It stands for the work that they get done.
  double cpu = 0;
};

// All that is known of one episode of one wait.
struct Circumstances {
  // Against thresholds.
  Verdict ByItself() const;
  // Against the time before.
  bool HasChanged() const;

  const WaitKey& key;
  const Approach& approach;
  int length = 0;
  WaitLevel now;
  std::optional<WaitLevel> before;
  bool was_working = false;
  // It began after the JVM had settled, or the data had begun.
  bool is_new = false;
  // Its threads were started with it, and so may be there to wait.
  bool has_new_threads = false;
  // Its pools had another place to wait for work.
  bool rested_elsewhere = false;
  bool fills_pools = false;

 private:
  const Place& place() const { return approach.place; }
  bool is_of_resource() const { return key.scope == WaitKey::Scope::kResource; }
  bool is_crowd() const { return now.threads >= kCrowd; }
  bool is_stuck() const { return now.duration() >= kStuckAfter && now.threads >= 0.8; }
  // Somebody needs the wait to end. Any other thread may be there to wait.
  bool is_awaited() const {
    return place().has(kInRequest | kInFinalizer | kInDatabaseClient | kLooksUpName) ||
           (place().state == ThreadState::kIo &&
            (place().has(kInJob) || place().what == "socket write"));
  }
  bool waits_for_work() const;
  Verdict OfSocket() const;
  Verdict OfSignal() const;
};

// In the loop of a worker itself, or in a helper that it sleeps with, and not in its work.
bool IsBetweenJobs(const Place& place) {
  const auto has = [](const Value& method, std::initializer_list<std::string_view> words) {
    const std::string name = absl::AsciiStrToLower(ShortMethodName(method.text()));
    return std::ranges::any_of(words, [&](auto word) { return absl::StrContains(name, word); });
  };
  Items path = place.path.items();
  while (path.size() > 1 && has(path.back(), {".sleep", ".pause", ".nap", ".delay", ".park"}))
    path = path.first(path.size() - 1);
  return path.size() <= 1 || has(path.back(), {".run", ".lambda$", "loop", ".poll", "idle",
                                               ".consume", ".work", ".next"});
}

Verdict Grade(bool is_fault, bool is_minor = false) {
  return is_fault ? Verdict::kFault : (is_minor ? Verdict::kMinor : Verdict::kUsual);
}

// A semaphore can count jobs as well as free places.
bool Circumstances::waits_for_work() const {
  return (key.state >= ThreadState::kSleep || key.what.starts_with("permit")) && !is_awaited() &&
         IsBetweenJobs(place());
}

Verdict Circumstances::OfSocket() const {
  const bool is_slow = now.duration() >= 0.25 && now.threads >= 0.5;
  if (approach.example.is_inbound) return Grade(is_slow && is_crowd() && is_stuck(), is_slow);
  // Listeners at one site each have a peer of their own.
  const bool is_many = is_crowd() && is_of_resource();
  const bool has_moved_in = is_new && !has_new_threads;
  const bool asks = is_awaited() || is_many || (has_moved_in && place().has(kInOtherClient));
  if (length < kShortestExcess)
    return Grade(asks && is_crowd() && now.duration() >= 3, asks && now.duration() >= 2);
  return Grade(is_slow && (asks || (has_moved_in && !is_stuck())), is_slow && has_moved_in);
}

// A future, a sleep, or an item of a pool or queue.
Verdict Circumstances::OfSignal() const {
  const bool is_long = now.duration() >= 0.5 && now.threads >= 0.8;
  if (key.state == ThreadState::kPool && !place().users.empty()) return Grade(is_long);
  // Where threads have always spent their spare time, they wait for longer when work gets less.
  if (!is_awaited() && before && before->threads >= now.threads / 2) return Verdict::kUsual;
  if (waits_for_work()) return Verdict::kUsual;
  if (key.state == ThreadState::kPool && !key.what.starts_with("room"))
    return Grade(is_long && (is_awaited() || is_crowd()) &&
                 (is_new || is_stuck() || length < 60 || !key.what.starts_with("item")));
  // Requests that have come and gone like that for a minute are a long poll.
  const bool is_habit = !is_new && length >= 60 && now.duration() < length / 2.0;
  if (is_awaited()) return Grade(is_long && !is_habit && (is_stuck() || now.duration() >= 1));
  return Grade(key.state != ThreadState::kSleep && is_stuck() && !is_habit &&
               (is_crowd() || (fills_pools && now.threads >= 1.5 && place().has(kInExecutor))));
}

Verdict Circumstances::ByItself() const {
  if (key.state == ThreadState::kIdle || (!place().has_own_code && !is_awaited()))
    return Verdict::kUsual;
  const bool is_lasting = length >= kShortestExcess;
  const bool is_in_netty =
      place().call.text().starts_with("io.netty.") && key.state != ThreadState::kFuture;
  if (is_lasting &&
      ((place().has(kOnEventLoop) && !is_in_netty && now.threads >= 0.4) ||
       (place().has(kLooksUpName) && now.threads >= 0.5) ||
       (place().has(kInFinalizer) && now.threads >= 0.8) || (key.is_pinned && now.threads >= 0.9)))
    return Verdict::kFault;
  if (key.state == ThreadState::kIo && key.what == "file") {
    // Standard input and the pipes of child processes have no path.
    if (const std::string_view path = approach.example.file.text();
        path.empty() || path == "N/A" || path.starts_with("pipe") || path.starts_with("/dev/"))
      return Grade(is_stuck() && (is_awaited() || place().what == "file write"));
    return Grade(
        (is_lasting && now.duration() >= 0.1 && now.threads >= 0.25) || now.duration() >= 4,
        now.duration() >= 2);
  }
  if (key.state == ThreadState::kIo) return OfSocket();
  if (!is_lasting && (!is_crowd() || now.duration() < 3)) return Verdict::kUsual;
  if (key.state != ThreadState::kLock) return OfSignal();
  return Grade(now.threads >= (now.duration() >= 0.02 ? 0.9 : 4),
               now.duration() >= 0.02 && now.threads >= 0.25);
}

bool Circumstances::HasChanged() const {
  if (!before || !was_working || length < kShortestExcess || approach.example.is_inbound)
    return false;
  if (has_new_threads && !is_awaited() && key.state != ThreadState::kLock &&
      (key.state != ThreadState::kIo || !is_crowd() || !is_of_resource()))
    return false;
  // More work brings more waiting, and that is no fault.
  const double growth = std::max(1.0, now.cpu / before->cpu);
  // The sampler would not have seen less.
  const double usual = std::max(before->threads, 0.05);
  const bool is_slower =
      now.threads >= 0.25 && now.duration() >= 0.08 && now.delay >= 5 * growth * before->delay;
  const bool has_more = now.threads >= 1.5 && now.threads >= 8 * growth * usual;
  const bool is_unfamiliar = now.threads >= 16 * before->threads;
  if (waits_for_work()) return false;
  if (key.state == ThreadState::kIdle)
    return is_stuck() && is_unfamiliar && rested_elsewhere && now.threads >= 1.5;
  if (is_awaited() || key.state == ThreadState::kLock || place().has(kInOtherClient))
    return is_slower || has_more;
  if (key.state == ThreadState::kIo || key.state == ThreadState::kPool)
    return (is_slower && (now.threads >= 3 * usual || (is_crowd() && is_of_resource()))) ||
           has_more;
  return place().has_own_code && (is_slower || has_more) && is_unfamiliar &&
         (rested_elsewhere || now.threads >= 1.5);
}

class ExcessFinder {
 public:
  ExcessFinder(const AllWaits& history, const WaitKey& key, const WaitHistory& wait)
      : history_(history),
        key_(key),
        wait_(wait),
        count_(history.seconds.count()),
        sampled_(wait.sampled.threads.BySecond(count_)),
        recorded_(wait.recorded.threads.BySecond(count_)),
        recorded_delay_(wait.recorded.delay.BySecond(count_)),
        delay_(wait.sampled.delay.BySecond(count_)),
        is_excess_(count_) {
    for (int i = 0; i < count_; ++i) delay_[i] = std::max(delay_[i], recorded_delay_[i]);
  }

  void AddTo(std::vector<Excess>& all) && {
    // A quarter of a thread in waits of 20 ms, or half a thread in any.
    Search(delay_, 0.25 * 0.02);
    // Whatever is left is about brief waits, which only the number of threads can show.
    are_brief_ = true;
    Search(sampled_, 0.5);
    StableSortBy(found_, &Excess::first);
    const size_t known = all.size();
    for (const Excess& one : found_) {
      if (all.size() == known || one.first > all.back().end + kSlidingWindow) {
        all.push_back(one);
        continue;
      }
      Excess& joined = all.back();
      joined.end = std::max(joined.end, one.end);
      joined.is_ongoing |= one.is_ongoing;
      joined.is_minor &= one.is_minor;
      joined.threads = LevelOf(joined.first, joined.end).threads;
    }
  }

 private:
  static std::span<const double> Part(const std::vector<double>& values, int first, int end) {
    return std::span(values).subspan(first, end - first);
  }

  std::vector<double> Before(const std::vector<double>& values, int first) const {
    std::vector<double> before;
    const int start = history_.is_from_agent && !history_.rounds.empty()
                          ? static_cast<int>(history_.seconds.At(history_.rounds.front()))
                          : 0;
    for (int i = first - 1; i >= start && std::ssize(before) < kLongestBaseline; --i) {
      if (!is_excess_[i]) before.push_back(values[i]);
    }
    return before;
  }

  std::vector<double> OfPools(Series PoolHistory::* series) const {
    std::vector<double> sums(count_);
    for (const auto& [name, pool] : history_.pools) {
      const bool carries =
          wait_.has_virtual_threads && series == &PoolHistory::cpu && IsPoolOfCarriers(name);
      if (!wait_.pools.contains(name) && !carries) continue;
      std::ranges::transform(sums, (pool.*series).BySecond(count_), sums.begin(), std::plus());
    }
    return sums;
  }

  WaitLevel LevelOf(int first, int end) const {
    return {std::max(MeanOf(Part(sampled_, first, end)), MeanOf(Part(recorded_, first, end))),
            MeanOf(Part(delay_, first, end))};
  }

  Circumstances Examine(int first, int end) {
    if (cpu_.empty()) {
      cpu_ = OfPools(&PoolHistory::cpu);
      threads_ = OfPools(&PoolHistory::threads);
      resting_ = OfPools(&PoolHistory::resting);
    }
    Circumstances all{key_, wait_.MainApproach(first, end), end - first, LevelOf(first, end)};
    all.now.cpu = MeanOf(Part(cpu_, first, end));
    // A virtual thread that loops through short waits looks just like one that is stuck.
    if (wait_.has_virtual_threads && !all.approach.place.handles_work() &&
        key_.state != ThreadState::kLock && all.now.cpu > 0.003 + 0.0005 * all.now.threads)
      all.now.delay = MeanOf(Part(recorded_delay_, first, end));
    all.fills_pools = all.now.threads >= 0.9 * MeanOf(Part(threads_, first, end));
    std::vector<double> cpu = Before(cpu_, first);
    if (std::ssize(cpu) < kShortestBaseline) return all;
    // Threads that are new have no past of their own.
    all.has_new_threads = history_.is_from_agent && !wait_.has_virtual_threads &&
                          UsualOf(Before(threads_, first)) < 0.5;
    if (all.has_new_threads) {
      const std::vector<double> whole = history_.cpu.BySecond(count_);
      cpu = Before(whole, first);
      all.now.cpu = MeanOf(Part(whole, first, end));
    }
    all.before = {std::max(UsualOf(Before(sampled_, first)), UsualOf(Before(recorded_, first))),
                  UsualOf(Before(delay_, first)), UsualOf(cpu)};
    all.was_working = WasWorking(cpu);
    all.is_new = first >= kSettlingTime && all.now.threads >= 4 * all.before->threads;
    all.rested_elsewhere = UsualOf(Before(resting_, first)) >= 0.1;
    return all;
  }

  // A fault that builds up has several episodes, each higher than the last.
  size_t LastOfRun(std::span<const Episode> episodes, size_t first,
                   const std::vector<double>& values) const {
    const std::vector<double> before = Before(values, static_cast<int>(episodes[first].first));
    if (std::ssize(before) < kShortestBaseline &&
        episodes[first].end - episodes[first].first >= kShortestBaseline)
      return first;
    const double usual = UsualOf(before);
    size_t last = first;
    for (; last + 1 < episodes.size(); ++last) {
      const Episode& next = episodes[last + 1];
      if (!episodes[last].LastsTo(next.first) ||
          MeanOf(Part(values, static_cast<int>(next.first), static_cast<int>(next.end))) <
              4 * usual)
        break;
    }
    return last;
  }

  void Search(const std::vector<double>& values, double level) {
    std::vector<AmountInSecond> amounts;
    for (int i = 0; i < count_; ++i) {
      if (values[i] > 0) amounts.push_back({i, values[i]});
    }
    const std::vector<Episode> episodes =
        FindEpisodes(amounts, kSlidingWindow, level * kSlidingWindow);
    for (size_t i = 0; i < episodes.size(); ++i) {
      const size_t last = LastOfRun(episodes, i, values);
      const auto first = static_cast<int>(episodes[i].first);
      const auto end = static_cast<int>(episodes[last].end);
      // Most are one slow call.
      if (end - first < 2 ||
          std::count(is_excess_.begin() + first, is_excess_.begin() + end, true) > 0)
        continue;
      Circumstances all = Examine(first, end);
      if (are_brief_) all.now.delay = 0;
      const Verdict verdict = all.HasChanged() ? Verdict::kFault : all.ByItself();
      if (verdict == Verdict::kUsual) continue;
      const bool is_recorded = MeanOf(Part(recorded_delay_, first, end)) > all.now.delay / 2;
      found_.push_back({&key_, &wait_, first, end,
                        episodes[last].LastsTo(is_recorded ? history_.end_of_events : count_ - 1),
                        verdict == Verdict::kMinor, all.now.threads,
                        all.before ? std::optional(all.before->threads) : std::nullopt});
      std::fill(is_excess_.begin() + first, is_excess_.begin() + end, true);
      i = last;
    }
  }

  const AllWaits& history_;
  const WaitKey& key_;
  const WaitHistory& wait_;
  const int count_;
  const std::vector<double> sampled_;
  const std::vector<double> recorded_;
  const std::vector<double> recorded_delay_;
  std::vector<double> delay_;
  // Of its pools. Empty until they are needed.
  std::vector<double> cpu_;
  std::vector<double> threads_;
  std::vector<double> resting_;
  std::vector<bool> is_excess_;
  bool are_brief_ = false;
  std::vector<Excess> found_;
};

}  // namespace

bool WasWorking(std::span<const double> cpu) {
  // In cores. The timers of an idle server take less.
  constexpr double kLeastWork = 0.001;
  const std::vector<double> means = SortedBlockMeans(cpu.first(std::min<size_t>(cpu.size(), 30)));
  return !means.empty() && means[(means.size() + 1) / 4] >= kLeastWork;
}

StatusOr<std::vector<Excess>> FindExcesses(const AllWaits& history, const Budget& budget) {
  std::vector<Excess> all;
  for (const auto& [key, wait] : history.waits) {
    RETURN_IF_ERROR(budget.Check());
    if (std::max(wait.sampled.threads.total(), wait.recorded.threads.total()) >= 2)
      ExcessFinder(history, key, wait).AddTo(all);
  }
  StableSortBy<std::greater<>>(all, [](const Excess& one) {
    // Of two that have found the same, the narrower says more.
    const double size = (one.threads - one.usual_threads.value_or(0)) * (one.end - one.first);
    return std::tuple(!one.is_minor, one.is_ongoing,
                      size * (one.key->scope == WaitKey::Scope::kPath ? 1.3 : 1));
  });
  return all;
}

}  // namespace jfrview
