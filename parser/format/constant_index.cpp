#include "parser/format/constant_index.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "parser/format/layout.h"
#include "parser/format/record.h"

namespace jfrview {
namespace {

// Fits the second-level cache.
constexpr uint64_t kConstantsAtOnce = 112 << 10;
// Many checkpoints are tiny, and lie close together.
constexpr uint64_t kNeighbourhood = 2 << 10;

// Reads a checkpoint item by item. Items have no length, so one that seems to be cut short is tried
// again with more bytes.
class CheckpointReader {
 public:
  CheckpointReader(ChunkBytes& bytes, ChunkBytes::Stretch& stretch, uint64_t offset, uint64_t end)
      : bytes_(bytes), stretch_(stretch), end_of_read_(offset), end_(end) {}

  // From the next item on, as far as the file has been read.
  ByteReader rest() const { return in_; }
  // `rest` is what is left of rest() after some whole items.
  void MoveTo(ByteReader rest) { in_ = rest; }
  uint64_t end_of_read() const { return end_of_read_; }
  uint64_t left() const { return end_ - end_of_read_ + in_.left(); }

  // Empty if the checkpoint ends before it does.
  std::optional<uint64_t> Varint() {
    do {
      ByteReader in = in_;
      if (const uint64_t number = in.Varint(); in.ok()) {
        in_ = in;
        return number;
      }
    } while (ReadMore());
    return std::nullopt;
  }

  // False if there is no more.
  bool ReadMore() {
    if (end_of_read_ == end_) return false;
    const uint64_t from = end_ - left();
    const std::span<const uint8_t> read =
        bytes_.Read(stretch_, from, std::min(left(), 2 * in_.left() + 1),
                    std::clamp(left(), kNeighbourhood, kConstantsAtOnce));
    in_ = ByteReader(read.first(std::min<uint64_t>(read.size(), end_ - from)));
    end_of_read_ = from + in_.left();
    return !read.empty();
  }

 private:
  ChunkBytes& bytes_;
  ChunkBytes::Stretch& stretch_;
  ByteReader in_;
  uint64_t end_of_read_;
  uint64_t end_;
};

// Calls add(key, offset, value) for up to `entries` of those that the reader has whole, and gives
// the number that remain.
template <typename Add>
uint64_t ForEachEntry(CheckpointReader& reader, uint64_t entries, const Layout& layout,
                      const Add& add) {
  const uint64_t end_of_read = reader.end_of_read();
  ByteReader rest = reader.rest();
  for (; entries > 0; --entries) {
    ByteReader in = rest;
    const uint64_t key = in.Varint();
    const std::span<const uint8_t> value = in.rest();
    in = AfterSteps(layout, in);
    if (!in.ok() || value.size() - in.left() > UINT32_MAX) break;
    rest = in;
    add(key, end_of_read - value.size(), value.first(value.size() - in.left()));
  }
  reader.MoveTo(rest);
  return entries;
}

bool HasArray(const Type& type) {
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [](const Field& field) { return field.array; });
}

}  // namespace

const uint8_t* ConstantIndex::Search(const Type& type, uint64_t key, const Input& input) {
  if (is_shared_) return pools_[type.index].constants.Find(key);
  FindNewCheckpoints(input);
  Pool& pool = pools_[type.index];
  // Each pool goes through the list of checkpoints, and a real chunk has a few dozen pools.
  constexpr uint64_t kStepsPerByte = 100;
  if (pool.next == 0) steps_ += checkpoints_.size();
  if (pool.next == 0 && steps_ > kStepsPerByte * input.bytes.size()) {
    pool.next = checkpoints_.size();
    if (!std::exchange(damage_is_reported_, true))
      input.damage.losses.emplace_back(
          "the constants are spread over too many pools to search, so some names are missing");
  }
  for (;;) {
    Checkpoint* next = NextCheckpoint(type);
    if (const uint8_t* found = Settled(pool, key, input); found != nullptr || next == nullptr)
      return found;
    // Events that repeat a few stack traces find them in the first flush. Others need them all.
    constexpr uint64_t kFewTraces = 256 << 10;
    pool.indexed_bytes += next->end - next->offset;
    if (!HasArray(type) || (input.bytes.whole().empty() && pool.indexed_bytes <= kFewTraces)) {
      Index(*next, input);
      continue;
    }
    // Reading megabytes between the lookups would push all that they work with out of the
    // processor's cache.
    input.bytes.ExpectMuchReading();
    IndexAll(type, input);
  }
}

