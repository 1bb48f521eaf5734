#include "parser/format/varint_skip.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <bit>
#include <cstring>

namespace jfrview {
namespace {

// A varint ends at each byte without the top bit, so counting those bytes skips varints. The
// exception is a ninth byte, which ends its varint even with the top bit set. Blocks overlap by
// eight bytes, so that any such run of nine shows whole in one of them.
constexpr int kBlock = 64;
constexpr uintptr_t kAhead = 3 << 10;
constexpr int kStride = kBlock - 8;
constexpr uint64_t kStrideBits = (uint64_t{1} << kStride) - 1;

const uint8_t* SkipBytewise(const uint8_t* at, const uint8_t* end, uint64_t count) {
  for (; count > 0; --count) {
    for (int length = 1;; ++length) {
      if (at == end) return nullptr;
      if (*at++ < 0x80 || length == 9) break;
    }
  }
  return at;
}

// Has bit i set if bits i to i+8 all are.
inline uint64_t RunsOfNine(uint64_t bits) {
  uint64_t runs = bits & bits >> 1;
  runs &= runs >> 2;
  runs &= runs >> 4;
  return runs & bits >> 8;
}

// `Block` gives the top bits of 64 bytes, and the place of the n-th set bit.
template <typename Block>
[[gnu::always_inline]] inline const uint8_t* SkipByBlocks(const uint8_t* const start,
                                                          const uint8_t* end, uint64_t count) {
  if (count == 0) return start;
  const uint8_t* at = start;
  for (; end - at >= kBlock; at += kStride) {
    // The next runs follow this one, and the processor does not fetch ahead across a page by
    // itself.
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be stepped past its array.
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(at) + kAhead), 0, 0);
    const uint64_t continued = Block::TopBits(at);
    const uint64_t runs = RunsOfNine(continued);
    const uint64_t ends = ~continued & kStrideBits;
    const auto found = static_cast<uint64_t>(std::popcount(ends));
    if (found >= count) {
      const int last = Block::NthSetBit(ends, count - 1);
      if (std::countr_zero(runs) > last) return at + last + 1;
      break;
    }
    if (runs != 0) break;
    count -= found;
  }
  // Back to the start of the varint that the block began in.
  while (at > start && at[-1] >= 0x80) --at;
  return SkipBytewise(at, end, count);
}

struct PortableBlock {
  static uint64_t TopBits(const uint8_t* at) {
    static_assert(std::endian::native == std::endian::little);
    uint64_t bits = 0;
    for (int i = 0; i < kBlock; i += 8) bits |= uint64_t{TopBitsOf8(at + i)} << i;
    return bits;
  }
  static int NthSetBit(uint64_t bits, uint64_t n) {
    for (; n > 0; --n) bits &= bits - 1;
    return std::countr_zero(bits);
  }
};

const uint8_t* SkipPortably(const uint8_t* at, const uint8_t* end, uint64_t count) {
  return SkipByBlocks<PortableBlock>(at, end, count);
}

#if defined(__x86_64__)
#define JFRVIEW_AVX2 [[gnu::target("avx2,bmi,bmi2,popcnt")]]

// NOLINTBEGIN(portability-simd-intrinsics)
struct Avx2Block {
  JFRVIEW_AVX2 static uint64_t TopBits(const uint8_t* at) {
    const auto* halves = reinterpret_cast<const __m256i*>(at);
    const auto low = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(halves)));
    const auto high = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(halves + 1)));
    return uint64_t{high} << 32 | low;
  }
  JFRVIEW_AVX2 static int NthSetBit(uint64_t bits, uint64_t n) {
    return std::countr_zero(_pdep_u64(uint64_t{1} << n, bits));
  }
};

#define JFRVIEW_AVX512 [[gnu::target("avx512f,avx512bw,avx2,bmi,bmi2,popcnt")]]

struct Avx512Block : Avx2Block {
  JFRVIEW_AVX512 static uint64_t TopBits(const uint8_t* at) {
    return _mm512_movepi8_mask(_mm512_loadu_si512(at));
  }
};
// NOLINTEND(portability-simd-intrinsics)

JFRVIEW_AVX512 const uint8_t* SkipWithAvx512(const uint8_t* at, const uint8_t* end,
                                             uint64_t count) {
  return SkipByBlocks<Avx512Block>(at, end, count);
}

JFRVIEW_AVX2 const uint8_t* SkipWithAvx2(const uint8_t* at, const uint8_t* end, uint64_t count) {
  return SkipByBlocks<Avx2Block>(at, end, count);
}

#elif defined(__aarch64__)

struct NeonBlock : PortableBlock {
  static uint64_t TopBits(const uint8_t* at) {
    return uint64_t{TopBitsOf32(at + 32)} << 32 | TopBitsOf32(at);
  }
};

const uint8_t* SkipWithNeon(const uint8_t* at, const uint8_t* end, uint64_t count) {
  return SkipByBlocks<NeonBlock>(at, end, count);
}
#endif

}  // namespace

std::span<const NamedSkipper> AvailableSkippers() {
  static constexpr NamedSkipper kAll[] = {
      {"bytewise", SkipBytewise},
      {"portable", SkipPortably},
#if defined(__x86_64__)
      {"avx2", SkipWithAvx2},
      {"avx512", SkipWithAvx512},
#elif defined(__aarch64__)
      {"neon", SkipWithNeon},
#endif
  };
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) {
    return std::span(kAll).first(2);
  }
  // Processors from before VBMI2 lower their clock for AVX-512, which would slow the application.
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vbmi2")) {
    return std::span(kAll).first(3);
  }
#endif
  return kAll;
}

const uint8_t* SkipManyVarints(const uint8_t* at, const uint8_t* end, uint64_t count) {
  static const VarintSkipper skip = AvailableSkippers().back().skip;
  return skip(at, end, count);
}

}  // namespace jfrview
