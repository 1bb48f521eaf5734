// Finding the chunks in a file or in a JVM's disk repository. Only headers are read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/budget.h"
#include "base/note.h"
#include "base/status.h"
#include "parser/chunk_header.h"

namespace jfrview {

// Where a chunk is. It holds no descriptor: a repository can have hundreds of files, and the host
// JVM's descriptors are not ours to use up.
struct ChunkLocation {
  std::string path;
  uint64_t offset = 0;
  // As it was when the chunk was found. An open chunk is read only this far.
  ChunkHeader header;

  // For messages.
  std::string Describe() const;
};

struct Recording {
  // Oldest first. Each has data and a valid header.
  std::vector<ChunkLocation> chunks;
  // What was left out, and why.
  Notes notes;
};

// A DataError if the file has no readable chunk.
StatusOr<Recording> OpenRecordingFile(const std::string& path);

// The chunks in all of `directories`, since a repository that has moved leaves its older chunks
// behind. Directories and files may vanish meanwhile. Fails only if the budget runs out.
StatusOr<Recording> OpenRepository(std::span<const std::string> directories, const Budget& budget);

}  // namespace jfrview
