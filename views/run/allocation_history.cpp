#include "views/run/allocation_history.h"

#include <algorithm>
#include <map>
#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/lists.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

// Less than this is left alone.
constexpr int64_t kLeastHistory = 1 << 20;
constexpr int64_t kOneSecond = 1'000'000'000;
// How long after its start a chunk may still write what belongs to its start.
constexpr int64_t kStartingTime = 5 * kOneSecond;

// The JVM writes each thread's total at both ends of a chunk. A virtual thread's sample weighs what
// its carrier allocated, so it can be old only in the first moments.
constexpr std::string_view kThreadsByChunk =
    "SELECT jvm, chunkStart, COALESCE(thread, eventThread) AS owner, "
    "  COUNT(*) FILTER (WHERE eventType LIKE '%Start'), LAST(eventThread.virtual), "
    "  MIN(endTime) FILTER (WHERE eventType LIKE '%Sample'), FIRST(weight), MAX(weight), "
    "SUM(weight), "
    "  MIN(endTime) FILTER (WHERE eventType LIKE '%Statistics'), FIRST(allocated), "
    "  MAX(endTime) FILTER (WHERE eventType LIKE '%Statistics'), LAST(allocated) "
    "FROM jdk.ObjectAllocationSample | jdk.ThreadAllocationStatistics | jdk.ThreadStart "
    "WHERE NOT COALESCE(eventThread.virtual, FALSE) OR endTime < chunkStart + 1s "
    "GROUP BY jvm, chunkStart, owner";
constexpr std::string_view kRecordingsByChunk =
    "SELECT jvm, chunkStart, MIN(recordingStart) FROM jdk.ActiveRecording GROUP BY 1, 2";
constexpr std::string_view kTotalsByChunk =
    "SELECT jvm, chunkStart, MIN(endTime) FROM jdk.ThreadAllocationStatistics GROUP BY 1, 2";

// A window can have any number of threads, so only these are looked into. A thread that is newer
// than all those at the start of its chunk has no past.
constexpr std::string_view kHeavySamples =
    "SELECT chunkStart, eventThread.javaThreadId, LAST(eventThread.virtual) "
    "FROM jdk.ObjectAllocationSample WHERE weight > 1MB "
    "AND (NOT COALESCE(eventThread.virtual, FALSE) OR endTime < chunkStart + 1s) GROUP BY 1, 2";
constexpr std::string_view kNewestThreads =
    "SELECT chunkStart, MAX(thread.javaThreadId) FROM jdk.ThreadAllocationStatistics "
    "WHERE endTime < chunkStart + 5s GROUP BY 1";
constexpr std::string_view kIsCandidate =
    "SELECT 1 FROM a WHERE LOOKUP(COALESCE(thread.javaThreadId, eventThread.javaThreadId))";

// One row of kThreadsByChunk.
struct ThreadInChunk {
  struct Total {
    int64_t time;
    int64_t bytes;
  };

  static ThreadInChunk Of(const std::vector<Value>& row) {
    const auto total = [&](size_t at) {
      return row[at].is_null() ? std::nullopt
                               : std::optional(Total{row[at].integer(), row[at + 1].integer()});
    };
    return {row[3].integer() != 0, row[4].is_true(), total(5), row[7].integer(),
            row[8].integer(),      total(9),         total(11)};
  }

  bool started;
  bool is_virtual;
  std::optional<Total> first_sample;
  int64_t heaviest_sample;
  int64_t all_samples;
  std::optional<Total> first_total;
  std::optional<Total> last_total;
};

struct ChunkSummary {
  const ChunkLocation* chunk = nullptr;
  absl::flat_hash_map<Value, ThreadInChunk> threads;
  // Of the first batch of totals.
  int64_t first_totals = INT64_MAX;
  // A recording was running before the chunk began, so threads may have had samples.
  bool continues_recording = false;

  bool has_start_totals() const {
    return Distance(first_totals, chunk->start()) <
           std::min(kStartingTime, Distance(chunk->end(), first_totals));
  }
  std::optional<int64_t> TotalAtStart(const Value& thread) const {
    const auto found = threads.find(thread);
    if (found == threads.end() || !has_start_totals()) return std::nullopt;
    const std::optional<ThreadInChunk::Total>& total = found->second.first_total;
    return total && Distance(total->time, first_totals) < kOneSecond / 5
               ? std::optional(total->bytes)
               : std::nullopt;
  }
  std::optional<int64_t> TotalAtEnd(const ThreadInChunk& thread) const {
    const bool is_known = chunk->header.finished && thread.first_total && thread.last_total &&
                          thread.last_total->time > thread.first_total->time &&
                          Distance(thread.last_total->time, chunk->end()) < kStartingTime;
    return is_known ? std::optional(thread.last_total->bytes) : std::nullopt;
  }
};

