// From a chunk's stored data to typed values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "parser/format/chunk.h"
#include "parser/format/datum.h"
#include "query/decode/frame_search.h"
#include "query/values/value.h"
#include "query/values/value_pool.h"

namespace jfrview {

// The type of a field's values. Empty for a structure that has no value as a whole, such as a heap
// space; its own fields do.
std::optional<ValueType> TypeOf(const Field& field);

// What a structure of this name is, if it has a value as a whole.
std::optional<Kind> KindOfStruct(std::string_view name);

inline constexpr size_t kAllFrames = SIZE_MAX;

// The value of an integer field that holds `stored`, sign-extended. `bits` is the same
// zero-extended.
Value IntegerValue(int64_t stored, uint64_t bits, const Field& field, const ChunkLocation& chunk);

struct Decoding {
  // Secrets are masked where text leaves the chunk, so that no query can get at them.
  bool mask_secrets = true;
  // The option `stack`: a glob for a method, with or without its parameters.
  std::string stack_pattern;
  OwnCode own_code;
  // For the stack traces of all chunks, which are then quick to compare. May be null.
  std::shared_ptr<ValuePool> methods;
};

// For the option `stack`.
bool MatchesMethod(const Value& method, std::string_view pattern);

// Decodes each constant of its chunk at most once.
class Decoder {
 public:
  // Borrows both.
  Decoder(Chunk& chunk, const Decoding& decoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  bool masks_secrets() const { return mask_secrets_; }
  FrameSearch& frames() { return frames_; }

  // `datum` is a value of `field`, whose TypeOf is `type`. A stack trace is cut to `max_frames`.
  Value Decode(const Datum& datum, const Field& field, ValueType type, size_t max_frames);
  // Both are for a constant with an array of `frames`.
  Value DecodeTrace(const Type& type, uint64_t key, const Field& frames, size_t max_frames);
  Value DecodePath(const Type& type, uint64_t key, const Field& frames);
  // By its code in frames().
  Value MethodOf(uint32_t code);

 private:
  Value DecodeNumber(const Datum& datum, const Field& field) const;
  Value Remembered(const Datum& datum, Kind kind, size_t max_frames = 0);
  Value DecodeObject(const Datum& datum, Kind kind, size_t max_frames);
  uint64_t ClassKey(const Datum& type) const;
  Value DecodeText(const Datum& datum);
  Value DecodeMethod(const Datum& method);
  Value DecodeStackTrace(const Datum& trace, size_t max_frames);
  void ToPoolCodes(std::span<uint32_t> methods);

  Chunk& chunk_;
  bool mask_secrets_;
  FrameSearch frames_;
  // By the place of the constant, and by its kind and frame limit.
  absl::flat_hash_map<std::pair<const uint8_t*, size_t>, Value> constants_;
  absl::flat_hash_map<uint64_t, Value> strings_;
  std::shared_ptr<ValuePool> pool_;
  // By a method's code in the chunk: 1 more than its code in the pool, or 0.
  std::vector<uint32_t> pool_codes_;
  // By hash: texts that events spell out, such as host names, which mostly repeat.
  std::array<Value, 128> recent_texts_;
  std::array<std::pair<std::vector<uint32_t>, Value>, 64> recent_paths_;
  // Reused, as methods come by the thousand.
  std::string parameters_;
};

}  // namespace jfrview
