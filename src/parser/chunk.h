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
#include "parser/record.h"

namespace jfrview {

// One chunk in memory: the unit of work. It borrows its bytes and metadata, and belongs to one
// thread.
class Chunk {
 public:
  // Looks for a pooled string outside this chunk.
  using StringFallback = std::function<std::optional<std::string>(uint64_t key)>;

  Chunk(std::span<const uint8_t> bytes, const ChunkHeader& header, const Metadata& metadata,
        StringFallback fallback = {})
      : bytes_(bytes),
        header_(header),
        metadata_(metadata),
        pools_(bytes, header_, metadata, damage_),
        fallback_(std::move(fallback)) {}
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;

  const ChunkHeader& header() const { return header_; }
  const Metadata& metadata() const { return metadata_; }
  ConstantPools& pools() { return pools_; }
  Damage& damage() { return damage_; }

  // Empty if the string is null or not defined.
  std::optional<std::string> PooledString(uint64_t key);

  // Calls visit(const Type&, ByteReader payload) for each event, in stored order, which is not the
  // order in time. Events of undeclared types are passed over: an open chunk's metadata can lag a
  // flush behind. Fails only if the budget runs out.
  template <typename Visit>
  Status ForEachEvent(const Budget& budget, Visit visit) {
    ByteReader in(bytes_);
    in.Take(ChunkHeader::kSize);
    for (size_t step = 1; in.left() > 0; ++step) {
      RETURN_IF_ERROR(budget.CheckSometimes(step));
      const std::optional<Record> record = TakeRecord(in);
      if (!record) {
        ReportUnreadableTail(in.left());
        break;
      }
      if (record->type_id <= Record::kCheckpoint) continue;
      const Type* type = metadata_.FindType(record->type_id);
      if (type != nullptr && type->is_event) visit(*type, record->payload);
    }
    return OkStatus();
  }

 private:
  void ReportUnreadableTail(size_t left);

  std::span<const uint8_t> bytes_;
  ChunkHeader header_;
  const Metadata& metadata_;
  Damage damage_;
  ConstantPools pools_;
  StringFallback fallback_;
};

}  // namespace jfrview
