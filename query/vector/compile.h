// From expressions to the nodes that compute them for one source of rows, which they borrow.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "query/plan/expression.h"
#include "query/vector/vector.h"

namespace jfrview {

// With all computed that is the same for every row of the source.
Expression Fold(const Expression& expression, RowSource& source);

// What one key decides is then computed once for each key.
std::unique_ptr<Node> Compile(const Expression& expression, RowSource& source);

// Each part of an AND sees only the rows that have passed those before it.
class Filter {
 public:
  Filter(const std::optional<Expression>& condition, RowSource& source);

  bool passes_none() const { return passes_none_; }
  // `rows` itself if all pass. Valid until the next call.
  Rows Select(Rows rows);

 private:
  void Add(const Expression& folded, RowSource& source);

  bool passes_none_ = false;
  std::vector<std::unique_ptr<Node>> tests_;
  std::vector<uint16_t> passed_;
};

}  // namespace jfrview
