// A query as it was written. Names are not looked up yet.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/source_text.h"
#include "query/value.h"

namespace jfrview {

struct Term {
  enum class Form : uint8_t { kLiteral, kPath, kCall, kStar };

  Form form = Form::kLiteral;
  // Its place in the source text.
  size_t begin = 0;
  size_t end = 0;

  Value literal;
  ValueType literal_type;
  std::vector<std::string> path;
  // In capitals. Operators are calls too: "=", "AND", "IS NULL".
  std::string function;
  std::vector<Term> arguments;
};

struct SelectItem {
  Term term;
  std::string alias;
};

struct OrderItem {
  Term term;
  bool descending = false;
};

struct Select {
  std::shared_ptr<const SourceText> source;
  std::vector<SelectItem> items;
  std::string event_type;
  size_t event_type_begin = 0;
  std::optional<Term> where;
  std::vector<Term> group_by;
  std::vector<OrderItem> order_by;
  std::optional<uint64_t> limit;
};

}  // namespace jfrview
