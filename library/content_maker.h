#pragma once

#include <absl/container/flat_hash_map.h>

#include "library/bridge.h"
#include "parser/format/chunk_header.h"
#include "parser/format/corrected_clock.h"
#include "writer/value_encoder.h"

namespace jfrview::jfr::internal {

// A UsageError, with the nearest name, if there is none.
StatusOr<const StoredField*> FieldNamed(const Type& type, std::string_view name);

// Turns public values into what the fields of one chunk store. Borrows the encoder.
class ContentMaker {
 public:
  ContentMaker(ValueEncoder& encoder, const ChunkHeader& clock,
               const CorrectedClock* corrected = nullptr)
      : encoder_(encoder), clock_(clock), corrected_(corrected) {}

  // A UsageError if the value is of the wrong kind. The encoder checks its range.
  StatusOr<Content> Make(const Type& owner, const StoredField& field, const Value& value);

 private:
  StatusOr<Content> MakeField(const StoredField& field, const Value& value);
  StatusOr<Content> MakeTime(const StoredField& field, int64_t nanos) const;
  StatusOr<Content> MakeMethod(const StoredField* field, const Method& method);
  StatusOr<Content> MakeStackTrace(const Type& type, const StackTrace& trace);

  ValueEncoder& encoder_;
  ChunkHeader clock_;
  // If set, it replaces that.
  const CorrectedClock* corrected_;
  // Each frame would otherwise encode its method, class and loader again.
  absl::flat_hash_map<std::pair<const Type*, Method>, Content::Key> methods_;
};

}  // namespace jfrview::jfr::internal
