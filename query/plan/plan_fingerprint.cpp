#include "query/plan/plan_fingerprint.h"

#include <algorithm>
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
  } else if (expression.op != Op::kNone) {
    absl::StrAppend(&out, "f", static_cast<int>(expression.op), "(");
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

// Only as far as the plan depends on it.
void AppendDecoding(const Plan& plan, const Decoding& decoding, std::string& out) {
  const auto reads = [&](bool (*needs)(const Path&)) {
    return std::ranges::any_of(plan.inputs, needs, &Plan::Input::path);
  };
  out += decoding.mask_secrets ? 'm' : '-';
  AppendText(reads(NeedsStackPattern) ? decoding.stack_pattern : "", out);
  if (!reads(NeedsOwnCode)) return;
  out += decoding.own_code.is_given ? '=' : '~';
  for (const std::string& pattern : decoding.own_code.patterns) AppendText(pattern, out);
  out += '|';
}

}  // namespace

std::string PlanFingerprint(const Plan& plan, const Decoding& decoding) {
  std::string out;
  AppendDecoding(plan, decoding, out);
  std::set<std::string_view> types;
  for (const Type* type : plan.event_types) types.insert(type->name);
  for (const std::string_view name : types) AppendText(name, out);
  out += {'|', plan.reads_state ? 's' : '-', plan.reads_whole_chunks ? 'w' : '-',
          plan.grouped ? 'g' : '-'};
  for (const Plan::Input& input : plan.inputs) {
    for (const std::string& step : input.path) AppendText(step, out);
    absl::StrAppend(&out, "/", input.max_frames, ";");
    AppendType(input.type, out);
  }
  out += '|';
  if (plan.filter) AppendExpression(*plan.filter, out);
  out += '|';
  for (const Expression& key : plan.keys) AppendExpression(key, out);
  if (plan.has_plain_rows()) {
    absl::StrAppend(&out, "|", plan.limit.value_or(UINT64_MAX), ",", plan.least_rows, ",",
                    plan.distinct ? plan.columns.size() : 0, plan.may_spill ? "s" : "-");
    for (const Plan::SortKey& key : plan.order)
      absl::StrAppend(&out, key.output, key.descending ? "v" : "^");
  }
  for (const Aggregate& aggregate : plan.aggregates) {
    out += {'|', static_cast<char>(aggregate.function), aggregate.distinct ? 'd' : '-'};
    absl::StrAppend(&out, aggregate.gap, ";");
    AppendExpression(aggregate.argument, out);
    if (aggregate.filter) AppendExpression(*aggregate.filter, out);
    if (aggregate.order) AppendExpression(*aggregate.order, out += '>');
  }
  return out + '\n';
}

}  // namespace jfrview
