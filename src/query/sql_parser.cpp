#include "query/sql_parser.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "query/term_parser.h"

namespace jfrview {
namespace {

template <typename Item>
Status ParseList(Tokens& tokens, StatusOr<Item> (*parse)(Tokens&), std::vector<Item>& items) {
  do {
    ASSIGN_OR_RETURN(items.emplace_back(), parse(tokens));
  } while (tokens.Take(","));
  return OkStatus();
}

StatusOr<SelectItem> ParseSelectItem(Tokens& tokens) {
  SelectItem item;
  ASSIGN_OR_RETURN(item.term, ParseTerm(tokens));
  if (tokens.Take("AS")) {
    ASSIGN_OR_RETURN(item.alias, ParseName(tokens, "a name for the column"));
  }
  return item;
}

StatusOr<OrderItem> ParseOrderItem(Tokens& tokens) {
  OrderItem item;
  ASSIGN_OR_RETURN(item.term, ParseTerm(tokens));
  item.descending = !tokens.Take("ASC") && tokens.Take("DESC");
  return item;
}

}  // namespace

StatusOr<Select> ParseSelect(Tokens& tokens) {
  Select select{.source = tokens.source()};
  RETURN_IF_ERROR(tokens.Expect("SELECT"));
  RETURN_IF_ERROR(ParseList(tokens, ParseSelectItem, select.items));
  RETURN_IF_ERROR(tokens.Expect("FROM"));
  select.event_type_begin = tokens.Peek().begin;
  ASSIGN_OR_RETURN(const auto name, ParseDottedName(tokens, "an event type"));
  select.event_type = absl::StrJoin(name, ".");
  if (tokens.Take("WHERE")) {
    ASSIGN_OR_RETURN(select.where, ParseTerm(tokens));
  }
  if (tokens.Take("GROUP")) {
    RETURN_IF_ERROR(tokens.Expect("BY"));
    RETURN_IF_ERROR(ParseList(tokens, ParseTerm, select.group_by));
  }
  if (tokens.Take("ORDER")) {
    RETURN_IF_ERROR(tokens.Expect("BY"));
    RETURN_IF_ERROR(ParseList(tokens, ParseOrderItem, select.order_by));
  }
  if (tokens.Take("LIMIT")) {
    uint64_t limit = 0;
    if (tokens.Peek().kind != Token::Kind::kNumber ||
        !absl::SimpleAtoi(tokens.Peek().text, &limit)) {
      return tokens.Expected("a number of rows");
    }
    tokens.Next();
    select.limit = limit;
  }
  return select;
}

StatusOr<Select> ParseQuery(std::string text) {
  ASSIGN_OR_RETURN(Tokens tokens,
                   Tokens::Of(std::make_shared<SourceText>(SourceText{"query", std::move(text)})));
  ASSIGN_OR_RETURN(Select select, ParseSelect(tokens));
  tokens.Take(";");
  if (tokens.Peek().kind != Token::Kind::kEnd) return tokens.Expected("the end of the query");
  return select;
}

}  // namespace jfrview
