// Reading chosen fields of some event types straight from a chunk, for tables whose input is too
// large to keep as rows.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "parser/recording/scan.h"
#include "query/decode/path.h"

namespace jfrview {

class EventFields {
 public:
  // Each of `paths` can have alternatives, as in "sampledThread|eventThread".
  EventFields(Chunk& chunk, const Type& type, size_t kind, std::span<const std::string_view> paths,
              Decoder& decoder);

  // Null if the type lacks it. Valid until the next event.
  const Value& operator[](size_t path) const;
  // The place of its type among those that were asked for.
  size_t kind() const { return kind_; }
  // When it ended, as windows see it.
  int64_t time() const { return event_.chunk().TimeInWindow(event_.EndTime()); }
  bool Load(ByteReader payload) { return event_.Load(payload); }

 private:
  // Most events repeat the thread, the stack trace and the names of one shortly before.
  struct Recent {
    std::string bytes;
    Value value;
  };
  struct Reader {
    std::optional<BoundPath> path;
    // By the hash of the stored field. It has one place if that does not decide the value.
    mutable std::vector<Recent> recent = std::vector<Recent>(1);
  };

  EventReader event_;
  Decoder& decoder_;
  size_t kind_;
  std::vector<Reader> readers_;
};

struct EventChoice {
  std::span<const std::string_view> types;
  std::span<const std::string_view> paths;
};

Status ForEachEvent(Chunk& chunk, const EventChoice& choice, const Decoding& decoding,
                    const Budget& budget, absl::FunctionRef<void(const EventFields&)> visit);

// Calls `visit` for these chunks of a recording, in order and on this thread. It is the request's
// main pass that reports damage, unless `notes` is given.
Status ForEachChunk(const Recording& recording, std::vector<size_t> chunks, Budget& budget,
                    absl::FunctionRef<Status(Chunk&)> visit, Notes* notes = nullptr);

}  // namespace jfrview
