#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/budget.h"

namespace jfrview {

// Takes the text of an answer, a piece at a time.
using Drain = std::function<Status(std::string_view text)>;

// Where a format appends its text. It borrows the first two.
struct Output {
  // Before each row. With a drain, the text of a long answer never piles up.
  Status NextRow() {
    constexpr size_t kPiece = 64 << 10;
    if (drain == nullptr || text.size() < kPiece) return budget.CheckGrowing(rows++, text);
    RETURN_IF_ERROR(drain(text));
    text.clear();
    return OkStatus();
  }

  const Budget& budget;
  std::string& text;
  Drain drain;
  size_t rows = 0;
};

}  // namespace jfrview
