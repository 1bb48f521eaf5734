#include "query/plan/functions.h"

#include <algorithm>

#include "base/lists.h"
#include "query/values/arithmetic.h"

namespace jfrview {
namespace {

using Arguments = std::span<const Expression>;
using ResultType = StatusOr<ValueType>;

constexpr ValueType kCondition{Kind::kBoolean};

Status Mismatch(std::string_view verb, ValueType left, ValueType right) {
  const bool lacks_unit = (left.kind == Kind::kDuration && right == ValueType{Kind::kNumber}) ||
                          (left == ValueType{Kind::kNumber} && right.kind == Kind::kDuration);
  return UsageError("{} cannot be {} {}{}", Describe(left), verb, Describe(right),
                    lacks_unit ? ". Write a duration with its unit, such as 20ms" : "");
}

Status CheckComparable(ValueType left, ValueType right) {
  const bool mixed = left.kind == Kind::kMixed || right.kind == Kind::kMixed;
  if (mixed || CommonType(left, right)) return OkStatus();
  return Mismatch("compared with", left, right);
}

ResultType Compares(Arguments arguments) {
  for (const Expression& other : arguments)
    RETURN_IF_ERROR(CheckComparable(arguments[0].type, other.type));
  return kCondition;
}

ResultType Connects(Arguments arguments) {
  for (const Expression& argument : arguments) RETURN_IF_ERROR(CheckCondition(argument.type));
  return kCondition;
}

ResultType TestsAnything(Arguments /*arguments*/) { return kCondition; }

Status Widen(ValueType& common, ValueType other) {
  const std::optional<ValueType> both = CommonType(common, other);
  if (!both) return Mismatch("mixed with", common, other);
  common = *both;
  return OkStatus();
}

ResultType PicksOne(Arguments arguments) {
  ValueType common;
  for (const Expression& argument : arguments) RETURN_IF_ERROR(Widen(common, argument.type));
  return common;
}

ResultType KeepsFirst(Arguments arguments) {
  RETURN_IF_ERROR(Compares(arguments).status());
  return arguments[0].type;
}

template <bool kHasSubject>
ResultType Branches(Arguments arguments) {
  ValueType common = arguments.back().type;
  for (size_t i = kHasSubject ? 1 : 0; i + 1 < arguments.size(); i += 2) {
    RETURN_IF_ERROR(kHasSubject ? CheckComparable(arguments[0].type, arguments[i].type)
                                : CheckCondition(arguments[i].type));
    RETURN_IF_ERROR(Widen(common, arguments[i + 1].type));
  }
  return common;
}

template <char kSymbol>
ResultType Calculates(Arguments arguments) {
  const std::optional<ValueType> type =
      ArithmeticType(kSymbol, arguments[0].type, arguments[1].type);
  if (!type)
    return Mismatch(fmt::format("combined by {} with", kSymbol), arguments[0].type,
                    arguments[1].type);
  return *type;
}

Status CheckKind(ValueType type, std::initializer_list<Kind> kinds, std::string_view expected) {
  if (type.kind == Kind::kNull || IsIn(kinds, type.kind)) return OkStatus();
  return UsageError("expected {}, found {}", expected, Describe(type));
}

ResultType ChangesSign(Arguments arguments) {
  RETURN_IF_ERROR(
      CheckKind(arguments[0].type, {Kind::kNumber, Kind::kDuration}, "a number or a duration"));
  return arguments[0].type;
}

ResultType Rounds(Arguments arguments) {
  for (const Expression& argument : arguments)
    RETURN_IF_ERROR(CheckKind(argument.type, {Kind::kNumber}, "a number"));
  return arguments[0].type;
}

ResultType Buckets(Arguments arguments) {
  const ValueType type = arguments[0].type;
  RETURN_IF_ERROR(CheckKind(type, {Kind::kNumber, Kind::kDuration, Kind::kTimestamp},
                            "a time, a duration or a number"));
  RETURN_IF_ERROR(CheckComparable(type.kind == Kind::kTimestamp ? ValueType{Kind::kDuration} : type,
                                  arguments[1].type));
  return type;
}

template <Kind kResult>
ResultType ReadsText(Arguments arguments) {
  for (const Expression& argument : arguments) {
    if (!argument.type.is_textual()) RETURN_IF_ERROR(CheckKind(argument.type, {}, "text"));
  }
  return ValueType{kResult};
}

ResultType JoinsText(Arguments arguments) {
  for (const Expression& argument : arguments) {
    if (!argument.type.is_textual())
      RETURN_IF_ERROR(CheckKind(argument.type, {Kind::kNumber}, "text or a number"));
  }
  return ValueType{Kind::kText};
}

ResultType MatchesPattern(Arguments arguments) {
  if (arguments[1].constant.text().size() > kLongestPattern)
    return UsageError("a pattern has at most {} bytes", kLongestPattern);
  return ReadsText<Kind::kBoolean>(arguments);
}

ResultType MatchesMarker(Arguments arguments) {
  RETURN_IF_ERROR(MatchesPattern(arguments).status());
  return ValueType{Kind::kText};
}

ResultType SearchesStack(Arguments arguments) {
  RETURN_IF_ERROR(CheckKind(arguments[0].type, {Kind::kStackTrace}, "a stack trace"));
  return MatchesPattern(arguments);
}

ResultType GivesItems(Arguments arguments) {
  const ValueType type = arguments[0].type;
  RETURN_IF_ERROR(CheckKind(type, {Kind::kStackTrace, Kind::kList}, "a stack trace or a list"));
  return type.kind == Kind::kNull ? type : type.item_type();
}

struct FunctionEntry {
  std::string_view name;
  size_t fewest;
  size_t most;
  ResultType (*type)(Arguments);
  Op op;
};

constexpr FunctionEntry kFunctions[] = {
    {"=", 2, 2, Compares, Op::kEqual},
    {"!=", 2, 2, Compares, Op::kNotEqual},
    {"<>", 2, 2, Compares, Op::kNotEqual},
    {"<", 2, 2, Compares, Op::kLess},
    {"<=", 2, 2, Compares, Op::kLessOrEqual},
    {">", 2, 2, Compares, Op::kGreater},
    {">=", 2, 2, Compares, Op::kGreaterOrEqual},
    {"IN", 2, SIZE_MAX, Compares, Op::kIn},
    {"BETWEEN", 3, 3, Compares, Op::kBetween},
    {"AND", 2, SIZE_MAX, Connects, Op::kAnd},
    {"OR", 2, SIZE_MAX, Connects, Op::kOr},
    {"NOT", 1, 1, Connects, Op::kNot},
    {"IS NULL", 1, 1, TestsAnything, Op::kIsNull},
    {"+", 2, 2, Calculates<'+'>, Op::kAdd},
    {"-", 2, 2, Calculates<'-'>, Op::kSubtract},
    {"*", 2, 2, Calculates<'*'>, Op::kMultiply},
    {"/", 2, 2, Calculates<'/'>, Op::kDivide},
    {"%", 2, 2, Calculates<'%'>, Op::kRemainder},
    {"UNARY -", 1, 1, ChangesSign, Op::kNegate},
    {"ABS", 1, 1, ChangesSign, Op::kAbs},
    {"ROUND", 1, 2, Rounds, Op::kRound},
    {"BUCKET", 2, 2, Buckets, Op::kBucket},
    {"CASE", 3, SIZE_MAX, Branches<false>, Op::kCase},
    {"CASE OF", 4, SIZE_MAX, Branches<true>, Op::kCaseOf},
    {"COALESCE", 1, SIZE_MAX, PicksOne, Op::kCoalesce},
    {"GREATEST", 1, SIZE_MAX, PicksOne, Op::kGreatest},
    {"LEAST", 1, SIZE_MAX, PicksOne, Op::kLeast},
    {"NULLIF", 2, 2, KeepsFirst, Op::kNullIf},
    {"LIKE", 2, 2, MatchesPattern, Op::kLike},
    {"GLOB", 2, 2, MatchesPattern, Op::kGlob},
    {"EACH", 1, 1, GivesItems, Op::kEach},
    {"||", 2, 2, JoinsText, Op::kConcatenate},
    {"LOWER", 1, 1, ReadsText<Kind::kText>, Op::kLower},
    {"POOL", 1, 1, ReadsText<Kind::kText>, Op::kPool},
    {"UPPER", 1, 1, ReadsText<Kind::kText>, Op::kUpper},
    {"TEXT_BEFORE", 2, 2, MatchesMarker, Op::kTextBefore},
    {"TEXT_AFTER", 2, 2, MatchesMarker, Op::kTextAfter},
    {"TIMESPAN", 1, 1, ReadsText<Kind::kDuration>, Op::kTimespan},
    {"LENGTH", 1, 1, ReadsText<Kind::kNumber>, Op::kLength},
    {"HAS_FRAME", 2, 2, SearchesStack, Op::kHasFrame},
};

}  // namespace

std::vector<std::string_view> FunctionNames() {
  std::vector<std::string_view> names;
  for (const FunctionEntry& entry : kFunctions) names.push_back(entry.name);
  return names;
}

StatusOr<Expression> MakeCall(std::string_view name, std::vector<Expression> arguments) {
  for (const FunctionEntry& entry : kFunctions) {
    if (entry.name != name || arguments.size() < entry.fewest || arguments.size() > entry.most)
      continue;
    ASSIGN_OR_RETURN(const ValueType type, entry.type(arguments));
    return Expression{.type = type, .op = entry.op, .arguments = std::move(arguments)};
  }
  return UsageError("{} does not take {} arguments", name, arguments.size());
}

Expression MakeShare(Expression part, Expression whole) {
  return {.type = {Kind::kNumber, Unit::kFraction},
          .op = Op::kShare,
          .arguments = {std::move(part), std::move(whole)}};
}

Status CheckCondition(ValueType type) { return CheckKind(type, {Kind::kBoolean}, "a condition"); }

}  // namespace jfrview
