#include "query/vector/vector.h"

#include <array>
#include <numeric>

namespace jfrview {

Rows FirstRows(size_t count) {
  static constexpr auto kAll = [] {
    std::array<uint16_t, kBatchRows> rows{};
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }();
  return Rows(kAll).first(count);
}

Vector VectorBuilder::Narrowest(size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (!Vector::FitsIntegers(*pointers_[i]))
      return {.shape = Vector::Shape::kAny, .pointers = pointers_.data()};
  }
  int64_t* integers = Integers(count);
  for (size_t i = 0; i < count; ++i) integers[i] = Vector::IntegerOf(*pointers_[i]);
  return OfIntegers();
}

}  // namespace jfrview
