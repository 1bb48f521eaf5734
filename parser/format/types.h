// The types that a chunk's metadata declares. They point at each other, and live as long as their
// Metadata.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

enum class Encoding : uint8_t {
  kStruct,
  kBoolean,
  kByte,
  kChar,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kString,
};

// What a number measures, by its field's annotations.
enum class Measure : uint8_t {
  kNone,
  kTimespanTicks,
  kTimespanNanos,
  kTimespanMicros,
  kTimespanMillis,
  kTimespanSeconds,
  kTimestampTicks,
  kTimestampMillis,
  kBytes,
  kBytesPerSecond,
  kBits,
  kBitsPerSecond,
  kHertz,
  kFraction,
  kAddress,
};

// 0 if the measure is no time in fixed units.
inline int64_t NanosPerUnit(Measure measure) {
  switch (measure) {
    case Measure::kTimespanNanos:
      return 1;
    case Measure::kTimespanMicros:
      return 1'000;
    case Measure::kTimespanMillis:
    case Measure::kTimestampMillis:
      return 1'000'000;
    case Measure::kTimespanSeconds:
      return 1'000'000'000;
    default:
      return 0;
  }
}

struct Type;

// How to get past a value without decoding it: a list of these.
struct SkipStep {
  enum class Action : uint8_t { kVarints, kBytes, kString, kVarintArray, kArray };
  Action action;
  // Varints or bytes; for kVarintArray, the varints in one element.
  uint32_t count = 0;
  // For kArray.
  const Type* element = nullptr;
};

using Layout = std::vector<SkipStep>;

struct Field {
  // The place in the fields of its type.
  size_t index = 0;
  std::string name;
  std::string label;
  const Type* type = nullptr;
  // The value is a key into the constant pool of `type`.
  bool pooled = false;
  bool array = false;
  bool is_unsigned = false;
  // Its value describes all that its thread does while the event lasts.
  bool contextual = false;
  // One of its annotations is itself marked as saying what a value is. async-profiler marks none.
  bool has_content_type = false;
  Measure measure = Measure::kNone;
  Layout layout;

  // `type` without the one-field wrappers around it, such as Symbol and GCName.
  const Type& ValueType() const;
};

struct Type {
  uint64_t id = 0;
  // The place in Metadata::types().
  size_t index = 0;
  std::string name;
  std::string label;
  // From the widest to the narrowest.
  std::vector<std::string> categories;
  Encoding encoding = Encoding::kStruct;
  bool is_event = false;
  bool experimental = false;
  bool is_content_type = false;
  // Stands for the value of its only field.
  bool is_wrapper = false;
  std::vector<Field> fields;
  Layout layout;

  // Null if there is none.
  const Field* FindField(std::string_view field_name) const {
    for (const Field& field : fields) {
      if (field.name == field_name) return &field;
    }
    return nullptr;
  }
};

inline const Type& Field::ValueType() const {
  const Type* inner = type;
  while (inner->is_wrapper) inner = inner->fields.front().type;
  return *inner;
}

}  // namespace jfrview
