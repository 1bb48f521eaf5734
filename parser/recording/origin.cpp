#include "parser/recording/origin.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/saturating.h"

namespace jfrview {
namespace {

// JDK 8 and 11 read the wall clock in milliseconds, and some while after the ticks.
constexpr double kClockSlack = 5e6;
// NTP corrects the wall clock by up to this share.
constexpr double kClockDrift = 0.0005;
// HotSpot takes the frequency of an Intel processor's counter from its name: a Xeon "@ 2.60GHz"
// counts at 2.594.
constexpr double kCounterDrift = 0.005;
// Keeps a file of many tiny chunks from taking quadratic time.
constexpr size_t kMaxCandidates = 256;

// In nanoseconds; infinite if `later` cannot follow `earlier`.
double Mismatch(const ChunkHeader& earlier, const ChunkHeader& later) {
  if (later.minor != earlier.minor || later.has_thread_samples() != earlier.has_thread_samples() ||
      later.start_ticks < earlier.start_ticks)
    return HUGE_VAL;
  if (later.start == earlier.stored_end) return -1;
  // Our own writer has the wall clock for its ticks, and its chunks can overlap.
  if (earlier.start == earlier.start_ticks && later.start == later.start_ticks) return 0;
  const auto since = [&](int64_t time) {
    return static_cast<double>(SaturatingSubtract(later.start, time));
  };
  const double mismatch = std::abs(since(earlier.TicksToTime(later.start_ticks)));
  const double drift = earlier.ticks_per_nano == 1 ? kClockDrift : kCounterDrift;
  const bool fits =
      since(earlier.end) > -kClockSlack && mismatch < kClockSlack + drift * since(earlier.start);
  return fits ? mismatch : HUGE_VAL;
}

struct Stream {
  const ChunkHeader* newest = nullptr;
  int pid = 0;
  // An earlier stream of its process, or its own index if it is the first.
  size_t parent = 0;
  int jvm = 0;
};

// The size of `streams` if it continues none.
size_t StreamOf(const ChunkLocation& chunk, std::span<const Stream> streams) {
  size_t best = streams.size();
  double least = HUGE_VAL;
  const int pid = chunk.process.pid;
  for (size_t i = best - std::min(best, kMaxCandidates); i < streams.size(); ++i) {
    if (pid != 0 && streams[i].pid != 0 && pid != streams[i].pid) continue;
    if (const double mismatch = Mismatch(*streams[i].newest, chunk.header); mismatch < least) {
      least = mismatch;
      best = i;
    }
  }
  return best;
}

void JoinStreams(std::span<Stream> streams, size_t a, size_t b) {
  while (streams[a].parent != a) a = streams[a].parent;
  while (streams[b].parent != b) b = streams[b].parent;
  streams[std::max(a, b)].parent = std::min(a, b);
}

// The chunk of the JVM that thread samples are of. We write them after that JVM's chunks, so it is
// the one before them in their file, or else one of their time. Null if there is none.
const ChunkLocation* HostOf(const ChunkLocation& samples, std::span<const ChunkLocation> chunks) {
  const ChunkLocation* before = nullptr;
  const ChunkLocation* beside = nullptr;
  for (const ChunkLocation& chunk : chunks) {
    if (chunk.header.has_thread_samples()) continue;
    if (chunk.path == samples.path && chunk.offset < samples.offset &&
        (before == nullptr || chunk.offset > before->offset))
      before = &chunk;
    if (chunk.header.start < samples.header.end && chunk.header.end > samples.header.start)
      beside = &chunk;
  }
  return before != nullptr ? before : beside;
}

void JoinSamplesToHosts(std::span<const ChunkLocation> chunks, std::span<Stream> streams) {
  absl::flat_hash_set<int> joined;
  size_t searches = 0;
  for (const ChunkLocation& chunk : chunks) {
    if (!chunk.header.has_thread_samples() || !chunk.process.name.empty() ||
        joined.contains(chunk.origin.stream) || ++searches > kMaxCandidates)
      continue;
    if (const ChunkLocation* host = HostOf(chunk, chunks)) {
      JoinStreams(streams, chunk.origin.stream - 1, host->origin.stream - 1);
      joined.insert(chunk.origin.stream);
    }
  }
}

}  // namespace

void AssignOrigins(std::span<ChunkLocation> chunks) {
  std::vector<Stream> streams;
  absl::flat_hash_map<std::string_view, size_t> first_stream_of;
  for (ChunkLocation& chunk : chunks) {
    const size_t index = StreamOf(chunk, streams);
    if (index == streams.size()) streams.push_back({.parent = index});
    streams[index].newest = &chunk.header;
    chunk.origin.stream = static_cast<int>(index) + 1;
    const auto& [name, pid, fate, service] = chunk.process;
    if (pid != 0) streams[index].pid = pid;
    if (!name.empty())
      JoinStreams(streams, index, first_stream_of.try_emplace(name, index).first->second);
  }
  JoinSamplesToHosts(chunks, streams);
  int jvms = 0;
  // A stream that is its own parent has no number yet, and any other parent has one.
  for (Stream& stream : streams)
    stream.jvm = streams[stream.parent].jvm != 0 ? streams[stream.parent].jvm : ++jvms;
  for (ChunkLocation& chunk : chunks) {
    chunk.origin.jvm = streams[chunk.origin.stream - 1].jvm;
    chunk.origin.jvms = jvms;
  }
}

}  // namespace jfrview
