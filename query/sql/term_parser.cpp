#include "query/sql/term_parser.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "base/quantity.h"

namespace jfrview {
namespace {

using Form = Term::Form;

// Bounds the stack that parsing, planning and evaluating a term take.
constexpr int kMaxDepth = 64;

// Few, since events have fields such as `when` and `end`.
constexpr std::string_view kReserved[] = {"SELECT", "FROM",   "WHERE", "GROUP", "ORDER",
                                          "BY",     "HAVING", "LIMIT", "AS",    "AND",
                                          "OR",     "NOT",    "IS",    "CASE",  "DISTINCT"};

// Functions that are another way to write a step of a path.
constexpr std::pair<std::string_view, std::string_view> kFrameFunctions[] = {
    {"TOP_FRAME", "topFrame"},   {"APPLICATION_FRAME", "topApplicationFrame"},
    {"OWN_FRAME", "ownFrame"},   {"ENTRY_FRAME", "entryFrame"},
    {"CALL_FRAME", "callFrame"}, {"OWN_PATH", "ownPath"}};

class TermParser {
 public:
  explicit TermParser(Tokens& tokens) : tokens_(tokens) {}

  StatusOr<Term> Any() { return Nested(&TermParser::Disjunction); }

 private:
  using Rule = StatusOr<Term> (TermParser::*)();

  Status CheckDepth(int depth) const {
    if (depth <= kMaxDepth) return OkStatus();
    return tokens_.source()->ErrorAt(tokens_.Peek().begin,
                                     fmt::format("this is nested more than {} deep", kMaxDepth));
  }

  StatusOr<Term> Nested(Rule rule) {
    RETURN_IF_ERROR(CheckDepth(++depth_));
    ASSIGN_OR_RETURN(Term term, (this->*rule)());
    --depth_;
    RETURN_IF_ERROR(CheckDepth(term.height));
    return term;
  }

  Term Call(size_t begin, std::string function, std::vector<Term> arguments) const {
    int height = 0;
    for (const Term& argument : arguments) height = std::max(height, argument.height);
    return {.form = Form::kCall,
            .begin = begin,
            .end = tokens_.consumed_to(),
            .function = std::move(function),
            .arguments = std::move(arguments),
            .height = height + 1};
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
    std::vector<Term> operands;
    ASSIGN_OR_RETURN(operands.emplace_back(), Sum());
    const bool is = tokens_.Take("IS");
    const bool negated = tokens_.Take("NOT");
    std::string function = absl::AsciiStrToUpper(tokens_.Peek().text);
    if (is) {
      RETURN_IF_ERROR(tokens_.Expect("NULL"));
      function = "IS NULL";
    } else if (tokens_.Take("IN")) {
      RETURN_IF_ERROR(tokens_.Expect("("));
      RETURN_IF_ERROR(ListToBracket(operands));
    } else if (tokens_.Take("BETWEEN")) {
      ASSIGN_OR_RETURN(operands.emplace_back(), Sum());
      RETURN_IF_ERROR(tokens_.Expect("AND"));
      ASSIGN_OR_RETURN(operands.emplace_back(), Sum());
    } else if (tokens_.Take("LIKE") ||
               (!negated && TakeAny({"=", "!=", "<>", "<", "<=", ">", ">="}))) {
      ASSIGN_OR_RETURN(operands.emplace_back(), Sum());
    } else {
      if (negated) return tokens_.Expected("LIKE, IN or BETWEEN");
      return std::move(operands.front());
    }
    Term test = Call(begin, std::move(function), std::move(operands));
    return negated ? Call(begin, "NOT", {std::move(test)}) : test;
  }

  bool TakeAny(std::initializer_list<std::string_view> symbols) {
    return std::any_of(symbols.begin(), symbols.end(),
                       [this](std::string_view symbol) { return tokens_.Take(symbol); });
  }

  Status ListToBracket(std::vector<Term>& terms) {
    do {
      ASSIGN_OR_RETURN(terms.emplace_back(), Any());
    } while (tokens_.Take(","));
    return tokens_.Expect(")");
  }

