#include "parser/chunk_copy.h"

#include <algorithm>

#include "base/text.h"

namespace jfrview {

Status CopyChunk(const ChunkLocation& chunk, absl::FunctionRef<Status(std::string_view)> write) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file, chunk.Open());
  RETURN_IF_ERROR(write(AsChars(chunk.header.AsFinished())));
  std::vector<uint8_t> buffer(std::min<uint64_t>(256 << 10, chunk.header.size));
  for (uint64_t at = ChunkHeader::kSize; at < chunk.header.size; at += buffer.size()) {
    const std::span piece =
        std::span(buffer).first(std::min<uint64_t>(buffer.size(), chunk.header.size - at));
    const Status read = file->ReadAt(chunk.offset + at, piece);
    if (!read.ok()) return DataError("cannot read {}: {}", chunk.Describe(), read.message());
    RETURN_IF_ERROR(write(AsChars(piece)));
  }
  return OkStatus();
}

}  // namespace jfrview
