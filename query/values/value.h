// The values that queries work with. They own their content, so they outlive their chunk.
#pragma once

#include <atomic>
#include <bit>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/units.h"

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
  // For a list of methods: each has called the next.
  kCallPath,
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

class Items;
class ValuePool;

// Cheap to copy. What it means is given by the ValueType of its column or expression.
class Value {
 public:
  Value() = default;
  Value(const Value& other) : form_(other.form_), bits_(other.bits_) {
    if (is_object()) object()->references.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept
      : form_(std::exchange(other.form_, Form::kNull)), bits_(other.bits_) {}
  Value& operator=(Value other) noexcept {
    swap(*this, other);
    return *this;
  }
  ~Value() {
    if (is_object()) Release(object());
  }

  static Value Boolean(bool value) { return Integer(value ? 1 : 0); }
  static Value Integer(int64_t value) { return {Form::kInteger, static_cast<uint64_t>(value)}; }
  static Value Unsigned(uint64_t value) {
    return {value > INT64_MAX ? Form::kHuge : Form::kInteger, value};
  }
  // Null for NaN.
  static Value Real(double value);
  static Value Text(std::string_view text) { return Named({text}, {}, {}, {}); }
  static Value TextOrNull(std::string_view text) { return text.empty() ? Value() : Text(text); }
  // A thread, class or method. Two with equal text are still two if their `identity` differs.
  // `brief` is for narrow cells. Each of the three is given in pieces, to be joined.
  using Pieces = std::initializer_list<std::string_view>;
  static Value Named(Pieces text, Pieces brief, Pieces identity, std::string_view qualifier);
  // The same thing, with its qualifier after its text: "worker (#12)".
  Value Qualified() const;
  // Shows as its first item where there is room for one only.
  static Value List(std::vector<Value> items);
  // An equal list in an eighth of the memory, of the values that `pool` has under these codes.
  static Value Packed(std::shared_ptr<const ValuePool> pool, std::span<const uint32_t> codes);

  bool is_null() const { return form_ == Form::kNull; }
  bool is_true() const { return is_integer() && bits_ != 0; }
  bool is_integer() const { return form_ == Form::kInteger; }
  bool is_object() const { return form_ == Form::kObject; }
  // One with items.
  bool is_list() const { return is_object() && object()->item_count != 0; }
  bool is_huge() const { return form_ == Form::kHuge; }

  // Any number, truncated or rounded as needed; 0 for anything else.
  int64_t integer() const { return is_integer() ? static_cast<int64_t>(bits_) : Truncated(); }
  double real() const;
  // Only if is_huge(): an unsigned number past INT64_MAX.
  uint64_t huge() const { return bits_; }

  // All are empty where they do not apply.
  std::string_view text() const { return is_object() ? Shown()->text() : std::string_view(); }
  std::string_view brief() const { return is_object() ? Shown()->brief() : std::string_view(); }
  // 0 for a list.
  size_t own_text_size() const { return is_object() ? object()->text_end : 0; }
  // What tells a thread or class from others of its name.
  std::string_view qualifier() const {
    return is_object() ? object()->qualifier() : std::string_view();
  }
  Items items() const;
  // Whether it is a copy of `other`, which is quicker to tell than equality.
  bool Is(const Value& other) const { return form_ == other.form_ && bits_ == other.bits_; }

  // About the bytes that it takes to spell out, with all its items.
  size_t weight() const { return is_object() ? object()->weight() : 2; }
  // On the heap, without what its items take there.
  size_t MemoryUsed() const;

  friend void swap(Value& a, Value& b) noexcept {
    std::swap(a.form_, b.form_);
    std::swap(a.bits_, b.bits_);
  }

  // Starts fetching into the processor's cache what a comparison reads first.
  void Prefetch() const {
    if (!is_object()) return;
    __builtin_prefetch(object());
    __builtin_prefetch(object() + 2);
  }

  // Null comes first. Threads, classes and methods compare by their text.
  friend std::weak_ordering Compare(const Value& a, const Value& b) {
    return a.is_integer() && b.is_integer() ? a.integer() <=> b.integer() : CompareAny(a, b);
  }
  // Whether two values belong in one group.
  friend bool operator==(const Value& a, const Value& b) { return a.Is(b) || AreEqual(a, b); }
  size_t Hash() const { return is_object() ? object()->hash : HashOfNumber(); }
  template <typename State>
  friend State AbslHashValue(State state, const Value& value) {
    return State::combine(std::move(state), value.Hash());
  }

 private:
  enum class Form : uint8_t { kNull, kInteger, kHuge, kReal, kObject };

  friend class ValueWriter;

  // In one allocation with what follows it: its items; or their pool and their codes; or its text,
  // brief text, qualifier and identity.
  struct Object {
    const char* characters() const { return reinterpret_cast<const char*>(this + 1); }
    std::string_view text() const { return {characters(), text_end}; }
    std::string_view brief() const {
      return brief_end == text_end ? text() : Part(text_end, brief_end);
    }
    std::string_view qualifier() const { return Part(brief_end, qualifier_end); }
    std::string_view key() const {
      return end == qualifier_end ? text() : Part(qualifier_end, end);
    }
    std::string_view Part(size_t from, size_t to) const { return {characters() + from, to - from}; }
    size_t weight() const { return item_count == 0 ? text_end : end; }
    const std::shared_ptr<const ValuePool>& pool() const {
      return *reinterpret_cast<const std::shared_ptr<const ValuePool>*>(this + 1);
    }
    std::string_view codes() const {
      return {reinterpret_cast<const char*>(&pool() + 1), size_t{item_count} * code_size};
    }

    mutable std::atomic<uint32_t> references = 1;
    uint32_t item_count : 29 = 0;
    // 2 or 4 for a packed list.
    uint32_t code_size : 3 = 0;
    size_t hash = 0;
    uint32_t text_end = 0;
    uint32_t brief_end = 0;
    uint32_t qualifier_end = 0;
    // Of a list, its weight.
    uint32_t end = 0;
  };

  Value(Form form, uint64_t bits) : form_(form), bits_(bits) {}
  static Object* NewObject(size_t following);
  template <typename SummaryAt>
  static Value Sealed(Object* list, const SummaryAt& summary_at);
  static void Release(const Object* object);
  static std::weak_ordering CompareAny(const Value& a, const Value& b);
  static bool AreEqual(const Value& a, const Value& b);

  const Object* object() const { return std::bit_cast<const Object*>(bits_); }
  const Object* Shown() const { return object()->item_count == 0 ? object() : FirstLeaf(); }
  const Object* FirstLeaf() const;
  int64_t Truncated() const;
  long double Exact() const;
  size_t HashOfNumber() const;

  Form form_ = Form::kNull;
  uint64_t bits_ = 0;
};

// The items of a list, which it borrows.
class Items {
 public:
  class Iterator;

