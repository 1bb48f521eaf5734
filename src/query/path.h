// Dotted paths such as stackTrace.topFrame.method, from an event to a value.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "parser/event_reader.h"
#include "parser/types.h"
#include "query/decoder.h"
#include "query/value.h"

namespace jfrview {

using Path = std::vector<std::string>;

// A path, looked up in the types of one chunk. Valid as long as their Metadata.
class BoundPath {
 public:
  // NotFound, with the nearest name, if a field is missing; a UsageError if the path has no value.
  static StatusOr<BoundPath> Bind(const Type& event, const Path& path);

  ValueType type() const { return type_; }
  // The default heading of a column.
  const std::string& label() const { return label_; }
  // The event's own field, where the path starts.
  const Field& root() const { return *steps_.front().field; }

  // For a path whose root is pooled: the last pool key on the way, which alone decides the value.
  // Empty if the way ends before it.
  std::optional<uint64_t> LastKey(const EventReader& event) const;
  Value Read(const EventReader& event, Decoder& decoder, size_t max_frames) const;

 private:
  enum class Pick : uint8_t { kField, kTopFrame, kTopNotInitFrame, kTopApplicationFrame };
  struct Step {
    Pick pick;
    // For a frame, the stack trace's array of frames.
    const Field* field;
  };

  static StatusOr<Step> BindStep(const Type& owner, std::string_view name);
  static Datum Follow(const Datum& from, const Step& step);

  Datum Walk(const EventReader& event, size_t steps) const;

  std::vector<Step> steps_;
  ValueType type_;
  std::string label_;
  // The value is the id of an event type, and shows as that type's label.
  bool names_event_type_ = false;
};

// What `*` stands for: the event's fields in order, with structures opened one level.
std::vector<Path> AllPaths(const Type& event);

}  // namespace jfrview
