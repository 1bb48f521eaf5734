// Amounts and durations as text, digit for digit as JDK 25's `jfr view` shows them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jfrview {

// The duration of something that has no end.
inline constexpr int64_t kIndefinite = INT64_MAX;

struct AmountNames {
  std::string_view one;
  std::string_view several;
  std::string_view after_prefix;
};

inline constexpr AmountNames kByteNames = {"byte", "bytes", "B"};

// As Java's "%.2f", for 2 decimals.
std::string RoundAsJava(double value, size_t decimals);

// With a prefix for a power of 1024: "1.5 kB".
std::string FormatAmount(double amount, const AmountNames& names);
std::string FormatBytes(int64_t bytes);
std::string FormatDuration(int64_t nanos);

}  // namespace jfrview
