// The values that queries work with. They own their content, so they outlive their chunk.
#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace jfrview {

enum class Kind : uint8_t {
  // Always null: NULL itself, or a field that the recording lacks.
  kNull,
  kBoolean,
  kNumber,
  // Nanoseconds.
  kDuration,
  // Nanoseconds since 1970.
  kTimestamp,
  kChar,
  kText,
  kThread,
  kThreadGroup,
  kClass,
  kClassLoader,
  kMethod,
  kStackTrace,
  kList,
  // A field that is a number in one event type and text in another, such as a JVM flag's value.
  kMixed,
};

enum class Unit : uint8_t {
  kNone,
  kBytes,
  kBytesPerSecond,
  kBits,
  kBitsPerSecond,
  kHertz,
  kFraction,
  kAddress,
  // Such as a pid, which is written without commas.
  kIdentifier,
};

struct ValueType {
  Kind kind = Kind::kNull;
  Unit unit = Unit::kNone;
  // For a list, the kind of its items; `unit` is theirs too.
  Kind item = Kind::kNull;

  bool is_textual() const { return kind >= Kind::kChar; }
  // Of a list or a stack trace.
  ValueType item_type() const { return {kind == Kind::kList ? item : Kind::kMethod, unit}; }
  friend bool operator==(const ValueType&, const ValueType&) = default;
};

// For messages: "a duration", "an amount of bytes".
std::string_view Describe(ValueType type);

// The type that holds the values of both, if there is one.
std::optional<ValueType> CommonType(ValueType a, ValueType b);

// The duration of something that has no end.
inline constexpr int64_t kIndefinite = INT64_MAX;

// Cheap to copy. What it means is given by the ValueType of its column or expression.
class Value {
 public:
  Value() = default;
  static Value Boolean(bool value) { return Value(int64_t{value ? 1 : 0}); }
  static Value Integer(int64_t value) { return Value(value); }
  static Value Unsigned(uint64_t value);
  // Null for NaN.
  static Value Real(double value);
  static Value Text(std::string text);
  // A thread, class or method. Two with equal text are still two if their `identity` differs.
  // `brief` is for narrow cells. Each of the three is given in pieces, to be joined.
  using Pieces = std::initializer_list<std::string_view>;
  static Value Named(Pieces text, Pieces brief, Pieces identity, std::string_view qualifier);
  // The same thing, with its qualifier after its text: "worker (#12)".
  Value Qualified() const;
  // Shows as its first item where there is room for one only.
  static Value List(std::vector<Value> items);

  bool is_null() const { return content_.index() == 0; }
  bool is_true() const { return is_integer() && integer() != 0; }
  bool is_integer() const { return std::holds_alternative<int64_t>(content_); }
  bool is_object() const { return std::holds_alternative<ObjectRef>(content_); }
  bool is_huge() const { return std::holds_alternative<uint64_t>(content_); }

  // Any number, truncated or rounded as needed; 0 for anything else.
  int64_t integer() const {
    const auto* exact = std::get_if<int64_t>(&content_);
    return exact != nullptr ? *exact : Truncated();
  }
  double real() const;
  // Only if is_huge(): an unsigned number past INT64_MAX.
  uint64_t huge() const { return *std::get_if<uint64_t>(&content_); }

  // All are empty where they do not apply.
  std::string_view text() const;
  std::string_view brief() const;
  // What tells a thread or class from others of its name.
  std::string_view qualifier() const;
  std::span<const Value> items() const;
  // About the bytes that it takes to spell out, with all its items.
  size_t weight() const;

  // Null comes first. Threads, classes and methods compare by their text.
  friend std::weak_ordering Compare(const Value& a, const Value& b);
  // Whether two values belong in one group.
  friend bool operator==(const Value& a, const Value& b);
  size_t Hash() const;
  template <typename State>
  friend State AbslHashValue(State state, const Value& value) {
    return State::combine(std::move(state), value.Hash());
  }

 private:
  struct Object;
  using ObjectRef = std::shared_ptr<const Object>;

  template <typename Content>
  explicit Value(Content content) : content_(std::move(content)) {}
  static Value Of(Object object);
  const Object* object() const;
  int64_t Truncated() const;
  long double Exact() const;

  std::variant<std::monostate, int64_t, uint64_t, double, ObjectRef> content_;
};

}  // namespace jfrview
