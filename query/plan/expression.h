// Typed expressions. They read numbered slots of a row, and so know nothing of chunks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "query/values/value.h"

namespace jfrview {

// Fingerprints hold these numbers, so a new one goes at the end.
enum class Op : uint8_t {
  kNone,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kBetween,
  kAnd,
  kOr,
  kNot,
  kIsNull,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kNegate,
  kAbs,
  kRound,
  kBucket,
  kCase,
  kCaseOf,
  kCoalesce,
  kGreatest,
  kLeast,
  kNullIf,
  kLike,
  kGlob,
  // Gives the whole list, which the grouping takes apart.
  kEach,
  kConcatenate,
  kLower,
  kPool,
  kUpper,
  kTextBefore,
  kTextAfter,
  kTimespan,
  kLength,
  kHasFrame,
  kShare,
  // The keys, and then a constant list with the values of sorted rows: keys and a result in turn.
  kLookup,
};

struct Expression {
  static constexpr size_t kNoSlot = SIZE_MAX;

  static Expression Slot(size_t slot, ValueType type) { return {.type = type, .slot = slot}; }

  static Expression True() { return {.type = {Kind::kBoolean}, .constant = Value::Boolean(true)}; }

  bool is_constant() const { return slot == kNoSlot && op == Op::kNone; }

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
  Op op = Op::kNone;
  std::vector<Expression> arguments;
  Value constant;
};

}  // namespace jfrview
