// The values of one expression for a batch of rows, and the nodes that compute them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "query/values/value.h"

namespace jfrview {

inline constexpr size_t kBatchRows = 512;

// Some rows of a batch, in order. One can come several times.
using Rows = std::span<const uint16_t>;

// The first `count`.
Rows FirstRows(size_t count);

// One value for each of the rows that it was computed for. It borrows them from its node.
struct Vector {
  enum class Shape : uint8_t {
    // values[0], which is the same in all constant vectors of one node.
    kConstant,
    // integers[i], which also holds booleans, times and durations.
    kIntegers,
    // values[codes[i]]. A code means the same in all vectors of one node.
    kCoded,
    // *pointers[i].
    kAny,
  };
  // Among integers. The number itself makes its vector one of another shape.
  static constexpr int64_t kNull = INT64_MIN;

  static bool FitsIntegers(const Value& value) {
    return value.is_null() || (value.is_integer() && value.integer() != kNull);
  }
  static int64_t IntegerOf(const Value& value) { return value.is_null() ? kNull : value.integer(); }
  static Value ValueOf(int64_t integer) {
    return integer == kNull ? Value() : Value::Integer(integer);
  }

  // Valid until `scratch` is used again.
  [[gnu::always_inline]] const Value& At(size_t i, Value& scratch) const {
    if (shape == Shape::kIntegers) return scratch = ValueOf(integers[i]);
    if (shape == Shape::kAny) return *pointers[i];
    return values[shape == Shape::kCoded ? codes[i] : 0];
  }

  Shape shape = Shape::kConstant;
  const int64_t* integers = nullptr;
  const uint32_t* codes = nullptr;
  std::span<const Value> values;
  const Value* const* pointers = nullptr;
};

class Node {
 public:
  virtual ~Node() = default;
  // For 1 to kBatchRows rows. Valid until the next call.
  virtual Vector Evaluate(Rows rows) = 0;
};

// The room in which a node builds its vector.
class VectorBuilder {
 public:
  int64_t* Integers(size_t count) { return Room(integers_, count); }
  Vector OfIntegers() const {
    return {.shape = Vector::Shape::kIntegers, .integers = integers_.data()};
  }

  // Of borrow(0) to borrow(count - 1), which must outlast the vector.
  template <typename Borrow>
  Vector Borrowing(size_t count, const Borrow& borrow) {
    const Value** pointers = Room(pointers_, count);
    for (size_t i = 0; i < count; ++i) pointers[i] = &borrow(i);
    return Narrowest(count);
  }
  // Of make(0) to make(count - 1).
  template <typename Make>
  Vector Making(size_t count, const Make& make) {
    Value* values = Room(values_, count);
    return Borrowing(count, [&](size_t i) -> const Value& { return values[i] = make(i); });
  }

 private:
  template <typename Item>
  static Item* Room(std::vector<Item>& items, size_t count) {
    if (items.size() < count) items.resize(count);
    return items.data();
  }
  Vector Narrowest(size_t count);

  std::vector<int64_t> integers_;
  std::vector<const Value*> pointers_;
  std::vector<Value> values_;
};

// Gives equal codes to rows for which some inputs are sure to be equal, such as all that is read
// from one constant.
class KeyColumn {
 public:
  virtual ~KeyColumn() = default;
  // By row, and set for `rows` at least. Codes go from 0, and hold for all batches.
  virtual const uint32_t* CodesOf(Rows rows) = 0;
  // Above all codes so far.
  virtual size_t size() const = 0;
};

// Batches of rows, one at a time, as expressions see them.
class RowSource {
 public:
  // Set if the slot is the same in all rows.
  virtual std::optional<Value> ConstantOf(size_t slot) = 0;
  // Null unless a key alone decides the slot.
  virtual KeyColumn* KeyOf(size_t /*slot*/) { return nullptr; }
  virtual std::unique_ptr<Node> ReaderOf(size_t slot) = 0;
  // For work on long values, which many rows can share. False once there has been too much.
  virtual bool Spend(uint64_t /*units*/) { return true; }

  // By row: when its last event ended, its place among rows of one time, and how many events it
  // stands for. The last is null if that is one for all.
  const int64_t* times = nullptr;
  const uint64_t* places = nullptr;
  const int64_t* events = nullptr;

 protected:
  ~RowSource() = default;
};

// Reads values that are at hand, by value_at(row).
template <typename ValueAt>
std::unique_ptr<Node> BorrowingNode(ValueAt value_at) {
  class Borrower final : public Node {
   public:
    explicit Borrower(ValueAt at) : at_(std::move(at)) {}
    Vector Evaluate(Rows rows) override {
      return out_.Borrowing(rows.size(), [&](size_t i) -> const Value& { return at_(rows[i]); });
    }

   private:
    ValueAt at_;
    VectorBuilder out_;
  };
  return std::make_unique<Borrower>(std::move(value_at));
}

}  // namespace jfrview
