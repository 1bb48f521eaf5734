#include "query/sql/sql_parser.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "query/sql/term_parser.h"

namespace jfrview {
namespace {

constexpr size_t kMaxQueryLength = 64 << 10;
constexpr int kMaxSubqueryDepth = 16;
constexpr size_t kMaxListLength = 500;
constexpr size_t kMaxRelations = 64;
constexpr size_t kMaxNamedQueries = 32;

// What may follow a column or relation, and so is never its alias unless AS says so.
constexpr std::string_view kClauseWords[] = {
    "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "JOIN",      "LEFT",   "RIGHT",
    "FULL", "INNER", "CROSS", "ON",     "USING", "VIEW",  "NOTE",  "OTHERWISE", "SELECT", "WITH"};

template <typename Item>
Status ParseList(Tokens& tokens, StatusOr<Item> (*parse)(Tokens&), std::vector<Item>& items) {
  do {
    if (items.size() == kMaxListLength) {
      return tokens.source()->ErrorAt(tokens.Peek().begin,
                                      fmt::format("a list has at most {} items", kMaxListLength));
    }
    ASSIGN_OR_RETURN(items.emplace_back(), parse(tokens));
  } while (tokens.Take(","));
  return OkStatus();
}

// Empty if there is none.
StatusOr<std::string> ParseAlias(Tokens& tokens) {
  const Token::Kind kind = tokens.Peek().kind;
  const bool is_bare = (kind == Token::Kind::kWord || kind == Token::Kind::kQuotedName) &&
                       std::none_of(std::begin(kClauseWords), std::end(kClauseWords),
                                    [&](std::string_view word) { return tokens.At(word); });
  if (tokens.Take("AS") || is_bare) return ParseName(tokens, "a name");
  return "";
}

StatusOr<SelectItem> ParseSelectItem(Tokens& tokens) {
  SelectItem item;
  if (tokens.At("*")) {
    item.term = {.form = Term::Form::kStar, .begin = tokens.Next().begin};
    return item;
  }
  ASSIGN_OR_RETURN(item.term, ParseTerm(tokens));
  ASSIGN_OR_RETURN(item.alias, ParseAlias(tokens));
  return item;
}

StatusOr<OrderItem> ParseOrderItem(Tokens& tokens) {
  OrderItem item;
  ASSIGN_OR_RETURN(item.term, ParseTerm(tokens));
  item.descending = !tokens.Take("ASC") && tokens.Take("DESC");
  return item;
}

StatusOr<Relation::EventName> ParseEventName(Tokens& tokens) {
  const size_t begin = tokens.Peek().begin;
  if (tokens.Take("*")) return Relation::EventName{"*", begin};
  ASSIGN_OR_RETURN(const auto parts, ParseDottedName(tokens, "an event type"));
  return Relation::EventName{absl::StrJoin(parts, "."), begin};
}

// Of one that takes a query, it stops before that.
Status ParseTableSource(Tokens& tokens, Relation& relation) {
  ASSIGN_OR_RETURN(relation.samples, TakeSampleTable(tokens));
  if (relation.samples != nullptr) {
    for (std::string& name : relation.samples->EventTypes())
      relation.event_types.push_back({std::move(name), relation.begin});
    return OkStatus();
  }
  std::vector<std::string_view> names;
  for (const SampleTable& table : SampleTables()) names.push_back(table.name);
  for (const TableSource& source : TableSources()) {
    names.push_back(source.name);
    if (!tokens.Take(source.name)) continue;
    relation.table_source = &source;
    RETURN_IF_ERROR(tokens.Expect("("));
    if (source.columns_for != nullptr) return OkStatus();
    RETURN_IF_ERROR(tokens.Expect(")"));
    ASSIGN_OR_RETURN(Statement input, ParseStatement(std::string(source.input)));
    relation.queries.push_back(std::move(input.select));
    return OkStatus();
  }
  return tokens.source()->ErrorAt(relation.begin,
                                  fmt::format("there is no table {}(). The tables are: {}()",
                                              tokens.Peek().text, absl::StrJoin(names, "(), ")));
}

class SelectParser {
 public:
  SelectParser(Tokens& tokens, const NamedQueries& named) : tokens_(tokens), named_(named) {}

