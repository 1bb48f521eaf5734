#include "agent/watchers/incident_writer.h"

#include "agent/runtime/log.h"
#include "agent/watchers/capture.h"
#include "base/lists.h"
#include "base/text.h"
#include "store/store_layout.h"

namespace jfrview {
namespace {

// After the first save. By then the cause has often become clearer.
constexpr absl::Duration kCompletions[] = {absl::Seconds(10), absl::Seconds(25), absl::Seconds(60)};
constexpr uint64_t kLargestIncident = 32 << 20;

}  // namespace

Status IncidentWriter::Take(const Examination& screening) {
  // Only a step of the clock could end it, which the tracker must not do under the capture.
  const bool has_jumped =
      capture_ &&
      absl::Nanoseconds(screening.end - capture_->incident->summary.last_seen) > kSameTrouble;
  if (has_jumped) capture_.reset();
  std::vector<Finding> fresh = tracker_.Follow(screening.findings, screening.end);
  Status status;
  if (capture_) {
    IncidentTracker::Attach(*capture_->incident, fresh, screening.end);
    AddAll(capture_->drafts, fresh);
  } else {
    std::erase_if(fresh,
                  [&](const Finding& draft) { return Uptime() < doubts_[draft.rule].until; });
    if (!fresh.empty() && Uptime() >= captures_.free_at())
      status = Confirm(std::move(fresh), screening.end);
  }
  status.Update(WriteChanges());
  return status;
}

// A screening sees a short window, again and again. What counts is what a person who asked would be
// told.
Status IncidentWriter::Confirm(std::vector<Finding> drafts, int64_t end) {
  constexpr absl::Duration kFirstWait = absl::Seconds(4);
  constexpr absl::Duration kLongestWait = absl::Minutes(4);
  const StatusOr<Examination> seen = examiner_.Diagnose();
  const Finding* cause = seen.ok() ? FindCause(seen->findings, drafts) : nullptr;
  if (cause == nullptr) {
    for (const Finding& draft : drafts) {
      Doubt& doubt = doubts_[draft.rule];
      if (Uptime() < doubt.until) continue;
      const bool is_again = Uptime() < doubt.until + 2 * kLongestWait;
      doubt.wait = std::clamp(is_again ? 2 * doubt.wait : kFirstWait, kFirstWait, kLongestWait);
      doubt.until = Uptime() + doubt.wait;
    }
    return seen.status();
  }
  if (Incident* known = tracker_.FindSame(*cause)) {
    // The others may have another cause, which the next screening then finds.
    std::erase_if(drafts, [&](const Finding& draft) {
      return FindCause(seen->findings, {&draft, 1}) != cause;
    });
    IncidentTracker::Attach(*known, drafts, end);
    return OkStatus();
  }
  Incident& incident = tracker_.Open(absl::Now());
  SetFindings(incident, *cause, seen->findings, seen->end);
  IncidentTracker::Attach(incident, drafts, end);
  captures_.Spend(absl::Seconds(1), Uptime());
  failure_ = Save(capture_.emplace(Capture{&incident, std::move(drafts), Uptime()}), *seen);
  LogIncident(incident);
  return OkStatus();
}

void IncidentWriter::Complete() {
  if (!capture_ || Uptime() < capture_->began + kCompletions[capture_->completions]) return;
  Capture& capture = *capture_;
  Incident& incident = *capture.incident;
  if (const StatusOr<Examination> seen = examiner_.Diagnose(); !seen.ok()) {
    failure_ = seen.status();
  } else {
    if (const Finding* cause = FindCause(seen->findings, capture.drafts))
      SetFindings(incident, *cause, seen->findings, seen->end);
    for (Incident::Part& part : incident.parts)
      part.severity = std::max(part.severity, incident.severity);
    failure_ = Save(capture, *seen);
  }
  if (++capture.completions < std::size(kCompletions)) return;
  capture_.reset();
  // A fault that lasts then gets another try.
  tracker_.incidents().remove_if([](const Incident& one) { return !one.saved; });
}

Status IncidentWriter::Save(Capture& capture, const Examination& seen) {
  Incident& incident = *capture.incident;
  const int64_t onset = incident.summary.start;
  const int64_t noticed = absl::ToUnixNanos(incident.noticed);
  const uint64_t budget = store_.BudgetOfService();
  const uint64_t room = std::min(budget / 8, kLargestIncident);
  const auto samples = ChunksAround(seen.samples, onset, noticed, room / 4, budget / 8);
  const auto own = ChunksAround(seen.chunks, onset, noticed,
                                room - std::min(room, SizeOfChunks(samples)), budget / 3);
  std::vector<ChunkLocation> chunks(own.begin(), own.end());
  AddAll(chunks, samples);
  int64_t from = own.empty() ? INT64_MAX : own.front().start();
  // In a flood, the newer data would push the onset out. The file then only gets new findings.
  if (from > std::max(capture.saved_from, onset)) {
    ASSIGN_OR_RETURN(Recording saved, FindChunks(PathOf(incident)));
    std::erase_if(saved.chunks, [](const ChunkLocation& one) { return one.header.is_summary(); });
    chunks = std::move(saved.chunks);
    from = capture.saved_from;
  }
  ASSIGN_OR_RETURN(const std::string summary, EncodeIncident(jvm_, incident.summary));
  const DeadRecording file{NameOf(incident), "", 0,
                           incident.summary.is_critical() ? DeadRecording::Kind::kCritical
                                                          : DeadRecording::Kind::kWarning};
  Status saved = store_.SaveDated(file, chunks, summary);
  if (saved.ok()) {
    capture.saved_from = from;
    if (from == INT64_MAX) saved = DataError("its chunk takes over a third of storesize");
  } else if (capture.saved_from != INT64_MAX || !store_.SaveDated(file, {}, summary).ok()) {
    return saved;
  }
  if (!std::exchange(incident.saved, incident.summary)) ++captured_;
  return saved.ok() ? saved : DataError("its recording is missing, since {}", saved.message());
}

std::string IncidentWriter::PathOf(const Incident& incident) const {
  return fmt::format("{}/{}/{}", store_.FolderOf(jvm_.service), kIncidentFolder,
                     DatedName(incident.noticed, jvm_.pid));
}

Status IncidentWriter::WriteChanges() {
  Status status;
  for (Incident& incident : tracker_.incidents()) {
    if (!incident.saved) continue;
    IncidentSummary& saved = *incident.saved;
    if (saved.last_seen == incident.summary.last_seen &&
        saved.is_ongoing == incident.summary.is_ongoing)
      continue;
    saved.last_seen = incident.summary.last_seen;
    saved.is_ongoing = incident.summary.is_ongoing;
    ASSIGN_OR_RETURN(const std::string summary, EncodeIncident(jvm_, saved));
    // The store may have made room since.
    if (const Status updated = store_.UpdateIncident(NameOf(incident), summary);
        !absl::IsNotFound(updated))
      status.Update(updated);
  }
  return status;
}

void IncidentWriter::LogIncident(const Incident& incident) const {
  if (!logs_) return;
  const SavedFinding& cause = incident.summary.findings.front();
  Log(Printable(fmt::format(
      "incident at {} ({}, {}): {}{}{}. {}",
      absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixNanos(incident.summary.start),
                       absl::UTCTimeZone()),
      cause.severity, cause.rule, cause.title, cause.responsible.empty() ? "" : ": ",
      cause.responsible,
      failure_.ok() ? "See " + PathOf(incident)
                    : fmt::format("It is not saved in full: {}", failure_.message()))));
}

}  // namespace jfrview
