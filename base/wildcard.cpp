#include "base/wildcard.h"

#include <absl/strings/ascii.h>

namespace jfrview {
namespace {

size_t NextCharacter(std::string_view text, size_t at) {
  for (++at; at < text.size() && (text[at] & 0xC0) == 0x80;) ++at;
  return at;
}

bool MatchesWildcards(std::string_view text, std::string_view pattern, char many, char one,
                      bool fold) {
  size_t t = 0;
  size_t p = 0;
  // Only the latest `many` ever needs to take more.
  size_t retry_pattern = std::string_view::npos;
  size_t retry_text = 0;
  while (t < text.size()) {
    const bool has_pattern = p < pattern.size();
    if (has_pattern && pattern[p] == many) {
      retry_pattern = ++p;
      retry_text = t;
    } else if (has_pattern && pattern[p] == one) {
      t = NextCharacter(text, t);
      ++p;
    } else if (has_pattern &&
               (pattern[p] == text[t] ||
                (fold && absl::ascii_tolower(pattern[p]) == absl::ascii_tolower(text[t])))) {
      ++t;
      ++p;
    } else if (retry_pattern != std::string_view::npos) {
      p = retry_pattern;
      t = retry_text = NextCharacter(text, retry_text);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(many, p) == std::string_view::npos;
}

}  // namespace

bool MatchesGlob(std::string_view text, std::string_view pattern) {
  return MatchesWildcards(text, pattern, '*', '?', false);
}

bool MatchesLike(std::string_view text, std::string_view pattern) {
  return MatchesWildcards(text, pattern, '%', '_', true);
}

}  // namespace jfrview
