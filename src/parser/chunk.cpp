#include "parser/chunk.h"

#include "parser/strings.h"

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
  std::optional<std::string> text =
      fallback_ && Spend(kUnitsPerSearch) ? fallback_(key) : std::nullopt;
  if (!text) ++damage_.unresolved_constants;
  return text;
}

void Chunk::ReportUnreadableTail(size_t left) {
  damage_.losses.push_back(fmt::format(
      "the record at byte {} has an impossible size, so the events in the last {} bytes "
      "are left out",
      bytes_.size() - left, left));
}

}  // namespace jfrview
