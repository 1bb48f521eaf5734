// Reading the frames of stack traces, with each method as a small number.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/code_table.h"
#include "parser/format/datum.h"

namespace jfrview {

// How all known writers store a stack trace: some bytes, and then frames of a few varints each, of
// which the first is the key of the method.
struct PlainTrace {
  // Empty unless `trace` and its array `frames` are like that.
  static std::optional<PlainTrace> Of(const Type& trace, const Field& frames);

  const Field* method;
  size_t leading_bytes;
  size_t varints_in_frame;
};

// Reads one stack trace at a time, from the top and only as far as it is asked. The codes of
// methods go from 0, and hold for the chunk, which it borrows.
class StackFrames {
 public:
  explicit StackFrames(Chunk& chunk) : chunk_(chunk) {}

  // `frames` is the field of the trace's type that holds them.
  void Open(const Type& type, uint64_t key, const Field& frames);
  void Open(const Datum& trace, const Field& frames);

  // Without opening a trace: the code of its top frame's method. kUnsure unless that is quick.
  static constexpr uint32_t kUnsure = UINT32_MAX;
  uint32_t TopMethod(const Type& type, uint64_t key, const Field& frames);

  bool Has(size_t place) { return place < count_ || ReadOn(place); }
  // Those of the frames that it has read so far.
  std::span<const uint32_t> read() const { return {methods_.data(), count_}; }
  // Both are for a place that it Has.
  uint32_t method(size_t place) const { return methods_[place]; }
  Datum frame(size_t place) const;
  // The methods of the first frames. The caller may overwrite them.
  std::span<uint32_t> Methods(size_t most);

  uint32_t method_count() const { return static_cast<uint32_t>(stored_methods_.size()); }
  Datum MethodOf(uint32_t code) const;

 private:
  struct StoredMethod {
    // Its key, or else null.
    const uint8_t* varint = nullptr;
    // Otherwise its place in `odd_methods_`.
    size_t odd = 0;
  };

  struct ShortKey {
    // No varint is all ones.
    uint64_t bytes = UINT64_MAX;
    uint32_t code = 0;
  };

  bool ReadOn(size_t place);
  template <size_t kVarints>
  void ReadPlainFrames(size_t wanted);
  bool ReadNineByteFrame();
  void ReadOddFrame();
  uint32_t CodeOfShortKey(const uint8_t* varint, size_t length);
  uint32_t CodeOfLongKey(uint64_t key, const uint8_t* varint);
  uint32_t AddShortKey(uint64_t bytes, const uint8_t* varint);

  Chunk& chunk_;
  // Of the first plain type that came. A chunk has no second.
  const Field* plain_frames_ = nullptr;
  PlainTrace plain_{};
  // A hash table by the stored bytes of a key. Each frame looks into it, so it spares them the
  // second step that KeyCodes takes.
  std::vector<ShortKey> short_keys_ = std::vector<ShortKey>(2);
  int shift_ = 63;
  const uint64_t factor_ = MixBits(absl::HashOf(0)) | 1;
  KeyCodes long_keys_;
  std::vector<uint32_t> code_of_long_key_;
  KeyCodes addresses_;
  std::vector<uint32_t> code_of_address_;
  std::vector<StoredMethod> stored_methods_;
  std::vector<Datum> odd_methods_;

  // The open trace. So many of `methods_` are read, and so many frames are left.
  std::vector<uint32_t> methods_;
  size_t count_ = 0;
  uint64_t left_ = 0;
  // Null unless it is plain.
  const Type* type_ = nullptr;
  uint64_t key_ = 0;
  bool is_whole_ = false;
  const uint8_t* start_ = nullptr;
  size_t first_frame_ = 0;
  ByteReader in_;
  Datum::Elements elements_;
  std::vector<Datum> odd_frames_;
};

}  // namespace jfrview