  StatusOr<NamedQuery> Definition() {
    NamedQuery defined;
    ASSIGN_OR_RETURN(defined.name, ParseName(tokens_, "a name for a query"));
    RETURN_IF_ERROR(tokens_.Expect("AS"));
    RETURN_IF_ERROR(tokens_.Expect("("));
    ASSIGN_OR_RETURN(defined.query, Query(1));
    RETURN_IF_ERROR(tokens_.Expect(")"));
    defined.relations = relations_;
    defined.depth = deepest_;
    return defined;
  }

  StatusOr<Select> Query(int depth) {
    const size_t begin = tokens_.Peek().begin;
    RETURN_IF_ERROR(Count(begin, 0, depth));
    ASSIGN_OR_RETURN(Select select, Core(depth));
    if (tokens_.At("UNION")) {
      Relation all{.begin = begin};
      all.queries.push_back(std::move(select));
      while (tokens_.Take("UNION")) {
        RETURN_IF_ERROR(tokens_.Expect("ALL"));
        ASSIGN_OR_RETURN(all.queries.emplace_back(), Core(depth));
      }
      select = {.source = tokens_.source(),
                .items = {{{.form = Term::Form::kStar, .begin = begin}}}};
      select.from.push_back(std::move(all));
    }
    RETURN_IF_ERROR(OrderAndLimit(select));
    return select;
  }

 private:
  Status Count(size_t offset, size_t relations, int depth) {
    const SourceText& source = *tokens_.source();
    deepest_ = std::max(deepest_, depth);
    relations_ += relations;
    if (deepest_ > kMaxSubqueryDepth)
      return source.ErrorAt(offset, fmt::format("queries nest at most {} deep", kMaxSubqueryDepth));
    if (relations_ <= kMaxRelations) return OkStatus();
    return source.ErrorAt(offset,
                          fmt::format("a query has at most {} FROMs and JOINs", kMaxRelations));
  }

  // The latest of its name hides any other, and an event type.
  const NamedQuery* TakeNamed() {
    const Token& next = tokens_.Peek();
    if (next.kind == Token::Kind::kString || tokens_.At(".", 1)) return nullptr;
    const auto found = std::find_if(named_.rbegin(), named_.rend(),
                                    [&](const NamedQuery& one) { return one.name == next.text; });
    if (found == named_.rend()) return nullptr;
    tokens_.Next();
    return &*found;
  }

  StatusOr<Select> Core(int depth) {
    Select select{.source = tokens_.source()};
    RETURN_IF_ERROR(tokens_.Expect("SELECT"));
    select.distinct = tokens_.Take("DISTINCT");
    RETURN_IF_ERROR(ParseList(tokens_, ParseSelectItem, select.items));
    RETURN_IF_ERROR(tokens_.Expect("FROM"));
    ASSIGN_OR_RETURN(select.from.emplace_back(), Source(depth));
    while (tokens_.At("JOIN") || tokens_.At("INNER") || tokens_.At("LEFT") || tokens_.At("FULL")) {
      ASSIGN_OR_RETURN(select.from.emplace_back(), Join(depth));
    }
    if (tokens_.At(",") || tokens_.At("RIGHT") || tokens_.At("CROSS")) {
      return tokens_.Expected("JOIN, LEFT JOIN or FULL JOIN with a key, or | between event types");
    }
    if (tokens_.Take("WHERE")) {
      ASSIGN_OR_RETURN(select.where, ParseTerm(tokens_));
    }
    if (tokens_.Take("GROUP")) {
      RETURN_IF_ERROR(tokens_.Expect("BY"));
      RETURN_IF_ERROR(ParseList(tokens_, ParseTerm, select.group_by));
    }
    if (tokens_.Take("HAVING")) {
      ASSIGN_OR_RETURN(select.having, ParseTerm(tokens_));
    }
    return select;
  }

