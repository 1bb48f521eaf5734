#include "views/view_file.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include "base/quantity.h"
#include "query/lexer.h"
#include "query/sql_parser.h"
#include "query/term_parser.h"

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
    } else if (tokens.Take("FLEXIBLE")) {
      style.flexible = true;
    } else {
      return style;
    }
  }
}

Status ParseHeading(Tokens& tokens, View& view) {
  while (!tokens.At("SELECT")) {
    if (tokens.Take("TITLE")) {
      ASSIGN_OR_RETURN(view.title, tokens.ExpectString("a title"));
    } else if (tokens.Take("DESCRIPTION")) {
      ASSIGN_OR_RETURN(view.description, tokens.ExpectString("a description"));
    } else if (tokens.Take("FORM")) {
      view.is_form = true;
    } else if (tokens.Take("SPARKLINES")) {
      view.has_sparklines = true;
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

StatusOr<View::Recipe> ParseRecipe(Tokens& tokens) {
  View::Recipe recipe;
  const size_t begin = tokens.Peek().begin;
  ASSIGN_OR_RETURN(recipe.query, ParseSelect(tokens));
  recipe.text = tokens.source()->text.substr(begin, tokens.consumed_to() - begin);
  while (tokens.Take("NOTE")) {
    View::Remark& remark = recipe.remarks.emplace_back();
    ASSIGN_OR_RETURN(remark.text, tokens.ExpectString("the note"));
    if (tokens.Take("IF")) {
      ASSIGN_OR_RETURN(remark.condition, ParseSelect(tokens));
    }
  }
  return recipe;
}

StatusOr<View> ParseView(Tokens& tokens, const std::vector<View>& earlier) {
  const SourceText& source = *tokens.source();
  RETURN_IF_ERROR(tokens.Expect("VIEW"));
  View view;
  const size_t name_offset = tokens.Peek().begin;
  ASSIGN_OR_RETURN(view.name, ParseViewName(tokens));
  for (const View& other : earlier) {
    if (absl::EqualsIgnoreCase(other.name, view.name)) {
      return source.ErrorAt(name_offset, "this file already has a view of that name");
    }
  }
  view.title = view.name;
  RETURN_IF_ERROR(ParseHeading(tokens, view));
  do {
    ASSIGN_OR_RETURN(view.recipes.emplace_back(), ParseRecipe(tokens));
  } while (tokens.Take("OTHERWISE"));
  if (tokens.Peek().kind != Token::Kind::kEnd) RETURN_IF_ERROR(tokens.Expect(";"));
  return view;
}

}  // namespace

StatusOr<std::vector<View>> ParseViewFile(std::string file_name, std::string text) {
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
    ASSIGN_OR_RETURN(View view, ParseView(tokens, views));
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace jfrview
