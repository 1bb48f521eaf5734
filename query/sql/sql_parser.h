#pragma once

#include <string>

#include "base/status.h"
#include "query/sql/lexer.h"
#include "query/sql/syntax.h"

namespace jfrview {

// What WITH defines. It is copied into each query that names it.
struct NamedQuery {
  std::string name;
  Select query;
  // These count towards the limits of those queries.
  size_t relations = 0;
  int depth = 0;
};
using NamedQueries = std::vector<NamedQuery>;

// Null unless one is next, as in CPU_SAMPLES().
StatusOr<const SampleTable*> TakeSampleTable(Tokens& tokens);

// Parses a WITH clause, if one is next, and adds to `named`.
Status ParseWith(Tokens& tokens, NamedQueries& named);

// Parses one SELECT, or several joined by UNION ALL, and leaves `tokens` at what follows.
StatusOr<Select> ParseSelect(Tokens& tokens, const NamedQueries& named);

// Parses a text that is one condition, into a query that lacks only its FROM. `name` is for errors.
StatusOr<Select> ParseCondition(std::string name, std::string text);

// The names of event types in a query and its subqueries, as written.
std::vector<std::string> EventNamesIn(const Select& select);

struct Statement {
  enum class Form : uint8_t { kSelect, kShowEvents, kShowFields };
  Form form = Form::kSelect;
  // For SHOW FIELDS, only its source and the type in `from` are set.
  Select select;
};

// Parses a text that is one statement and nothing else.
StatusOr<Statement> ParseStatement(std::string text);

}  // namespace jfrview
