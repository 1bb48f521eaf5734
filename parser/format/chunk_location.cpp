#include "parser/format/chunk_location.h"

namespace jfrview {

StatusOr<std::shared_ptr<const File>> ChunkLocation::Open() const {
  if (held != nullptr) return held;
  ASSIGN_OR_RETURN(File file, File::Open(path));
  return std::make_shared<const File>(std::move(file));
}

std::string ChunkLocation::Describe() const {
  return offset == 0 ? path : fmt::format("{}, chunk at byte {}", path, offset);
}

}  // namespace jfrview