std::vector<uint64_t> ConstantIndex::Keys(const Type& type, const Input& input) {
  FindNewCheckpoints(input);
  IndexAll(type, input);
  return pools_[type.index].constants.Keys();
}

void ConstantIndex::IndexEverything(const Input& input) {
  FindNewCheckpoints(input);
  for (Checkpoint& checkpoint : checkpoints_) {
    if (!checkpoint.indexed) Index(checkpoint, input);
  }
}

Status ConstantIndex::Share(bool with_traces, int threads, const Input& input) {
  constexpr uint64_t kBytesInTask = 4 << 20;
  FindNewCheckpoints(input);
  std::vector<std::vector<Checkpoint*>> tasks;
  uint64_t bytes = kBytesInTask;
  for (Checkpoint& one : checkpoints_) {
    if (one.indexed || (!with_traces && one.only_type != kAnyType &&
                        HasArray(input.metadata.types()[one.only_type])))
      continue;
    if (bytes >= kBytesInTask) tasks.emplace_back();
    bytes = (bytes >= kBytesInTask ? 0 : bytes) + one.end - one.offset;
    tasks.back().push_back(&one);
  }
  InOrder order(tasks.size());
  RETURN_IF_ERROR(order.Run(threads, [&] {
    while (const std::optional<size_t> task = order.Next()) {
      ChunkBytes own_bytes = input.bytes.Clone();
      Damage damage;
      auto part = std::make_unique<ConstantIndex>();
      part->pools_.resize(input.metadata.types().size());
      for (Checkpoint* one : tasks[*task])
        part->Index(*one, {own_bytes, input.header, input.metadata, damage});
      order.Finish(*task, [&, part = std::move(part), damage, status = own_bytes.status()] {
        Absorb(*part, input);
        if (!damage.losses.empty() && !std::exchange(damage_is_reported_, true))
          input.damage.Add(damage);
        return status;
      });
    }
  }));
  for (const Type& type : input.metadata.types()) {
    if (pools_[type.index].constants.has_any()) NextCheckpoint(type);
  }
  is_shared_ = true;
  return OkStatus();
}

void ConstantIndex::Absorb(ConstantIndex& part, const Input& input) {
  for (size_t i = 0; i < pools_.size(); ++i) {
    const KeyTable& more = part.pools_[i].constants;
    for (const uint64_t key : more.Keys()) {
      const uint8_t*& place = pools_[i].constants.PlaceOf(key, pages_);
      const uint8_t* other = more.Find(key);
      if (place == nullptr || ConstantAt(other, input).offset < ConstantAt(place, input).offset)
        place = other;
    }
  }
  copies_.Adopt(std::move(part.copies_));
}

void ConstantIndex::Prefetch(const Type& type, std::span<const uint64_t> keys) const {
  if (type.index >= pools_.size()) return;
  for (const uint64_t key : keys) {
    const uint8_t* bytes = pools_[type.index].constants.Find(key);
    if (bytes == nullptr) continue;
    __builtin_prefetch(bytes - sizeof(CopyHeader));
    __builtin_prefetch(bytes + sizeof(CopyHeader));
  }
}

void ConstantIndex::IndexAll(const Type& type, const Input& input) {
  while (Checkpoint* next = NextCheckpoint(type)) Index(*next, input);
}

ConstantIndex::Checkpoint* ConstantIndex::NextCheckpoint(const Type& type) {
  Pool& pool = pools_[type.index];
  for (; pool.next < checkpoints_.size(); ++pool.next) {
    Checkpoint& one = checkpoints_[pool.next];
    if (one.indexed || (one.only_type != kAnyType && one.only_type != type.index)) continue;
    pool.settled_below = one.offset;
    return &one;
  }
  pool.settled_below = UINT64_MAX;
  return nullptr;
}

