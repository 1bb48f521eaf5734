#include "base/quantity.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

namespace jfrview {
namespace {

using Unit = std::pair<std::string_view, double>;

constexpr Unit kNanoseconds[] = {{"ns", 1},   {"us", 1e3},   {"ms", 1e6},   {"s", 1e9},
                                 {"m", 60e9}, {"h", 3600e9}, {"d", 86400e9}};
constexpr Unit kBytes[] = {{"", 1},        {"b", 1},        {"k", 0x1p10},  {"kb", 0x1p10},
                           {"m", 0x1p20},  {"mb", 0x1p20},  {"g", 0x1p30},  {"gb", 0x1p30},
                           {"ki", 0x1p10}, {"kib", 0x1p10}, {"mi", 0x1p20}, {"mib", 0x1p20},
                           {"gi", 0x1p30}, {"gib", 0x1p30}};
// A century in nanoseconds: it can be subtracted from any date, and is as ample in bytes.
constexpr double kLargest = 100 * 366 * 86400e9;

// Takes one number and its unit off the front of `text`.
std::optional<double> TakeAmount(std::string_view& text, std::span<const Unit> units) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  text.remove_prefix(digits.size());
  const std::string_view suffix = text.substr(0, text.find_first_of("0123456789"));
  text.remove_prefix(suffix.size());
  const auto unit = std::find_if(units.begin(), units.end(), [&](const Unit& candidate) {
    return absl::EqualsIgnoreCase(candidate.first, suffix);
  });
  double number = 0;
  if (unit == units.end() || !absl::SimpleAtod(digits, &number)) return std::nullopt;
  return number * unit->second;
}

}  // namespace

StatusOr<absl::Duration> ParseTimespan(std::string_view text) {
  if (text == "0") return absl::ZeroDuration();
  double total = 0;
  do {
    const std::optional<double> amount = TakeAmount(text, kNanoseconds);
    if (!amount) {
      return UsageError("expected a time such as 20m, with a unit of ns, us, ms, s, m, h or d");
    }
    total += *amount;
  } while (!text.empty());
  if (total > kLargest) return UsageError("expected a time of at most 100 years");
  return absl::Nanoseconds(std::llround(total));
}

StatusOr<uint64_t> ParseByteSize(std::string_view text) {
  const std::optional<double> amount = TakeAmount(text, kBytes);
  if (!amount || !text.empty() || *amount > kLargest) {
    return UsageError("expected a size such as 32m, in bytes or with a unit of k, m or g");
  }
  return static_cast<uint64_t>(*amount);
}

StatusOr<int> ParseInteger(std::string_view text, int lowest, int highest) {
  int number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < lowest || number > highest) {
    return UsageError("expected a whole number from {} to {}", lowest, highest);
  }
  return number;
}

StatusOr<bool> ParseBoolean(std::string_view text) {
  if (absl::EqualsIgnoreCase(text, "true")) return true;
  if (absl::EqualsIgnoreCase(text, "false")) return false;
  return UsageError("expected true or false");
}

}  // namespace jfrview
