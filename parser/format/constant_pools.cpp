#include "parser/format/constant_pools.h"

#include <algorithm>

namespace jfrview {

// A query needs either few stack traces whole or nearly all. So they are read one by one at first,
// and then with their neighbours.
ByteReader ConstantPools::Fetch(const Constant& constant) {
  constexpr uint64_t kBlockSize = 64 << 10;
  constexpr int kFetchesBeforeBlock = 6;
  constexpr size_t kFetchesBeforeMapping = 100;
  if (singles_.size() > kFetchesBeforeMapping) input_.bytes.ExpectMuchReading();
  if (const std::span<const uint8_t> whole = input_.bytes.whole(); !whole.empty())
    return ByteReader({&whole[constant.offset], constant.size + Arena::kSlack});
  const uint8_t* bytes = nullptr;
  const uint64_t within = constant.offset % kBlockSize;
  const uint64_t start = constant.offset - within;
  Block& block = blocks_[start];
  if (within + constant.size <= kBlockSize && block.fetches == kFetchesBeforeBlock) {
    if (block.bytes == nullptr)
      block.bytes = CopyFromFile(start, std::min(kBlockSize, input_.bytes.size() - start));
    if (block.bytes != nullptr) bytes = block.bytes + within;
  } else {
    const auto [single, is_new] = singles_.try_emplace(constant.offset);
    if (is_new) {
      single->second = CopyFromFile(constant.offset, constant.size);
      block.fetches = std::min(block.fetches + 1, kFetchesBeforeBlock);
    }
    bytes = single->second;
  }
  return bytes != nullptr ? ByteReader({bytes, constant.size + Arena::kSlack}) : ByteReader();
}

const uint8_t* ConstantPools::CopyFromFile(uint64_t offset, uint64_t size) {
  if (!input_.bytes.MakeRoom(size)) return nullptr;
  uint8_t* copy = fetched_.Allocate(size);
  return input_.bytes.Copy(offset, {copy, size}) ? copy : nullptr;
}

void ConstantPools::NoteMiss(const Type& type, uint64_t key) { missed_.emplace(type.index, key); }

}  // namespace jfrview
