// Arithmetic on numbers from a file, which stops at the ends of int64_t instead of overflowing.
#pragma once

#include <cstdint>

namespace jfrview {

inline int64_t SaturatingAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? INT64_MAX : INT64_MIN;
}

inline int64_t SaturatingSubtract(int64_t a, int64_t b) {
  int64_t difference = 0;
  if (!__builtin_sub_overflow(a, b, &difference)) return difference;
  return b < 0 ? INT64_MAX : INT64_MIN;
}

inline int64_t SaturatingMultiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
}

// Truncates towards zero.
inline int64_t SaturatingCast(double value) {
  if (value > -0x1p63 && value < 0x1p63) return static_cast<int64_t>(value);
  return value > 0 ? INT64_MAX : INT64_MIN;
}

inline int64_t Distance(int64_t a, int64_t b) {
  return a < b ? SaturatingSubtract(b, a) : SaturatingSubtract(a, b);
}

}  // namespace jfrview
