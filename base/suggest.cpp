#include "base/suggest.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

namespace jfrview {
namespace {

constexpr size_t kLongestName = 200;

// Insertions, deletions, replacements and swaps of neighbours.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_back(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  for (size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row[b.size()];
}

}  // namespace

std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates) {
  if (word.empty() || word.size() > kLongestName) return "";
  const std::string wanted = absl::AsciiStrToLower(word);
  const size_t tolerance = std::max<size_t>(1, (wanted.size() + 1) / 3);
  std::string_view best;
  size_t best_score = SIZE_MAX;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() > kLongestName) continue;
    const std::string lower = absl::AsciiStrToLower(candidate);
    const size_t distance = EditDistance(wanted, lower);
    const bool is_part = wanted.size() >= 3 && absl::StrContains(lower, wanted);
    if ((distance <= tolerance || is_part) && distance < best_score) {
      best = candidate;
      best_score = distance;
    }
  }
  return best.empty() ? "" : fmt::format(". Did you mean '{}'?", best);
}

}  // namespace jfrview
