#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.h"

namespace jfrview {

// Takes the text of an answer, a piece at a time.
using Drain = std::function<Status(std::string_view text)>;

// Where a format appends its text. It borrows the first two.
struct Output {
  // Where the text of a row begins. A row of the tree of waits can have a line for its holder too.
  struct Mark {
    size_t offset;
    size_t row;
    bool is_holder = false;
  };

  void MarkRow(size_t row, bool is_holder = false) const {
    constexpr size_t kMostMarks = 1000;
    if (marks != nullptr && marks->size() < kMostMarks)
      marks->push_back({text.size(), row, is_holder});
  }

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
  // For a caller that lets its user pick a row of a text table. It has no drain.
  std::vector<Mark>* marks = nullptr;
};

}  // namespace jfrview
