#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/budget.h"
#include "base/page_buffer.h"
#include "parser/chunk.h"
#include "parser/recording.h"

namespace jfrview {

// A chunk's metadata record from its string table on. What comes before differs from chunk to
// chunk, and its id says nothing about the content.
StatusOr<std::string> ReadMetadataBytes(const ChunkLocation& chunk);

// Brings the chunks of one recording into memory, for one request. Threads may share it.
// A DataError or NotFound concerns only the chunk asked for.
class ChunkLoader {
 public:
  // Borrows both.
  ChunkLoader(std::span<const ChunkLocation> chunks, Budget& budget)
      : chunks_(chunks), budget_(budget), metadata_of_(chunks.size()), strings_of_(chunks.size()) {}

  // Reads only the metadata record. Chunks with equal metadata share one object.
  StatusOr<const Metadata*> LoadMetadata(size_t index);

  // The chunk borrows `buffer` and this loader.
  StatusOr<std::unique_ptr<Chunk>> Load(size_t index, PageBuffer& buffer);

 private:
  using Strings = absl::flat_hash_map<uint64_t, std::string>;

  StatusOr<std::span<const uint8_t>> ReadBytes(size_t index, PageBuffer& buffer) const;
  std::optional<std::string> FindEarlierString(size_t index, uint64_t key);
  Strings LoadStrings(size_t index);

  std::span<const ChunkLocation> chunks_;
  Budget& budget_;

  std::mutex metadata_mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const Metadata>> metadata_by_bytes_;
  std::vector<const Metadata*> metadata_of_;

  std::mutex strings_mutex_;
  std::vector<std::optional<Strings>> strings_of_;
};

}  // namespace jfrview