// For the first sample of `thread`, which is in `own`, if the data begins with `oldest`.
AllocationHistory HistoryOf(const Value& thread, const ThreadInChunk::Total& sample,
                            const ChunkSummary& own, const ChunkSummary& oldest, bool is_new) {
  const ThreadInChunk& seen = own.threads.at(thread);
  const int64_t weight = sample.bytes;
  const auto old = [&](int64_t bytes, bool is_guess = false) {
    return AllocationHistory{sample.time, weight, std::min(bytes, weight), is_guess};
  };
  const bool stands_out = is_new && weight == seen.heaviest_sample;
  if (seen.is_virtual) return old(stands_out && &own == &oldest ? weight : 0, true);
  if (!oldest.has_start_totals()) return old(stands_out ? weight : 0, true);
  const std::optional<int64_t> past = oldest.TotalAtStart(thread);
  if (!past) return {};
  // A thread that never had a sample puts its whole total into the first, less part of a buffer.
  const auto total = static_cast<double>(own.TotalAtStart(thread).value_or(*past));
  const double share = static_cast<double>(weight) / total;
  if ((share >= 0.9 && (is_new || share <= 1.1)) || sample.time <= oldest.first_totals)
    return old(*past);
  // It had one before the data begins. Its samples then weigh more than its total has grown.
  if (const std::optional<int64_t> at_end = own.TotalAtEnd(seen))
    return old(SaturatingSubtract(seen.all_samples, SaturatingSubtract(*at_end, *past)));
  return old(stands_out ? *past : 0, true);
}

// The chunks that one JVM wrote with no break, up to the last of them in the window.
struct ChunkRun {
  std::vector<size_t> chunks;
  // Places in that: the first in the window, and the first that has been read.
  size_t wanted = SIZE_MAX;
  size_t read = 0;
};

std::vector<ChunkRun> RunsOf(std::span<const ChunkLocation> chunks,
                             std::span<const size_t> window) {
  std::vector<ChunkRun> runs;
  absl::flat_hash_map<int, size_t> run_of_stream;
  for (size_t i = 0; i <= window.back(); ++i) {
    const auto [place, is_new] = run_of_stream.try_emplace(chunks[i].origin.stream);
    if (is_new || !Adjoins(chunks[runs[place->second].chunks.back()].header.stored_end,
                           chunks[i].header.start)) {
      place->second = runs.size();
      runs.emplace_back();
    }
    ChunkRun& run = runs[place->second];
    if (std::ranges::binary_search(window, i)) run.wanted = std::min(run.wanted, run.chunks.size());
    run.chunks.push_back(i);
    run.read = run.chunks.size();
  }
  std::erase_if(runs, [](const ChunkRun& run) { return run.wanted == SIZE_MAX; });
  return runs;
}

// The threads that have a sample in the window that is heavy enough.
struct Candidates {
  // Null if there are none.
  std::shared_ptr<const BoundSampler> filter;
  // The window's chunks, up to the last in which one of them has its first such sample.
  std::vector<size_t> chunks;
};

StatusOr<Candidates> FindCandidates(const RunContext& context, Foresight& foresight) {
  const Foresight::Look looks[] = {{std::string(kHeavySamples)}, {std::string(kNewestThreads)}};
  ASSIGN_OR_RETURN(const std::vector<Table> tables, foresight.Take(looks));
  absl::flat_hash_map<int64_t, int64_t> newest_by_chunk;
  for (const std::vector<Value>& row : tables[1].rows)
    newest_by_chunk[row[0].integer()] = row[1].integer();
  const std::span<const ChunkLocation> chunks = context.scan.recording().chunks;
  Candidates candidates{.chunks = context.scan.window().chunks};
  std::set<int64_t> ids;
  int64_t last_start = INT64_MIN;
  for (const std::vector<Value>& row : tables[0].rows) {
    const auto newest = newest_by_chunk.find(row[0].integer());
    const bool is_old =
        row[2].is_true() || newest == newest_by_chunk.end() || row[1].integer() <= newest->second;
    if (is_old && ids.insert(row[1].integer()).second) last_start = row[0].integer();
  }
  if (ids.empty()) return candidates;
  // After a break in the data, a thread can have a first sample again.
  if (RunsOf(chunks, candidates.chunks).size() == 1)
    std::erase_if(candidates.chunks, [&](size_t i) { return chunks[i].start() > last_start; });
  std::vector<Value> pairs;
  for (const int64_t id : ids)
    pairs.insert(pairs.end(), {Value::Integer(id), Value::Boolean(true)});
  BoundSampler filter{.lookup = Value::List(std::move(pairs)), .lookup_type = {Kind::kBoolean}};
  ASSIGN_OR_RETURN(filter.query, ParseBuiltin(kIsCandidate));
  candidates.filter = std::make_shared<const BoundSampler>(std::move(filter));
  return candidates;
}

