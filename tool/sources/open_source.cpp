#include "tool/sources/open_source.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include "base/cgroups.h"
#include "base/lists.h"
#include "base/text.h"
#include "parser/recording/repository_search.h"
#include "store/dead_repositories.h"
#include "store/kept_files.h"
#include "store/open_history.h"
#include "store/store_layout.h"
#include "tool/sources/file_source.h"
#include "tool/sources/live_source.h"

namespace jfrview {
namespace {

constexpr size_t kMaxUnfinishedNotes = 3;
// Each may hold a chunk in memory.
constexpr int kMaxReadingThreads = 4;

std::string DateAndTime(int64_t nanos) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixNanos(nanos), absl::LocalTimeZone());
}

// Packed files go by their names, or a folder's logs and archives would all be unpacked.
bool LooksLikeRecording(const std::string& path) {
  if (IsChunkName(path) || absl::StrContains(FileNameOf(path), ".jfr.")) return true;
  const StatusOr<File> file = File::Open(path);
  std::array<uint8_t, ChunkHeader::kMagic.size()> start{};
  return file.ok() && file->ReadAt(0, start).ok() && AsChars(start) == ChunkHeader::kMagic;
}

Note SeveralInStore(const std::string& path, std::span<const DeadRecording> stored) {
  const auto runs = std::ranges::count(stored, DeadRecording::Kind::kRun, &DeadRecording::kind);
  const auto incidents = std::ssize(stored) - runs;
  std::vector<std::string> parts;
  if (incidents != 0)
    parts.push_back(fmt::format("{} incident{}", incidents, incidents == 1 ? "" : "s"));
  if (runs != 0)
    parts.push_back(fmt::format("the last minutes of {} JVM{}", runs, runs == 1 ? "" : "s"));
  return {NoteCode::kSeveral,
          fmt::format("{} holds {}, which 'jfrview list' shows. Name one to read it alone. The "
                      "newest is {}.",
                      path, absl::StrJoin(parts, " and "), stored.back().path)};
}

// One or none. A file of history stands for itself alone.
std::vector<std::string> ServiceFolderOfFile(const std::string& path) {
  std::string folder = DirectoryOf(path);
  if (ParseDatedName(FileNameOf(path))) {
    folder += "/..";
    if (!IsSameFile(DirectoryOf(path), fmt::format("{}/{}", folder, kIncidentFolder))) return {};
  } else if (!ParseStoredName(FileNameOf(path))) {
    return {};
  }
  return IsIn(FindServiceFolders(folder), folder) ? std::vector{folder}
                                                  : std::vector<std::string>();
}

class SourceOpener {
 public:
  SourceOpener(Preparation preparation, const Budget& budget)
      : preparation_(preparation), budget_(budget) {}

  Status Add(const std::string& word) {
    if (const std::optional<pid_t> pid = PidIn(word)) return AddProcess(*pid);
    struct stat info{};
    if (word != "-" && stat(word.c_str(), &info) != 0) return OpenFailure(word);
    if (!S_ISDIR(info.st_mode)) {
      AddAll(history.minutes_only, ServiceFolderOfFile(word));
      return AddFile(word);
    }
    const std::string path(WithoutTrailingSlashes(word));
    const std::vector<std::string> services = FindServiceFolders(path);
    AddAll(history.services, services);
    if (IsIn(std::array{kIncidentFolder, kHistoryFolder}, FileNameOf(path)) &&
        IsIn(FindServiceFolders(DirectoryOf(path)), DirectoryOf(path)))
      history.services.push_back(DirectoryOf(path));
    if (services.empty()) return AddDirectory(path);
    if (preparation_.only_history) return OkStatus();
    Status added = AddDirectory(path);
    if (added.ok() || HistoryFiles(services.front()).empty()) return added;
    return DataError("{}. For its history, use: jfrview view history {}", added.message(),
                     ShellWord(path));
  }

  Source source;
  ThreadDumps dumps;
  HistoryPlaces history;
  // It is known to have a store, which may be empty so far.
  bool has_store = false;

 private:
  Status AddFile(const std::string& path) {
    ASSIGN_OR_RETURN(Recording recording, OpenFileSource(path, dumps, budget_));
    if (const std::optional<Run> run = ParseStoredName(FileNameOf(path));
        run ? run->ending == Ending::kFailed : IsKeptFileOfFailure(FileNameOf(path))) {
      for (ChunkLocation& chunk : recording.chunks) chunk.process.fate = ProcessId::Fate::kFailed;
    }
    for (const std::string& folder : ServiceFolderOfFile(path)) {
      std::error_code ignored;
      const std::string service = std::filesystem::canonical(folder, ignored).filename();
      for (ChunkLocation& chunk : recording.chunks) chunk.process.service = service;
    }
    AddAtRest(std::move(recording));
    return OkStatus();
  }

