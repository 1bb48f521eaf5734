#include "query/holdups/moments.h"

#include "query/waits/agent_spans.h"
#include "query/waits/dump_spans.h"
#include "query/waits/thread_rows.h"

namespace jfrview {

Status Moments::Read(std::span<const int64_t> times) {
  by_time_.clear();
  places_.Forget();
  const auto add = [&](const ThreadSpan& span) {
    for (auto time = std::ranges::lower_bound(times, span.from);
         time != times.end() && (*time < span.to || *time == span.from); ++time) {
      const Place& place = places_.Of(span);
      PlacedThread one{span, &place, PoolValue(span), place.WaitingFor(span)};
      if (span.since && place.state != ThreadState::kRunning)
        one.stayed =
            std::max<int64_t>(SaturatingSubtract(std::min(*time, span.last_seen), *span.since), 0);
      by_time_[*time].threads.push_back(std::move(one));
    }
  };
  Notes ignored;
  const auto keep = [] {};
  if (history_.is_from_agent) {
    const std::vector<size_t> chunks = data_.ChunksOf(
        data_.samples, SaturatingSubtract(times.front(), 1), SaturatingAdd(times.back(), 1));
    RETURN_IF_ERROR(ReadAgentSpans(data_, chunks, {add, keep, ignored}).status());
  } else {
    RETURN_IF_ERROR(ReadDumpSpans(data_, {add, keep, ignored}).status());
  }
  for (const int64_t time : times) {
    RETURN_IF_ERROR(data_.budget.Check());
    Moment& moment = by_time_[time];
    moment.holders = FindHolders(moment.threads);
  }
  return OkStatus();
}

StatusOr<std::vector<const Moment*>> Moments::LastIn(int first, int end) {
  constexpr size_t kMostRounds = 10;
  const std::vector<int64_t>& rounds = history_.rounds;
  const auto last = std::ranges::lower_bound(rounds, history_.seconds.TimeOf(end));
  std::span<const int64_t> times(rounds.begin(), last);
  times = times.last(std::min(times.size(), kMostRounds));
  if (!std::ranges::all_of(times, [this](int64_t time) { return by_time_.contains(time); }))
    RETURN_IF_ERROR(Read(times));
  std::vector<const Moment*> moments;
  for (const int64_t time : times) {
    if (time >= history_.seconds.TimeOf(first)) moments.push_back(&by_time_[time]);
  }
  return moments;
}

}  // namespace jfrview
