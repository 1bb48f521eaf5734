#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "base/arena.h"
#include "parser/format/byte_reader.h"
#include "parser/format/constant_index.h"

namespace jfrview {

// Gives the stored bytes of one chunk's constants. Nothing is decoded here. Readers stay valid as
// long as this does. Belongs to one thread.
class ConstantPools {
 public:
  // A type's index, and a key.
  using Name = std::pair<size_t, uint64_t>;

  // `index` is empty, or of an earlier state of this chunk.
  ConstantPools(const ConstantIndex::Input& input, std::unique_ptr<ConstantIndex> index)
      : input_(input), own_index_(std::move(index)), index_(own_index_.get()) {}

  // Indexes the constants on several threads, after which others may Borrow the index, until
  // EndSharing. Stack traces are left out unless they are wanted.
  Status Share(bool with_traces, int threads) {
    return index_->Share(with_traces, threads, input_);
  }
  void EndSharing() { index_->EndSharing(); }
  void Borrow(const ConstantPools& owner) { index_ = owner.index_; }
  void AddMissed(const ConstantPools& other) {
    missed_.insert(other.missed_.begin(), other.missed_.end());
  }

  // A reader that starts at the value, which is known to be whole; a failed one if there is none.
  ByteReader Find(const Type& type, uint64_t key) {
    const Constant constant = Locate(type, key);
    if (constant.held.data() == nullptr) return {};
    if (!constant.is_whole()) return Fetch(constant);
    // With the slack, even the last varints are read a word at a time.
    static_assert(Arena::kSlack <= ChunkBytes::kPadding);
    return ByteReader({constant.held.data(), constant.held.size() + Arena::kSlack});
  }

  // The same, but it may end before the value does. It never reads the file for that.
  // Arena::kSlack bytes after its end can be read.
  [[gnu::always_inline]] ByteReader FindHead(const Type& type, uint64_t key) {
    return ByteReader(Locate(type, key).held);
  }

  void Prefetch(const Type& type, std::span<const uint64_t> keys) const {
    index_->Prefetch(type, keys);
  }
  std::vector<uint64_t> Keys(const Type& type) { return index_->Keys(type, input_); }
  void IndexEverything() { index_->IndexEverything(input_); }

  // What was looked up in vain in an open chunk, which may yet define it.
  const absl::flat_hash_set<Name>& missed() const { return missed_; }

  // Leaves this unusable.
  std::unique_ptr<ConstantIndex> TakeIndex() { return std::move(own_index_); }

 private:
  struct Block {
    int fetches = 0;
    const uint8_t* bytes = nullptr;
  };

  [[gnu::always_inline]] Constant Locate(const Type& type, uint64_t key) {
    const Constant constant = index_->Find(type, key, input_);
    if (constant.held.data() == nullptr && !input_.header.finished) NoteMiss(type, key);
    return constant;
  }
  void NoteMiss(const Type& type, uint64_t key);
  ByteReader Fetch(const Constant& constant);
  const uint8_t* CopyFromFile(uint64_t offset, uint64_t size);

  ConstantIndex::Input input_;
  std::unique_ptr<ConstantIndex> own_index_;
  ConstantIndex* index_;
  absl::flat_hash_set<Name> missed_;
  // What was read for constants of which the index holds only the head.
  Arena fetched_;
  absl::flat_hash_map<uint64_t, Block> blocks_;
  absl::flat_hash_map<uint64_t, const uint8_t*> singles_;
};

}  // namespace jfrview
