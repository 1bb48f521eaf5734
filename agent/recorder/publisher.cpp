#include "agent/recorder/publisher.h"

#include <sys/stat.h>

#include <algorithm>

#include "agent/disk/chunk_overhead.h"
#include "agent/disk/disk_room.h"
#include "agent/jvm/java_threads.h"
#include "base/budget.h"
#include "base/lists.h"

namespace jfrview {
namespace {

Operation Rotation(bool is_urgent = false) {
  return {Operation::Kind::kRotation, CountThreads(), is_urgent};
}

uint64_t SizeOfFile(const std::string& path) {
  struct stat info{};
  return stat(path.c_str(), &info) == 0 ? info.st_size : 0;
}

StatusOr<ChunkOverhead> OverheadOfFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Recording recording, FindChunks(path));
  return MeasureOverhead(recording.chunks.front());
}

void Withhold(std::string_view what, const Status& cause, Publication& result) {
  result.withheld.push_back(fmt::format("The agent did not {}, since {}.", what, cause.message()));
}

}  // namespace

Publisher::Publisher(JvmContext& jvm, const AgentOptions& options)
    : jvm_(jvm),
      options_(options),
      schedule_(options, jvm.recorder.can_flush(), Uptime()),
      deadlocks_(jvm) {}

absl::Duration Publisher::next_due(bool own_recording_runs) const {
  return own_recording_runs ? std::min(schedule_.due(), deadlocks_.due()) : schedule_.due();
}

void Publisher::Postpone() {
  constexpr absl::Duration kRetry = absl::Seconds(2);
  deadlocks_.PostponeTo(Uptime() + kRetry);
  schedule_.PostponeTo(Uptime() + kRetry);
}

// For what writes events into the open chunk.
void Publisher::Govern(const Operation& operation, std::string_view what, Publication& result,
                       absl::FunctionRef<Status()> work) {
  if (const Status allowed = jvm_.CheckBudget(operation); !allowed.ok())
    return Withhold(what, allowed, result);
  FlightRecorder& recorder = jvm_.recorder;
  const std::string chunk = recorder.OpenChunkPath();
  // So that ordinary events are not charged.
  result.failure.Update(recorder.Flush());
  const uint64_t before = SizeOfFile(chunk);
  Cost cost{jvm_.hotspot.PauseOf([&] { result.failure.Update(work()); })};
  result.failure.Update(recorder.Flush());
  if (recorder.can_flush()) {
    cost.bytes = std::max(SizeOfFile(chunk), before) - before;
  } else {
    AddIfNew(unmeasured_, operation.kind);
  }
  jvm_.governor.Charge(operation, cost, Uptime());
}

Publication Publisher::CheckRotation(const std::string& repository) const {
  if (!options_.may_rotate) return {Delay::kRotationForbidden};
  const Status room = repository.empty() ? OkStatus() : CheckRoomForChunk(repository);
  return {room.ok() ? Delay::kNone : Delay::kNoRoomForChunk, room};
}

bool Publisher::MayRotate(bool is_urgent, const std::string& repository,
                          Publication& result) const {
  const Publication checked = CheckRotation(repository);
  result.obstacle = checked.obstacle;
  result.cause = checked.cause;
  if (result.obstacle != Delay::kNone) return false;
  result.cause = jvm_.CheckBudget(Rotation(is_urgent));
  if (!result.cause.ok()) result.obstacle = Delay::kOverBudget;
  return result.cause.ok();
}

void Publisher::Rotate(bool on_request, Publication& result) {
  Governor& governor = jvm_.governor;
  const Operation operation = Rotation();
  StatusOr<std::string> closed;
  Cost cost{jvm_.hotspot.PauseOf([&] { closed = jvm_.recorder.Rotate(); })};
  result.failure.Update(closed.status());
  // A failed rotation may have cost its safepoints and bytes all the same.
  const ChunkOverhead overhead =
      OverheadOfFile(closed.value_or(""))
          .value_or(ChunkOverhead{.repeated = governor.Estimate(operation, Uptime()).bytes});
  cost.bytes = overhead.repeated;
  governor.Charge(operation, cost, Uptime());
  for (const Operation::Kind kind : std::exchange(unmeasured_, {})) {
    governor.ChargeBytes(
        kind,
        kind == Operation::Kind::kThreadDump ? overhead.largest_thread_dump : overhead.old_objects,
        Uptime());
  }
  if (closed.ok()) deadlocks_.Published();
  schedule_.Rotated(Uptime(), on_request, governor.SustainablePeriod(operation, Uptime()));
}

