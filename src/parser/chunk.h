#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/budget.h"
#include "parser/chunk_header.h"
#include "parser/constant_pools.h"
#include "parser/damage.h"
#include "parser/metadata.h"
#include "parser/origin.h"
#include "parser/record.h"

namespace jfrview {

// One chunk in memory: the unit of work. It borrows its bytes and metadata, and belongs to one
// thread.
class Chunk {
 public:
  // All views at once take under a tenth of this on real recordings.
  static constexpr uint64_t kAllowancePerByte = 100;

  // Looks for a pooled string outside this chunk.
  using StringFallback = std::function<std::optional<std::string>(uint64_t key)>;

  Chunk(std::span<const uint8_t> bytes, const ChunkHeader& header, Origin origin,
        const Metadata& metadata, StringFallback fallback = {})
      : bytes_(bytes),
        header_(header),
        origin_(origin),
        metadata_(metadata),
        pools_(bytes, header_, metadata, damage_),
        fallback_(std::move(fallback)) {
    Allow(kAllowancePerByte * bytes.size());
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;

  const ChunkHeader& header() const { return header_; }
  Origin origin() const { return origin_; }
  const Metadata& metadata() const { return metadata_; }
  ConstantPools& pools() { return pools_; }
  Damage& damage() { return damage_; }

  // One constant can be used any number of times, so a small chunk can ask for any amount of work.
  // Decoding therefore spends an allowance, in units of about a byte copied. Once that is gone, all
  // values are null, and what was read of the chunk must be thrown away.
  bool Spend(uint64_t units) { return (spent_ += units) <= allowance_; }
  bool is_overspent() const { return spent_ > allowance_; }
  void Allow(uint64_t units) { allowance_ += units; }

  // Empty if the string is null or not defined.
  std::optional<std::string> PooledString(uint64_t key);

  // Calls visit(const Record&, uint64_t offset, uint64_t size) for each record from the one at
  // `offset` on. Fails only if the budget runs out.
  template <typename Visit>
  Status ForEachRecord(uint64_t offset, const Budget& budget, Visit visit) {
    ByteReader in(bytes_);
    in.Take(offset);
    constexpr size_t kBytesPerCheck = 16 << 10;
    for (size_t left = 0, checked = in.left(); (left = in.left()) > 0;) {
      if (checked - left > kBytesPerCheck) {
        RETURN_IF_ERROR(budget.Check());
        checked = left;
      }
      const std::optional<Record> record = TakeRecord(in);
      if (!record) {
        ReportUnreadableTail(left);
        break;
      }
      visit(*record, bytes_.size() - left, left - in.left());
    }
    return OkStatus();
  }

  // For an offset that ForEachRecord has given.
  std::optional<Record> RecordAt(uint64_t offset) const {
    ByteReader in(bytes_);
    in.Take(offset);
    return TakeRecord(in);
  }

  // Null for metadata, constants, and events of undeclared types: an open chunk's metadata can lag
  // a flush behind.
  const Type* EventTypeOf(const Record& record) const {
    const Type* type =
        record.type_id > Record::kCheckpoint ? metadata_.FindType(record.type_id) : nullptr;
    return type != nullptr && type->is_event ? type : nullptr;
  }

  // Calls visit(const Type&, ByteReader payload) for each event, in stored order, which is not the
  // order in time.
  template <typename Visit>
  Status ForEachEvent(const Budget& budget, Visit visit) {
    return ForEachRecord(ChunkHeader::kSize, budget, [&](const Record& record, uint64_t, uint64_t) {
      if (const Type* type = EventTypeOf(record)) visit(*type, record.payload);
    });
  }

 private:
  void ReportUnreadableTail(size_t left);

  std::span<const uint8_t> bytes_;
  ChunkHeader header_;
  Origin origin_;
  const Metadata& metadata_;
  Damage damage_;
  ConstantPools pools_;
  StringFallback fallback_;
  uint64_t allowance_ = 0;
  uint64_t spent_ = 0;
};

}  // namespace jfrview
