#include "query/term_parser.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "base/quantity.h"

namespace jfrview {
namespace {

using Form = Term::Form;

// Bounds the stack that parsing, planning and evaluating a term take.
constexpr int kMaxDepth = 64;

constexpr std::string_view kReserved[] = {"SELECT", "FROM", "WHERE", "GROUP", "ORDER", "BY",
                                          "LIMIT",  "AS",   "AND",   "OR",    "NOT",   "IS"};

class TermParser {
 public:
  explicit TermParser(Tokens& tokens) : tokens_(tokens) {}

  StatusOr<Term> Any() { return Nested(&TermParser::Disjunction); }

 private:
  using Rule = StatusOr<Term> (TermParser::*)();

  StatusOr<Term> Nested(Rule rule) {
    if (++depth_ > kMaxDepth) {
      return tokens_.source()->ErrorAt(tokens_.Peek().begin,
                                       fmt::format("this is nested more than {} deep", kMaxDepth));
    }
    StatusOr<Term> term = (this->*rule)();
    --depth_;
    return term;
  }

  Term Call(size_t begin, std::string function, std::vector<Term> arguments) const {
    return {.form = Form::kCall,
            .begin = begin,
            .end = tokens_.consumed_to(),
            .function = std::move(function),
            .arguments = std::move(arguments)};
  }

  // A chain becomes one call with many arguments, so its length adds no depth.
  StatusOr<Term> Chain(std::string_view keyword, Rule operand) {
    const size_t begin = tokens_.Peek().begin;
    std::vector<Term> operands;
    do {
      ASSIGN_OR_RETURN(operands.emplace_back(), (this->*operand)());
    } while (tokens_.Take(keyword));
    if (operands.size() == 1) return std::move(operands.front());
    return Call(begin, std::string(keyword), std::move(operands));
  }

  StatusOr<Term> Disjunction() { return Chain("OR", &TermParser::Conjunction); }
  StatusOr<Term> Conjunction() { return Chain("AND", &TermParser::Negation); }

  StatusOr<Term> Negation() {
    const size_t begin = tokens_.Peek().begin;
    if (!tokens_.Take("NOT")) return Comparison();
    ASSIGN_OR_RETURN(Term operand, Nested(&TermParser::Negation));
    return Call(begin, "NOT", {std::move(operand)});
  }

  StatusOr<Term> Comparison() {
    const size_t begin = tokens_.Peek().begin;
    ASSIGN_OR_RETURN(Term left, Operand());
    if (tokens_.Take("IS")) {
      const bool negated = tokens_.Take("NOT");
      RETURN_IF_ERROR(tokens_.Expect("NULL"));
      Term test = Call(begin, "IS NULL", {std::move(left)});
      return negated ? Call(begin, "NOT", {std::move(test)}) : test;
    }
    for (const std::string_view symbol : {"=", "!=", "<>", "<", "<=", ">", ">="}) {
      if (!tokens_.Take(symbol)) continue;
      ASSIGN_OR_RETURN(Term right, Operand());
      return Call(begin, symbol == "<>" ? "!=" : std::string(symbol),
                  {std::move(left), std::move(right)});
    }
    return left;
  }

  StatusOr<Term> Operand() {
    const Token& first = tokens_.Peek();
    if (tokens_.Take("(")) {
      ASSIGN_OR_RETURN(Term inner, Any());
      RETURN_IF_ERROR(tokens_.Expect(")"));
      return inner;
    }
    if (first.kind == Token::Kind::kWord && tokens_.At("(", 1)) return FunctionCall();
    Term term{.begin = first.begin};
    if (tokens_.Take("*")) {
      term.form = Form::kStar;
    } else if (first.kind == Token::Kind::kString) {
      term.literal = Value::Text(tokens_.Next().text);
      term.literal_type = {Kind::kText};
    } else if (first.kind == Token::Kind::kNumber || tokens_.At("-")) {
      RETURN_IF_ERROR(Number(term));
    } else if (tokens_.At("TRUE") || tokens_.At("FALSE")) {
      term.literal = Value::Boolean(tokens_.At("TRUE"));
      term.literal_type = {Kind::kBoolean};
      tokens_.Next();
    } else if (!tokens_.Take("NULL")) {
      term.form = Form::kPath;
      ASSIGN_OR_RETURN(term.path, ParseDottedName(tokens_, "a field, a value or a function"));
    }
    term.end = tokens_.consumed_to();
    return term;
  }

  StatusOr<Term> FunctionCall() {
    const Token& name = tokens_.Next();
    tokens_.Next();
    std::vector<Term> arguments;
    if (!tokens_.At(")")) {
      do {
        ASSIGN_OR_RETURN(arguments.emplace_back(), Any());
      } while (tokens_.Take(","));
    }
    RETURN_IF_ERROR(tokens_.Expect(")"));
    return Call(name.begin, absl::AsciiStrToUpper(name.text), std::move(arguments));
  }

  Status Number(Term& term) {
    const int sign = tokens_.Take("-") ? -1 : 1;
    if (tokens_.Peek().kind != Token::Kind::kNumber) return tokens_.Expected("a number");
    const std::string& text = tokens_.Peek().text;
    const bool is_size = absl::ascii_tolower(text.back()) == 'b';
    term.literal_type = {Kind::kNumber};
    if (int64_t whole = 0; absl::SimpleAtoi(text, &whole)) {
      term.literal = Value::Integer(sign * whole);
    } else if (double real = 0; absl::SimpleAtod(text, &real)) {
      term.literal = Value::Real(sign * real);
    } else if (const auto bytes = ParseByteSize(text); is_size && bytes.ok()) {
      term.literal = Value::Integer(sign * static_cast<int64_t>(*bytes));
      term.literal_type.unit = Unit::kBytes;
    } else if (const auto span = ParseTimespan(text); span.ok()) {
      term.literal = Value::Integer(sign * absl::ToInt64Nanoseconds(*span));
      term.literal_type = {Kind::kDuration};
    } else {
      return tokens_.Expected(
          "a number, with no unit or one of ns, us, ms, s, m, h, d, B, kB, MB, GB");
    }
    tokens_.Next();
    return OkStatus();
  }

  Tokens& tokens_;
  int depth_ = 0;
};

}  // namespace

StatusOr<Term> ParseTerm(Tokens& tokens) { return TermParser(tokens).Any(); }

StatusOr<std::string> ParseName(Tokens& tokens, std::string_view what) {
  const bool reserved = std::any_of(std::begin(kReserved), std::end(kReserved),
                                    [&](std::string_view word) { return tokens.At(word); });
  const Token::Kind kind = tokens.Peek().kind;
  if (reserved || (kind != Token::Kind::kWord && kind != Token::Kind::kQuotedName)) {
    return tokens.Expected(what);
  }
  return tokens.Next().text;
}

StatusOr<std::vector<std::string>> ParseDottedName(Tokens& tokens, std::string_view what) {
  std::vector<std::string> parts;
  ASSIGN_OR_RETURN(parts.emplace_back(), ParseName(tokens, what));
  while (tokens.Take(".")) {
    // After a dot nothing is reserved: a thread has a field called group.
    const Token::Kind kind = tokens.Peek().kind;
    if (kind != Token::Kind::kWord && kind != Token::Kind::kQuotedName)
      return tokens.Expected("a name");
    parts.push_back(tokens.Next().text);
  }
  return parts;
}

}  // namespace jfrview
