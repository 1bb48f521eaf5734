// Typed expressions. They read numbered slots of a row, and so know nothing of chunks.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "query/values/value.h"

namespace jfrview {

class Row {
 public:
  virtual Value Get(size_t slot) = 0;

 protected:
  ~Row() = default;
};

// A row whose values are all at hand. Borrows them.
class StoredRow final : public Row {
 public:
  explicit StoredRow(std::span<const Value> values) : values_(values) {}
  Value Get(size_t slot) override { return values_[slot]; }

 private:
  std::span<const Value> values_;
};

struct Expression {
  using Function = Value (*)(std::span<const Expression> arguments, Row& row);
  static constexpr size_t kNoSlot = SIZE_MAX;

  static Expression Slot(size_t slot, ValueType type) { return {.type = type, .slot = slot}; }

  static Expression True() { return {.type = {Kind::kBoolean}, .constant = Value::Boolean(true)}; }

  bool is_constant() const { return slot == kNoSlot && function == nullptr; }

  Value Evaluate(Row& row) const {
    if (slot != kNoSlot) return row.Get(slot);
    return function != nullptr ? function(arguments, row) : constant;
  }

  size_t Size() const {
    size_t size = 1;
    for (const Expression& argument : arguments) size += argument.Size();
    return size;
  }

  // Calls visit(slot) for each slot that it reads.
  template <typename Visit>
  void ForEachSlot(const Visit& visit) const {
    if (slot != kNoSlot) visit(slot);
    for (const Expression& argument : arguments) argument.ForEachSlot(visit);
  }

  friend bool operator==(const Expression&, const Expression&) = default;

  ValueType type;
  // A slot, else a call, else a constant.
  size_t slot = kNoSlot;
  Function function = nullptr;
  std::vector<Expression> arguments;
  Value constant;
};

}  // namespace jfrview
