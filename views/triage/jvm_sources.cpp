#include "views/triage/jvm_sources.h"

#include <map>

#include <absl/strings/match.h>

#include "base/lists.h"
#include "base/text.h"
#include "parser/recording/chunk_loader.h"

namespace jfrview {
namespace {

// The chunks of a JVM or of a profiler.
struct Writer {
  int64_t start = INT64_MAX;
  int64_t end = INT64_MIN;
  bool is_jvm = false;
  // Its own, and those of its profilers.
  std::vector<int> numbers;
};

// Unlike a profiler whose chunks stand beside those of a JVM, as Datadog's do.
bool IsOfJvm(const ChunkLocation& chunk) {
  return absl::StrContains(ReadMetadataBytes(chunk).value_or(""), "jdk.GarbageCollection");
}

std::vector<Writer> JvmsIn(std::span<const ChunkLocation> chunks, const Window& window) {
  std::map<int, Writer> writers;
  for (const size_t index : window.chunks) {
    const ChunkLocation& chunk = chunks[index];
    Writer& writer = writers[chunk.origin.jvm];
    if (AddIfNew(writer.numbers, chunk.origin.jvm); writer.start == INT64_MAX)
      writer.is_jvm = IsOfJvm(chunk);
    writer.start = std::min(writer.start, chunk.start());
    writer.end = std::max(writer.end, chunk.end());
  }
  std::vector<Writer> jvms;
  for (const auto& [number, writer] : writers) {
    if (writer.is_jvm) jvms.push_back(writer);
  }
  for (const auto& [number, writer] : writers) {
    if (writer.is_jvm) continue;
    const auto host = std::ranges::find_if(jvms, [&, &profiler = writer](const Writer& one) {
      return one.is_jvm && profiler.end > one.start && profiler.start < one.end;
    });
    if (host != jvms.end()) {
      host->numbers.push_back(number);
    } else {
      jvms.push_back(writer);
    }
  }
  StableSortBy(jvms, &Writer::end);
  return jvms;
}

// The one repository or file that has all these chunks. Empty if there is none.
std::string PathOf(std::span<const ChunkLocation> chunks) {
  const auto path_of = [](const ChunkLocation& chunk) {
    if (chunk.held != nullptr) return std::string();
    return chunk.process.name.empty() ? chunk.path : chunk.process.name;
  };
  const std::string path = path_of(chunks.front());
  return std::ranges::all_of(chunks, [&](const auto& one) { return path_of(one) == path; }) ? path
                                                                                            : "";
}

}  // namespace

std::vector<Source> SplitByJvm(const Source& source, const Window& window) {
  if (window.chunks.empty() || source.recording.chunks.front().origin.jvms == 1) return {source};
  Source empty = source;
  empty.recording.chunks.clear();
  empty.samples.chunks.clear();
  std::vector<Source> sources;
  for (const Writer& jvm : JvmsIn(source.recording.chunks, window)) {
    Source& one = sources.emplace_back(empty);
    const auto is_own = [&](const ChunkLocation& chunk) {
      return IsIn(jvm.numbers, chunk.origin.jvm);
    };
    std::ranges::copy_if(source.recording.chunks, std::back_inserter(one.recording.chunks), is_own);
    std::ranges::copy_if(source.samples.chunks, std::back_inserter(one.samples.chunks), is_own);
  }
  // A next command would mix JVMs that ran at the same time.
  for (Source& one : sources) {
    const std::string path =
        sources.size() > 1 && !source.live_now ? PathOf(one.recording.chunks) : "";
    if (!path.empty()) one.name = ShellWord(path.starts_with('-') ? "./" + path : path);
  }
  return sources;
}

}  // namespace jfrview