  Items() = default;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Value& operator[](size_t i) const { return values_[code(i)]; }
  // In the pool, if the list is packed.
  size_t code(size_t i) const {
    if (code_size_ == 2) return reinterpret_cast<const uint16_t*>(codes_)[i];
    return code_size_ == 0 ? i : reinterpret_cast<const uint32_t*>(codes_)[i];
  }
  const Value& front() const { return (*this)[0]; }
  const Value& back() const { return (*this)[size_ - 1]; }
  Items first(size_t count) const {
    Items some = *this;
    some.size_ = count;
    return some;
  }
  Iterator begin() const;
  Iterator end() const;
  std::vector<Value> ToVector() const;

 private:
  friend class Value;

  const Value* values_ = nullptr;
  const char* codes_ = nullptr;
  uint32_t size_ = 0;
  uint32_t code_size_ = 0;
};

class Items::Iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = Value;
  using difference_type = std::ptrdiff_t;

  Iterator() = default;
  Iterator(Items items, size_t at) : items_(items), at_(at) {}

  const Value& operator*() const { return items_[at_]; }
  Iterator& operator++() {
    ++at_;
    return *this;
  }
  Iterator operator++(int) { return {items_, at_++}; }
  bool operator==(const Iterator& other) const { return at_ == other.at_; }

 private:
  Items items_;
  size_t at_ = 0;
};

inline Items::Iterator Items::begin() const { return {*this, 0}; }
inline Items::Iterator Items::end() const { return {*this, size_}; }

}  // namespace jfrview