  Status AddProcess(pid_t pid) {
    ASSIGN_OR_RETURN(const Process process, FindJvmProcess(pid));
    ASSIGN_OR_RETURN(LiveJvm jvm, LiveJvm::Inspect(process, preparation_));
    if (preparation_.contact == Preparation::Contact::kWhenOverdue && jvm.report.ok() &&
        jvm.IsOverdue(jvm.Read(false).recording, absl::Now())) {
      ASSIGN_OR_RETURN(jvm, LiveJvm::Inspect(process, Preparation()));
    }
    if (jvm.report.ok() && jvm.report->store) {
      has_store = true;
      if (!jvm.report->store->empty())
        history.services.push_back(process.Reach(*jvm.report->store));
    }
    if (preparation_.only_history) {
      source.live_now = absl::Now();
      return jvm.CheckStore();
    }
    Repository repository = jvm.Read(true);
    if (repository.recording.chunks.empty() &&
        (!preparation_.only_threads || repository.samples.chunks.empty()))
      return jvm.NoData(repository);
    source.live_now = absl::Now();
    if (repository.recording.chunks.empty()) {
      AddSamples(std::move(repository.samples));
      return OkStatus();
    }
    SortAndNumber(repository.recording.chunks, source.live_now);
    Freshness freshness = jvm.FreshnessOf(repository.recording, *source.live_now);
    source.notes.push_back(std::move(freshness.note));
    source.stall = std::move(freshness.stall);
    if (jvm.report.ok()) AddAgentsPart(*jvm.report, source);
    Append(std::move(repository.recording), source.recording);
    AddSamples(std::move(repository.samples));
    return OkStatus();
  }

  // They are numbered with the other chunks, and moved apart afterwards.
  void AddSamples(Recording&& samples) {
    AddAll(source.samples.notes, std::exchange(samples.notes, {}));
    Append(std::move(samples), source.recording);
  }

  // A repository, the folder above it, a store, or a folder of recordings such as `keep` makes.
  Status AddDirectory(const std::string& path) {
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ListDirectory(path));
    const size_t chunks_before = source.recording.chunks.size();
    const bool is_repository = PidOfRepository(FileNameOf(path)).has_value();
    Status first_failure;
    std::vector<std::string> repositories =
        is_repository ? std::vector{path} : RepositoriesIn(path);
    for (const std::string& directory : repositories) {
      Repository repository;
      const Status listed = repository.AddDirectory(directory, false);
      if (!listed.ok()) source.recording.notes.push_back(LeftOut(listed));
      first_failure.Update(listed);
      repository.SetProcess(
          {directory, PidOfRepository(FileNameOf(directory)).value_or(0),
           IsLeftByDeadJvm(directory) ? ProcessId::Fate::kKilled : ProcessId::Fate::kUnknown,
           ServiceOfRepository(directory)});
      AddRepository(std::move(repository), first_failure);
    }
    std::vector<std::string> files;
    files.reserve(names.size());
    for (const std::string& name : names) files.push_back(fmt::format("{}/{}", path, name));
    const std::vector<DeadRecording> stored = FindStoredFiles(path);
    for (const DeadRecording& one : stored) {
      if (DirectoryOf(one.path) != path) files.push_back(one.path);
    }
    if (stored.size() > 1) source.notes.push_back(SeveralInStore(path, stored));
    for (const std::string& file : is_repository ? std::vector<std::string>() : files) {
      struct stat info{};
      if (stat(file.c_str(), &info) != 0 || !S_ISREG(info.st_mode) || !LooksLikeRecording(file))
        continue;
      if (file.ends_with(".part")) {
        Repository repository;
        repository.AddFile(file, file, false);
        AddRepository(std::move(repository), first_failure);
      } else if (const Status added = info.st_size != 0 ? AddFile(file) : OkStatus(); !added.ok()) {
        source.recording.notes.push_back(LeftOut(added));
        first_failure.Update(added);
      }
    }
    if (repositories.size() > 1) {
      source.notes.push_back(
          {NoteCode::kSeveral,
           fmt::format("{} holds {} repositories, which are all read. Name one to read "
                       "it alone. The newest is {}.",
                       path, repositories.size(), repositories.back())});
    }
    if (source.recording.chunks.size() > chunks_before) return OkStatus();
    const size_t dumps_before = dumps.size();
    for (const std::string& file : files) {
      if (StartsAsThreadDump(file)) RETURN_IF_ERROR(AddFile(file));
    }
    if (dumps.size() > dumps_before) return OkStatus();
    return first_failure.ok()
               ? DataError("{} is a directory with no recording or repository in it", path)
               : first_failure;
  }

  void AddRepository(Repository&& repository, Status& first_failure) {
    if (!repository.recording.notes.empty())
      first_failure.Update(
          DataError("no chunk can be read. {}", repository.recording.notes.front().message));
    if (const std::string& lost = repository.unreadable_chunk; !lost.empty()) {
      const std::string_view cause = lost.ends_with(".part")
                                         ? "it was never closed, and JDK 8 and 11 make a chunk "
                                           "readable only when they close it"
                                         : "its JVM never flushed it";
      first_failure.Update(DataError("cannot read {}: {}", lost, cause));
      AddUnfinishedNote(fmt::format("The events in {} cannot be read: {}.", lost, cause));
    }
    const bool takes_samples = !repository.recording.chunks.empty() || preparation_.only_threads;
    AddAtRest(std::move(repository.recording));
    if (takes_samples) AddSamples(std::move(repository.samples));
  }

  void AddAtRest(Recording&& recording) {
    for (const ChunkLocation& chunk : recording.chunks) {
      if (chunk.header.finished || chunk.header.has_thread_samples()) continue;
      AddUnfinishedNote(fmt::format("{} is not finished. It is read up to its last flush, at {}.",
                                    chunk.Describe(), DateAndTime(chunk.header.end)));
    }
    Append(std::move(recording), source.recording);
  }

  void AddUnfinishedNote(std::string message) {
    if (++unfinished_ == kMaxUnfinishedNotes + 1) message = "More chunks are not finished.";
    if (unfinished_ <= kMaxUnfinishedNotes + 1)
      source.notes.push_back({NoteCode::kUnfinished, std::move(message)});
  }

  Preparation preparation_;
  const Budget& budget_;
  size_t unfinished_ = 0;
};

