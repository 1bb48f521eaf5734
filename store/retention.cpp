#include "store/retention.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <tuple>

namespace jfrview {
namespace {

enum class Worth : uint8_t {
  kBriefAndWell,
  kBrief,
  kOrdinary,
  kTerminated,
  kFirstBriefFailure,
  kRepeatedFailure,
  kFirstFailure,
};

// A JVM that has lasted this long does not fail of what its predecessor did.
constexpr absl::Duration kRecovered = absl::Hours(1);

Worth WorthOf(const Run& run, bool follows_failure) {
  if (run.ending == Ending::kWell) return run.is_brief() ? Worth::kBriefAndWell : Worth::kOrdinary;
  if (run.ending == Ending::kTerminated) return run.is_brief() ? Worth::kBrief : Worth::kTerminated;
  if (run.is_brief()) return follows_failure ? Worth::kBrief : Worth::kFirstBriefFailure;
  return follows_failure && run.length < kRecovered ? Worth::kRepeatedFailure
                                                    : Worth::kFirstFailure;
}

}  // namespace

Ending EndingOf(int exit_status) {
  // The JVM exits as a shell reports a signal.
  const int signal = exit_status - 128;
  if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP) return Ending::kTerminated;
  return exit_status == 0 ? Ending::kWell : Ending::kFailed;
}

void SortOldestFirst(std::vector<Remains>& all) {
  std::ranges::sort(all, {}, [](const Remains& one) { return std::tie(one.run.end, one.path); });
}

void SortByWorth(std::vector<Remains>& all, absl::Time now) {
  SortOldestFirst(all);
  std::map<std::string, bool> is_failing;
  std::multimap<Worth, Remains> ranked;
  for (Remains& one : all) {
    bool& follows_failure = is_failing[one.run.service];
    const Worth worth = WorthOf(one.run, follows_failure);
    const bool is_old = now - one.run.end > kRetentionPeriod;
    if (one.run.ending == Ending::kFailed || !one.run.is_brief())
      follows_failure = one.run.ending == Ending::kFailed && !is_old;
    ranked.emplace(is_old ? std::min(worth, Worth::kOrdinary) : worth, std::move(one));
  }
  all.clear();
  for (auto one = ranked.rbegin(); one != ranked.rend(); ++one)
    all.push_back(std::move(one->second));
}

std::vector<Remains> BeyondCount(std::vector<Remains> all, size_t count, absl::Time now) {
  if (all.size() <= count) return {};
  SortByWorth(all, now);
  const auto newest =
      std::ranges::max_element(all, {}, [](const Remains& one) { return one.run.end; });
  const bool has_failed = newest->run.ending == Ending::kFailed;
  all.erase(newest);
  const Run& next = all[count - 1].run;
  const bool spares_next =
      !has_failed && next.ending == Ending::kFailed && now - next.end <= kRetentionPeriod;
  all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(spares_next ? count : count - 1));
  return all;
}

std::vector<Remains> Expired(std::vector<Remains> all, size_t spared, absl::Time now) {
  std::erase_if(all, [&](const Remains& one) { return now - one.run.end <= kRetentionPeriod; });
  SortOldestFirst(all);
  all.resize(all.size() - std::min(all.size(), spared));
  return all;
}

std::vector<Remains> BeyondSize(std::vector<Remains> all, uint64_t budget, absl::Time now) {
  SortByWorth(all, now);
  std::vector<Remains> beyond;
  for (Remains& one : all) {
    if (one.size <= budget) {
      budget -= one.size;
    } else {
      beyond.push_back(std::move(one));
    }
  }
  return beyond;
}

}  // namespace jfrview
