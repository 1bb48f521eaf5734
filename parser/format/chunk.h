#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/budget.h"
#include "parser/format/chunk_bytes.h"
#include "parser/format/chunk_header.h"
#include "parser/format/chunk_location.h"
#include "parser/format/constant_pools.h"
#include "parser/format/damage.h"
#include "parser/format/metadata.h"
#include "parser/format/record.h"

namespace jfrview {

// One chunk: the unit of work. It borrows its metadata, and belongs to one thread.
class Chunk {
 public:
  // All views at once take under a tenth of this on real recordings.
  static constexpr uint64_t kAllowancePerByte = 100;

  // Looks for a pooled string outside this chunk.
  using StringFallback = std::function<std::optional<std::string>(uint64_t key)>;

  // `index` is empty, or of an earlier state of this chunk.
  Chunk(ChunkBytes bytes, const ChunkLocation& location, const Metadata& metadata,
        std::unique_ptr<ConstantIndex> index, StringFallback fallback)
      : bytes_(std::move(bytes)),
        location_(location),
        inside_{location.start(),
                std::max(location.start(), SaturatingSubtract(location.end(), 1))},
        metadata_(metadata),
        pools_({bytes_, location_.header, metadata, damage_}, std::move(index)),
        fallback_(std::move(fallback)) {
    Allow(kAllowancePerByte * bytes_.size());
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;

  // For a second thread to read a chunk that is all in memory. Borrows what this does.
  std::unique_ptr<Chunk> CloneForThread() const {
    return std::make_unique<Chunk>(ChunkBytes(bytes_.whole()), location_, metadata_,
                                   std::make_unique<ConstantIndex>(), fallback_);
  }

  // For one of several threads that read parts of this chunk's file. Borrows this chunk, whose
  // index of constants must be shared.
  std::unique_ptr<Chunk> CloneForSlice() {
    auto clone = std::make_unique<Chunk>(bytes_.Clone(), location_, metadata_, nullptr, fallback_);
    clone->pools_.Borrow(pools_);
    return clone;
  }
  // Takes on what a clone has met.
  void Absorb(const Chunk& clone);

  const ChunkBytes& bytes() const { return bytes_; }
  const ChunkLocation& location() const { return location_; }
  const ChunkHeader& header() const { return location_.header; }
  // The time that puts an event into a window, given its end. Windows choose chunks by their spans,
  // so an event that is stamped outside its chunk would otherwise be in none.
  int64_t TimeInWindow(int64_t end) const {
    return std::clamp(end, inside_.earliest, inside_.latest);
  }
  Origin origin() const { return location_.origin; }
  const Metadata& metadata() const { return metadata_; }
  ConstantPools& pools() { return pools_; }
  Damage& damage() { return damage_; }

  // One constant can be used any number of times, so a small chunk can ask for any amount of work.
  // Decoding therefore spends an allowance, in units of about a byte copied. Once that is gone, all
  // values are null, and what was read of the chunk must be thrown away.
  bool Spend(uint64_t units) { return (spent_ += units) <= allowance_; }
  bool is_overspent() const { return spent_ > allowance_; }
  uint64_t spent() const { return spent_; }
  void Allow(uint64_t units) { allowance_ += units; }

  // Empty if the string is null or not defined.
  std::optional<std::string> PooledString(uint64_t key);
  // What was read of it then depends on which other chunks there are.
  bool has_looked_elsewhere() const { return has_looked_elsewhere_; }

  // Calls visit(const Record&) for the wanted records that start from `offset` up to `end`. Only
  // an event of a declared type is sure to have its payload, which lasts for the call. Gives where
  // the next record starts. Fails if the budget runs out or the file cannot be read.
  template <typename Visit>
  StatusOr<uint64_t> ForEachWanted(uint64_t offset, uint64_t end, const Budget& budget,
                                   const UnwantedIds& unwanted, Visit visit);

  // The same for all records from `offset` on.
  template <typename Visit>
  Status ForEachRecord(uint64_t offset, const Budget& budget, Visit visit) {
    return ForEachWanted(offset, bytes_.size(), budget, {}, visit).status();
  }

  // For an offset that ForEachRecord has given, in a chunk that is all in memory.
  std::optional<Record> RecordAt(uint64_t offset) const;

  // Null for metadata, constants, and events of undeclared types: an open chunk's metadata can lag
  // a flush behind.
  const Type* EventTypeOf(const Record& record) const {
    const Type* type =
        record.type_id > Record::kCheckpoint ? metadata_.FindType(record.type_id) : nullptr;
    return type != nullptr && type->is_event ? type : nullptr;
  }

  // For a record of an impossible size, `left` bytes before the end.
  void ReportUnreadableTail(size_t left);

 private:
  ChunkBytes bytes_;
  const ChunkLocation location_;
  const TimeRange inside_;
  const Metadata& metadata_;
  Damage damage_;
  ConstantPools pools_;
  StringFallback fallback_;
  bool has_looked_elsewhere_ = false;
  uint64_t allowance_ = 0;
  uint64_t spent_ = 0;
};

template <typename Visit>
StatusOr<uint64_t> Chunk::ForEachWanted(uint64_t offset, uint64_t end, const Budget& budget,
                                        const UnwantedIds& unwanted, Visit visit) {
  constexpr uint64_t kEventsAtOnce = 48 << 10;
  constexpr uint64_t kBytesPerCheck = 48 << 10;
  // A prefix that starts this far before the end of what was read is whole.
  constexpr size_t kMargin = RecordPrefix::kLongest;
  ChunkBytes::Stretch stretch;
  for (uint64_t needed = 0; offset < end;) {
    RETURN_IF_ERROR(budget.Check());
    const std::span<const uint8_t> bytes = bytes_.Read(
        stretch, offset, std::max(std::exchange(needed, 0), kMargin + 1), kEventsAtOnce);
    RETURN_IF_ERROR(bytes_.status());
    const uint64_t left = bytes_.size() - offset;
    const auto short_of_end = [&](size_t margin) {
      return std::min(
          {bytes.size() - std::min(bytes.size(), margin), kBytesPerCheck, end - offset});
    };
    const size_t stop = short_of_end(bytes.size() == left ? 0 : kMargin);
    const size_t quick_stop = short_of_end(UnwantedIds::kReach + kMargin);
    uint64_t at = 0;
    while (at < stop) {
      at = unwanted.VisitSmall(bytes.data(), at, quick_stop, offset, visit);
      if (at >= stop) break;
      const RecordPrefix prefix = RecordPrefix::At(&bytes[at]);
      if (prefix.size < prefix.length || prefix.size > left - at) {
        ReportUnreadableTail(left - at);
        return bytes_.size();
      }
      Record record{prefix.type_id, {}, offset + at, prefix.size};
      const bool is_wanted = !unwanted.Has(prefix.type_id);
      if (prefix.size <= bytes.size() - at) {
        record.payload = ByteReader({&bytes[at] + prefix.length, prefix.size - prefix.length});
      } else if (is_wanted && EventTypeOf(record) != nullptr) {
        needed = prefix.size;
        break;
      }
      at += prefix.size;
      if (is_wanted) visit(record);
    }
    offset += at;
  }
  RETURN_IF_ERROR(bytes_.status());
  return offset;
}

}  // namespace jfrview
