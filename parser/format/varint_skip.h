// Skipping long runs of varints. Stack frames are most of a recording, and nearly all are skipped.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace jfrview {

// Bit i of each is the top bit of byte i.
inline uint32_t TopBitsOf8(const uint8_t* at) {
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  // The multiplication gathers them in the highest byte.
  return (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

// With what every processor of the architecture has.
inline uint32_t TopBitsOf32(const uint8_t* at) {
  // NOLINTBEGIN(portability-simd-intrinsics)
#if defined(__SSE2__)
  const auto* halves = reinterpret_cast<const __m128i*>(at);
  return static_cast<uint32_t>(_mm_movemask_epi8(_mm_loadu_si128(halves + 1))) << 16 |
         static_cast<uint32_t>(_mm_movemask_epi8(_mm_loadu_si128(halves)));
#elif defined(__aarch64__)
  // Each top bit gets the weight of its place, and three rounds of sums join eight of them.
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  const auto weigh = [&](const uint8_t* half) {
    return vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(vld1q_u8(half))), weights);
  };
  uint8x16_t sums = vpaddq_u8(weigh(at), weigh(at + 16));
  sums = vpaddq_u8(sums, sums);
  return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
#else
  return TopBitsOf8(at) | TopBitsOf8(at + 8) << 8 | TopBitsOf8(at + 16) << 16 |
         TopBitsOf8(at + 24) << 24;
#endif
  // NOLINTEND(portability-simd-intrinsics)
}

// Whether such bits have a varint of nine bytes, whose end they may not show.
inline bool HasRunOfEight(uint32_t bits) {
  bits &= bits >> 1;
  bits &= bits >> 2;
  return (bits & bits >> 4) != 0;
}

// Returns the position after `count` varints, or null if they do not end before `end`. Reads
// nothing outside [at, end).
using VarintSkipper = const uint8_t* (*)(const uint8_t* at, const uint8_t* end, uint64_t count);

struct NamedSkipper {
  std::string_view name;
  VarintSkipper skip;
};

// The implementations that this processor can run, the fastest last.
std::span<const NamedSkipper> AvailableSkippers();

// The fastest of them.
const uint8_t* SkipManyVarints(const uint8_t* at, const uint8_t* end, uint64_t count);

}  // namespace jfrview