  Status Arguments(int depth, Relation& relation) {
    constexpr int64_t kSecond = 1'000'000'000;
    ASSIGN_OR_RETURN(Relation input, Source(depth + 1));
    if (input.table_source != nullptr || input.queries.empty()) {
      return tokens_.source()->ErrorAt(input.begin,
                                       "expected a query in parentheses, or a name from WITH");
    }
    relation.queries = std::move(input.queries);
    while (relation.durations.size() < relation.table_source->most_durations &&
           (relation.durations.empty() || tokens_.At(","))) {
      RETURN_IF_ERROR(tokens_.Expect(","));
      ASSIGN_OR_RETURN(const Term term, ParseTerm(tokens_));
      const int64_t length = term.literal.integer();
      if (term.literal_type.kind != Kind::kDuration || length < kSecond ||
          length > 3600 * kSecond || length % kSecond != 0)
        return tokens_.source()->ErrorAt(term.begin, "expected whole seconds, from 1s to 1h");
      relation.durations.push_back(length);
    }
    return tokens_.Expect(")");
  }

  StatusOr<Relation> Source(int depth) {
    Relation relation{.begin = tokens_.Peek().begin};
    RETURN_IF_ERROR(Count(relation.begin, 1, depth));
    const bool is_call = tokens_.Peek().kind == Token::Kind::kWord && tokens_.At("(", 1);
    const NamedQuery* named = is_call ? nullptr : TakeNamed();
    if (is_call) {
      RETURN_IF_ERROR(Count(relation.begin, 1, depth + 1));
      RETURN_IF_ERROR(ParseTableSource(tokens_, relation));
      if (relation.table_source != nullptr && relation.queries.empty())
        RETURN_IF_ERROR(Arguments(depth, relation));
    } else if (named != nullptr) {
      RETURN_IF_ERROR(Count(relation.begin, named->relations, depth + named->depth));
      relation.queries.push_back(named->query);
    } else if (tokens_.Take("(")) {
      ASSIGN_OR_RETURN(relation.queries.emplace_back(), Query(depth + 1));
      RETURN_IF_ERROR(tokens_.Expect(")"));
    } else {
      do {
        ASSIGN_OR_RETURN(relation.event_types.emplace_back(), ParseEventName(tokens_));
      } while (relation.event_types.size() < kMaxListLength && tokens_.Take("|"));
    }
    ASSIGN_OR_RETURN(relation.alias, ParseAlias(tokens_));
    if (named != nullptr && relation.alias.empty()) relation.alias = named->name;
    return relation;
  }

  StatusOr<Relation> Join(int depth) {
    JoinKind kind = JoinKind::kInner;
    if (tokens_.At("LEFT") || tokens_.At("FULL")) {
      kind = tokens_.At("LEFT") ? JoinKind::kLeft : JoinKind::kFull;
      tokens_.Next();
      tokens_.Take("OUTER");
    } else {
      tokens_.Take("INNER");
    }
    RETURN_IF_ERROR(tokens_.Expect("JOIN"));
    ASSIGN_OR_RETURN(Relation relation, Source(depth));
    relation.join = kind;
    if (tokens_.Take("ON")) {
      ASSIGN_OR_RETURN(relation.on, ParseTerm(tokens_));
      return relation;
    }
    if (!tokens_.Take("USING")) return tokens_.Expected("ON or USING");
    RETURN_IF_ERROR(tokens_.Expect("("));
    RETURN_IF_ERROR(ParseList(tokens_, ParseTerm, relation.using_fields));
    RETURN_IF_ERROR(tokens_.Expect(")"));
    return relation;
  }

