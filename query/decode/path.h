// Dotted paths such as stackTrace.topFrame.method, from an event to a value.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "parser/format/event_reader.h"
#include "parser/format/types.h"
#include "query/decode/decoder.h"
#include "query/values/value.h"

namespace jfrview {

using Path = std::vector<std::string>;

// A path, looked up in the types of one chunk. Valid as long as their Metadata.
class BoundPath {
 public:
  // NotFound, with the nearest name, if a field is missing; a UsageError if the path has no value.
  static StatusOr<BoundPath> Bind(const Type& event, const Path& path);

  // The same, but it knows only what is stored, and so no endTime.
  static StatusOr<BoundPath> BindStored(const Type& event, const Path& path);
  // False only if Bind would fail. Much quicker than that, which looks for the nearest name.
  static bool MayBind(const Type& event, const Path& path) {
    return event.FindField(path.front()) != nullptr || path.front() == "endTime" ||
           path.front() == "jvm" || path.front() == "chunkStart" || path.front() == "eventType" ||
           path.front() == "heldBy" || path.front() == "chunkFile";
  }

  ValueType type() const { return type_; }
  // Whether its values can stand in a slot of this type.
  bool Fits(ValueType slot) const;
  // The default heading of a column.
  const std::string& label() const { return label_; }
  // The event's own field, where the path starts. Null for one that is not stored.
  const Field* root() const { return steps_.empty() ? nullptr : steps_.front().field; }
  // The value depends on the root alone.
  bool is_from_root() const { return root() != nullptr && name_field_ == nullptr; }
  // The fields of the event that Read needs. Either can be null.
  std::array<const Field*, 2> needed_fields() const { return {root(), name_field_}; }
  // It is an int or a long of the event itself, for which IntegerOf is a quicker Read.
  bool is_plain_integer() const { return integer_field_ != nullptr; }
  bool is_end_time() const { return steps_.empty() && !is_constant(); }
  // It is the first byte of a stack trace, which says whether that was cut.
  bool is_trace_flag() const { return is_trace_flag_; }
  Value ReadFlagOfTrace(uint64_t key, Chunk& chunk) const;
  // It goes through a constant with an array, such as a stack trace.
  bool reads_trace() const;

  // Set if the root is a stack trace, and the method of one of its frames decides the value.
  struct PickedMethod {
    friend bool operator==(const PickedMethod&, const PickedMethod&) = default;

    FramePick pick;
    const Field* frames;
  };
  std::optional<PickedMethod> picked_method() const;
  // For such a path, from the method's code.
  Value ReadOfMethod(uint32_t code, Decoder& decoder) const;
  // Set if the root is a stack trace, and the value is all of that or its path.
  bool is_whole_trace() const { return trace_frames_ != nullptr; }
  Value ReadOfTrace(uint64_t key, Decoder& decoder, size_t max_frames) const;

  bool needs_stack_pattern() const;
  // The same for all events of the type in one chunk.
  bool is_constant() const { return chunk_fact_ != ChunkFact::kNone || !constant_.is_null(); }

  Value ConstantIn(const Chunk& chunk) const;

  // Tells `event` which fields Read will need.
  void Prepare(EventReader& event) const;
  Value Read(const EventReader& event, Decoder& decoder, size_t max_frames) const;

  // The field where the path ends. Null if the value is not stored as it is, as with endTime.
  const Field* leaf() const {
    return steps_.empty() || derived_ != DerivedText::kNone || type_.unit == Unit::kCallPath
               ? nullptr
               : steps_.back().field;
  }
  // The value as it is stored, for a path that has a leaf.
  Datum Reach(const EventReader& event, FrameSearch& frames) const {
    return Walk(event, steps_.size(), frames);
  }

  // From the stored varint.
  [[gnu::always_inline]] Value IntegerOf(uint64_t bits, const ChunkLocation& chunk) const {
    return bits < stands_for_itself_below_ ? Value::Integer(static_cast<int64_t>(bits))
                                           : Convert(bits, chunk);
  }
  // The stored varints for which adding `shift` gives the value, on this chunk's clock.
  struct PlainRange {
    uint64_t below = 0;
    uint64_t shift = 0;
  };
  PlainRange PlainIn(const ChunkLocation& chunk) const;

 private:
  struct Step {
    // For a frame, the stack trace's array of frames.
    const Field* field;
    FramePick picks = FramePick::kNone;
  };
  // What is shown in place of the stored value: for the id of an event type, and an old object.
  enum class DerivedText : uint8_t { kNone, kLabel, kName, kHoldingField };

  enum class ChunkFact : uint8_t { kNone, kJvm, kStart, kFile };

  static std::optional<BoundPath> BindBuiltin(const Type& event, const Path& path);
  static StatusOr<Step> BindStep(const Type& owner, std::string_view name);
  void FindShortcuts();
  Value Convert(uint64_t bits, const ChunkLocation& chunk) const;
  Datum Walk(const EventReader& event, size_t steps, FrameSearch& frames) const;

  std::vector<Step> steps_;
  ValueType type_;
  std::string label_;
  Value constant_;
  const Field* trace_frames_ = nullptr;
  bool is_trace_flag_ = false;
  const Field* integer_field_ = nullptr;
  uint64_t stands_for_itself_below_ = 0;
  ChunkFact chunk_fact_ = ChunkFact::kNone;
  DerivedText derived_ = DerivedText::kNone;
  // For the value of a property or variable: the field with its name.
  const Field* name_field_ = nullptr;
  bool is_secret_field_ = false;
};

// Whether its value depends on Decoding::own_code.
bool NeedsOwnCode(const Path& path);
// The same for Decoding::stack_pattern.
bool NeedsStackPattern(const Path& path);

// What `*` stands for: the event's fields in order, with structures opened one level.
std::vector<Path> AllPaths(const Type& event);

}  // namespace jfrview
