#pragma once

#include <string>

#include "base/status.h"
#include "query/lexer.h"
#include "query/syntax.h"

namespace jfrview {

// Parses one SELECT, or several joined by UNION ALL, and leaves `tokens` at what follows.
StatusOr<Select> ParseSelect(Tokens& tokens);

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
