#include "base/units.h"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace jfrview {
namespace {

uint64_t RoundTo(uint64_t amount, uint64_t step) { return (amount + step / 2) / step * step; }

// The power of ten at which `amount` has its third digit.
uint64_t ThirdDigit(uint64_t amount) {
  uint64_t step = 1;
  while (amount / step >= 1000) step *= 10;
  return step;
}

// `nanos` in `unit`, down to its third digit.
std::string ThreeDigits(uint64_t nanos, uint64_t unit, std::string_view name) {
  const uint64_t step = ThirdDigit(nanos);
  if (step >= unit) return fmt::format("{} {}", nanos / unit, name);
  const size_t decimals = std::to_string(unit / step).size() - 1;
  return fmt::format("{}.{:0{}} {}", nanos / unit, nanos % unit / step, decimals, name);
}

// Rounds first and picks the unit then, so 999.5 ms is 1.00 s.
std::string FormatPositiveDuration(uint64_t nanos) {
  constexpr uint64_t kMilli = 1'000'000;
  constexpr uint64_t kSecond = 1000 * kMilli;
  constexpr uint64_t kMinute = 60 * kSecond;
  constexpr uint64_t kHour = 60 * kMinute;
  constexpr uint64_t kDay = 24 * kHour;
  if (nanos >= kSecond) nanos -= nanos % kMilli;
  if (nanos < kMinute) nanos = RoundTo(nanos, ThirdDigit(nanos));
  if (nanos < kSecond) return ThreeDigits(nanos, kMilli, "ms");
  if (nanos < kMinute) return ThreeDigits(nanos, kSecond, "s");
  nanos = RoundTo(nanos, nanos < kHour ? kSecond : (nanos < kDay ? kMinute : kHour));
  if (nanos < kHour) return fmt::format("{} m {} s", nanos / kMinute, nanos % kMinute / kSecond);
  if (nanos < kDay) return fmt::format("{} h {} m", nanos / kHour, nanos % kHour / kMinute);
  return fmt::format("{} d {} h", nanos / kDay, nanos % kDay / kHour);
}

}  // namespace

// The prefix is chosen before rounding, so 1048575 bytes are 1024.0 kB.
std::string FormatAmount(double amount, const AmountNames& names) {
  amount = std::trunc(amount);
  if (std::abs(amount) < 1024) {
    return fmt::format("{} {}", static_cast<int>(amount),
                       std::abs(amount) == 1 ? names.one : names.several);
  }
  constexpr std::string_view kPrefixes = "kMGTPE";
  size_t prefix = 0;
  for (amount /= 1024; std::abs(amount) >= 1024 && prefix + 1 < kPrefixes.size(); amount /= 1024) {
    ++prefix;
  }
  return fmt::format("{} {}{}", RoundAsJava(amount, 1), kPrefixes[prefix], names.after_prefix);
}

// Java rounds half up on the shortest decimal form that reads back as the double. printf rounds
// the exact binary value, and so gives 1.00 for 1.005.
std::string RoundAsJava(double value, size_t decimals) {
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  // Room for any double without an exponent.
  std::array<char, 400> buffer;
  std::string digits(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(),
                                                  std::abs(value), std::chars_format::fixed)
                                        .ptr);
  // From here on, fixed notation gives the exact digits rather than the shortest.
  if (std::abs(value) >= 1e16) {
    std::string shortest = fmt::format("{}", std::abs(value));
    shortest.resize(shortest.find('e'));
    std::erase(shortest, '.');
    const bool carried = shortest == "1" && digits.front() == '9';
    digits = shortest.append(digits.size() + (carried ? 1 : 0) - shortest.size(), '0');
  }
  if (digits.find('.') == std::string::npos) digits += '.';
  const size_t length = digits.find('.') + 1 + decimals;
  digits.resize(length + 1, '0');
  bool carry = digits.back() >= '5';
  digits.pop_back();
  for (size_t i = length; carry && i-- > 0;) {
    if (digits[i] == '.') continue;
    carry = digits[i] == '9';
    digits[i] = carry ? '0' : static_cast<char>(digits[i] + 1);
  }
  return fmt::format("{}{}{}", std::signbit(value) ? "-" : "", carry ? "1" : "", digits);
}

std::string FormatDuration(int64_t nanos) {
  if (nanos == kIndefinite) return "Indefinite";
  if (nanos == 0) return "0 s";
  const auto magnitude = static_cast<uint64_t>(nanos);
  return nanos < 0 ? "-" + FormatPositiveDuration(-magnitude) : FormatPositiveDuration(magnitude);
}

std::string FormatBytes(int64_t bytes) {
  return FormatAmount(static_cast<double>(bytes), kByteNames);
}

}  // namespace jfrview
