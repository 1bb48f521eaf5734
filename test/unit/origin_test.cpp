#include "parser/recording/origin.h"

#include <catch_amalgamated.hpp>

namespace jfrview {
namespace {

// A chunk of ten seconds. Its writer's tick counter was 0 at the second `clock`.
ChunkLocation ChunkAt(int64_t second, int64_t clock, ProcessId process = {}) {
  constexpr int64_t kSecond = 1'000'000'000;
  return {.header = {.start = second * kSecond,
                     .end = (second + 10) * kSecond,
                     .start_ticks = (second - clock) * kSecond,
                     .ticks_per_nano = 1},
          .process = std::move(process)};
}

// For each chunk, its process and then its stream.
std::string OriginsOf(std::vector<ChunkLocation> chunks) {
  AssignOrigins(chunks);
  std::string text;
  for (const ChunkLocation& chunk : chunks)
    text += fmt::format("{}.{} ", chunk.origin.jvm, chunk.origin.stream);
  return text + fmt::format("of {}", chunks.front().origin.jvms);
}

}  // namespace

TEST_CASE("clocks tell processes apart where the source cannot") {
  CHECK(OriginsOf({ChunkAt(100, 1), ChunkAt(105, 50), ChunkAt(200, 1), ChunkAt(300, 50)}) ==
        "1.1 2.2 1.1 2.2 of 2");
}

TEST_CASE("a process that the source names can have several streams") {
  const ProcessId shop{"shop", 7};
  CHECK(OriginsOf({ChunkAt(100, 1, shop), ChunkAt(105, 50, shop), ChunkAt(106, 70),
                   ChunkAt(200, 1, shop)}) == "1.1 1.2 2.3 1.1 of 2");
}

TEST_CASE("a dump or a moved repository joins its process by the clock") {
  CHECK(OriginsOf({ChunkAt(100, 1), ChunkAt(105, 50, {"new", 7}), ChunkAt(110, 1, {"old", 7}),
                   ChunkAt(120, 1, {"new", 7})}) == "1.1 1.2 1.1 1.1 of 1");
}

TEST_CASE("two pids are two processes, even if they started at the same moment") {
  CHECK(OriginsOf({ChunkAt(100, 1, {"a", 7}), ChunkAt(110, 1, {"b", 8})}) == "1.1 2.2 of 2");
}

}  // namespace jfrview
