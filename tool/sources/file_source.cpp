#include "tool/sources/file_source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "base/text.h"
#include "store/open_history.h"
#include "tool/sources/codecs.h"
#include "tool/sources/spool.h"
#include "tool/sources/zip_archive.h"

namespace jfrview {
namespace {

// As in a zip archive of gzip files, piped in.
constexpr int kMaxPackingDepth = 3;

Status CannotRead(const std::string& name, std::string_view cause) {
  return DataError("cannot read {}: {}", name, cause);
}

class Unpacker {
 public:
  Unpacker(ThreadDumps& dumps, const Budget& budget) : dumps_(dumps), budget_(budget) {}

  StatusOr<Recording> OpenStream(int fd, const std::string& name) {
    return OpenSpooled(SpoolStream(fd, 0, expansion_, true, budget_), name, 1);
  }

  // Unless `hold` is set, a plain file will be opened again by its name.
  StatusOr<Recording> OpenFile(const std::shared_ptr<const File>& file, const std::string& name,
                               bool hold, int depth) {
    std::array<uint8_t, 4> magic{};
    const std::string_view start = file->ReadAt(0, magic).ok() ? AsChars(magic) : "";
    const bool is_zip = start == kZipMagic;
    if (!is_zip && Codec::For(start) == nullptr) {
      StatusOr<Recording> recording = FindChunks(*file, name);
      if (!recording.ok()) {
        ASSIGN_OR_RETURN(const bool is_dump,
                         start != ChunkHeader::kMagic ? dumps_.Add(*file, name) : false);
        return is_dump ? Recording() : recording;
      }
      for (ChunkLocation& chunk : recording->chunks) chunk.held = hold ? file : nullptr;
      return recording;
    }
    if (depth == kMaxPackingDepth)
      return CannotRead(name, fmt::format("it has more than {} layers of compression", depth));
    if (is_zip) {
      if (depth == 0) expansion_.read = file->CurrentSize();
      return OpenZip(*file, name, depth + 1);
    }
    lseek(file->fd(), 0, SEEK_SET);
    return OpenSpooled(
        SpoolStream(file->fd(), file->CurrentSize(), expansion_, depth == 0, budget_), name,
        depth + 1);
  }

 private:
  StatusOr<Recording> OpenSpooled(const StatusOr<Spooled>& spooled, const std::string& name,
                                  int depth) {
    if (!spooled.ok()) return CannotRead(name, spooled.status().message());
    StatusOr<Recording> recording = OpenFile(spooled->file, name, true, depth);
    if (spooled->damage.empty()) return recording;
    if (!recording.ok()) return CannotRead(name, spooled->damage);
    for (ChunkLocation& chunk : recording->chunks) {
      // Offsets say nothing of a chunk that was packed once more.
      chunk.suspect |= chunk.held == spooled->file
                           ? spooled->IsSuspect(chunk.offset, chunk.offset + chunk.header.size)
                           : !spooled->suspect.empty();
    }
    recording->notes.insert(
        recording->notes.begin(),
        {NoteCode::kDamaged,
         fmt::format("{} is damaged or incomplete, and its values may be wrong: {}.", name,
                     spooled->damage)});
    return recording;
  }

  StatusOr<Recording> OpenZip(const File& file, const std::string& name, int depth) {
    Recording all;
    Status first_failure;
    const size_t dumps_before = dumps_.size();
    const Status listed = ForEachZipEntry(
        file, expansion_, budget_, [&](const std::string& entry, const StatusOr<Spooled>& spooled) {
          if (absl::IsResourceExhausted(spooled.status())) return spooled.status();
          StatusOr<Recording> one =
              OpenSpooled(spooled, fmt::format("{} ({})", name, entry), depth);
          first_failure.Update(one.status());
          Append(one.ok() ? *std::move(one) : Recording{.notes = {LeftOut(one.status())}}, all);
          return OkStatus();
        });
    if (!listed.ok() && (all.chunks.empty() || absl::IsResourceExhausted(listed)))
      return CannotRead(name, listed.message());
    if (!listed.ok()) all.notes.push_back(LeftOut(CannotRead(name, listed.message())));
    if (!all.chunks.empty() || dumps_.size() > dumps_before) return all;
    return first_failure.ok() ? CannotRead(name, "the zip archive is empty") : first_failure;
  }

  ThreadDumps& dumps_;
  const Budget& budget_;
  Expansion expansion_;
};

}  // namespace

StatusOr<Recording> OpenFileSource(const std::string& path, ThreadDumps& dumps,
                                   const Budget& budget) {
  const bool is_stdin = path == "-";
  const std::string name = is_stdin ? "stdin" : path;
  UniqueFd fd(is_stdin ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat info{};
  if (!fd || fstat(fd.get(), &info) != 0)
    return DataError("cannot open {}: {}", name, LastSystemError());
  if (isatty(fd.get()) != 0)
    return UsageError("{} is a terminal. Pipe a recording into it, or name a file", name);
  Unpacker unpacker(dumps, budget);
  if (!S_ISREG(info.st_mode) || lseek(fd.get(), 0, SEEK_CUR) != 0)
    return unpacker.OpenStream(fd.get(), name);
  const auto file = std::make_shared<const File>(std::move(fd));
  return unpacker.OpenFile(file, name, is_stdin || MayBeReplaced(path, *file), 0);
}

}  // namespace jfrview
