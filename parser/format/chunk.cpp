#include "parser/format/chunk.h"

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

void Chunk::Absorb(const Chunk& clone) {
  damage_.Add(clone.damage_);
  spent_ += clone.spent_;
  has_looked_elsewhere_ |= clone.has_looked_elsewhere_;
  pools_.AddMissed(clone.pools_);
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