void NoteRepeatsWithinFiles(Source& source) {
  absl::flat_hash_set<ChunkHeader::Identity> seen;
  for (const ChunkLocation& chunk : source.recording.chunks) {
    if (seen.insert(chunk.header.identity()).second) continue;
    source.notes.push_back(
        {NoteCode::kRepeated,
         fmt::format(
             "{} has the same chunk more than once, and each copy is counted, as the JDK does. To "
             "count each chunk once, name the dumps as separate files instead of joining them.",
             chunk.path)});
    return;
  }
}

}  // namespace

StatusOr<Process> FindJvmProcess(pid_t pid) {
  StatusOr<Process> process = Process::Find(pid);
  if (process.ok()) return process;
  std::string message(process.status().message());
  for (const std::string& path : RepositoriesIn("/tmp")) {
    if (PidOfRepository(FileNameOf(path)) == pid) message += ". A JVM with that pid left " + path;
  }
  for (const DeadRecording& stored : FindStoredFiles("/tmp")) {
    if (stored.run.pid == pid) message += ". A JVM with that pid left " + stored.path;
  }
  if (access(std::to_string(pid).c_str(), F_OK) == 0)
    message += fmt::format(". For the file of that name, write ./{}", pid);
  return absl::NotFoundError(message);
}

StatusOr<Source> OpenSource(std::span<const std::string> words, Preparation preparation,
                            const Budget& budget) {
  SourceOpener opener(preparation, budget);
  Source& source = opener.source;
  Status first_failure;
  for (const std::string& word : words) {
    Status added = opener.Add(word);
    if (added.ok()) continue;
    if (!IsDataError(added)) return added;
    first_failure.Update(added);
    source.recording.notes.push_back(LeftOut(added));
  }
  ASSIGN_OR_RETURN(Recording dumped, std::move(opener.dumps).ToRecording());
  Append(std::move(dumped), source.recording);
  const bool has_store = opener.has_store || !opener.history.empty();
  if (source.recording.chunks.empty() && !(preparation.only_history && has_store))
    return first_failure;
  // Two dumps of one JVM share chunks.
  if (const size_t repeats = DropRepeatedChunks(source.recording.chunks); repeats != 0) {
    source.notes.push_back(
        {NoteCode::kRepeated,
         fmt::format("Chunks that are in more than one file are counted once ({} in total).",
                     repeats)});
  }
  SortAndNumber(source.recording.chunks, source.live_now);
  NoteRepeatsWithinFiles(source);
  MoveSummaries(source.recording, source.summaries);
  MoveSamples(source.recording, source.samples);
  for (const Recording* other : {&source.samples, &source.summaries}) {
    if (source.recording.chunks.empty()) source.recording.chunks = other->chunks;
  }
  opener.history.found = source.summaries;
  if (has_store || !opener.history.empty()) {
    source.history = std::make_shared<const LazyHistory>(
        [places = std::move(opener.history)] { return OpenHistory(places); });
  }
  // The default window of a running JVM would hide the others.
  if (!std::all_of(words.begin(), words.end(),
                   [](const std::string& word) { return PidIn(word).has_value(); }))
    source.live_now.reset();
  if (words.size() > 1) {
    source.stall.reset();
    source.facts = {};
  }
  source.zone = absl::LocalTimeZone();
  source.threads = std::min(UsableProcessors(), kMaxReadingThreads);
  source.name = absl::StrJoin(words, " ", [](std::string* out, const std::string& word) {
    *out += ShellWord(word.size() > 1 && word.starts_with('-') ? "./" + word : word);
  });
  return std::move(source);
}

}  // namespace jfrview