// True if a chunk must be closed for a deadlock to be seen.
bool Publisher::CheckForDeadlock(bool on_request, Publication& result) {
  const Status allowed = deadlocks_.Check(on_request);
  if (!allowed.ok()) Withhold("look for a deadlock", allowed, result);
  return deadlocks_.has_news() && !jvm_.recorder.can_flush();
}

void Publisher::DumpThreads(Publication& result) {
  const std::string what =
      fmt::format("take a thread dump (jcmd {} Thread.print takes one)", getpid());
  // Judging its size stops the threads too, about as long as a search for deadlocks.
  const Operation look{Operation::Kind::kDeadlockCheck, CountThreads()};
  if (const Status allowed = jvm_.CheckBudget(look); !allowed.ok())
    return Withhold(what, allowed, result);
  Operation dump{Operation::Kind::kThreadDump};
  jvm_.governor.Charge(look, {jvm_.hotspot.PauseOf([&] { dump.size = EstimateFrames(jvm_.env); })},
                       Uptime());
  // If it fills the chunk, JFR takes two more.
  if (jvm_.recorder.DumpsThreadsWithChunks()) dump.size *= 3;
  Govern(dump, what, result, [this] { return jvm_.recorder.DumpThreads(); });
}

Publication Publisher::ForRequest(Preparation wanted, const std::string& repository) {
  Publication result;
  FlightRecorder& recorder = jvm_.recorder;
  const std::string chunk = recorder.OpenChunkPath();
  if (chunk.empty()) return result;
  const bool is_urgent = wanted.inspect && CheckForDeadlock(true, result);
  // JDK 17 and 21 write where an old object was made only when they close the chunk.
  const bool needs_sites = wanted.find_roots || (wanted.emit_old_objects && recorder.can_flush() &&
                                                 jvm_.env.version < 25);
  wanted.close_chunk |= needs_sites;
  bool may_rotate = MayRotate(is_urgent, repository, result);
  if (may_rotate && !is_urgent && !wanted.dump_threads && !needs_sites &&
      !schedule_.AllowsRequest(Uptime())) {
    result.obstacle = Delay::kRotatedRecently;
    may_rotate = false;
  }
  // Nothing more could be read.
  if (!may_rotate && !recorder.can_flush()) return result;
  if (wanted.inspect && schedule_.TakeInspection(Uptime()))
    wanted.close_chunk = wanted.emit_old_objects = true;
  if (wanted.dump_threads) DumpThreads(result);
  if (wanted.emit_old_objects) {
    Govern({wanted.find_roots ? Operation::Kind::kRootSearch : Operation::Kind::kOldObjects},
           wanted.find_roots ? "search the heap for roots" : "sample the old objects", result,
           [&] { return recorder.EmitOldObjects(wanted.find_roots); });
  }
  const bool is_deleted = access(chunk.c_str(), F_OK) != 0;
  if (wanted.close_chunk || is_deleted || !recorder.can_flush()) {
    // What was done above has had its share of the budget.
    if (may_rotate && MayRotate(true, repository, result)) {
      Rotate(true, result);
      return result;
    }
    if (result.obstacle == Delay::kOverBudget && recorder.can_flush())
      Withhold("close the chunk (some events are written only then)", result.cause, result);
  }
  result.failure.Update(recorder.Flush());
  return result;
}

Publication Publisher::ForGrowingHeap(const std::string& repository) {
  Publication result;
  if (jvm_.recorder.OpenChunkPath().empty() || !MayRotate(false, repository, result)) return result;
  Govern({Operation::Kind::kOldObjects}, "sample the old objects", result,
         [&] { return jvm_.recorder.EmitOldObjects(false); });
  Rotate(false, result);
  return result;
}

Publication Publisher::ForTimer(bool own_recording_runs, const std::string& repository) {
  Publication result;
  if (!jvm_.recorder.OpenChunkPath().empty()) {
    // A JVM that is killed for its deadlock would take the open chunk with it.
    const bool is_urgent =
        own_recording_runs && Uptime() >= deadlocks_.due() && CheckForDeadlock(false, result);
    const bool is_due = is_urgent || Uptime() >= schedule_.due();
    if (is_due && MayRotate(is_urgent, repository, result)) Rotate(false, result);
  }
  if (Uptime() >= next_due(own_recording_runs)) Postpone();
  return result;
}

}  // namespace jfrview
