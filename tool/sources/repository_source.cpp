#include "tool/sources/repository_source.h"

#include <sys/stat.h>

#include "parser/recording/repository_search.h"

namespace jfrview {

void Repository::AddFile(const std::string& path, const std::string& name, bool hold) {
  const bool has_samples = IsSampleFileName(FileNameOf(name));
  Recording& target = has_samples ? samples : recording;
  StatusOr<File> file = File::Open(path);
  if (!file.ok()) {
    if (!absl::IsNotFound(file.status())) target.notes.push_back(LeftOut(file.status()));
    return;
  }
  struct stat info{};
  fstat(file->fd(), &info);
  size += info.st_size;
  modified = std::max(modified, absl::TimeFromTimespec(info.st_mtim));
  StatusOr<Recording> one = ReadRepositoryFile(*file, name);
  if (!one.ok()) {
    target.notes.push_back(LeftOut(DataError("cannot read {}: {}", name, one.status().message())));
  } else if (!one->chunks.empty()) {
    if (hold) one->chunks.front().held = std::make_shared<File>(*std::move(file));
    Append(*std::move(one), target);
  } else if (!has_samples && (info.st_size != 0 || name.ends_with(".part"))) {
    unreadable_chunk = name;
  }
}

Status Repository::AddDirectory(const std::string& path, bool hold) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListDirectory(path));
  for (const std::string& name : names) {
    const std::string file = fmt::format("{}/{}", path, name);
    if (IsChunkName(name) || IsSampleFileName(name)) AddFile(file, file, hold);
  }
  return OkStatus();
}

void Repository::SetProcess(const ProcessId& process) {
  for (Recording* part : {&recording, &samples}) {
    for (ChunkLocation& chunk : part->chunks) chunk.process = process;
  }
}

std::vector<std::string> RepositoriesIn(const std::string& base) {
  std::vector<std::string> paths;
  for (const std::string& name : NamesIn(base)) {
    const std::string path = fmt::format("{}/{}", base == "/" ? "" : base, name);
    if (struct stat info{};
        PidOfRepository(name) && stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode))
      paths.push_back(path);
  }
  return paths;
}

}  // namespace jfrview
