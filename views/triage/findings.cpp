#include "views/triage/findings.h"

#include <algorithm>

#include <absl/functional/function_ref.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "query/values/call_path.h"
#include "query/values/value_format.h"

namespace jfrview {
namespace {

// More would not be read.
constexpr size_t kMostFindingsOfRule = 10;
constexpr size_t kLongestValue = 300;

// Replaces each {name}.
std::string Substitute(std::string_view text,
                       absl::FunctionRef<std::string(std::string_view)> format) {
  std::string out;
  for (;;) {
    const size_t open = text.find('{');
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) return out.append(text);
    out.append(text.substr(0, open)).append(format(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
}

class RowOfRule {
 public:
  RowOfRule(const Sheet& sheet, size_t row, const absl::TimeZone& zone)
      : sheet_(sheet), table_(sheet.table), row_(row), zone_(zone) {}

  // Null if there is no such column.
  std::pair<Value, ValueType> Get(std::string_view name) const {
    const size_t column = PlaceOf(name);
    if (column == table_.columns.size()) return {};
    return {table_.rows[row_][column], table_.columns[column].type};
  }

  // What stands in [ and ] is left out if one of its values is null. Brackets with no value between
  // them are text.
  std::string Fill(std::string_view text) const {
    std::string out;
    while (!text.empty()) {
      const size_t close = text.starts_with('[') ? text.find(']') : 0;
      const bool is_optional = close != std::string_view::npos && text.find('{') < close;
      const size_t end = is_optional ? close + 1 : std::min(text.find('[', 1), text.size());
      bool has_null = false;
      const std::string part =
          Substitute(is_optional ? text.substr(1, close - 1) : text.substr(0, end),
                     [&](std::string_view name) { return FormatColumn(name, has_null); });
      if (!is_optional || !has_null) out += part;
      text.remove_prefix(end);
    }
    return Printable(out);
  }

  // A view and its options. One with a null {column} in its value is left out.
  NextView Next(std::string_view text, NextView next) const {
    for (const std::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      const auto [key, value] =
          std::pair<std::string, std::string_view>(absl::StrSplit(word, absl::MaxSplits('=', 1)));
      bool has_null = false;
      const auto format = [&](std::string_view name) { return FormatForOption(name, has_null); };
      if (next.view.empty()) {
        next.view = Fill(word);
      } else if (key == "from" && value.starts_with('{') && value.ends_with('}')) {
        const Value time = Get(value.substr(1, value.size() - 2)).first;
        if (!time.is_null()) next.from = time.integer();
      } else if (std::string filled = Substitute(value, format); !has_null) {
        next.options.emplace_back(key, std::move(filled));
      }
    }
    return next;
  }

 private:
  size_t PlaceOf(std::string_view name) const {
    return std::ranges::find(table_.columns, name, &Column::name) - table_.columns.begin();
  }

  std::string FormatForOption(std::string_view name, bool& has_null) const {
    const auto [value, type] = Get(name);
    has_null |= type.is_textual() ? value.text().empty() : value.is_null();
    if (!type.is_textual()) return std::to_string(value.integer());
    const std::string_view brief = value.brief();
    return GlobFor(type.kind == Kind::kMethod ? brief.substr(0, brief.find('(')) : value.text());
  }

  std::string FormatColumn(std::string_view name, bool& has_null) const {
    const bool as_share = absl::ConsumeSuffix(&name, "%");
    const auto [value, type] = Get(name);
    has_null |= value.is_null();
    if (!value.is_null() && as_share) return fmt::format("{:.0f}%", value.real() * 100);
    if (!value.is_null() && !value.is_integer() && type == ValueType{Kind::kNumber})
      return FormatRoughly(value.real());
    std::string text = value.is_null() ? "N/A" : sheet_.CellText(PlaceOf(name), value, zone_);
    if (type.kind == Kind::kDuration && text.ends_with(" m 0 s"))
      return text.substr(0, text.size() - 6) + " min";
    return TextWidth(text) <= kLongestValue ? text : std::string(Head(text, kLongestValue)) + "...";
  }

  const Sheet& sheet_;
  const Table& table_;
  size_t row_;
  const absl::TimeZone& zone_;
};

// Before any finding, so that a mistake in a rule does not wait for an incident to show.
Status CheckColumns(const View& view, const Rule& rule, const Table& table) {
  const Select& query = view.recipes.front().query;
  const auto column = [&](std::string_view name) {
    return std::ranges::find(table.columns, name, &Column::name);
  };
  for (const Rule::Template* words : {&rule.evidence, &rule.responsible, &rule.next}) {
    std::vector<std::string_view> parts = absl::StrSplit(words->text, '{');
    for (const std::string_view part : std::span(parts).subspan(1)) {
      const std::string_view name = absl::StripSuffix(part.substr(0, part.find('}')), "%");
      if (column(name) == table.columns.end())
        return query.source->ErrorAt(words->offset,
                                     fmt::format("the query has no column '{}'", name));
    }
  }
  const auto since = column("since");
  if (column("severity") != table.columns.end() &&
      (since == table.columns.end() || CommonType(since->type, {Kind::kTimestamp})))
    return OkStatus();
  return query.source->ErrorAt(query.items.front().term.begin,
                               "a rule's query must have a column named severity. If it has a "
                               "column named since, that must be a time");
}

}  // namespace

StatusOr<std::vector<Finding>> FindingsOf(const View& view, const Sheet& sheet,
                                          const NextView& window, const Source& source,
                                          PathFinder find_path) {
  const Table& rows = sheet.table;
  std::vector<Finding> findings;
  if (!view.rule || rows.columns.empty()) return findings;
  const Rule& rule = *view.rule;
  RETURN_IF_ERROR(CheckColumns(view, rule, rows));
  const int64_t start_of_data =
      SaturatingAdd(source.recording.chunks.front().start(), 1'000'000'000);
  for (size_t i = 0; i < rows.shown && findings.size() < kMostFindingsOfRule; ++i) {
    const RowOfRule row(sheet, i, source.zone);
    const Value named = row.Get("severity").first;
    if (named.is_null()) continue;
    const std::optional<Severity> severity = SeverityNamed(named.text());
    if (!severity)
      return UsageError("the rule {} gave the severity '{}', not info, warning or critical",
                        view.name, named.text());
    Finding& finding = findings.emplace_back(Finding{*severity, view.name, Printable(view.title),
                                                     row.Fill(rule.evidence.text),
                                                     row.Fill(rule.responsible.text)});
    if (const auto [path, type] = row.Get("path"); type == kCallPath) {
      finding.path = path;
      finding.call = row.Get("call").first;
    } else if (const Value site = row.Get("site").first;
               !rule.stacks.text.empty() && !site.text().empty()) {
      ASSIGN_OR_RETURN(SitePath found, find_path(rule.stacks.text, site));
      finding.path = std::move(found.path);
      finding.call = std::move(found.call);
    }
    NextView next = row.Next(rule.next.text, window);
    if (const Value since = row.Get("since").first; !since.is_null()) {
      finding.since = since.integer();
      // A view over time shows best what it was like before.
      if (next.view != "timeline" && *finding.since > start_of_data)
        next.from = std::max(next.from, finding.since);
    }
    if (!next.view.empty()) finding.next = FormatCommand(std::move(next), source);
  }
  return findings;
}

}  // namespace jfrview
