#include "store/retention.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <tuple>
#include <utility>

namespace jfrview {
namespace {

enum class Worth : uint8_t {
  kBriefAndWell,
  kBrief,
  kOrdinary,
  kRepeatedWarning,
  kTerminated,
  kWarning,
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

// The incidents of one service, oldest first.
class IncidentSeries {
 public:
  Worth Add(const DeadRecording& incident) {
    const absl::Time time = incident.run.end;
    const bool follows_any = time - std::exchange(last_, time) < kSameTrouble;
    if (incident.kind == DeadRecording::Kind::kWarning)
      return follows_any ? Worth::kRepeatedWarning : Worth::kWarning;
    return time - std::exchange(last_critical_, time) < kSameTrouble ? Worth::kRepeatedFailure
                                                                     : Worth::kFirstFailure;
  }

 private:
  absl::Time last_ = absl::InfinitePast();
  absl::Time last_critical_ = absl::InfinitePast();
};

}  // namespace

Ending EndingOf(int exit_status) {
  // The JVM exits as a shell reports a signal.
  const int signal = exit_status - 128;
  if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP) return Ending::kTerminated;
  return exit_status == 0 ? Ending::kWell : Ending::kFailed;
}

void SortOldestFirst(std::vector<DeadRecording>& all) {
  std::ranges::sort(all, {},
                    [](const DeadRecording& one) { return std::tie(one.run.end, one.path); });
}

void SortByWorth(std::vector<DeadRecording>& all, absl::Time now) {
  SortOldestFirst(all);
  std::map<std::string, bool> is_failing;
  std::map<std::string, IncidentSeries> incidents;
  std::map<std::string, const DeadRecording*> newest_incident;
  for (const DeadRecording& one : all) {
    if (one.kind != DeadRecording::Kind::kRun) newest_incident[one.run.service] = &one;
  }
  std::multimap<Worth, DeadRecording> ranked;
  for (DeadRecording& one : all) {
    const bool is_old = now - one.run.end > kRetentionPeriod;
    bool& follows_failure = is_failing[one.run.service];
    Worth worth = Worth::kFirstFailure;
    if (one.kind == DeadRecording::Kind::kRun) {
      worth = WorthOf(one.run, follows_failure);
      if (one.run.ending == Ending::kFailed || !one.run.is_brief())
        follows_failure = one.run.ending == Ending::kFailed && !is_old;
    } else if (&one != newest_incident[one.run.service]) {
      worth = incidents[one.run.service].Add(one);
    }
    ranked.emplace(is_old ? std::min(worth, Worth::kOrdinary) : worth, std::move(one));
  }
  all.clear();
  for (auto one = ranked.rbegin(); one != ranked.rend(); ++one)
    all.push_back(std::move(one->second));
}

std::vector<DeadRecording> BeyondCount(std::vector<DeadRecording> all, size_t count,
                                       absl::Time now) {
  if (all.size() <= count) return {};
  SortByWorth(all, now);
  const auto newest =
      std::ranges::max_element(all, {}, [](const DeadRecording& one) { return one.run.end; });
  const bool has_failed = newest->run.ending == Ending::kFailed;
  all.erase(newest);
  const Run& next = all[count - 1].run;
  const bool spares_next =
      !has_failed && next.ending == Ending::kFailed && now - next.end <= kRetentionPeriod;
  all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(spares_next ? count : count - 1));
  return all;
}

std::vector<DeadRecording> Expired(std::vector<DeadRecording> all, size_t spared, absl::Time now) {
  std::erase_if(all,
                [&](const DeadRecording& one) { return now - one.run.end <= kRetentionPeriod; });
  SortOldestFirst(all);
  all.resize(all.size() - std::min(all.size(), spared));
  return all;
}

std::vector<DeadRecording> BeyondSize(std::vector<DeadRecording> all, uint64_t budget,
                                      absl::Time now) {
  SortByWorth(all, now);
  std::vector<DeadRecording> beyond;
  for (DeadRecording& one : all) {
    if (one.size <= budget) {
      budget -= one.size;
    } else {
      beyond.push_back(std::move(one));
    }
  }
  return beyond;
}

}  // namespace jfrview