// Each checkpoint gives the distance back to the one before it.
void ConstantIndex::FindNewCheckpoints(const Input& input) {
  constexpr uint64_t kLongestStart = 80;
  pools_.resize(input.metadata.types().size());
  const uint64_t known = std::exchange(newest_, input.header.last_checkpoint_offset);
  const auto old_count = std::ssize(checkpoints_);
  // A checkpoint must end before the next begins, so no byte is indexed twice.
  uint64_t limit = input.bytes.size();
  for (uint64_t offset = newest_; offset != known && offset != 0;) {
    ByteReader in;
    if (offset >= std::max<uint64_t>(ChunkHeader::kSize, known) && offset < limit) {
      const uint64_t before = offset % kNeighbourhood;
      in = ByteReader(input.bytes.Read(stretch_, offset - before, before + kLongestStart, 0));
      in.Take(before);
    }
    const size_t room = in.left();
    const uint64_t size = in.Varint();
    const uint64_t type_id = in.Varint();
    in.SkipVarints(2);  // Start and duration.
    const uint64_t delta = in.Varint();
    in.Byte();  // Flags, which say nothing reliable about the pools.
    if (!in.ok() || type_id != Record::kCheckpoint || size < room - in.left() ||
        size > limit - offset) {
      input.damage.losses.push_back(fmt::format(
          "the constants before byte {} cannot be found, so some names are missing", limit));
      break;
    }
    const uint64_t pools_at = offset + room - in.left();
    const Type* only = in.Varint() == 1 ? input.metadata.FindType(in.Varint()) : nullptr;
    checkpoints_.push_back({pools_at, offset + size, only != nullptr ? only->index : kAnyType});
    if (delta == 0) break;
    limit = offset;
    offset += delta;
  }
  std::reverse(checkpoints_.begin() + old_count, checkpoints_.end());
  if (old_count == std::ssize(checkpoints_)) return;
  for (Pool& pool : pools_)
    pool.settled_below = std::min(pool.settled_below, checkpoints_[old_count].offset);
}

void ConstantIndex::Index(Checkpoint& checkpoint, const Input& input) {
  checkpoint.indexed = true;
  if (IndexPools(checkpoint, input) || std::exchange(damage_is_reported_, true)) return;
  input.damage.losses.push_back(
      fmt::format("the constants at byte {} are damaged, so some names may be missing or wrong",
                  checkpoint.offset));
}

bool ConstantIndex::IndexPools(const Checkpoint& checkpoint, const Input& input) {
  CheckpointReader reader(input.bytes, stretch_, checkpoint.offset, checkpoint.end);
  const std::optional<uint64_t> pools = reader.Varint();
  for (uint64_t i = 0; i < pools.value_or(0); ++i) {
    const std::optional<uint64_t> type_id = reader.Varint();
    const std::optional<uint64_t> entries = reader.Varint();
    if (!type_id || !entries || *entries > reader.left()) return false;
    if (*entries == 0) continue;
    const Type* type = input.metadata.FindType(*type_id);
    if (type == nullptr) return false;
    const bool only_head = HasArray(*type);
    const bool is_in_memory = !input.bytes.whole().empty();
    KeyTable& table = pools_[type->index].constants;
    const auto add = [&](uint64_t key, uint64_t offset, std::span<const uint8_t> value) {
      const uint8_t*& place = table.PlaceOf(key, pages_);
      if (place != nullptr && ConstantAt(place, input).offset < offset) return;
      // An empty value can lie at the very end of the chunk, where it would not count as inside.
      place = is_in_memory && !value.empty() ? value.data() : Copy(value, offset, only_head);
    };
    uint64_t left = *entries;
    do {
      left = ForEachEntry(reader, left, type->layout, add);
    } while (left != 0 && reader.ReadMore());
    if (left != 0) return false;
  }
  return pools.has_value();
}

inline const uint8_t* ConstantIndex::Copy(std::span<const uint8_t> value, uint64_t offset,
                                          bool only_head) {
  // Three frames, which is as far as most searches go.
  constexpr uint32_t kHeadSize = 32;
  const auto size = static_cast<uint32_t>(value.size());
  const uint32_t held = only_head ? std::min(size, kHeadSize) : size;
  uint8_t* room = copies_.Allocate(sizeof(CopyHeader) + held);
  auto* copy = reinterpret_cast<uint8_t*>(new (room) CopyHeader{offset, size, held} + 1);
  // A copy of fixed length takes a few instructions. It runs into padding and slack.
  static_assert(kHeadSize <= ChunkBytes::kPadding && kHeadSize <= Arena::kSlack);
  std::memcpy(copy, value.data(), kHeadSize);
  if (held > kHeadSize) std::memcpy(copy, value.data(), held);
  return copy;
}

size_t ConstantIndex::MemoryUsed() const {
  size_t size = pages_.size() + copies_.size() + checkpoints_.capacity() * sizeof(Checkpoint);
  for (const Pool& pool : pools_) size += sizeof pool + pool.constants.MemoryUsed();
  return size;
}

}  // namespace jfrview
