#include "agent/watchers/history_writer.h"

#include "agent/watchers/minute_summary.h"

namespace jfrview {

Status HistoryFile::Add(const Subject& jvm, Minute minute) {
  // A chunk must claim no time that it lacks.
  if (!minutes_.empty() &&
      (minute.start != minutes_.back().end() || minute.start % (60 * kNanosInMinute) == 0))
    minutes_.clear();
  minutes_.push_back(std::move(minute));
  ASSIGN_OR_RETURN(const std::string chunk, EncodeMinutes(jvm, minutes_));
  // In containers many JVMs have one pid, and all begin a file on the hour.
  const absl::Time name = absl::FromUnixNanos(minutes_.front().start) +
                          absl::Microseconds(jvm.start / 1'000'000 % 1'000'000);
  return store_.SaveDated({{jvm.service, jvm.pid, name}, "", 0, DeadRecording::Kind::kHistory}, {},
                          chunk);
}

std::optional<Status> HistoryWriter::Tick(absl::Time now) {
  constexpr absl::Duration kSettling = absl::Seconds(4);
  // On JDK 8 and 11, the minute can be read only once its chunk is closed.
  constexpr absl::Duration kRetry = absl::Seconds(10);
  constexpr int64_t kLongestWait = 60 * kNanosInMinute;
  // JDK 8 and 11 can take ten minutes to close a chunk.
  constexpr int64_t kLongestLag = 15 * kNanosInMinute;
  const int64_t time = absl::ToUnixNanos(now);
  const int64_t this_minute = time - time % kNanosInMinute;
  // The clock was set back. After a small step, it waits rather than have minutes twice.
  if (next_ > time + kLongestWait) next_ = this_minute;
  // If each minute costs more than it may, some are left out, and the view shows the gap.
  if (next_ != 0 && next_ < time - kLongestLag)
    next_ = this_minute - kLongestLag + 5 * kNanosInMinute;
  const int64_t end = next_ - next_ % kNanosInMinute + kNanosInMinute;
  if (Uptime() < due_ || now < absl::FromUnixNanos(end) + kSettling) return std::nullopt;
  StatusOr<std::optional<Minute>> summary = examiner_.Summarize(next_, jvm_);
  if (!summary.ok()) {
    // A minute that is too much for the limits would fail again.
    if (!IsDataError(summary.status())) next_ = this_minute;
    due_ = Uptime() + kRetry;
    return summary.status();
  }
  std::optional<Minute>& minute = *summary;
  if (!minute) {
    due_ = Uptime() + kRetry;
    return std::nullopt;
  }
  next_ = minute->end();
  return file_.Add(jvm_, *std::move(minute));
}

}  // namespace jfrview
