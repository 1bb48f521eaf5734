#include "views/result/triage.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "query/values/call_path.h"
#include "query/values/value_format.h"
#include "views/request/request.h"

namespace jfrview {

std::optional<Severity> Triage::WorstSeverity() const {
  if (findings.empty()) return std::nullopt;
  return std::ranges::max(findings, {}, &Finding::severity).severity;
}

std::vector<VitalSign> FormatVitalSigns(const Sheet& vital_signs) {
  const std::vector<Column>& columns = vital_signs.table.columns;
  const auto text_of = [&](std::string_view name) -> std::string {
    const Value value = vital_signs.ValueOf(name);
    if (value.is_null()) return "";
    const auto column = std::ranges::find(columns, name, &Column::name);
    return name.starts_with("cpu") ? FormatRoughly(value.real())
                                   : FormatValue(value, column->type, absl::UTCTimeZone());
  };
  const auto sign = [&](std::string label, std::string_view name, std::string_view unit = "") {
    std::string text = text_of(name);
    if (text.empty()) return VitalSign{std::move(label), "N/A"};
    if (const std::string limit = text_of(fmt::format("{}Limit", name)); !limit.empty())
      text += " of " + limit;
    return VitalSign{std::move(label), text.append(unit)};
  };
  return {sign("CPU", "cpu", " cores"), sign("Heap after GC", "heap"),
          sign("GC pauses", "pauseShare"), sign("Allocation", "allocationRate"),
          sign("Threads", "threads")};
}

std::string FormatSymptoms(const Finding& finding) {
  return absl::StrJoin(finding.symptoms, " ",
                       [](std::string* out, const auto& one) { *out += one.second + "."; });
}

Sheet SheetOfThreads(std::span<const ThreadLoad> threads) {
  std::vector<std::vector<Value>> rows;
  for (const ThreadLoad& one : threads) {
    rows.push_back({Value::Integer(one.id), Value::Text(one.name), Value::Text(one.state),
                    Value::Real(one.cpu)});
  }
  return Sheet::Of("threads", "Threads Now",
                   {{"id", "Id", {Kind::kNumber, Unit::kIdentifier}},
                    {"name", "Name", {Kind::kText}},
                    {"state", "State", {Kind::kText}},
                    {"cpu", "Share of a Core", {Kind::kNumber, Unit::kFraction}}},
                   std::move(rows));
}

Sheet SheetOfFindings(std::span<const Finding> findings) {
  constexpr auto kText = Value::TextOrNull;
  std::vector<std::vector<Value>> rows;
  for (const Finding& one : findings) {
    std::vector<Value> symptoms;
    symptoms.reserve(one.symptoms.size());
    for (const auto& [rule, title] : one.symptoms) symptoms.push_back(kText(rule));
    rows.push_back(
        {kText(NameOf(one.severity)), kText(one.rule), kText(one.title), kText(one.evidence),
         kText(one.responsible), one.since ? Value::Integer(*one.since) : Value(), kText(one.next),
         one.path, one.call, one.until ? Value::Integer(*one.until) : Value(),
         Value::Integer(one.jvm), symptoms.empty() ? Value() : Value::List(std::move(symptoms))});
  }
  return Sheet::Of(std::string(kTriageView), "Triage",
                   {{"severity", "Severity", {Kind::kText}},
                    {"rule", "Rule", {Kind::kText}},
                    {"finding", "Finding", {Kind::kText}},
                    {"evidence", "Evidence", {Kind::kText}},
                    {"responsible", "Responsible", {Kind::kText}},
                    {"since", "Since", {Kind::kTimestamp}},
                    {"next", "Next", {Kind::kText}},
                    {"path", "Path", kCallPath},
                    {"call", "Call", {Kind::kMethod}},
                    {"until", "Until", {Kind::kTimestamp}},
                    {"jvm", "JVM", {Kind::kNumber}},
                    {"symptoms", "Symptoms", {Kind::kList, Unit::kNone, Kind::kText}}},
                   std::move(rows));
}

}  // namespace jfrview