  Status OrderAndLimit(Select& select) {
    if (tokens_.Take("ORDER")) {
      RETURN_IF_ERROR(tokens_.Expect("BY"));
      RETURN_IF_ERROR(ParseList(tokens_, ParseOrderItem, select.order_by));
    }
    if (!tokens_.Take("LIMIT")) return OkStatus();
    uint64_t limit = 0;
    if (tokens_.Peek().kind != Token::Kind::kNumber ||
        !absl::SimpleAtoi(tokens_.Peek().text, &limit)) {
      return tokens_.Expected("a number of rows");
    }
    tokens_.Next();
    select.limit = limit;
    return OkStatus();
  }

  Tokens& tokens_;
  const NamedQueries& named_;
  size_t relations_ = 0;
  int deepest_ = 0;
};

StatusOr<Statement> ParseShow(Tokens& tokens) {
  if (tokens.Take("EVENTS")) return Statement{Statement::Form::kShowEvents};
  if (!tokens.Take("FIELDS")) return tokens.Expected("EVENTS or FIELDS");
  tokens.Take("FROM");
  Statement statement{Statement::Form::kShowFields, {.source = tokens.source()}};
  ASSIGN_OR_RETURN(statement.select.from.emplace_back().event_types.emplace_back(),
                   ParseEventName(tokens));
  return statement;
}

StatusOr<Tokens> TokensOfQuery(SourceText source) {
  if (source.text.size() > kMaxQueryLength)
    return UsageError("the query is longer than {} bytes", kMaxQueryLength);
  return Tokens::Of(std::make_shared<SourceText>(std::move(source)));
}

}  // namespace

StatusOr<const SampleTable*> TakeSampleTable(Tokens& tokens) {
  for (const SampleTable& table : SampleTables()) {
    if (!tokens.At("(", 1) || !tokens.Take(table.name)) continue;
    RETURN_IF_ERROR(tokens.Expect("("));
    RETURN_IF_ERROR(tokens.Expect(")"));
    return &table;
  }
  return nullptr;
}

Status ParseWith(Tokens& tokens, NamedQueries& named) {
  if (!tokens.Take("WITH")) return OkStatus();
  do {
    if (named.size() == kMaxNamedQueries) {
      return tokens.source()->ErrorAt(
          tokens.Peek().begin, fmt::format("WITH names at most {} queries", kMaxNamedQueries));
    }
    ASSIGN_OR_RETURN(NamedQuery defined, SelectParser(tokens, named).Definition());
    named.push_back(std::move(defined));
  } while (tokens.Take(","));
  return OkStatus();
}

StatusOr<Select> ParseSelect(Tokens& tokens, const NamedQueries& named) {
  if (!tokens.At("WITH")) return SelectParser(tokens, named).Query(1);
  NamedQueries all = named;
  RETURN_IF_ERROR(ParseWith(tokens, all));
  return SelectParser(tokens, all).Query(1);
}

StatusOr<Statement> ParseStatement(std::string text) {
  ASSIGN_OR_RETURN(Tokens tokens, TokensOfQuery({"query", std::move(text)}));
  Statement statement;
  if (tokens.Take("SHOW")) {
    ASSIGN_OR_RETURN(statement, ParseShow(tokens));
  } else {
    ASSIGN_OR_RETURN(statement.select, ParseSelect(tokens, {}));
  }
  tokens.Take(";");
  if (tokens.Peek().kind != Token::Kind::kEnd) return tokens.Expected("the end of the query");
  return statement;
}

StatusOr<Select> ParseCondition(std::string name, std::string text) {
  ASSIGN_OR_RETURN(Tokens tokens, TokensOfQuery({std::move(name), std::move(text)}));
  Select select{.source = tokens.source(),
                .items = {{Term{.form = Term::Form::kPath, .path = {"eventType"}}}}};
  ASSIGN_OR_RETURN(select.where, ParseTerm(tokens));
  if (tokens.Peek().kind != Token::Kind::kEnd) return tokens.Expected("the end of the condition");
  return select;
}

std::vector<std::string> EventNamesIn(const Select& select) {
  std::vector<std::string> names;
  ForEachRelation(select, [&](const Relation& relation) {
    for (const Relation::EventName& event : relation.event_types) names.push_back(event.name);
  });
  return names;
}

}  // namespace jfrview
