#include "views/view_file.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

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

StatusOr<ColumnStyle> ParseColumn(Tokens& tokens) {
  ColumnStyle style{.offset = tokens.Peek().begin};
  ASSIGN_OR_RETURN(style.name, ParseName(tokens, "the name of a column"));
  ASSIGN_OR_RETURN(style.label, tokens.ExpectString("its heading"));
  return style;
}

Status ParseHeading(Tokens& tokens, View& view) {
  while (!tokens.At("SELECT")) {
    if (tokens.Take("TITLE")) {
      ASSIGN_OR_RETURN(view.title, tokens.ExpectString("a title"));
    } else if (tokens.Take("DESCRIPTION")) {
      ASSIGN_OR_RETURN(view.description, tokens.ExpectString("a description"));
    } else if (tokens.Take("COLUMN")) {
      ASSIGN_OR_RETURN(view.columns.emplace_back(), ParseColumn(tokens));
    } else {
      return tokens.Expected("TITLE, DESCRIPTION, COLUMN or SELECT");
    }
  }
  return OkStatus();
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
  const size_t begin = tokens.Peek().begin;
  ASSIGN_OR_RETURN(view.query, ParseSelect(tokens));
  view.query_text = source.text.substr(begin, tokens.consumed_to() - begin);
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
