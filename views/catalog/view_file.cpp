#include "views/catalog/view_file.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/lists.h"
#include "base/quantity.h"
#include "query/sql/lexer.h"
#include "query/sql/sql_parser.h"
#include "query/sql/term_parser.h"

namespace jfrview {
namespace {

// Words and numbers joined by hyphens, with no space between.
StatusOr<std::string> ParseViewName(Tokens& tokens) {
  if (tokens.Peek().kind != Token::Kind::kWord) return tokens.Expected("the view's name");
  std::string name = tokens.Next().text;
  while (tokens.Peek().begin == tokens.consumed_to() &&
         (tokens.At("-") || tokens.Peek().kind == Token::Kind::kWord ||
          tokens.Peek().kind == Token::Kind::kNumber)) {
    name += tokens.Next().text;
  }
  return name;
}

StatusOr<int> ParseCount(Tokens& tokens, int highest) {
  StatusOr<int> count = ParseInteger(tokens.Peek().text, 1, highest);
  if (!count.ok()) return tokens.Expected(fmt::format("a number from 1 to {}", highest));
  tokens.Next();
  return count;
}

StatusOr<ColumnStyle> ParseColumn(Tokens& tokens) {
  ColumnStyle style{.offset = tokens.Peek().begin};
  ASSIGN_OR_RETURN(style.name, ParseName(tokens, "the name of a column"));
  if (tokens.Peek().kind == Token::Kind::kString) style.label = tokens.Next().text;
  for (;;) {
    if (tokens.Take("MISSING")) {
      ASSIGN_OR_RETURN(style.missing, tokens.ExpectString("the text for a missing value"));
    } else if (tokens.Take("HEIGHT")) {
      ASSIGN_OR_RETURN(style.height, ParseCount(tokens, 100'000));
    } else if (tokens.Take("DECIMALS")) {
      ASSIGN_OR_RETURN(style.decimals, ParseCount(tokens, 6));
    } else if (tokens.Take("TRUNCATE")) {
      RETURN_IF_ERROR(tokens.Expect("BEGINNING"));
      style.truncate_beginning = true;
    } else if (tokens.Take("LEFT")) {
      style.left_aligned = true;
    } else if (tokens.Take("BELOW")) {
      style.is_below = true;
    } else if (tokens.Take("FLEXIBLE")) {
      style.flexible = true;
    } else {
      return style;
    }
  }
}

bool AtQuery(const Tokens& tokens) { return tokens.At("SELECT") || tokens.At("WITH"); }

Status ParseNeed(Tokens& tokens, const NamedQueries& named, Rule::Need& need) {
  if (tokens.Take("(")) {
    ASSIGN_OR_RETURN(need.condition, ParseSelect(tokens, named));
    RETURN_IF_ERROR(tokens.Expect(")"));
    RETURN_IF_ERROR(tokens.Expect("ELSE"));
    ASSIGN_OR_RETURN(need.reason, tokens.ExpectString("why the rule cannot be checked"));
    return OkStatus();
  }
  do {
    ASSIGN_OR_RETURN(const SampleTable* samples, TakeSampleTable(tokens));
    if (samples != nullptr) {
      AddAll(need.event_types, samples->EventTypes());
      continue;
    }
    ASSIGN_OR_RETURN(const auto parts, ParseDottedName(tokens, "an event type, or ("));
    need.event_types.push_back(absl::StrJoin(parts, "."));
  } while (tokens.Take("|"));
  return OkStatus();
}

Status ParseRuleClause(Tokens& tokens, const NamedQueries& named, Rule& rule) {
  if (tokens.Take("NEEDS")) return ParseNeed(tokens, named, rule.needs.emplace_back());
  if (tokens.Take("UNLESS")) {
    RETURN_IF_ERROR(tokens.Expect("("));
    ASSIGN_OR_RETURN(rule.unless, ParseSelect(tokens, named));
    return tokens.Expect(")");
  }
  if (tokens.Take("LOOKBACK")) {
    rule.looks_back = true;
    return OkStatus();
  }
  if (tokens.Take("EXPLAINS")) {
    do {
      ASSIGN_OR_RETURN(rule.explains.emplace_back(), ParseViewName(tokens));
    } while (tokens.Take(","));
    return OkStatus();
  }
  if (tokens.Take("RANK")) {
    ASSIGN_OR_RETURN(rule.rank, ParseCount(tokens, 100));
    return OkStatus();
  }
  for (const auto& [keyword, member] :
       {std::pair("EVIDENCE", &Rule::evidence), std::pair("RESPONSIBLE", &Rule::responsible),
        std::pair("NEXT", &Rule::next), std::pair("STACKS", &Rule::stacks),
        std::pair("CHARTS", &Rule::charts)}) {
    if (!tokens.Take(keyword)) continue;
    (rule.*member).offset = tokens.Peek().begin;
    ASSIGN_OR_RETURN((rule.*member).text, tokens.ExpectString("a text"));
    return OkStatus();
  }
  return tokens.Expected(
      "TITLE, DESCRIPTION, RANK, NEEDS, UNLESS, LOOKBACK, EXPLAINS, EVIDENCE, RESPONSIBLE, STACKS, "
      "CHARTS, NEXT or SELECT");
}

Status ParseHeading(Tokens& tokens, const NamedQueries& named, View& view) {
  while (!AtQuery(tokens)) {
    if (tokens.Take("TITLE")) {
      ASSIGN_OR_RETURN(view.title, tokens.ExpectString("a title"));
    } else if (tokens.Take("DESCRIPTION")) {
      ASSIGN_OR_RETURN(view.description, tokens.ExpectString("a description"));
    } else if (view.rule) {
      RETURN_IF_ERROR(ParseRuleClause(tokens, named, *view.rule));
    } else if (tokens.Take("FORM")) {
      view.is_form = true;
    } else if (tokens.Take("SPARKLINES")) {
      view.has_sparklines = true;
    } else if (tokens.Take("TREE")) {
      view.is_wait_tree = true;
    } else if (tokens.Take("COLUMNS")) {
      do {
        ASSIGN_OR_RETURN(view.columns.emplace_back(), ParseColumn(tokens));
      } while (tokens.Take(","));
    } else {
      return tokens.Expected("TITLE, DESCRIPTION, FORM, SPARKLINES, COLUMNS or SELECT");
    }
  }
  return OkStatus();
}

StatusOr<View::Recipe> ParseRecipe(Tokens& tokens, const NamedQueries& named) {
  View::Recipe recipe;
  const size_t begin = tokens.Peek().begin;
  ASSIGN_OR_RETURN(recipe.query, ParseSelect(tokens, named));
  recipe.text = tokens.source()->text.substr(begin, tokens.consumed_to() - begin);
  while (tokens.Take("NOTE")) {
    View::Remark& remark = recipe.remarks.emplace_back();
    ASSIGN_OR_RETURN(remark.text, tokens.ExpectString("the note"));
    if (tokens.Take("IF")) {
      ASSIGN_OR_RETURN(remark.condition, ParseSelect(tokens, named));
    }
  }
  return recipe;
}

StatusOr<View> ParseView(Tokens& tokens, const NamedQueries& named,
                         const std::vector<View>& earlier) {
  const SourceText& source = *tokens.source();
  View view;
  if (tokens.Take("RULE")) {
    view.rule.emplace();
  } else {
    RETURN_IF_ERROR(tokens.Expect("VIEW"));
  }
  const size_t name_offset = tokens.Peek().begin;
  ASSIGN_OR_RETURN(view.name, ParseViewName(tokens));
  for (const View& other : earlier) {
    if (absl::EqualsIgnoreCase(other.name, view.name) &&
        other.rule.has_value() == view.rule.has_value()) {
      return source.ErrorAt(name_offset, fmt::format("this file already has a {} of that name",
                                                     view.rule ? "rule" : "view"));
    }
  }
  view.title = view.name;
  RETURN_IF_ERROR(ParseHeading(tokens, named, view));
  do {
    ASSIGN_OR_RETURN(view.recipes.emplace_back(), ParseRecipe(tokens, named));
  } while (!view.rule && tokens.Take("OTHERWISE"));
  if (tokens.Peek().kind != Token::Kind::kEnd) RETURN_IF_ERROR(tokens.Expect(";"));
  return view;
}

}  // namespace

StatusOr<std::vector<View>> ParseViewFile(std::string file_name, std::string text,
                                          NamedQueries& named) {
  if (text.find('\0') != std::string::npos) {
    return UsageError("{} is not UTF-8 text. If it is UTF-16, save it as UTF-8", file_name);
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  ASSIGN_OR_RETURN(
      Tokens tokens,
      Tokens::Of(std::make_shared<SourceText>(SourceText{std::move(file_name), std::move(text)})));
  std::vector<View> views;
  while (tokens.Peek().kind != Token::Kind::kEnd) {
    if (tokens.At("WITH")) {
      RETURN_IF_ERROR(ParseWith(tokens, named));
      RETURN_IF_ERROR(tokens.Expect(";"));
      continue;
    }
    ASSIGN_OR_RETURN(View view, ParseView(tokens, named, views));
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace jfrview
