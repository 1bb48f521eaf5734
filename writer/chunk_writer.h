#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/output_file.h"
#include "parser/format/chunk.h"
#include "writer/value_copier.h"
#include "writer/value_encoder.h"

namespace jfrview {

// What a chunk holds besides events and constants. Times are nanoseconds since 1970.
struct ChunkFrame {
  int major = 2;
  int minor = 1;
  int64_t start = 0;
  int64_t end = 0;
  int64_t start_ticks = 0;
  // With it, a reader can correct the clock. The default says nothing.
  std::optional<int64_t> end_ticks;
  int64_t ticks_per_second = 1'000'000'000;
  uint16_t flags = ChunkHeader::kVarintsFlag;
  bool is_finished = true;
  // The JDK reads a chunk's metadata only if this differs from that of the chunk before.
  uint64_t metadata_id = 0;
  // From the string table on.
  std::string_view metadata;
};

std::string HeaderOf(const ChunkFrame& frame, uint64_t checkpoint_at, uint64_t metadata_at,
                     uint64_t size);

// Builds one chunk in memory: its events, and the constants that they need.
class ChunkWriter {
 public:
  // For new events. Borrows the metadata.
  explicit ChunkWriter(const Metadata& metadata)
      : encoder_(nullptr), copier_(metadata, nullptr, encoder_, nullptr) {}
  // For those of `source` too, which is all in memory. Borrows both; `editor` may be null.
  ChunkWriter(Chunk& source, Editor* editor)
      : source_(&source),
        encoder_(&source.pools()),
        copier_(source.metadata(), &source, encoder_, editor) {}
  ChunkWriter(const ChunkWriter&) = delete;
  ChunkWriter& operator=(const ChunkWriter&) = delete;

  ValueEncoder& encoder() { return encoder_; }

  // `payload` holds all fields of the type. Any bytes after them are left out.
  void AddEvent(const Type& type, std::span<const uint8_t> payload);
  // A failure adds nothing.
  Status AddEvent(const Type& type, const Content& content);

  bool empty() const { return events_.empty(); }
  // Without the constants of a source.
  size_t size() const { return events_.size() + encoder_.size(); }

  // Only one of these, and only once. `expect` gets the size before `write` gets anything.
  Status WriteTo(OutputFile& output, const ChunkFrame& frame);
  Status WriteTo(const ChunkFrame& frame, absl::FunctionRef<Status(uint64_t)> expect,
                 absl::FunctionRef<Status(std::string_view)> write);

 private:
  Chunk* source_ = nullptr;
  ValueEncoder encoder_;
  ValueCopier copier_;
  std::string events_;
  std::string payload_;
};

}  // namespace jfrview
