// A query as it was written. Names are not looked up yet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "query/sql/source_text.h"
#include "query/tables/sample_tables.h"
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
struct BoundSampler;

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
  // Those that follow the query of a table source.
  std::vector<int64_t> durations;
  // If set, `event_types` are those of all its samplers until it is bound, and then those of one.
  const SampleTable* samples = nullptr;
  // Both are set only once the data is known.
  std::shared_ptr<const TableContext> table_context;
  std::shared_ptr<const BoundSampler> sampler;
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

// The sampler that a table of samples stands for in one request.
struct BoundSampler {
  // Null if it has no column of that name.
  const Term* FindColumn(std::string_view name) const {
    const auto item = std::ranges::find(query.items, name, &SelectItem::alias);
    return item != query.items.end() ? &item->term : nullptr;
  }

  const Sampler* sampler = nullptr;
  Select query;
  // The table's own condition, on those columns.
  std::optional<Term> table_filter;
  // For LOOKUP: the values of all rows, which are in order, and the type of their last column.
  Value lookup;
  ValueType lookup_type;
};

// Calls visit(term) for each path in a query's own clauses, and for each `*` among its items.
void ForEachPath(const Select& select, absl::FunctionRef<void(const Term&)> visit);

// Calls visit(relation) for those of a query and of all its subqueries.
template <typename Query, typename Visit>
void ForEachRelation(Query& select, const Visit& visit) {
  for (auto& relation : select.from) {
    visit(relation);
    for (auto& inner : relation.queries) ForEachRelation(inner, visit);
  }
}

}  // namespace jfrview
