#pragma once

#include <absl/container/node_hash_map.h>

#include "library/bridge.h"
#include "query/decode/decoder.h"
#include "query/decode/path.h"

namespace jfrview::jfr::internal {

// Some value of the kind that the path gives.
Value ExampleOf(const BoundPath& path);

// Makes public values from those of one chunk, which it borrows.
class ValueReader {
 public:
  explicit ValueReader(Chunk& chunk) : decoder_(chunk, decoding_) {}

  // Null if the value is. Otherwise it is either kept here or put in `slot`, whose memory is
  // reused.
  const Value* Read(const BoundPath& path, const EventReader& event, Value& slot);

 private:
  const Value* Read(const Datum& datum, const StoredField& field, ValueType type, Value& slot);
  const Value* ReadText(const Datum& datum, const StoredField& field, ValueType type, Value& slot);
  const Value* ReadList(const Datum& datum, const StoredField& field, ValueType type, Value& slot);
  const Value* ReadStackTrace(const Datum& trace, Value& slot);
  const Value* ReadNamed(const Datum& datum, Kind kind, Value& slot);

  const Decoding decoding_{.mask_secrets = false};
  Decoder decoder_;
  // Threads, classes and methods, by their place in the chunk.
  absl::node_hash_map<const uint8_t*, Value> named_;
  std::string storage_;
};

}  // namespace jfrview::jfr::internal
