#include "writer/in_memory.h"

#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jfrview {

StatusOr<Recording> RecordingInMemory(ChunkWriter& writer, const ChunkFrame& frame,
                                      const std::string& name) {
  // glibc has a function for it only from 2.27 on.
  UniqueFd fd(static_cast<int>(syscall(SYS_memfd_create, "jfrview", MFD_CLOEXEC)));
  if (!fd) return DataError("cannot make a file in memory: {}", LastSystemError());
  RETURN_IF_ERROR(writer.WriteTo(
      frame, [](uint64_t) { return OkStatus(); },
      [&](std::string_view bytes) { return WriteAll(fd.get(), bytes); }));
  const auto file = std::make_shared<const File>(std::move(fd));
  ASSIGN_OR_RETURN(Recording recording, FindChunks(*file, name));
  recording.chunks.front().held = file;
  return recording;
}

}  // namespace jfrview
