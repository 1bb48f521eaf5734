// A query as it was written. Names are not looked up yet.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/sql/source_text.h"
#include "query/tables/table_source.h"
#include "query/values/value.h"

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
  // Of the tree of calls.
  int height = 1;
  // For an aggregate: DISTINCT, and the condition of FILTER if there is one.
  bool distinct = false;
  std::vector<Term> filter;
};

struct SelectItem {
  Term term;
  std::string alias;
};

struct OrderItem {
  Term term;
  bool descending = false;
};

struct Select;

enum class JoinKind : uint8_t { kInner, kLeft, kFull };

// What follows FROM or JOIN.
struct Relation {
  struct EventName {
    std::string name;
    size_t begin = 0;
  };

  // The events of all these types, or else the rows of all these queries.
  std::vector<EventName> event_types;
  std::vector<Select> queries;
  // If set, it converts the rows of the one query, which is its input.
  const TableSource* table_source = nullptr;
  std::string alias;
  size_t begin = 0;

  JoinKind join = JoinKind::kInner;
  std::optional<Term> on;
  std::vector<Term> using_fields;
};

struct Select {
  std::shared_ptr<const SourceText> source;
  bool distinct = false;
  std::vector<SelectItem> items;
  std::vector<Relation> from;
  std::optional<Term> where;
  std::vector<Term> group_by;
  std::optional<Term> having;
  std::vector<OrderItem> order_by;
  std::optional<uint64_t> limit;
};

}  // namespace jfrview
