#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include <catch_amalgamated.hpp>

#include "agent/runtime/private_heap.h"
#include "base/thread.h"

namespace jfrview {
namespace {

struct Block {
  uint8_t* bytes;
  size_t size;
  uint8_t filling;
};

// Fills each block, and finds it unchanged when it is freed. Leaves some in `blocks`.
bool Churn(PrivateHeap& heap, std::vector<Block>& blocks, uint64_t seed) {
  std::mt19937_64 random(seed);
  bool sound = true;
  for (int step = 0; step < 6000; ++step) {
    if (!blocks.empty() && random() % 5 < 2) {
      std::swap(blocks[random() % blocks.size()], blocks.back());
      const auto [bytes, size, filling] = blocks.back();
      sound &= size == 0 || (bytes[0] == filling && std::memcmp(bytes, bytes + 1, size - 1) == 0);
      heap.Free(bytes);
      blocks.pop_back();
      continue;
    }
    const size_t size = random() % (size_t{1} << (step % 100 == 0 ? 21 : random() % 15));
    auto* bytes = static_cast<uint8_t*>(heap.Allocate(size));
    sound &= reinterpret_cast<uintptr_t>(bytes) % 16 == 0;
    std::memset(bytes, blocks.emplace_back(Block{bytes, size, static_cast<uint8_t>(step)}).filling,
                size);
    if (step % 1000 == 0) heap.GiveBack(random() % (1 << 20));
  }
  return sound;
}

}  // namespace

TEST_CASE("the private heap keeps blocks apart, and gives all back", "[threads]") {
  PrivateHeap heap;
  std::vector<Block> mine;
  std::vector<Block> theirs;
  for (uint64_t round = 0; round < 2; ++round) {
    bool sound_elsewhere = false;
    std::thread other([&] {
      SetThisThreadAccount({MemoryAccount::kEngine});
      sound_elsewhere = Churn(heap, theirs, round + 10);
    });
    CHECK(Churn(heap, mine, round));
    other.join();
    CHECK(sound_elsewhere);
    mine.swap(theirs);
  }
  mine.insert(mine.end(), theirs.begin(), theirs.end());
  size_t asked = 0;
  for (const Block& block : mine) asked += block.size;
  CHECK(heap.in_use() >= asked);
  CHECK(heap.in_use() < asked * 5 / 4);
  for (const Block& block : mine) heap.Free(block.bytes);
  CHECK(heap.in_use() == 0);
  CHECK(heap.footprint(MemoryAccount::kAgent) == 0);
  CHECK(heap.footprint(MemoryAccount::kEngine) == 0);
  heap.GiveBack(0);
  CHECK(std::none_of(mine.begin(), mine.end(), [](const Block& block) {
    return msync(block.bytes - reinterpret_cast<uintptr_t>(block.bytes) % sysconf(_SC_PAGESIZE), 1,
                 MS_ASYNC) == 0;
  }));
  CHECK(heap.Allocate(SIZE_MAX - 10) == nullptr);
}

TEST_CASE("an account is charged for its own threads and their helpers alone", "[threads]") {
  constexpr size_t kMegabyte = 1 << 20;
  PrivateHeap heap;
  void* resident = heap.Allocate(20 * kMegabyte);
  void* of_helper = nullptr;
  std::thread([&] {
    SetThisThreadAccount({MemoryAccount::kEngine});
    std::ignore = Thread::Start("helper", [&] { of_helper = heap.Allocate(3 * kMegabyte); });
  }).join();
  CHECK(heap.footprint(MemoryAccount::kAgent) / kMegabyte == 20);
  CHECK(heap.footprint(MemoryAccount::kEngine) / kMegabyte == 3);
  heap.Free(of_helper);
  CHECK(heap.footprint(MemoryAccount::kAgent) / kMegabyte == 20);
  CHECK(heap.footprint(MemoryAccount::kEngine) == 0);
  heap.Free(resident);
}

}  // namespace jfrview
