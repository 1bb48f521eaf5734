#include "query/secrets/unescaped.h"

#include <algorithm>
#include <charconv>

namespace jfrview {
namespace {

struct EscapedCharacter {
  // 0 if there is no escape.
  size_t length = 0;
  char meaning = 0;
};

EscapedCharacter EscapeAtStart(std::string_view text) {
  constexpr std::pair<std::string_view, char> kNamed[] = {
      {"\\n", '\n'},  {"\\r", '\r'},   {"\\t", '\t'},    {"\\\"", '"'},  {"\\\\", '\\'},
      {"\\/", '/'},   {"\\:", ':'},    {"\\=", '='},     {"&lt;", '<'},  {"&gt;", '>'},
      {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&#34;", '"'}, {"&#39;", '\''}};
  for (const std::string_view start : {"%", "\\u00"}) {
    if (!text.starts_with(start) || text.size() < start.size() + 2) continue;
    const char* digits = text.data() + start.size();
    uint8_t code = 0;
    if (std::from_chars(digits, digits + 2, code, 16).ptr != digits + 2 || code > 127) return {};
    return {start.size() + 2, static_cast<char>(code)};
  }
  for (const auto& [escape, meaning] : kNamed) {
    if (text.starts_with(escape)) return {escape.size(), meaning};
  }
  return {};
}

}  // namespace

Unescaped::Unescaped(std::string_view source) {
  size_t copied = 0;
  for (size_t at = 0; at < source.size(); ++at) {
    if (std::ranges::find(kEscapeSigns, source[at]) == kEscapeSigns.end()) continue;
    const EscapedCharacter escape = EscapeAtStart(source.substr(at));
    if (escape.length == 0) continue;
    text_.append(source, copied, at - copied).push_back(escape.meaning);
    copied = at + escape.length;
    shifts_.push_back({text_.size(), copied - text_.size()});
    at = copied - 1;
  }
  if (differs()) text_.append(source, copied);
}

size_t Unescaped::PlaceInSource(size_t place) const {
  const auto next = std::ranges::upper_bound(shifts_, place, {}, &Shift::place);
  return next == shifts_.begin() ? place : place + std::prev(next)->ahead;
}

}  // namespace jfrview
