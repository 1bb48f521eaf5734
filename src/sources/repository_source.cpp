#include "sources/repository_source.h"

#include <sys/stat.h>

#include "parser/repository_search.h"

namespace jfrview {

StatusOr<std::optional<ChunkHeader>> ReadRepositoryFile(const File& file, std::string_view name) {
  if (file.CurrentSize() == 0) return std::nullopt;
  const StatusOr<ChunkHeader> header = ReadChunkHeader(file, 0);
  // Until it is completed, the header of a .part holds whatever was in the JVM's buffer.
  if (name.ends_with(".part") && (!header.ok() || header->size != file.CurrentSize()))
    return std::nullopt;
  if (!header.ok()) return header.status();
  return header->has_data() ? std::optional(*header) : std::nullopt;
}

void Repository::AddFile(const std::string& path, const std::string& name, bool hold) {
  StatusOr<File> file = File::Open(path);
  if (!file.ok()) {
    if (!absl::IsNotFound(file.status())) recording.notes.push_back(LeftOut(file.status()));
    return;
  }
  struct stat info{};
  fstat(file->fd(), &info);
  size += info.st_size;
  modified = std::max(modified, absl::TimeFromTimespec(info.st_mtim));
  const StatusOr<std::optional<ChunkHeader>> header = ReadRepositoryFile(*file, name);
  if (!header.ok()) {
    recording.notes.push_back(
        LeftOut(DataError("cannot read {}: {}", name, header.status().message())));
  } else if (*header) {
    recording.chunks.push_back(
        {name, 0, **header, hold ? std::make_shared<File>(*std::move(file)) : nullptr});
  } else if (info.st_size != 0 || name.ends_with(".part")) {
    unreadable_chunk = name;
  }
}

Status Repository::AddDirectory(const std::string& path, bool hold) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListDirectory(path));
  for (const std::string& name : names) {
    const std::string file = fmt::format("{}/{}", path, name);
    if (IsChunkName(name)) AddFile(file, file, hold);
  }
  return OkStatus();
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
