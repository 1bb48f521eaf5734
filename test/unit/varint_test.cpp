#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <vector>

#include <catch_amalgamated.hpp>

#include "parser/format/byte_reader.h"
#include "parser/format/varint_skip.h"

namespace jfrview {
namespace {

void AppendVarint(uint64_t number, std::vector<uint8_t>& bytes) {
  for (int i = 0; i < 8 && number > 0x7F; ++i, number >>= 7) bytes.push_back(number | 0x80);
  bytes.push_back(number);
}

// Copies bytes to the end of a page that an unreadable one follows, so that reading past them
// crashes the test.
class Cliff {
 public:
  Cliff() {
    void* pages =
        mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    edge_ = static_cast<uint8_t*>(pages) + page_;
    REQUIRE(mprotect(edge_, page_, PROT_NONE) == 0);
  }
  ~Cliff() { munmap(edge_ - page_, 2 * page_); }

  std::span<const uint8_t> Place(const std::vector<uint8_t>& bytes) {
    return {std::copy_backward(bytes.begin(), bytes.end(), edge_), edge_};
  }

 private:
  size_t page_ = sysconf(_SC_PAGESIZE);
  uint8_t* edge_;
};

}  // namespace

TEST_CASE("varints of every length are read, near the end of the bytes too") {
  Cliff cliff;
  for (int bits = 0; bits <= 64; ++bits) {
    const uint64_t number = bits == 0 ? 0 : 0xDEADBEEFCAFEF00D >> (64 - bits);
    for (const size_t padding : {0, 1, 12}) {
      CAPTURE(number, padding);
      std::vector<uint8_t> bytes;
      AppendVarint(number, bytes);
      bytes.resize(bytes.size() + padding, 0xFF);
      ByteReader in(cliff.Place(bytes));
      ByteReader skipping = in;
      skipping.SkipVarints(1);
      CHECK(in.Varint() == number);
      CHECK((in.ok() && in.left() == padding));
      CHECK((skipping.ok() && skipping.left() == padding));
    }
  }
}

TEST_CASE("a varint need not be minimal") {
  const std::vector<uint8_t> bytes = {0xAF, 0x80, 0x80, 0x00};
  CHECK(ByteReader(bytes).Varint() == 47);
}

TEST_CASE("a read past the end fails for good") {
  const std::vector<uint8_t> bytes = {0x05, 0x81, 0x81};
  ByteReader in(bytes);
  SECTION("a count") { CHECK(in.Count() == 0); }
  SECTION("bytes") { CHECK(in.Take(UINT64_MAX).empty()); }
  SECTION("varints") { in.SkipVarints(2); }
  SECTION("many varints") { in.SkipVarints(UINT64_MAX); }
  CHECK(in.Take(0).empty());
  CHECK(in.Byte() == 0);
  CHECK_FALSE(in.ok());
}

TEST_CASE("every skipper ends where the varints end") {
  REQUIRE(AvailableSkippers().size() >= 2);
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    const bool has_avx512 =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
    REQUIRE(AvailableSkippers().back().name == (has_avx512 ? "avx512" : "avx2"));
  }
#elif defined(__aarch64__)
  REQUIRE(AvailableSkippers().back().name == "neon");
#endif
  Cliff cliff;
  std::mt19937_64 random(1);
  for (int round = 0; round < 400; ++round) {
    // From no nine-byte varints to nothing else.
    const uint64_t long_ones_in_100 = std::array{0, 0, 1, 10, 100}[round % 5];
    std::vector<uint8_t> bytes;
    std::vector<size_t> ends = {0};
    for (uint64_t left = random() % 300; left > 0; --left) {
      AppendVarint(random() % 100 < long_ones_in_100 ? random() : random() >> (8 + random() % 56),
                   bytes);
      ends.push_back(bytes.size());
    }
    const std::span<const uint8_t> placed = cliff.Place(bytes);
    const uint8_t* end = placed.data() + placed.size();
    for (const NamedSkipper& skipper : AvailableSkippers()) {
      std::vector<size_t> found;
      while (const uint8_t* at = skipper.skip(placed.data(), end, found.size())) {
        found.push_back(at - placed.data());
        if (found.size() > ends.size()) break;
      }
      CAPTURE(round, skipper.name);
      REQUIRE(found == ends);
    }
  }
}

TEST_CASE("the skippers agree on any bytes") {
  Cliff cliff;
  std::mt19937_64 random(2);
  for (int round = 0; round < 5000; ++round) {
    std::vector<uint8_t> bytes(random() % 400);
    for (uint8_t& byte : bytes)
      byte = random() % 100 < round % 101U ? 0x80 | random() : random() % 0x80;
    const std::span<const uint8_t> placed = cliff.Place(bytes);
    const uint64_t count = random() % 200;
    const auto result_of = [&](const NamedSkipper& skipper) -> const void* {
      return skipper.skip(placed.data(), placed.data() + placed.size(), count);
    };
    for (const NamedSkipper& skipper : AvailableSkippers()) {
      CAPTURE(round, skipper.name);
      REQUIRE(result_of(skipper) == result_of(AvailableSkippers().front()));
    }
  }
}

}  // namespace jfrview
