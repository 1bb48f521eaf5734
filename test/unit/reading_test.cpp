// The parts that make reading fast.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include <catch_amalgamated.hpp>

#include "base/output_file.h"
#include "parser/format/key_table.h"
#include "parser/format/mapped_file.h"
#include "parser/format/varint_skip.h"

namespace jfrview {

TEST_CASE("a key table holds keys of any pattern") {
  std::mt19937_64 random(1);
  const int pattern = GENERATE(0, 1, 2, 3, 4);
  std::vector<uint8_t> values(5000);
  std::map<uint64_t, const uint8_t*> expected;
  Arena arena;
  KeyTable table;
  for (uint64_t i = 0; i < values.size(); ++i) {
    const uint64_t keys[] = {i + random() % 700, i << 16 | 3, random() % 900 << 16 | random() % 9,
                             random(), 2500 - i};
    expected[keys[pattern]] = table.PlaceOf(keys[pattern], arena) = &values[i];
  }
  std::vector<uint64_t> keys = table.Keys();
  std::sort(keys.begin(), keys.end());
  REQUIRE(keys.size() == expected.size());
  auto listed = keys.begin();
  for (const auto& [key, value] : expected) {
    REQUIRE(*listed++ == key);
    REQUIRE(table.Find(key) == value);
    for (const uint64_t near : {key + 1, key << 16, key >> 16})
      REQUIRE((table.Find(near) != nullptr) == expected.contains(near));
  }
  // Numbered constants take little more than their pointers.
  if (pattern < 2) CHECK(arena.size() + table.MemoryUsed() < 16 * values.size());
}

TEST_CASE("the top bits of 32 bytes are in order") {
  for (size_t place = 0; place < 32; ++place) {
    std::array<uint8_t, 32> bytes;
    bytes.fill(0x7F);
    bytes[place] = 0x80;
    CHECK(TopBitsOf32(bytes.data()) == uint32_t{1} << place);
  }
}

TEST_CASE("a mapped file that is cut short fails, and the process lives") {
  constexpr size_t kSize = 1 << 20;
  const File file(UniqueFd(memfd_create("chunk", MFD_CLOEXEC)));
  REQUIRE(WriteAll(file.fd(), std::string(kSize, '\1')).ok());
  const std::unique_ptr<Mapping> mapping = MapFile(file, 100, kSize - 100);
  REQUIRE(mapping != nullptr);
  const auto sum = [&] {
    const uint8_t* start = mapping->bytes().data();
    return std::accumulate(start, start + mapping->bytes().size() + ChunkBytes::kPadding,
                           size_t{0});
  };
  CHECK(sum() == kSize - 100);
  CHECK_FALSE(mapping->has_failed());
  REQUIRE(ftruncate(file.fd(), kSize / 2) == 0);
  CHECK(sum() < kSize / 2);
  CHECK(mapping->has_failed());
}

}  // namespace jfrview
