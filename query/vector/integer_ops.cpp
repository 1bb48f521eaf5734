#include "query/vector/integer_ops.h"

#include <algorithm>
#include <functional>

#include "query/vector/scalar_ops.h"
#include "query/vector/vector.h"

namespace jfrview {
namespace {

using Columns = std::span<const int64_t* const>;
constexpr int64_t kNullInteger = Vector::kNull;

template <typename Test>
bool CompareColumns(Columns in, std::span<int64_t> out, Test test) {
  const int64_t* left = in[0];
  const int64_t* right = in[1];
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = left[i] == kNullInteger || right[i] == kNullInteger ? kNullInteger
                                                                 : int64_t{test(left[i], right[i])};
  }
  return true;
}

// From left to right.
template <typename Step>
bool ReduceColumns(Columns in, std::span<int64_t> out, Step step) {
  std::copy_n(in[0], out.size(), out.begin());
  for (const int64_t* column : in.subspan(1)) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = step(out[i], column[i]);
  }
  return true;
}

// `overflows` is as the compiler's own. A duration that never ends has rules of its own.
template <typename Overflows>
bool CalculateColumns(Columns in, std::span<int64_t> out, Overflows overflows) {
  const int64_t* left = in[0];
  const int64_t* right = in[1];
  for (size_t i = 0; i < out.size(); ++i) {
    if (left[i] == kNullInteger || right[i] == kNullInteger) {
      out[i] = kNullInteger;
    } else if (overflows(left[i], right[i], &out[i]) || out[i] == kNullInteger ||
               left[i] == kIndefinite || right[i] == kIndefinite) {
      return false;
    }
  }
  return true;
}

// Events come nearly in the order of time, so most are in the bucket of the one before.
bool BucketColumn(Columns in, std::span<int64_t> out) {
  int64_t start = 0;
  int64_t size = 0;
  for (size_t i = 0; i < out.size(); ++i) {
    const int64_t value = in[0][i];
    if (value < 0 || in[1][i] <= 0) return false;
    if (in[1][i] != size || value < start || value - start >= size) {
      size = in[1][i];
      start = value - value % size;
    }
    out[i] = start;
  }
  return true;
}

// Most rows are outside the table's range.
bool LookUpColumns(const Expression& call, Columns in, std::span<int64_t> out) {
  const Value& table = call.arguments.back().constant;
  const Items items = table.items();
  if (items.size() <= in.size()) return false;
  const Value& lowest = items[0];
  const Value& highest = items[items.size() - in.size() - 1];
  if (!lowest.is_integer() || !highest.is_integer()) return false;
  std::vector<Value> keys(in.size());
  std::vector<const Value*> operands;
  operands.reserve(keys.size() + 1);
  for (const Value& key : keys) operands.push_back(&key);
  operands.push_back(&table);
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = kNullInteger;
    if (in[0][i] < lowest.integer() || in[0][i] > highest.integer()) continue;
    for (size_t key = 0; key < keys.size(); ++key) keys[key] = Vector::ValueOf(in[key][i]);
    const Value found = Apply(call, operands);
    if (!Vector::FitsIntegers(found)) return false;
    out[i] = Vector::IntegerOf(found);
  }
  return true;
}

template <int64_t kDeciding>
int64_t ConnectPair(int64_t a, int64_t b) {
  const auto decides = [](int64_t one) { return one != kNullInteger && (one != 0) == kDeciding; };
  if (decides(a) || decides(b)) return kDeciding;
  return a == kNullInteger || b == kNullInteger ? kNullInteger : 1 - kDeciding;
}

}  // namespace

bool ApplyToIntegers(const Expression& call, Columns columns, std::span<int64_t> out) {
  const auto each = [&](auto function) {
    std::transform(columns[0], columns[0] + out.size(), out.begin(), function);
    return true;
  };
  switch (call.op) {
    case Op::kEqual:
      return CompareColumns(columns, out, std::equal_to());
    case Op::kNotEqual:
      return CompareColumns(columns, out, std::not_equal_to());
    case Op::kLess:
      return CompareColumns(columns, out, std::less());
    case Op::kLessOrEqual:
      return CompareColumns(columns, out, std::less_equal());
    case Op::kGreater:
      return CompareColumns(columns, out, std::greater());
    case Op::kGreaterOrEqual:
      return CompareColumns(columns, out, std::greater_equal());
    case Op::kAnd:
      return ReduceColumns(columns, out, [](int64_t a, int64_t b) { return ConnectPair<0>(a, b); });
    case Op::kOr:
      return ReduceColumns(columns, out, [](int64_t a, int64_t b) { return ConnectPair<1>(a, b); });
    case Op::kNot:
      return each([](int64_t a) { return a == kNullInteger ? a : int64_t{a == 0}; });
    case Op::kIsNull:
      return each([](int64_t a) { return int64_t{a == kNullInteger}; });
    case Op::kAdd:
      return CalculateColumns(columns, out, [](int64_t a, int64_t b, int64_t* sum) {
        return __builtin_add_overflow(a, b, sum);
      });
    case Op::kSubtract:
      return CalculateColumns(columns, out, [](int64_t a, int64_t b, int64_t* difference) {
        return __builtin_sub_overflow(a, b, difference);
      });
    case Op::kMultiply:
      return CalculateColumns(columns, out, [](int64_t a, int64_t b, int64_t* product) {
        return __builtin_mul_overflow(a, b, product);
      });
    case Op::kBucket:
      return BucketColumn(columns, out);
    case Op::kCoalesce:
      return ReduceColumns(columns, out,
                           [](int64_t a, int64_t b) { return a != kNullInteger ? a : b; });
    case Op::kGreatest:
      return ReduceColumns(columns, out, [](int64_t a, int64_t b) { return std::max(a, b); });
    case Op::kLookup:
      return LookUpColumns(call, columns, out);
    default:
      return false;
  }
}

}  // namespace jfrview
