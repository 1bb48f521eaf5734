#include "parser/format/chunk.h"

#include <algorithm>
#include <array>
#include <utility>

#include "parser/format/strings.h"

namespace jfrview {

std::optional<std::string> Chunk::PooledString(uint64_t key) {
  const Type* type = metadata_.FindType("java.lang.String");
  if (ByteReader in = type != nullptr ? pools_.Find(*type, key) : ByteReader(); in.ok()) {
    StoredString stored = ReadString(in);
    auto* text = std::get_if<std::string>(&stored);
    return text != nullptr ? std::optional(std::move(*text)) : std::nullopt;
  }
  // A search of all earlier chunks.
  constexpr uint64_t kUnitsPerSearch = 1000;
  has_looked_elsewhere_ |= fallback_ != nullptr;
  std::optional<std::string> text =
      fallback_ && Spend(kUnitsPerSearch) ? fallback_(key) : std::nullopt;
  if (!text) ++damage_.unresolved_constants;
  return text;
}

Status Chunk::ForEachBatch(uint64_t offset, const Budget& budget, const UnwantedIds& unwanted,
                           absl::FunctionRef<void(std::span<const Record>)> visit) {
  constexpr uint64_t kEventsAtOnce = 48 << 10;
  constexpr size_t kBytesPerCheck = 16 << 10;
  // A prefix that starts this far before the end of what was read is whole.
  constexpr size_t kMargin = RecordPrefix::kLongest;
  ChunkBytes::Stretch stretch;
  std::array<Record, kBatchSize> batch;
  for (uint64_t needed = 0; offset < bytes_.size();) {
    RETURN_IF_ERROR(budget.Check());
    const std::span<const uint8_t> bytes = bytes_.Read(
        stretch, offset, std::max(std::exchange(needed, 0), kMargin + 1), kEventsAtOnce);
    RETURN_IF_ERROR(bytes_.status());
    const uint64_t left = bytes_.size() - offset;
    const auto short_of_end = [&](size_t margin) {
      return std::min(bytes.size() - std::min(bytes.size(), margin), kBytesPerCheck);
    };
    const size_t stop = short_of_end(bytes.size() == left ? 0 : kMargin);
    const size_t quick_stop = short_of_end(UnwantedIds::kReach + kMargin);
    size_t count = 0;
    uint64_t at = 0;
    while (at < stop) {
      at = unwanted.Pass(&bytes[at], &bytes[quick_stop]) - bytes.data();
      const RecordPrefix prefix = RecordPrefix::At(&bytes[at]);
      if (prefix.size < prefix.length || prefix.size > left - at) {
        ReportUnreadableTail(left - at);
        at = left;
        break;
      }
      Record& record = batch[count];
      record = {prefix.type_id, {}, offset + at, prefix.size};
      if (prefix.size <= bytes.size() - at) {
        record.payload = ByteReader({&bytes[at] + prefix.length, prefix.size - prefix.length});
      } else if (EventTypeOf(record) != nullptr && !unwanted.Has(prefix.type_id)) {
        needed = prefix.size;
        break;
      }
      at += prefix.size;
      if (!unwanted.Has(prefix.type_id) && ++count == kBatchSize) {
        visit(batch);
        count = 0;
      }
    }
    visit(std::span(batch).first(count));
    offset += at;
  }
  return bytes_.status();
}

std::optional<Record> Chunk::RecordAt(uint64_t offset) const {
  if (offset >= bytes_.whole().size()) return std::nullopt;
  const std::span<const uint8_t> rest = bytes_.whole().subspan(offset);
  const RecordPrefix prefix = RecordPrefix::At(rest.data());
  if (prefix.size < prefix.length || prefix.size > rest.size()) return std::nullopt;
  return Record{prefix.type_id, ByteReader(rest.first(prefix.size).subspan(prefix.length)), offset,
                prefix.size};
}

void Chunk::ReportUnreadableTail(size_t left) {
  damage_.losses.push_back(fmt::format(
      "the record at byte {} has an impossible size, so the events in the last {} bytes "
      "are left out",
      bytes_.size() - left, left));
}

}  // namespace jfrview
