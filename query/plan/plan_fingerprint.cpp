#include "query/plan/plan_fingerprint.h"

#include <bit>
#include <set>

#include <absl/strings/str_cat.h>

namespace jfrview {
namespace {

void AppendType(ValueType type, std::string& out) {
  out += {static_cast<char>(type.kind), static_cast<char>(type.unit), static_cast<char>(type.item)};
}

void AppendText(std::string_view text, std::string& out) {
  absl::StrAppend(&out, text.size(), ":", text);
}

void AppendExpression(const Expression& expression, std::string& out) {
  AppendType(expression.type, out);
  const Value& constant = expression.constant;
  if (expression.slot != Expression::kNoSlot) {
    absl::StrAppend(&out, "$", expression.slot, ";");
  } else if (expression.function != nullptr) {
    absl::StrAppend(&out, "f", reinterpret_cast<uintptr_t>(expression.function), "(");
    for (const Expression& argument : expression.arguments) AppendExpression(argument, out);
    out += ')';
  } else if (!constant.items().empty()) {
    out += '[';
    for (const Value& item : constant.items()) AppendExpression({.constant = item}, out);
    out += ']';
  } else if (constant.is_null() || constant.is_object()) {
    out += constant.is_null() ? 'n' : 't';
    AppendText(constant.text(), out);
  } else if (constant.is_integer() || constant.is_huge()) {
    out += constant.is_huge() ? absl::StrCat("i", constant.huge(), ";")
                              : absl::StrCat("i", constant.integer(), ";");
  } else {
    absl::StrAppend(&out, "r", std::bit_cast<uint64_t>(constant.real()), ";");
  }
}

}  // namespace

std::string PlanFingerprint(const Plan& plan) {
  std::string out;
  std::set<std::string_view> types;
  for (const Type* type : plan.event_types) types.insert(type->name);
  for (const std::string_view name : types) AppendText(name, out);
  out += {'|', plan.reads_state ? 's' : '-', plan.grouped ? 'g' : '-'};
  for (const Plan::Input& input : plan.inputs) {
    for (const std::string& step : input.path) AppendText(step, out);
    absl::StrAppend(&out, "/", input.max_frames, ";");
    AppendType(input.type, out);
  }
  out += '|';
  if (plan.filter) AppendExpression(*plan.filter, out);
  out += '|';
  for (const Expression& key : plan.keys) AppendExpression(key, out);
  for (const Aggregate& aggregate : plan.aggregates) {
    out += {'|', static_cast<char>(aggregate.function), aggregate.distinct ? 'd' : '-'};
    AppendExpression(aggregate.argument, out);
    if (aggregate.filter) AppendExpression(*aggregate.filter, out);
    if (aggregate.order) AppendExpression(*aggregate.order, out += '>');
  }
  return out + '\n';
}

}  // namespace jfrview
