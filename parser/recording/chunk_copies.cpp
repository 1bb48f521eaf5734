#include "parser/recording/chunk_copies.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "parser/format/chunk.h"
#include "parser/format/layout.h"
#include "parser/recording/chunk_loader.h"

namespace jfrview {
namespace {

ChunkLocation AtSpare(const ChunkLocation& chunk, const ChunkLocation::Spare& spare) {
  return {.path = spare.path,
          .offset = spare.offset,
          .header = chunk.header,
          .held = spare.held,
          .sequence = chunk.sequence,
          .process = chunk.process,
          .origin = chunk.origin,
          .clock_readings = chunk.clock_readings,
          .corrected = chunk.corrected};
}

StatusOr<bool> HaveSameBytes(const ChunkLocation& a, const ChunkLocation& b, const Budget& budget) {
  constexpr uint64_t kComparedAtOnce = 64 << 10;
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file_a, a.Open());
  ASSIGN_OR_RETURN(const std::shared_ptr<const File> file_b, b.Open());
  std::string of_a;
  std::string of_b;
  for (uint64_t at = ChunkHeader::kSize; at < a.header.size && of_a == of_b; at += of_a.size()) {
    RETURN_IF_ERROR(budget.Check());
    of_a.resize(std::min(kComparedAtOnce, a.header.size - at));
    of_b.resize(of_a.size());
    RETURN_IF_ERROR(file_a->ReadAt(a.offset + at, AsWritableBytes(of_a)));
    RETURN_IF_ERROR(file_b->ReadAt(b.offset + at, AsWritableBytes(of_b)));
  }
  return of_a == of_b;
}

// The bytes of events that are lost, and then the faults in the constants. Less is better.
using Flaws = std::pair<uint64_t, size_t>;

StatusOr<Flaws> FindFlaws(const ChunkLocation& copy, const Budget& budget) {
  ASSIGN_OR_RETURN(const std::string stored, ReadMetadataBytes(copy));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Metadata> metadata, ParseMetadata(stored, budget));
  ASSIGN_OR_RETURN(std::shared_ptr<const File> file, copy.Open());
  Chunk chunk(ChunkBytes(std::move(file), copy.offset, copy.header.size, budget, nullptr), copy,
              *metadata, std::make_unique<ConstantIndex>(), {});
  uint64_t lost = copy.header.size - ChunkHeader::kSize;
  RETURN_IF_ERROR(chunk.ForEachRecord(ChunkHeader::kSize, budget, [&](const Record& record) {
    const Type* type = chunk.EventTypeOf(record);
    if (type != nullptr ? AfterValue(type->layout, record.payload).ok()
                        : record.type_id <= Record::kCheckpoint)
      lost -= record.size;
  }));
  chunk.pools().IndexEverything();
  RETURN_IF_ERROR(chunk.bytes().status());
  return Flaws(lost, chunk.damage().losses.size());
}

}  // namespace

ChunkLocation SoundestCopy(const ChunkLocation& chunk, const Budget& budget) {
  constexpr Flaws kUnreadable(UINT64_MAX, SIZE_MAX);
  ChunkLocation best = chunk;
  std::optional<Flaws> least;
  for (const ChunkLocation::Spare& spare : chunk.spares) {
    ChunkLocation copy = AtSpare(chunk, spare);
    if (HaveSameBytes(best, copy, budget).value_or(false)) continue;
    if (!least) least = FindFlaws(best, budget).value_or(kUnreadable);
    if (const Flaws flaws = FindFlaws(copy, budget).value_or(kUnreadable); flaws < *least) {
      least = flaws;
      best = std::move(copy);
    }
  }
  return best;
}

bool SparesHaveSameMetadata(const ChunkLocation& chunk) {
  const StatusOr<std::string> own = ReadMetadataBytes(chunk);
  return own.ok() && std::ranges::all_of(chunk.spares, [&](const ChunkLocation::Spare& spare) {
           return ReadMetadataBytes(AtSpare(chunk, spare)) == own;
         });
}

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