  // Each operator puts all that came before it one level deeper.
  StatusOr<Term> LeftToRight(std::initializer_list<std::string_view> symbols, Rule operand) {
    const size_t begin = tokens_.Peek().begin;
    ASSIGN_OR_RETURN(Term left, (this->*operand)());
    for (const Token* symbol = &tokens_.Peek(); TakeAny(symbols); symbol = &tokens_.Peek()) {
      RETURN_IF_ERROR(CheckDepth(left.height));
      std::vector<Term> operands(2);
      operands[0] = std::move(left);
      ASSIGN_OR_RETURN(operands[1], (this->*operand)());
      left = Call(begin, symbol->text, std::move(operands));
    }
    return left;
  }

  StatusOr<Term> Sum() { return LeftToRight({"+", "-", "||"}, &TermParser::Product); }
  StatusOr<Term> Product() { return LeftToRight({"*", "/", "%"}, &TermParser::Operand); }

  // Its arguments are conditions and results in turn, and last the result for none.
  StatusOr<Term> Case(size_t begin) {
    std::vector<Term> parts;
    const bool has_subject = !tokens_.At("WHEN");
    if (has_subject) {
      ASSIGN_OR_RETURN(parts.emplace_back(), Any());
    }
    do {
      RETURN_IF_ERROR(tokens_.Expect("WHEN"));
      ASSIGN_OR_RETURN(parts.emplace_back(), Any());
      RETURN_IF_ERROR(tokens_.Expect("THEN"));
      ASSIGN_OR_RETURN(parts.emplace_back(), Any());
    } while (tokens_.At("WHEN"));
    parts.emplace_back();
    if (tokens_.Take("ELSE")) {
      ASSIGN_OR_RETURN(parts.back(), Any());
    }
    RETURN_IF_ERROR(tokens_.Expect("END"));
    return Call(begin, has_subject ? "CASE OF" : "CASE", std::move(parts));
  }

  StatusOr<Term> Operand() {
    const Token& first = tokens_.Peek();
    if (tokens_.Take("(")) {
      ASSIGN_OR_RETURN(Term inner, Any());
      RETURN_IF_ERROR(tokens_.Expect(")"));
      return inner;
    }
    if (tokens_.Take("CASE")) return Case(first.begin);
    if (tokens_.At("-") && tokens_.Peek(1).kind != Token::Kind::kNumber) {
      tokens_.Next();
      ASSIGN_OR_RETURN(Term operand, Nested(&TermParser::Operand));
      return Call(first.begin, "UNARY -", {std::move(operand)});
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
    } else if (tokens_.Take("INDEFINITE")) {
      term.literal = Value::Integer(kIndefinite);
      term.literal_type = {Kind::kDuration};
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
    const bool distinct = tokens_.Take("DISTINCT");
    std::vector<Term> arguments;
    if (!tokens_.Take(")")) RETURN_IF_ERROR(ListToBracket(arguments));
    std::vector<Term> filter;
    if (tokens_.At("FILTER") && tokens_.At("(", 1)) {
      tokens_.Next();
      tokens_.Next();
      RETURN_IF_ERROR(tokens_.Expect("WHERE"));
      ASSIGN_OR_RETURN(filter.emplace_back(), Any());
      RETURN_IF_ERROR(tokens_.Expect(")"));
    }
    Term call = Call(name.begin, absl::AsciiStrToUpper(name.text), std::move(arguments));
    call.distinct = distinct;
    call.filter = std::move(filter);
    for (const auto& [function, step] : kFrameFunctions) {
      if (call.function != function) continue;
      if (call.arguments.size() != 1 || call.arguments.front().form != Form::kPath) {
        return tokens_.source()->ErrorAt(
            call.begin,
            fmt::format("{0} takes one stack trace field, as in {0}(stackTrace)", function));
      }
      Term path{.form = Form::kPath,
                .begin = call.begin,
                .end = call.end,
                .path = call.arguments.front().path};
      path.path.emplace_back(step);
      return path;
    }
    return call;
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
