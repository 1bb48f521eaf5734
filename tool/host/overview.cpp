#include "tool/host/overview.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "query/values/value_format.h"
#include "tool/sources/process.h"
#include "views/render/text_table.h"

namespace jfrview {
namespace {

Value SignOf(const Checkup& checkup, std::string_view name) {
  return checkup.triage.ok() ? checkup.triage->vital_signs.ValueOf(name) : Value();
}

std::string VerdictOf(const Checkup& checkup) {
  if (absl::IsNotFound(checkup.source.lack)) return "Not checked: it does not record";
  if (!checkup.source.lack.ok()) return "Not checked: permission denied";
  if (!checkup.triage.ok()) return "Not checked: " + PrintableMessage(checkup.triage.status());
  const Triage& triage = *checkup.triage;
  if (const Finding* worst = checkup.worst()) {
    const size_t others = triage.findings.size() - 1;
    return fmt::format("{}{}{}: {}{}", absl::AsciiStrToUpper(NameOf(worst->severity)),
                       worst->until ? ", over" : "", others != 0 ? fmt::format(" +{}", others) : "",
                       worst->title, worst->site.empty() ? "" : fmt::format(" ({})", worst->site));
  }
  if (!triage.span) return "Not checked: the window has no data";
  if (triage.rules_checked() == 0) return "Not checked: it lacks the events that the rules need";
  if (!triage.has_many_unchecked()) return "None";
  return fmt::format("None, but {} of {} rules could not be checked", triage.unchecked.size(),
                     triage.rules);
}

Value RoughShare(const Value& part, double whole) {
  if (part.is_null() || whole <= 0) return {};
  return Value::Text(fmt::format("{:.0f}%", 100 * part.real() / whole));
}

}  // namespace

void SortWorstFirst(std::vector<Checkup>& checkups) {
  StableSortBy(checkups, [](const Checkup& one) {
    const Finding* worst = one.worst();
    // A JVM that should have answered and did not is more worrying than a remark.
    int rank = one.is_checked() ? 4 : (one.source.lack.ok() ? 2 : 5);
    if (worst != nullptr) rank = std::array{3, 1, 0}[static_cast<size_t>(worst->severity)];
    return std::pair(rank, worst != nullptr && worst->until);
  });
}

std::vector<Column> HealthColumns() {
  return {{"service", "Service", {Kind::kText}},
          {"cpu", "Cores Used", {Kind::kNumber}},
          {"heap", "Heap after GC", {Kind::kNumber, Unit::kBytes}},
          {"heapLimit", "Maximum Heap", {Kind::kNumber, Unit::kBytes}},
          {"pauseShare", "GC Pauses", {Kind::kNumber, Unit::kFraction}},
          {"threads", "Threads", {Kind::kNumber}},
          {"checked", "Checked", {Kind::kBoolean}},
          {"severity", "Severity", {Kind::kText}},
          {"rule", "Rule", {Kind::kText}},
          {"finding", "Worst Finding", {Kind::kText}}};
}

std::vector<Value> HealthValues(const Checkup& checkup) {
  std::vector<Value> values = {Value::TextOrNull(checkup.source.service)};
  for (const char* name : {"cpu", "heap", "heapLimit", "pauseShare", "threads"})
    values.push_back(SignOf(checkup, name));
  values.push_back(Value::Boolean(checkup.is_checked()));
  const Finding* worst = checkup.worst();
  values.push_back(worst != nullptr ? Value::Text(NameOf(worst->severity)) : Value());
  values.push_back(worst != nullptr ? Value::Text(worst->rule) : Value());
  values.push_back(worst != nullptr ? Value::Text(worst->title) : Value());
  return values;
}

StatusOr<std::vector<std::string>> OverviewLines(std::span<const Checkup> checkups, int width,
                                                 const Table& more) {
  constexpr size_t kLongestService = 24;
  const auto is_pid = [](const Checkup& one) { return PidIn(one.source.word).has_value(); };
  std::vector<Column> columns = {
      {"source", std::ranges::all_of(checkups, is_pid) ? "PID" : "Source", {Kind::kText}},
      {"service", "Service", {Kind::kText}}};
  AddAll(columns, more.columns);
  for (const char* label : {"Cores", "Heap", "GC", "Threads", "Worst Finding"})
    columns.push_back({label, label, {Kind::kText}});
  std::vector<std::vector<Value>> rows;
  for (const Checkup& one : checkups) {
    // Of a class, the end says most.
    const std::string& service = one.source.service;
    std::vector<Value> row = {
        Value::Text(RepairUtf8(one.source.word)),
        Value::TextOrNull(service.size() > kLongestService
                              ? fmt::format("...{}", Tail(service, kLongestService - 3))
                              : service)};
    if (!more.rows.empty()) AddAll(row, more.rows[rows.size()]);
    const Value cpu = SignOf(one, "cpu");
    const Value threads = SignOf(one, "threads");
    AddAll(row,
           std::array{cpu.is_null() ? cpu : Value::Text(fmt::format("{:.2f}", cpu.real())),
                      RoughShare(SignOf(one, "heap"), SignOf(one, "heapLimit").real()),
                      RoughShare(SignOf(one, "pauseShare"), 1),
                      threads.is_null() ? threads : Value::Text(std::to_string(threads.integer())),
                      Value::Text(VerdictOf(one))});
    rows.push_back(std::move(row));
  }
  Sheet sheet = Sheet::Of("", "", std::move(columns), std::move(rows));
  for (ColumnStyle& style : sheet.styles) style.missing = "-";
  std::string text;
  const Budget unlimited;
  Output output{unlimited, text};
  RETURN_IF_ERROR(RenderTextTable(sheet, {.uncut = true}, output));
  std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipWhitespace());
  for (std::string& line : lines) {
    absl::StripTrailingAsciiWhitespace(&line);
    if (width > 3 && TextWidth(line) > static_cast<size_t>(width))
      line = fmt::format("{}{}", Head(line, width - 3), &line == &lines[1] ? "---" : "...");
  }
  return lines;
}

}  // namespace jfrview
