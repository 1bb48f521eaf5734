#include "tool/sources/jvm_list.h"

#include <sys/stat.h>

#include <absl/container/flat_hash_set.h>
#include <absl/time/clock.h>

#include "base/environment.h"
#include "tool/sources/jvm_facts.h"

namespace jfrview {
namespace {

using FileId = std::pair<uint64_t, uint64_t>;

FileId IdOf(const std::string& path) {
  struct stat info{};
  stat(path.c_str(), &info);
  return {info.st_dev, info.st_ino};
}

// A JVM that has stopped recording, or moved its repository, holds no file in it.
bool MayOwn(const RunningJvm& jvm, const LeftRepository& left) {
  struct stat info{};
  return PidOfRepository(FileNameOf(left.path)) == jvm.process.own_pid &&
         stat(left.path.c_str(), &info) == 0 && info.st_uid == jvm.process.uid &&
         absl::TimeFromTimespec(info.st_mtim) >= jvm.process.StartTime();
}

}  // namespace

std::vector<RunningJvm> FindRunningJvms() {
  std::vector<RunningJvm> running;
  for (const Process& process : Process::All()) {
    const StatusOr<JvmFacts> facts = JvmFacts::Of(process);
    if (!facts.ok()) {
      if (process.name == "java" && process.IsAlive()) running.push_back({process});
      continue;
    }
    const auto no_chunks = std::vector<OpenChunk>();
    if (facts->library.empty() &&
        FindOpenChunks(process.ProcPath(), process.own_pid).value_or(no_chunks).empty())
      continue;
    RunningJvm& jvm = running.emplace_back(RunningJvm{
        process, facts->main_class.empty() ? process.name : facts->main_class, facts->version});
    if (StatusOr<LiveJvm> live = LiveJvm::Inspect(process, std::nullopt); live.ok()) {
      jvm.live = *std::move(live);
      jvm.repository = jvm.live->Read(false);
      jvm.service = jvm.live->Service();
    }
  }
  return running;
}

std::vector<std::string> PlacesToSearch(std::span<const RunningJvm> running,
                                        std::vector<std::string> bases) {
  bases.emplace_back("/tmp");
  if (const std::string_view tmp = EnvironmentVariable("TMPDIR"); !tmp.empty())
    bases.emplace_back(tmp);
  for (std::string& base : bases) base.resize(WithoutTrailingSlashes(base).size());
  for (const RunningJvm& jvm : running) {
    if (!jvm.live) continue;
    bases.push_back(jvm.process.Reach("/tmp"));
    for (const std::string& directory : jvm.live->directories)
      bases.push_back(DirectoryOf(directory));
  }
  absl::flat_hash_set<FileId> seen;
  std::erase_if(bases, [&](const std::string& base) { return !seen.insert(IdOf(base)).second; });
  return bases;
}

std::vector<DeadRecording> FindAllStoredFiles(std::span<const std::string> bases) {
  absl::flat_hash_set<FileId> seen;
  std::vector<DeadRecording> all;
  for (const std::string& base : bases) {
    for (DeadRecording& file : FindStoredFiles(base)) {
      if (seen.insert(IdOf(file.path)).second) all.push_back(std::move(file));
    }
  }
  SortOldestFirst(all);
  return all;
}

std::vector<LeftRepository> FindLeftRepositories(std::span<const RunningJvm> running,
                                                 std::span<const std::string> bases) {
  absl::flat_hash_set<FileId> seen;
  for (const RunningJvm& jvm : running) {
    if (!jvm.live) continue;
    for (const std::string& directory : jvm.live->directories) seen.insert(IdOf(directory));
  }
  std::vector<LeftRepository> all;
  for (const std::string& base : bases) {
    for (const std::string& path :
         PidOfRepository(FileNameOf(base)) ? std::vector{base} : RepositoriesIn(base)) {
      LeftRepository left{path};
      const auto owns = [&](const RunningJvm& jvm) { return MayOwn(jvm, left); };
      if (!seen.insert(IdOf(path)).second || std::any_of(running.begin(), running.end(), owns))
        continue;
      if (const Status read = left.repository.AddDirectory(path, false); !read.ok())
        left.repository.recording.notes.push_back(LeftOut(read));
      all.push_back(std::move(left));
    }
  }
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return a.repository.modified < b.repository.modified;
  });
  return all;
}

}  // namespace jfrview