class HistorySearch {
 public:
  HistorySearch(const RunContext& context, Candidates candidates)
      : context_(context),
        chunks_(context.scan.recording().chunks),
        candidates_(std::move(candidates)) {}

  StatusOr<std::vector<AllocationHistory>> Run() {
    std::vector<AllocationHistory> all;
    std::vector<ChunkRun> runs = RunsOf(chunks_, candidates_.chunks);
    for (size_t reach = 0; !runs.empty(); reach = 2 * reach + 1) {
      std::vector<size_t> unread;
      for (ChunkRun& run : runs) {
        const size_t from = run.wanted - std::min(run.wanted, reach);
        AddAll(unread, std::span(run.chunks).subspan(from, std::exchange(run.read, from) - from));
      }
      RETURN_IF_ERROR(Read(std::move(unread)));
      // An earlier start of the data can only clear a sample, so most runs are soon settled.
      std::erase_if(runs, [&](const ChunkRun& run) {
        const std::vector<AllocationHistory> found = Evaluate(run);
        if (run.read == 0) AddAll(all, found);
        return run.read == 0 || found.empty();
      });
    }
    return all;
  }

 private:
  Status Read(std::vector<size_t> indices) {
    std::ranges::sort(indices);
    absl::flat_hash_map<std::pair<int64_t, int64_t>, ChunkSummary*> by_start;
    for (const size_t index : indices) {
      ChunkSummary& summary = summaries_[index] = {.chunk = &chunks_[index]};
      by_start[{chunks_[index].origin.jvm, chunks_[index].start()}] = &summary;
    }
    std::vector<Select> queries;
    for (const std::string_view sql : {kThreadsByChunk, kRecordingsByChunk, kTotalsByChunk}) {
      ASSIGN_OR_RETURN(queries.emplace_back(), ParseBuiltin(sql));
    }
    queries.front().from.front().sampler = candidates_.filter;
    ASSIGN_OR_RETURN(const std::vector<Table> tables,
                     RunSideQueries(queries, {.chunks = std::move(indices)}, context_));
    for (size_t table = 0; table < tables.size(); ++table) {
      for (const std::vector<Value>& row : tables[table].rows) {
        ChunkSummary* summary = by_start[{row[0].integer(), row[1].integer()}];
        if (summary == nullptr || row[2].is_null()) continue;
        if (table == 1) {
          summary->continues_recording =
              SaturatingAdd(row[2].integer(), kStartingTime) < summary->chunk->header.start;
        } else if (table == 2) {
          summary->first_totals = row[2].integer();
        } else {
          summary->threads.emplace(row[2], ThreadInChunk::Of(row));
        }
      }
    }
    return OkStatus();
  }

  // As if the data began with the first chunk that has been read.
  std::vector<AllocationHistory> Evaluate(const ChunkRun& run) const {
    std::vector<AllocationHistory> found;
    const ChunkSummary& oldest = summaries_.at(run.chunks[run.read]);
    const bool is_new = run.read != 0 || !oldest.continues_recording;
    absl::flat_hash_set<Value> settled;
    for (size_t i = run.read; i < run.chunks.size(); ++i) {
      const ChunkSummary& own = summaries_.at(run.chunks[i]);
      for (const auto& [thread, seen] : own.threads) {
        if ((!seen.started && !seen.first_sample) || !settled.insert(thread).second) continue;
        if (seen.started || !seen.first_sample || i < run.wanted) continue;
        const AllocationHistory history =
            HistoryOf(thread, *seen.first_sample, own, oldest, is_new);
        if (history.bytes > kLeastHistory) found.push_back(history);
      }
    }
    return found;
  }

  const RunContext& context_;
  const std::span<const ChunkLocation> chunks_;
  const Candidates candidates_;
  // By the chunk's index.
  std::map<size_t, ChunkSummary> summaries_;
};

}  // namespace

StatusOr<std::vector<AllocationHistory>> AllocationHistories::Find() {
  ASSIGN_OR_RETURN(const Candidates candidates, FindCandidates(context_, foresight_));
  if (candidates.filter == nullptr) return std::vector<AllocationHistory>();
  if (candidates.filter->lookup != threads_ || candidates.chunks != chunks_) {
    ASSIGN_OR_RETURN(found_, HistorySearch(context_, candidates).Run());
    threads_ = candidates.filter->lookup;
    chunks_ = candidates.chunks;
  }
  return found_;
}

}  // namespace jfrview
