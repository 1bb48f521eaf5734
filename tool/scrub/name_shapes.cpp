#include "tool/scrub/name_shapes.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace jfrview {
namespace {

constexpr std::string_view kBeforePath = " \t\r\n=:;,\"'`([{<>@|";
constexpr std::string_view kAfterPath = " \t\r\n:;,\"'`)]}>|";
constexpr std::string_view kAfterUrl = " \t\r\n;,\"')}>|";

size_t EndOfRun(std::string_view text, size_t from, std::string_view stops) {
  size_t end = std::min(text.find_first_of(stops, from), text.size());
  // That of a sentence.
  while (end > from && text[end - 1] == '.') --end;
  return end;
}

// 0 if none starts there.
size_t LengthOfAddress(std::string_view text) {
  size_t at = 0;
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && !text.substr(at).starts_with('.')) return 0;
    if (part > 0) ++at;
    const size_t start = at;
    while (at < text.size() && absl::ascii_isdigit(text[at])) ++at;
    if (at == start || at - start > 3) return 0;
  }
  return at;
}

bool IsPathAt(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.size() > 3 && absl::ascii_isalpha(rest[0]) && rest[1] == ':' && rest[2] == '\\')
    return true;
  if (rest.starts_with("\\\\") || rest.starts_with("~/")) return true;
  // Java writes an address as host/1.2.3.4, and the JDK's modules are at jrt:/NAME.
  return rest.size() > 1 && rest[0] == '/' &&
         (IsWordCharacter(rest[1]) || rest[1] == '.' || rest[1] == '_') &&
         LengthOfAddress(rest.substr(1)) == 0 && !text.substr(0, at).ends_with("jrt:");
}

// After a sign, or after an option of one letter, as in -I/usr/include.
bool MayStartPath(std::string_view before) {
  if (before.size() >= 2 && before[before.size() - 2] == '-' && absl::ascii_isalpha(before.back()))
    before.remove_suffix(2);
  return before.empty() || kBeforePath.find(before.back()) != std::string_view::npos;
}

// From just after "://". Gives its end.
size_t ReadUrl(std::string_view text, size_t at, absl::FunctionRef<void(Stretch, TextRole)> found) {
  const std::string_view url = text.substr(0, EndOfRun(text, at, kAfterUrl));
  const size_t path = std::min(url.find_first_of("/?#", at), url.size());
  if (const size_t sign = url.substr(at, path - at).rfind('@'); sign != std::string_view::npos) {
    found({at, std::min(url.find(':', at), at + sign)}, TextRole::kUser);
    at += sign + 1;
  }
  const size_t port = url.substr(at).starts_with('[') ? url.find(']', at) : at;
  found({at, std::min(url.find(':', std::min(port, url.size())), path)}, TextRole::kHost);
  const size_t query = std::min(url.find_first_of("?#", path), url.size());
  if (query - path > 1) found({path, query}, TextRole::kPath);
  return query;
}

}  // namespace

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || !absl::ascii_isascii(c); }

void FindNamesByShape(std::string_view text, bool has_addresses,
                      absl::FunctionRef<void(Stretch, TextRole)> found) {
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const char before = at == 0 ? ' ' : text[at - 1];
    const bool may_be_address = has_addresses && !IsWordCharacter(before) && before != '.';
    size_t end = at + 1;
    if (rest.starts_with("://")) {
      end = ReadUrl(text, at + 3, found);
    } else if (IsPathAt(text, at) && MayStartPath(text.substr(0, at))) {
      end = EndOfRun(text, at + 2, kAfterPath);
      found({at, end}, TextRole::kPath);
    } else if (const size_t length = may_be_address ? LengthOfAddress(rest) : 0; length != 0) {
      end = at + length;
      found({at, end}, TextRole::kHost);
    }
    at = end;
  }
}

}  // namespace jfrview
